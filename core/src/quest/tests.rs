use super::Status::{Completed, Failed, NotStarted, Started};
use super::*;
use crate::map::Pos;
use crate::testing::{config, letter, name, scene_with};
use crate::{Input, Round, Setup, SetupError};
use proptest::prelude::*;
use std::prelude::rust_2024::*;

fn pays(experience: u16) -> Reward<'static> {
    Reward { experience, badge: "" }
}

fn quest(experience: u16) -> Quest<'static> {
    Quest { reward: pays(experience), ..Quest::default() }
}

fn task(quest: u8, place: Place, mission: Mission, experience: u16) -> Task<'static> {
    Task { quest, place, mission, reward: pays(experience), ..Task::default() }
}

fn tasks(ids: &[u8]) -> Achievements {
    let mut set = Achievements::default();
    ids.iter().for_each(|id| set.add_task(*id));
    set
}

fn book(quests: &[Quest<'_>], tasks: &[Task<'_>]) -> Book<'static> {
    Book::write(quests, tasks, vec![0; Book::MAX_BYTES].leak()).unwrap()
}

fn game(picture: &str, quests: &[Quest<'_>], tasks: &[Task<'_>]) -> Box<Round> {
    scene_with(picture, |setup| setup.book = Some(book(quests, tasks)))
}

fn of(game: &Round, player: char) -> &Progress {
    game.progress(letter(player)).unwrap()
}

fn states<const N: usize>(game: &Round, player: char) -> [TaskState; N] {
    core::array::from_fn(|id| game.book().unwrap().task_state(id as u8, of(game, player)))
}

/// How many of `keys` A presses before the mission is met.
fn keys_to_meet(mission: Mission, picture: &str, keys: &str) -> Option<usize> {
    let mut game = game(picture, &[quest(0)], &[task(0, Place::First, mission, 0)]);
    (0..=keys.len()).find(|pressed| {
        game.press('A', &keys[pressed.saturating_sub(1)..*pressed]);
        of(&game, 'A').status(0) == Completed
    })
}

#[test]
fn each_mission_is_met_at_the_right_key() {
    let room = Mission::VisitRoomAt(Pos { row: 0, column: 5 });
    assert_eq!(keys_to_meet(Mission::Hold(7), "A3.4.1", "lllll"), Some(3));
    assert_eq!(keys_to_meet(Mission::PickUp(2), "A1.11.1", "lllll"), Some(3));
    assert_eq!(keys_to_meet(Mission::VisitRooms(3), "A#.#.", "llhhllll"), Some(8));
    assert_eq!(keys_to_meet(room, "A.##..", "lllll"), Some(4));
    assert_eq!(keys_to_meet(Mission::SeePlayers(2), "BA##.C", "llll"), Some(2));
    assert_eq!(keys_to_meet(Mission::Swap(2), "A.B", "llhh"), Some(3));
    assert_eq!(keys_to_meet(Mission::WalkPassages(3), "A##.#.", "lllll"), Some(4));
    assert_eq!(keys_to_meet(Mission::Uncover(50), "A########.", "lllll"), Some(3));
    assert_eq!(keys_to_meet(Mission::Sprint(4), "A....", "lLlhlH"), Some(6));
    assert_eq!(keys_to_meet(Mission::Sprint(1), "A....", "llll"), None);
}

#[test]
fn a_reward_is_paid_once_when_a_child_completes_with_its_parent() {
    let tasks = [
        task(0, Place::First, Mission::Hold(5), 1),
        task(0, Place::After(0), Mission::Hold(3), 10),
    ];
    let mut game = game("A55.*", &[quest(100)], &tasks);
    game.press('A', "l");
    assert_eq!((of(&game, 'A').status(0), of(&game, 'A').experience()), (Completed, 111));
    game.press('A', "ll");
    assert_eq!(of(&game, 'A').experience(), 111);
}

#[test]
fn one_deed_does_not_count_again_for_the_task_it_opens() {
    let tasks = [
        task(0, Place::First, Mission::PickUp(1), 0),
        task(0, Place::After(0), Mission::PickUp(1), 0),
    ];
    let mut game = game("A11*", &[quest(0)], &tasks);
    game.press('A', "l");
    assert_eq!(states(&game, 'A'), [TaskState::Completed, TaskState::Open]);
}

#[test]
fn of_two_alternatives_met_in_one_step_only_the_first_in_the_book_completes() {
    let tasks =
        [task(0, Place::First, Mission::PickUp(1), 1), task(0, Place::First, Mission::Hold(1), 10)];
    let mut game = game("A55*", &[quest(0)], &tasks);
    game.press('A', "ll");
    assert_eq!(states(&game, 'A'), [TaskState::Completed, TaskState::Closed]);
    assert_eq!(of(&game, 'A').experience(), 1);
}

