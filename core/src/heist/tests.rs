use super::state::Thief;
use super::{Briefing, Deed};
use crate::map::Pos;
use crate::testing::{letter, name, scene_with};
use crate::view::Viewpoint;
use crate::{Input, Outcome, Round, RulesError, Setup, SetupError};
use std::prelude::rust_2024::*;

/// As a scene, with `^` for a camp.
fn heist(picture: &str) -> Box<Round> {
    heist_with(picture, |_| {})
}

fn heist_with(picture: &str, adjust: impl FnOnce(&mut Setup<'_>)) -> Box<Round> {
    let mut round = scene_with(&picture.replace('^', "."), |setup| {
        setup.rules.heist = true;
        adjust(setup);
    });
    let camps = picture.match_indices('^').map(|(at, _)| Pos { row: 0, column: at as u16 });
    let heist = round.mode.heist_mut().unwrap();
    heist.camps = camps.collect();
    heist.thieves.resize(round.game.players.len(), Thief::default()).unwrap();
    round
}

impl Round {
    fn pass(&mut self, millis: u32) {
        self.apply(Input::Time(self.game.played() + millis));
    }

    /// With time enough between the keys.
    fn walk(&mut self, player: char, keys: &str) {
        for key in keys.chars() {
            assert_eq!(self.press(player, &key.to_string()), Outcome::Done);
            self.pass(250);
        }
    }

    fn told(&self, player: char) -> Briefing {
        self.vantage(Some(letter(player))).heist().unwrap()
    }

    /// Carried, and banked.
    fn gold(&self, player: char) -> (u16, u16) {
        (self.told(player).carried(letter(player)), self.purse(player))
    }
}

#[test]
fn gold_counts_only_at_a_camp_and_only_the_bell_ends_the_round() {
    let mut game = heist("A7^3");
    game.walk('A', "l");
    assert_eq!(game.gold('A'), (7, 0));
    game.walk('A', "L");
    assert_eq!((game.gold('A'), game.is_over()), ((3, 7), false));
    game.pass(150_000);
    assert_eq!(
        (game.is_over(), game.summary().to_string()),
        (true, "GAME OVER:\nA          7 A\n".into())
    );
}

#[test]
fn a_bump_takes_a_fifth_and_the_victim_is_then_left_out_of_it_for_two_seconds() {
    let mut game = heist("^....A*B");
    game.walk('A', "l");
    game.press('B', "h");
    assert_eq!((game.gold('A'), game.gold('B')), ((8, 0), (2, 0)));
    assert_eq!(game.told('A').deed, Some((1, Deed::RobbedBy(letter('B'), 2))));
    game.press('A', "h");
    game.pass(1999);
    game.press('B', "h");
    assert_eq!((game.gold('A'), game.told('B').is_safe(letter('A'))), ((8, 0), true));
    game.pass(1);
    game.press('A', "h");
    assert_eq!((game.gold('A'), game.gold('B')), ((9, 0), (1, 0)));
}

#[test]
fn a_bump_takes_half_of_a_heavy_load() {
    let loot = ["^A***9B", "^A****B"].map(|picture| {
        let mut game = heist(&picture.replace('^', "^...."));
        game.walk('A', "llll");
        game.press('B', "h");
        game.gold('B').0
    });
    assert_eq!(loot, [8, 20]);
}

#[test]
fn within_four_steps_of_a_camp_nobody_robs_or_is_robbed() {
    let loot = ["^...B*A", "^..A*B", "^....B*A"].map(|picture| {
        let mut game = heist(picture);
        let (towards, back) = if picture.ends_with('A') { ("h", "l") } else { ("l", "h") };
        game.walk('A', towards);
        game.press('B', back);
        game.gold('B').0
    });
    assert_eq!(loot, [0, 0, 2]);

    let mut game = heist("^....A");
    for (key, is_safe) in [("h", true), ("l", false)] {
        game.press('A', key);
        assert_eq!(
            (game.told('A').is_safe(letter('A')), game.heist().unwrap().has_changed),
            (is_safe, true)
        );
    }
}

#[test]
fn a_move_takes_time_and_a_key_that_is_much_too_early_does_nothing() {
    let mut game = heist("A.........^");
    assert_eq!(game.press('A', "lllll"), Outcome::Blocked);
    assert_eq!(game.picture(), "....A.....#");
    game.pass(149);
    assert_eq!(game.press('A', "l"), Outcome::Blocked);
    game.pass(1);
    assert_eq!(game.press('A', "l"), Outcome::Done);
}

#[test]
fn a_heavy_load_can_not_sprint_and_is_heard() {
    let mut game = heist("A****...##B^");
    game.walk('A', "llll");
    assert!(game.told('A').is_heavy() && game.told('B').noises().is_empty());
    game.walk('A', "L");
    assert_eq!(game.picture(), ".....A..##B#");
    assert_eq!(game.told('B').noises(), [Pos { row: 0, column: 5 }]);
}

#[test]
fn a_sprint_is_heard_for_a_moment_by_those_nearby_who_do_not_see_it() {
    let mut game = heist("..A.B##C###################D^");
    game.press('A', "H");
    assert_eq!(['A', 'B', 'C', 'D'].map(|player| game.told(player).noises().len()), [0, 0, 1, 0]);
    game.pass(1500);
    assert!(game.told('C').noises().is_empty());
}

#[test]
fn a_step_between_two_noises_is_told_as_it_changes_which_is_nearer() {
    let mut game = heist("..A###C####B..+^");
    game.press('A', "H");
    game.press('B', "L");
    let noises = |game: &Round| Vec::from_iter(game.told('C').noises().iter().map(|at| at.column));
    assert_eq!(noises(&game), [0, 13]);
    game.press('C', "l");
    assert_eq!((noises(&game), game.heist().unwrap().has_changed), (vec![13, 0], true));
}

#[test]
fn a_vein_is_rumoured_until_its_last_pile_is_taken() {
    let mut game = heist("^A##..............");
    game.pass(9999);
    assert!(game.told('A').rumours().is_empty());
    game.pass(1);
    // Even a room of one row gets four piles. One more nugget lies out of reach.
    assert_eq!((game.told('A').rumours()[0].1, game.unclaimed()), (20, 21));
    game.walk('A', "L");
    assert_eq!((game.told('A').rumours(), game.gold('A')), (&[][..], (20, 0)));
}

#[test]
fn a_load_stays_behind_when_its_player_leaves_or_is_taken_over_but_banked_gold_does_not() {
    let mut game = heist("A7^3.B5.");
    game.walk('A', "lll");
    game.walk('B', "l");
    game.apply(Input::Leave(letter('A')));
    game.apply(Input::TakeOver(letter('B'), &name("Bo")));
    assert_eq!((game.picture(), game.unclaimed()), ("..#*.*B.".into(), 8));
    assert_eq!(game.apply(Input::Return(letter('A'))), Outcome::Joined(letter('A')));
    assert_eq!((game.gold('A'), game.gold('B')), ((0, 7), (0, 0)));
}

#[test]
fn a_classic_display_shows_a_camp_as_gold_to_whoever_has_something_to_bank() {
    let mut game = heist("^.A7");
    assert_eq!(game.seen_by('A'), "#.@*");
    game.walk('A', "l");
    assert_eq!(game.seen_by('A'), "*..@");
}

#[test]
fn players_land_beside_the_same_camp_and_the_smallest_map_can_be_played() {
    let (mut round, mut setup) =
        (Box::<Round>::default(), Setup::new(nuggets_maps::DEFAULT.text.as_bytes(), 0));
    setup.rules.heist = true;
    for seed in 0..20 {
        round.start(&Setup { seed, ..setup }).unwrap();
        for player in "ABCD".chars() {
            round.apply(Input::Join(&name("thief")));
            let camp = round.told(player).camps()[0];
            assert!((1..=2).contains(&camp.steps_to(round.position(letter(player)).unwrap())));
        }
        round.start(&Setup { seed, map: &b".."[..], ..setup }).unwrap();
        assert_eq!(round.apply(Input::Join(&name("Ada"))), Outcome::Joined(letter('A')));
    }
    setup.rules.steal = true;
    assert_eq!(round.start(&setup), Err(SetupError::Rules(RulesError::NotWithHeist)));
}

#[test]
fn the_first_to_join_may_land_on_any_side_of_the_camp() {
    let (mut round, mut sides) = (Box::<Round>::default(), std::collections::BTreeSet::new());
    for seed in 0..100 {
        let mut setup = Setup::new(nuggets_maps::DEFAULT.text.as_bytes(), seed);
        setup.rules.heist = true;
        round.start(&setup).unwrap();
        round.apply(Input::Join(&name("Ada")));
        let (camp, ada) = (round.told('A').camps()[0], round.position(letter('A')).unwrap());
        sides.insert((ada.row.cmp(&camp.row), ada.column.cmp(&camp.column)));
    }
    assert_eq!(sides.len(), 8);
}

#[test]
fn veins_stop_where_a_purse_could_hold_no_more() {
    let rumours = [4, 5].map(|room| {
        let mut game = heist("^A..............");
        game.mode.heist_mut().unwrap().dealt = u16::MAX - room;
        game.pass(10_000);
        game.told('A').rumours().len()
    });
    assert_eq!(rumours, [0, 1]);
}

#[cfg(feature = "quests")]
#[test]
fn banking_starts_and_completes_a_quest_also_for_one_who_is_swapped_onto_the_camp() {
    use crate::quest::{Book, Mission, Place, Quest, Status, Task};

    let quest = Quest { needs_purse: 5, ..Quest::default() };
    let task = Task { place: Place::First, mission: Mission::Hold(5), ..Task::default() };
    let book = Book::write(&[quest], &[task], vec![0; Book::MAX_BYTES].leak()).unwrap();
    let status = |game: &Round| game.progress(letter('A')).unwrap().status(0);

    let mut game = heist_with("A7^", |setup| setup.book = Some(book));
    game.walk('A', "l");
    assert_eq!(status(&game), Status::NotStarted);
    game.walk('A', "l");
    assert_eq!(status(&game), Status::Completed);

    let mut game = heist_with("A7^B", |setup| setup.book = Some(book));
    game.walk('A', "l");
    game.walk('B', "hh");
    assert_eq!((game.purse('A'), status(&game)), (7, Status::Completed));
}

#[cfg(feature = "quests")]
#[test]
fn quests_count_what_is_carried_robbed_banked_and_won() {
    use crate::quest::{Book, Mission, Quest, Task};
    let missions = [Mission::Carry(99), Mission::Rob(9), Mission::Bank(99), Mission::Win];
    let tasks = missions.map(|mission| Task { mission, ..Task::default() });
    let book = Book::write(&[Quest::default()], &tasks, vec![0; Book::MAX_BYTES].leak()).unwrap();
    let mut round = heist_with("^........A*.*B", |setup| setup.book = Some(book));
    let counts = |round: &Round, player| {
        [0, 1, 2, 3].map(|task| round.progress(letter(player)).unwrap().count(task))
    };
    round.walk('B', "h");
    round.walk('A', "lll");
    round.walk('A', "hhhhhhhhhhhh");
    assert_eq!(counts(&round, 'A'), [Some(12), Some(1), Some(12), Some(0)]);
    assert_eq!(counts(&round, 'B'), [Some(10), Some(0), Some(0), Some(0)]);

    round.pass(150_000);
    assert_eq!([counts(&round, 'A')[3], counts(&round, 'B')[3]], [Some(1), Some(0)]);
}
