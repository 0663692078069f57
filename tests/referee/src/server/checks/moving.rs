//! Keys, sprints, swaps and gold, in the hall.

use crate::finding::{Fault, Outcome};
use crate::map::{Pos, at};
use crate::rules::Rule;
use crate::scenario::Scenario;
use crate::server::bench::Bench;
use crate::server::game::Game;
use crate::trust::Belief;

const MIDDLE: Pos = at(7, 11);
/// The room spot inside the left door.
const AT_THE_DOOR: Pos = at(6, 5);

fn bump_into(game: &mut Game, obstacles: &[(Pos, &[u8], &'static str)]) -> Outcome {
    let ada = game.join("Ada")?;
    for &(place, keys, cause) in obstacles {
        for key in keys {
            game.walk_to(ada, place)?;
            game.ignore((ada, &[b"KEY ", &[*key][..]].concat()), ada, Rule::Blocked, cause)?;
        }
    }
    Ok(())
}

pub(super) fn keys<'a>(bench: &'a Bench) -> Vec<Scenario<'a>> {
    let steps = bench.scenario(&[Rule::Step], |game| {
        let ada = game.join("Ada")?;
        game.walk_to(ada, at(game.at(ada).row.clamp(5, 10), game.at(ada).column.clamp(6, 17)))?;
        b"hljkynub".iter().try_for_each(|key| game.press(ada, *key))?;
        // Out through a door, and round a corner of the passage the short way.
        game.walk_to(ada, at(6, 2))?;
        game.press(ada, b'y')
    });
    let walls = bench.scenario(&[Rule::Blocked], |game| {
        let wall = "a move into a wall";
        let rock = (at(2, 10), &b"hl"[..], "a move into rock");
        bump_into(game, &[(at(4, 5), b"hkyH", wall), (at(11, 18), b"ljnJ", wall), rock])
    });
    let others = bench.scenario(&[Rule::MoveUpdate, Rule::Stale, Rule::Tiles], |game| {
        let (ada, grace) = (game.join("Ada")?, game.join("Grace")?);
        game.walk_to(grace, MIDDLE)?;
        game.walk_to(ada, at(6, 2))?;
        game.walk_to(ada, at(7, 8))
    });
    let unknown = bench.scenario(&[Rule::UnknownKey], |game| {
        let ada = game.join("Ada")?;
        let (grace, unknown) = (game.join("Grace")?, [b"KEY x", b"KEY X", b"KEY 7", b"KEY q"]);
        game.shuffle(grace, None)?;
        unknown
            .iter()
            .try_for_each(|m| game.ignore((ada, *m), ada, Rule::UnknownKey, "an unknown key"))
    });
    let edges = bench.scenario_on(&bench.edge, &[], |game| {
        let off = "a move off the grid";
        bump_into(
            game,
            &[(at(0, 1), b"kuK", off), (at(1, 0), b"hb", off), (at(5, 20), b"l", off)],
        )?;
        b"KHJ".iter().try_for_each(|key| game.press(0, *key))
    });
    vec![steps, walls, others, unknown, edges]
}

pub(super) fn sprints<'a>(bench: &'a Bench) -> Vec<Scenario<'a>> {
    let each_way = bench.scenario(&[Rule::Sprint], |game| {
        let ada = game.join("Ada")?;
        for key in b"HLJK" {
            game.walk_to(ada, MIDDLE)?;
            game.press(ada, *key)?;
        }
        game.rules_are_judged();
        for key in b"yubn" {
            game.walk_to(ada, MIDDLE)?;
            // The step first, so that its fault isn't taken for the sprint's.
            game.press(ada, *key)?;
            game.press(ada, key.to_ascii_uppercase())?;
        }
        Ok(())
    });
    // Along passages that nobody has seen, and past a fork.
    let unseen = bench.scenario(&[Rule::SprintSight], |game| {
        let ada = game.join("Ada")?;
        game.walk_to(ada, AT_THE_DOOR)?;
        b"HKLJH".iter().try_for_each(|key| game.press(ada, *key))
    });
    // Over a pile, which must be taken though the sprint doesn't end there, and over a player.
    let obstacles = bench.scenario(&[], |game| {
        let ada = game.join("Ada")?;
        let inner = game.state.piles().find(|pile| (6..18).contains(&pile.column));
        game.walk_to(ada, at(inner.map_or(7, |pile| pile.row), 5))?;
        game.press(ada, b'L')?;
        let grace = game.join("Grace")?;
        game.walk_to(grace, at(9, 11))?;
        game.walk_to(ada, at(9, 8))?;
        game.press(ada, b'L')
    });
    vec![each_way, unseen, obstacles]
}

pub(super) fn swaps<'a>(bench: &'a Bench) -> Vec<Scenario<'a>> {
    vec![bench.scenario(&[Rule::Swap], |game| {
        let (ada, grace) = (game.join("Ada")?, game.join("Grace")?);
        // In the room; then in the door and the passage, where both see something new.
        for (hers, mine) in [(at(6, 9), at(6, 10)), (at(6, 4), AT_THE_DOOR)] {
            game.walk_to(grace, hers)?;
            game.walk_to(ada, mine)?;
            game.press(ada, b'h')?;
        }
        b"hhl".iter().try_for_each(|key| game.press(ada, *key))?;
        game.press(grace, b'h')?;
        game.press(grace, b'h')?;
        game.press(ada, b'h')
    })]
}

pub(super) fn gold<'a>(bench: &'a Bench) -> Vec<Scenario<'a>> {
    let first_piles = bench.scenario(&[Rule::GoldTotal, Rule::Piles, Rule::Collect], |game| {
        let ada = game.join("Ada")?;
        game.explore(ada)?;
        let piles = game.state.piles().count() as i64 + game.state.piles_taken;
        if !(10..=30).contains(&piles) {
            let rule = if (7..10).contains(&piles) { Rule::FewPiles } else { Rule::Piles };
            let fault =
                Fault::new(rule, format!("The room, which has all been seen, had {piles}."));
            game.link.record(fault.resting_on(&[Belief::Occupants]), ada);
        }
        game.join("Grace")?;
        game.collect(ada)
    });
    let whole_game = bench.scenario(&[Rule::GoldSum], |game| {
        let ada = game.join("Ada")?;
        game.collect(ada)?;
        let grace = game.join("Grace")?;
        game.finish(&[grace, ada])
    });
    vec![first_piles, whole_game]
}