#[test]
fn a_closed_branch_is_not_revived_when_its_prerequisite_comes_true() {
    let tasks = [
        task(0, Place::First, Mission::PickUp(1), 0),
        task(0, Place::After(0), Mission::Swap(1), 0),
        Task { needs: tasks(&[4]), ..task(0, Place::First, Mission::Nothing, 50) },
        task(0, Place::After(2), Mission::Nothing, 50),
        task(1, Place::First, Mission::PickUp(2), 0),
    ];
    let mut game = game("A11*", &[quest(0), quest(0)], &tasks);
    use TaskState::{Ahead, Closed, Completed, Open};
    assert_eq!(states(&game, 'A'), [Open, Ahead, Ahead, Ahead, Open]);
    game.press('A', "ll");
    assert_eq!(states(&game, 'A'), [Completed, Open, Closed, Closed, Completed]);
    assert_eq!(of(&game, 'A').experience(), 0);
}

#[test]
fn a_failed_quest_pays_nothing_but_the_last_step_of_a_budget_counts() {
    for (step_budget, status, experience) in [(2, Failed, 0), (3, Completed, 110)] {
        let quest = Quest { step_budget, ..quest(100) };
        let mut game = game("A..1.*", &[quest], &[task(0, Place::First, Mission::PickUp(1), 10)]);
        game.press('A', "kkkL");
        assert_eq!((of(&game, 'A').status(0), of(&game, 'A').experience()), (status, experience));
    }
}

#[test]
fn a_prerequisite_that_was_never_held_does_not_hold() {
    let mut needs = Achievements::default();
    needs.add_quest(0);
    let quests = [
        Quest { needs_purse: 99, ..quest(0) },
        Quest { needs, ..quest(0) },
        Quest { needs: tasks(&[0]), ..quest(0) },
    ];
    let tasks = [0, 1, 2].map(|quest| task(quest, Place::First, Mission::Nothing, 0));
    let mut game = game("A1*", &quests, &tasks);
    game.press('A', "l");
    assert_eq!([0, 1, 2].map(|quest| of(&game, 'A').status(quest)), [NotStarted; 3]);
}

#[test]
fn a_reward_can_unlock_more_in_the_same_step_even_the_last_of_the_game() {
    let quests =
        [Quest { needs_level: 2, ..quest(200) }, quest(100), Quest { needs_purse: 5, ..quest(0) }];
    let tasks = [
        task(0, Place::First, Mission::Hold(5), 0),
        task(1, Place::First, Mission::PickUp(1), 0),
        task(2, Place::First, Mission::Swap(1), 0),
    ];
    let mut game = game("A5", &quests, &tasks);
    game.press('A', "l");
    assert!(game.is_over());
    assert_eq!(
        [0, 1, 2].map(|quest| of(&game, 'A').status(quest)),
        [Completed, Completed, Started]
    );
    assert_eq!(of(&game, 'A').level(), 3);
}

#[test]
fn errands_say_all_of_these() {
    let tasks = [
        task(0, Place::First, Mission::WalkPassages(1), 0),
        Task { needs: tasks(&[2, 3]), ..task(0, Place::After(0), Mission::Nothing, 0) },
        task(0, Place::Errand, Mission::PickUp(1), 0),
        task(0, Place::Errand, Mission::Swap(1), 0),
    ];
    let mut game = game("A1#1B*", &[quest(0)], &tasks);
    use TaskState::{Ahead, Completed, Open};
    game.press('A', "ll");
    assert_eq!(states(&game, 'A'), [Completed, Ahead, Open, Open]);
    game.press('A', "l");
    assert_eq!(states(&game, 'A'), [Completed, Ahead, Completed, Open]);
    game.press('A', "l");
    assert_eq!(states(&game, 'A'), [Completed; 4]);
}

#[test]
fn two_players_take_different_branches() {
    let tasks = [
        task(0, Place::First, Mission::PickUp(1), 0),
        task(0, Place::First, Mission::WalkPassages(1), 0),
    ];
    let mut game = game("*1AB#", &[quest(0)], &tasks);
    game.press('A', "h");
    assert_eq!(states(&game, 'B'), [TaskState::Open; 2]);
    game.press('B', "l");
    assert_eq!(states(&game, 'A'), [TaskState::Completed, TaskState::Closed]);
    assert_eq!(states(&game, 'B'), [TaskState::Closed, TaskState::Completed]);
}

