use super::*;
use crate::form::TextForm;
use crate::game::{Letter, Move, Rules};
use crate::map::{Direction, Pos, Tile};
use crate::testing::{any_map_text, config, letter, name, scene, scene_with};
use crate::{Capacity, Desktop};
use proptest::prelude::*;
use std::collections::BTreeSet;
use std::prelude::rust_2024::*;

fn started(map: &str, seed: u64, adjust: impl FnOnce(&mut Rules)) -> Box<Round> {
    let mut setup = Setup::new(map.as_bytes(), seed);
    adjust(&mut setup.rules);
    let mut round = Box::<Round>::default();
    round.start(&setup).unwrap();
    round
}

#[test]
fn a_sprint_swaps_with_everyone_in_its_way() {
    let mut game = scene("|A.B.C.|");
    game.press('A', "L");
    assert_eq!(game.picture(), "|.B.C.A|");
}

#[test]
fn a_step_needs_a_spot_and_may_cut_a_corner() {
    let mut game = scene("A|\n-.");
    assert_eq!(["l", "j", "h", "k", "y"].map(|key| game.press('A', key)), [Outcome::Blocked; 5]);
    assert_eq!(game.press('A', "n"), Outcome::Done);
    assert_eq!(game.picture(), ".|\n-A");
}

#[test]
fn a_step_never_wraps_round_an_edge() {
    let mut game = scene(".A\nB.");
    assert_eq!([game.press('A', "l"), game.press('B', "h")], [Outcome::Blocked; 2]);
}

#[test]
fn a_sprint_collects_all_in_its_way_and_stops_when_the_game_ends() {
    let mut game = scene("|A3.4..|");
    game.press('A', "L");
    assert_eq!((game.picture().as_str(), game.purse('A')), ("|...A..|", 7));
    assert!(game.is_over());
    assert_eq!(game.press('A', "l"), Outcome::Refused);
}

#[test]
fn a_sprint_reveals_at_every_step_and_remembered_tiles_are_bare() {
    let mut game = scene("A##.##.\n   *   ");
    assert_eq!(game.seen_by('A'), "@#     \n       ");
    game.press('A', "L");
    assert_eq!(game.seen_by('A'), ".##.##@\n   .   ");
}

#[test]
fn both_look_around_after_a_swap() {
    let mut game = scene("*.#AB#..");
    game.press('B', "hh");
    assert_eq!(game.seen_by('B'), "*.@.A#  ");
    assert_eq!(game.seen_by('A'), "  B.@#  ");
    game.press('B', "l");
    game.press('A', "l");
    assert_eq!(game.seen_by('A'), "  #B.@..");
}

#[test]
fn a_leaver_is_off_the_map_but_keeps_a_row_and_a_letter() {
    let mut game = scene("|A5B.C*|");
    game.press('A', "l");
    game.apply(Input::Leave(letter('A')));
    assert_eq!(game.seen_by('B'), "|..@.C*|");
    assert_eq!(game.apply(Input::Join(&name("Di"))), Outcome::Joined(letter('D')));
    game.press('C', "l");
    assert_eq!(
        game.summary().to_string(),
        "GAME OVER:\nC         10 C\nA          5 A\nB          0 B\nD          0 Di\n"
    );
}

#[test]
fn the_game_ends_with_its_last_player_unless_kept_open() {
    for keep_open in [false, true] {
        let mut game = scene_with("|A.*|", |setup| setup.rules.keep_open = keep_open);
        game.apply(Input::Leave(letter('A')));
        assert_eq!(game.is_over(), !keep_open);
    }
}

#[test]
fn an_open_game_ends_when_nobody_could_ever_join_again() {
    let mut game = started("....", 1, |rules| rules.keep_open = true);
    for player in 'A'..='Z' {
        assert_eq!(game.apply(Input::Join(&name("x"))), Outcome::Joined(letter(player)));
        game.apply(Input::Leave(letter(player)));
    }
    assert!(game.is_over());
}

#[test]
fn a_game_is_full_without_a_letter_or_a_free_spot() {
    let joins = |map: &str| {
        let mut game = started(map, 1, |_| {});
        (0..).take_while(|_| game.apply(Input::Join(&name("x"))) != Outcome::Full).count()
    };
    assert_eq!([joins("....."), joins(&".".repeat(99))], [3, 26]);
}

#[test]
fn nothing_lands_on_floor_that_is_cut_off() {
    for seed in 0..20 {
        let mut game = started("...|....", seed, |_| {});
        while game.apply(Input::Join(&name("x"))) != Outcome::Full {}
        assert!(game.picture().starts_with("...|") && !game.picture()[4..].contains('.'));
    }
}

