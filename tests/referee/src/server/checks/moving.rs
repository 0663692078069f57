//! Keys, sprints, swaps and gold, in the hall.

use crate::finding::Fault;
use crate::map::{KEYS, at};
use crate::rules::Rule;
use crate::server::bench::Bench;
use crate::server::state::Floor;
use crate::trial::Case;

pub(super) fn keys(bench: &Bench, case: &Case) {
    bench.play(case, |game| {
        let ada = game.join("Ada")?;
        game.walk_to(ada, at(game.at(ada).row.clamp(4, 9), game.at(ada).column.clamp(5, 16)))?;
        b"hljkynub".iter().try_for_each(|key| game.press(ada, *key))?;
        // Out through a door, and round a corner of the passage the short way.
        game.walk_to(ada, at(5, 1))?;
        game.press(ada, b'y')
    });
    bench.play(case, |game| {
        let ada = game.join("Ada")?;
        let obstacles = [
            (at(3, 4), &b"hkyH"[..], "a move into a wall"),
            (at(10, 17), b"ljnJ", "a move into a wall"),
            (at(1, 9), b"hl", "a move into rock"),
            (at(0, 1), b"kuK", "a move off the grid"),
            (at(1, 0), b"hb", "a move off the grid"),
            (at(5, 20), b"l", "a move off the grid"),
        ];
        for (place, keys, cause) in obstacles {
            for key in keys {
                game.walk_to(ada, place)?;
                game.ignore((ada, &[b"KEY ", &[*key][..]].concat()), ada, Rule::Blocked, cause)?;
            }
        }
        Ok(())
    });
    bench.play(case, |game| {
        let ada = game.join("Ada")?;
        let (grace, unknown) = (game.join("Grace")?, [b"KEY x", b"KEY q", b"KEY X", b"KEY 7"]);
        game.shuffle(grace, None)?;
        unknown
            .iter()
            .try_for_each(|m| game.ignore((ada, *m), ada, Rule::UnknownKey, "an unknown key"))
    });
}

pub(super) fn sprints(bench: &Bench, case: &Case) {
    bench.play(case, |game| {
        let ada = game.join("Ada")?;
        for key in KEYS.map(|key| key.to_ascii_uppercase()) {
            game.walk_to(ada, at(6, 10))?;
            game.press(ada, key)?;
        }
        Ok(())
    });
    // Along passages that nobody has seen, past a fork, to the edge of the grid.
    bench.play(case, |game| {
        let ada = game.join("Ada")?;
        game.walk_to(ada, at(5, 4))?;
        b"HKLJH".iter().try_for_each(|key| game.press(ada, *key))
    });
    // Over a pile, which must be taken though the sprint doesn't end there.
    bench.play(case, |game| {
        let ada = game.join("Ada")?;
        let inner = game.state.piles().find(|pile| (5..17).contains(&pile.column));
        game.walk_to(ada, at(inner.map_or(6, |pile| pile.row), 4))?;
        game.press(ada, b'L')
    });
}

pub(super) fn swaps(bench: &Bench, case: &Case) {
    bench.play(case, |game| {
        let (ada, grace) = (game.join("Ada")?, game.join("Grace")?);
        // In the room; then in the door and the passage, where both see something new.
        for (hers, mine, key) in [(at(5, 8), at(5, 9), b'h'), (at(5, 3), at(5, 4), b'h')] {
            game.walk_to(grace, hers)?;
            game.walk_to(ada, mine)?;
            game.press(ada, key)?;
        }
        b"hhl".iter().try_for_each(|key| game.press(ada, *key))?;
        game.press(grace, b'h')?;
        game.press(grace, b'h')?;
        game.press(ada, b'h')?;
        game.walk_to(grace, at(8, 10))?;
        game.walk_to(ada, at(8, 7))?;
        game.press(ada, b'L')
    });
}

pub(super) fn gold(bench: &Bench, case: &Case) {
    bench.play(case, |game| {
        let ada = game.join("Ada")?;
        let mut room = game.state.map.spots().filter(|pos| game.state.map.is_room(*pos));
        let is_all_seen = room.all(|pos| game.state.floor[pos] != Floor::Unknown);
        let piles = game.state.piles().count();
        let rule = match piles {
            _ if !is_all_seen => None,
            10..=30 => None,
            7..10 => Some(Rule::FewPiles),
            _ => Some(Rule::Piles),
        };
        if let Some(rule) = rule {
            let detail = format!("The room, which is all in sight, has {piles}.");
            let roots = &[Rule::Sight, Rule::OccupantSight, Rule::Unshown];
            game.link.record(Fault::new(rule, detail).maybe_effect_of(roots), ada);
        }
        game.collect(ada)?;
        let grace = game.join("Grace")?;
        game.finish(&[grace, ada])
    });
}