#[test]
fn a_swap_counts_for_both_but_spends_only_the_movers_budget() {
    let quests = [quest(0), Quest { step_budget: 2, ..quest(0) }];
    let tasks = [
        task(0, Place::First, Mission::Swap(1), 0),
        task(1, Place::First, Mission::WalkPassages(2), 0),
    ];
    let mut game = game("A#B", &quests, &tasks);
    game.press('A', "L");
    assert_eq!([0, 1].map(|quest| of(&game, 'A').status(quest)), [Completed, Failed]);
    assert_eq!([0, 1].map(|quest| of(&game, 'B').status(quest)), [Completed, Started]);
    assert_eq!((of(&game, 'B').count(1), of(&game, 'B').steps(1)), (Some(1), 0));
}

#[test]
fn a_player_who_stands_still_sees_a_sprinter_go_by() {
    let mut game =
        game("A##.##.\n   B   ", &[quest(0)], &[task(0, Place::First, Mission::SeePlayers(1), 0)]);
    assert_eq!(of(&game, 'B').status(0), Started);
    game.press('A', "L");
    assert_eq!(of(&game, 'B').status(0), Completed);
}

#[test]
fn a_race_has_one_winner_and_the_mover_takes_a_tie() {
    let race = Quest { first_to_finish: true, ..quest(100) };
    let mut game = game("AB.*", &[race], &[task(0, Place::First, Mission::Swap(1), 0)]);
    game.press('B', "h");
    game.apply(Input::Leave(letter('B')));
    game.apply(Input::Join(&name("late")));
    let ends =
        ['A', 'B', 'C'].map(|player| (of(&game, player).status(0), of(&game, player).experience()));
    assert_eq!(ends, [(Failed, 0), (Completed, 100), (Failed, 0)]);
}

#[test]
fn badges_follow_from_what_is_completed() {
    let reward = |badge| Reward { experience: 0, badge };
    let quests = [Quest { reward: reward("Miner"), ..quest(0) }];
    let tasks = [Task { reward: reward("Lucky"), ..task(0, Place::First, Mission::PickUp(1), 0) }];
    let mut game = game("A1*", &quests, &tasks);
    game.press('A', "l");
    let badges = game.book().unwrap().badges(of(&game, 'A').completed());
    assert_eq!(badges.collect::<Vec<_>>(), ["Miner", "Lucky"]);
}

#[test]
fn a_book_must_fit_the_map_and_the_capacity() {
    crate::capacity!(Small { quests: 1 });
    let refusal = |quests: &[Quest<'_>], column| {
        let visit = task(0, Place::First, Mission::VisitRoomAt(Pos { row: 0, column }), 0);
        let setup = Setup { book: Some(book(quests, &[visit])), ..Setup::new(b"..#|.", 1) };
        Round::<Small>::new().start(&setup).err()
    };
    assert_eq!(refusal(&[quest(0)], 1), None);
    for column in [2, 3, 4, 5] {
        assert_eq!(
            refusal(&[quest(0)], column),
            Some(SetupError::Book(BookError::NotARoom { task: 0 }))
        );
    }
    assert_eq!(refusal(&[quest(0); 2], 1), Some(SetupError::Book(BookError::OverCapacity)));
    let setup = Setup { book: Some(book(&[quest(0); 2], &[])), ..Setup::new(b"..", 1) };
    let shortfall = Round::<Small>::new().shortfall(&setup).unwrap();
    assert_eq!(shortfall.to_string(), "the capacity for quests is 1, and the game needs 2");
}

#[test]
fn the_largest_book_fits_exactly_and_unsafe_text_is_refused() {
    let (title, badge) = ("t".repeat(Book::MAX_TITLE), "b".repeat(Book::MAX_BADGE));
    let reward = Reward { experience: 1, badge: &badge };
    let quests = [Quest { title: &title, reward, ..quest(0) }; Book::MAX_QUESTS];
    let tasks = [Task { title: &title, reward, ..Task::default() }; Book::MAX_TASKS];
    let book = book(&quests, &tasks);
    assert_eq!((book.as_bytes().len(), book.task(63)), (Book::MAX_BYTES, Some(tasks[63])));
    let escape = Quest { title: "\x1b[2J", ..quest(0) };
    assert_eq!(Book::write(&[escape], &[], &mut [0; 99]), Err(BookError::Malformed));
    assert_eq!(Book::from_bytes(&[3, 0, 0]), Err(BookError::NewerVersion));
}

#[test]
fn descriptions_follow_the_book_and_leave_the_rest_as_it_was() {
    let (bare, mut buffer) = (book(&[quest(1), quest(2)], &[Task::default(); 2]), [0; 9000]);
    let book = bare.describe(&["", "Süd", "North"], &mut buffer).unwrap();
    assert_eq!([0, 1, 2].map(|id| book.quest_description(id)), ["", "Süd", ""]);
    assert_eq!([0, 1, 2].map(|id| book.task_description(id)), ["North", "", ""]);
    assert!(book.as_bytes().starts_with(bare.as_bytes()));
    assert_eq!(book.describe(&[""], &mut [0; 200]), Ok(bare));

    let longest = "x".repeat(Book::MAX_DESCRIPTION);
    assert!(bare.describe(&[&longest], &mut buffer).is_ok());
    for wrong in [&["\x1b[2J"][..], &[&format!("{longest}x")], &[&*longest; 17]] {
        assert_eq!(bare.describe(wrong, &mut buffer), Err(BookError::Malformed));
    }
}