#[test]
fn every_count_of_piles_from_10_to_30_is_dealt() {
    let piles = |seed| started(&".".repeat(80), seed, |_| {}).picture().matches('*').count();
    assert_eq!((0..300).map(piles).collect::<BTreeSet<_>>(), (10..=30).collect());
}

#[test]
fn stealing_takes_a_quarter_rounded_up() {
    let mut game = scene_with("|A.9B*|", |setup| setup.rules.steal = true);
    game.press('B', "h");
    game.press('A', "ll");
    assert_eq!([game.purse('A'), game.purse('B')], [3, 6]);
}

#[test]
fn a_dropped_purse_lands_on_the_nearest_free_room_spot() {
    let mut game = scene_with("..7A###B*.", |setup| setup.rules.drop_on_quit = true);
    game.press('A', "hllll");
    game.apply(Input::Leave(letter('A')));
    assert_eq!((game.picture().as_str(), game.unclaimed(), game.purse('A')), ("...*###B*.", 17, 0));
}

#[test]
fn a_dropped_purse_joins_the_nearest_pile_when_no_spot_is_free() {
    let mut game = scene_with("#A**", |setup| setup.rules.drop_on_quit = true);
    game.press('A', "lhh");
    while game.apply(Input::Join(&name("x"))) != Outcome::Full {}
    game.apply(Input::Leave(letter('A')));
    assert_eq!((game.picture().matches('*').count(), game.unclaimed()), (1, 20));
}

#[test]
fn nobody_moves_until_enough_have_joined_and_the_host_lets_them() {
    let mut game = scene_with("|A.....|\n|......|", |setup| setup.rules.wait_for = 2);
    assert_eq!(game.press('A', "l"), Outcome::Waiting);
    game.apply(Input::Join(&name("Bo")));
    game.apply(Input::Hold(true));
    assert_eq!(game.press('A', "l"), Outcome::Waiting);
    game.apply(Input::Hold(false));
    assert_eq!(game.press('A', "l"), Outcome::Done);
}

#[test]
fn a_sight_radius_hides_tiles_and_occupants_alike() {
    let game = scene_with("|*..A.B*..|", |setup| setup.rules.sight_radius = Some(2));
    assert_eq!(game.seen_by('A'), "  ..@.B    ");
}

#[test]
fn a_host_reads_positions_and_piles() {
    let mut game = scene("|A.B3|\n|*...|");
    game.press('A', "n");
    game.apply(Input::Leave(letter('B')));
    let at = |row, column| Pos { row, column };
    assert_eq!(['A', 'B', 'C'].map(|c| game.position(letter(c))), [Some(at(1, 2)), None, None]);
    assert_eq!(Vec::from_iter(game.piles()), [(at(1, 1), 10), (at(0, 4), 3)]);
}

#[test]
fn debug_shows_the_players_and_not_the_buffers() {
    let shown = format!("{:?}", scene("|A.*|"));
    assert!(shown.starts_with("Round { map: Map { size: Size { rows: 1, columns: 5 }"), "{shown}");
    assert!(shown.contains("unclaimed: 10, players: [Standing { letter: Letter(0), name: \"A\""));
    assert!(shown.len() < 500, "{shown}");
}

#[test]
fn a_name_is_cut_to_the_capacity_between_characters() {
    crate::capacity!(Short { name_bytes: 4 });
    let mut round = Round::<Short>::new();
    round.start(&Setup::new(b"......", 1)).unwrap();
    for typed in ["José", "Grace", "Bo"] {
        round.apply(Input::Join(&name(typed)));
    }
    assert_eq!(Vec::from_iter(round.standings().map(|row| row.name)), ["Jos", "Grac", "Bo"]);
    assert!(round.game.players[1].name == name("Grace"), "a repeated join is still recognised");
}

#[test]
fn rules_over_the_capacity_are_refused() {
    crate::capacity!(Small { rows: 1, columns: 99, piles: 30 });
    let map = ".".repeat(99);
    let mut setup = Setup::new(map.as_bytes(), 1);
    setup.rules.drop_on_quit = true;
    let refusal = SetupError::Rules(crate::RulesError::OverCapacity);
    assert_eq!(Round::<Small>::new().start(&setup), Err(refusal));
}

fn any_rules() -> impl Strategy<Value = Rules> {
    let radius = proptest::option::of(1..6u16);
    (prop_oneof![1..40u16, Just(u16::MAX)], radius, any::<[bool; 3]>(), 0..2u8).prop_map(
        |(gold, sight_radius, [steal, drop_on_quit, keep_open], wait_for)| Rules {
            gold,
            sight_radius,
            steal,
            drop_on_quit,
            keep_open,
            wait_for,
            ..Rules::CLASSIC
        },
    )
}

/// Who and what is in sight, worked out afresh by the line rule.
fn check_screens(round: &Round) {
    let (whole, size, light) =
        (round.picture(), round.map().size(), round.map().grid().light(round.rules().sight_radius));
    for player in round.game.on_map() {
        let screen = round.screen(Some(player.letter));
        for pos in size.positions() {
            let [shown, truth] = [&screen, &whole].map(|s| s.as_bytes()[size.cell(pos)] as char);
            match (pos == player.pos, light.joins(player.pos, pos)) {
                (true, _) => assert_eq!(shown, '@'),
                (_, true) => assert_eq!(shown, truth),
                _ => assert!(shown == ' ' || shown == round.map().tile(pos).symbol()),
            }
        }
    }
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn gold_is_conserved_and_views_are_right_under_any_rules(
        map in any_map_text(7, 10),
        seed: u64,
        rules in any_rules(),
        inputs in proptest::collection::vec((0..24u8, 0..5usize, 0..8usize), 0..120),
    ) {
        let (mut round, joiner) = (started(&map, seed, |chosen| *chosen = rules), name("x"));
        for (kind, player, way) in inputs {
            let (player, way) = (Letter::from_index(player).unwrap(), Direction::ALL[way]);
            let views = |round: &Round| -> Vec<_> {
                round.game.on_map().map(|p| (p.letter, round.screen(Some(p.letter)))).collect()
            };
            let before = views(&round);
            round.apply(match kind {
                0 => Input::Leave(player),
                1..5 => Input::Join(&joiner),
                5..10 => Input::Move(player, Move::Sprint(way)),
                _ => Input::Move(player, Move::Step(way)),
            });

            let purses: u32 = round.standings().map(|row| u32::from(row.purse)).sum();
            prop_assert_eq!(purses + u32::from(round.unclaimed()), rules.gold.into());
            let piles = round.game.piles.iter();
            prop_assert!(piles.clone().all(|p| p.nuggets > 0 && round.map().tile(p.pos) == Tile::Room));
            let taken: Vec<_> = piles.map(|p| p.pos).chain(round.game.on_map().map(|p| p.pos)).collect();
            prop_assert_eq!(BTreeSet::from_iter(&taken).len(), taken.len());
            check_screens(&round);
            for view in views(&round) {
                let is_noted = round.game.changes.views.contains(view.0);
                prop_assert_eq!(is_noted, !before.contains(&view), "the view of {}", view.0);
            }
        }
    }
}

#[test]
fn a_player_returns_to_their_spot_with_their_purse_or_elsewhere_if_it_is_taken() {
    let mut game = scene("A7.B|*");
    game.press('A', "l");
    let [leave, back] = [Input::Leave, Input::Return].map(|input| input(letter('A')));
    assert_eq!(
        [back, leave, back].map(|input| game.apply(input)),
        [Outcome::Refused, Outcome::Done, Outcome::Joined(letter('A'))]
    );
    assert_eq!((game.seen_by('B'), game.purse('A')), (".A.@| ".into(), 7));

    game.apply(leave);
    game.press('B', "hh");
    game.apply(back);
    assert!(game.picture().starts_with("AB") || game.picture().starts_with(".B"));
    assert_eq!((game.picture().matches('A').count(), game.purse('A')), (1, 7));
}

#[test]
fn a_round_waits_for_people_who_are_there_until_someone_has_moved() {
    let mut game = scene_with("|A.B.C...|", |setup| setup.rules.wait_for = 3);
    game.apply(Input::MarkBot(letter('C')));
    assert_eq!(game.press('A', "l"), Outcome::Waiting);
    game.apply(Input::Leave(letter('B')));
    game.apply(Input::Join(&name("Di")));
    assert_eq!(game.press('A', "k"), Outcome::Waiting);

    game.apply(Input::Return(letter('B')));
    assert!([game.press('A', "h"), game.press('A', "l")].contains(&Outcome::Done));
    game.apply(Input::Leave(letter('B')));
    assert_eq!(game.press('A', "k"), Outcome::Blocked);
}

#[test]
fn a_newcomer_can_take_the_letter_of_someone_who_has_left() {
    let mut game = scene("|A.B.|");
    game.apply(Input::MarkBot(letter('B')));
    game.apply(Input::Leave(letter('B')));
    assert_eq!(game.apply(Input::TakeOver(letter('B'), &name("Cy"))), Outcome::Joined(letter('B')));
    assert_eq!(game.seen_by('A'), "|@.B.|");
    assert!(game.standings().any(|row| row.name == "Cy" && !row.is_bot));
    assert_eq!(game.apply(Input::TakeOver(letter('C'), &name("Di"))), Outcome::Refused);
}