#[test]
fn an_unknown_extension_is_skipped_and_a_damaged_description_is_not_shown() {
    let described = |tail: &[u8]| {
        let bytes = [book(&[quest(1)], &[]).as_bytes(), tail].concat();
        Book::from_bytes(&bytes).unwrap().quest_description(0).to_owned()
    };
    assert_eq!(described(b"\x09\x01\0?\x01\x04\0\x02\0hi"), "hi");
    assert_eq!(described(b"\x01\x04\0\x02\0h\x1b"), "");
    assert_eq!(described(b"\x01\x04\0\x03\0hi"), "");
}

proptest! {
    #![proptest_config(config(2000))]

    #[test]
    fn a_damaged_book_is_refused_or_plays_safely(damage in proptest::collection::vec((0..130usize, 0..4u8), 1..6)) {
        let tasks = [Place::First, Place::After(0), Place::After(1), Place::Errand];
        let tasks = tasks.map(|place| task(0, place, Mission::PickUp(1), u16::MAX));
        let bytes = book(&[quest(1), quest(1)], &tasks).as_bytes().to_vec().leak();
        damage.into_iter().for_each(|(at, byte)| bytes[at] = byte);
        let mut setup = Setup::new(b"......", 1);
        setup.book = Book::from_bytes(bytes).ok();
        let mut game = Box::<Round>::default();
        prop_assume!(game.start(&setup).is_ok());
        game.apply(Input::Join(&name("x")));
        game.press('A', "LH");
        let paid = |id| setup.book?.task(id).map(|task| u32::from(task.reward.experience));
        let done = of(&game, 'A').completed();
        let of_tasks: u32 = (0..64).filter(|id| done.has_task(*id)).filter_map(paid).sum();
        let paid = |id| setup.book?.quest(id).map(|quest| u32::from(quest.reward.experience));
        let of_quests: u32 = (0..16).filter(|id| done.has_quest(*id)).filter_map(paid).sum();
        prop_assert_eq!(of(&game, 'A').experience(), of_tasks + of_quests);
    }
}

#[test]
fn a_swap_is_a_robbery_only_if_it_takes_gold() {
    let robberies = |steal| {
        let book = book(&[quest(0)], &[task(0, Place::First, Mission::Rob(9), 0)]);
        let mut game = scene_with("A.B4.1", |setup| {
            setup.book = Some(book);
            setup.rules.steal = steal;
        });
        game.press('A', "llh");
        game.press('B', "l");
        game.press('A', "ll");
        ['A', 'B'].map(|player| of(&game, player).count(0))
    };
    assert_eq!((robberies(false), robberies(true)), ([Some(0); 2], [Some(1), Some(0)]));
}

#[test]
fn only_the_winner_of_a_round_that_is_played_out_wins() {
    let statuses = |last: Input<'_>| {
        let mut game = game("A5.B1", &[quest(0)], &[task(0, Place::First, Mission::Win, 0)]);
        game.press('A', "l");
        game.apply(last);
        ['A', 'B'].map(|player| of(&game, player).status(0))
    };
    let last_pile = Input::Move(letter('B'), crate::Move::from_key('l').unwrap());
    assert_eq!((statuses(last_pile), statuses(Input::End)), ([Completed, Started], [Started; 2]));
}

#[test]
fn a_quest_of_the_other_mode_never_starts_and_takes_no_room() {
    let quests = [Modes::Race, Modes::Heist, Modes::Any].map(|modes| Quest { modes, ..quest(0) });
    let tasks = [0, 1, 1, 2].map(|quest| task(quest, Place::First, Mission::Swap(1), 0));
    let game = game("A.1", &quests, &tasks);
    assert_eq!([0, 1, 2].map(|id| of(&game, 'A').status(id)), [Started, NotStarted, Started]);
    assert_eq!(game.book().unwrap().most_in_a_round(), [2, 3]);
    assert_eq!(game.book().unwrap().quest(1), Some(quests[1]));
}

#[test]
fn a_book_is_of_version_1_unless_it_needs_more() {
    let version = |modes, mission| {
        book(&[Quest { modes, ..quest(0) }], &[task(0, Place::First, mission, 0)]).as_bytes()[0]
    };
    assert_eq!(version(Modes::Any, Mission::Sprint(2)), 1);
    assert_eq!(
        (version(Modes::Race, Mission::Sprint(2)), version(Modes::Any, Mission::Win)),
        (2, 2)
    );
}