#[test]
fn a_round_tells_how_it_ended() {
    let ended_by = |inputs: &[Input<'_>]| {
        let mut game = scene("|A5.B|");
        game.apply(Input::MarkBot(letter('B')));
        inputs.iter().for_each(|input| _ = game.apply(*input));
        game.end()
    };
    let (a, right) = (letter('A'), Move::from_key('l').unwrap());
    assert_eq!(ended_by(&[]), None);
    assert_eq!(ended_by(&[Input::Move(a, right)]), Some(RoundEnd::LastPile));
    assert_eq!(ended_by(&[Input::Leave(a), Input::End]), Some(RoundEnd::Abandoned));
    assert_eq!(ended_by(&[Input::End]), Some(RoundEnd::Stopped));
}

#[test]
fn a_win_takes_gold_a_rival_and_staying_to_the_end() {
    let winners = |game: &Round| -> String {
        let winners = game.standings().filter(|row| row.has_won(game.standings()));
        winners.map(|row| row.letter.to_char()).collect()
    };
    let mut game = scene("|A9B3C3.1|");
    assert_eq!(winners(&game), "");
    ['A', 'B', 'C'].into_iter().for_each(|player| _ = game.press(player, "l"));
    assert_eq!(winners(&game), "A");
    game.apply(Input::Leave(letter('A')));
    assert_eq!(winners(&game), "BC");

    let mut alone = scene("|A9|");
    alone.press('A', "l");
    assert_eq!(winners(&alone), "");
}

/// What a game comes to after each input, or `None` if the capacity refuses it.
fn story<C: Capacity<Form = TextForm>>(
    setup: &Setup<'_>,
    players: usize,
    inputs: &[(u8, usize, usize)],
) -> Option<Vec<(Outcome, u32, Option<RoundEnd>)>> {
    let (mut round, joiner, mut played) = (Box::<Round<C>>::default(), name("Ada Lovelace"), 0);
    if round.start(setup).is_err() {
        assert!(round.shortfall(setup).is_some() || Box::<Round>::default().start(setup).is_err());
        return None;
    }
    let play = |&(kind, player, way): &(u8, usize, usize)| {
        let (player, way) = (Letter::from_index(player % players).unwrap(), Direction::ALL[way]);
        let outcome = round.apply(match kind {
            0..2 => Input::Leave(player),
            2..5 => Input::Return(player),
            5..7 if round.players().count() < players => Input::Join(&joiner),
            7..10 => {
                played += 4000;
                Input::Time(played)
            }
            10..14 => Input::Move(player, Move::Sprint(way)),
            _ => Input::Move(player, Move::Step(way)),
        });
        (outcome, round.fingerprint(), round.end())
    };
    Some(inputs.iter().map(play).collect())
}

macro_rules! stories {
    ($setup:expr, $inputs:expr, $({ players: $players:literal, $($more:tt)* })*) => {
        [$({
            crate::capacity!(Chosen { players: $players, $($more)* });
            (story::<Chosen>($setup, $players, $inputs), story::<Desktop>($setup, $players, $inputs))
        }),*]
    };
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn a_capacity_refuses_a_game_or_plays_it_as_the_desktop_does(
        map in any_map_text(8, 14),
        seed: u64,
        mut rules in any_rules(),
        max_piles in proptest::option::of(1..8u8),
        inputs in proptest::collection::vec((0..24u8, 0..6usize, 0..8usize), 0..400),
    ) {
        rules.max_piles = max_piles;
        #[cfg(feature = "heist")]
        if seed % 2 == 0 {
            rules = rules.for_heist();
        }
        let setup = Setup { rules, ..Setup::new(map.as_bytes(), seed) };
        let stories = stories!(&setup, &inputs,
            { players: 1, piles: 2, name_bytes: 4 }
            { players: 2, piles: 4, rows: 4, columns: 14 }
            { players: 3, piles: 9, tiles: 60 }
            { players: 6, piles: 30, runs: 12 }
            { players: 2, piles: 126 }
        );
        prop_assert!(stories[4].0.is_some() || stories[4].1.is_none());
        for (small, desktop) in stories {
            prop_assert!(small.is_none() || small == desktop);
        }
    }
}

#[test]
fn someone_who_keeps_leaving_lays_no_more_piles_than_a_capacity_must_hold() {
    let mut round = scene_with("AB.........9", |setup| {
        setup.rules = Rules { drop_on_quit: true, max_piles: Some(1), ..Rules::CLASSIC };
    });
    for _ in 0..5 {
        // As if they had stolen it.
        round.game.player_mut(letter('A')).unwrap().purse = 1;
        round.apply(Input::Leave(letter('A')));
        round.apply(Input::Return(letter('A')));
    }
    assert_eq!((round.piles().count(), round.unclaimed()), (1 + 2, 9 + 5));
}
