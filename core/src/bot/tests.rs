use super::*;
use crate::map::{Direction, Pos};
use crate::testing::{any_map_text, config, letter, name, scene};
use crate::view::{View, Viewpoint};
use crate::{Client, Desktop, Input, Move, Round, Setup};
use proptest::prelude::*;
use std::collections::BTreeSet;
use std::prelude::rust_2024::*;

/// What a classic player knows after this one display.
fn shown(rows: &str) -> Box<View> {
    let mut client = Box::<Client>::default();
    client.call(0, Some(name("Ada")));
    client.handle(0, format!("DISPLAY\n{rows}\n").as_bytes());
    Box::new(client.view().clone())
}

fn router() -> Router {
    Router::new()
}

#[test]
fn a_route_goes_round_walls_and_sprints_only_if_it_may() {
    let (view, goal) = (shown("@....|.\n-----#."), Pos { row: 0, column: 6 });
    let first_key =
        |gait| router().towards(&*view, Pos::default(), gait, goal).map(|route| route.key.key());
    assert_eq!([Gait::Steps, Gait::Sprints].map(first_key), [Some('l'), Some('L')]);
    assert_eq!(router().towards(&*shown("@.|...."), Pos::default(), Gait::Sprints, goal), None);
}

#[test]
fn a_search_for_nothing_asks_of_each_spot_only_a_few_times() {
    let view = shown(&format!("@{}", ".".repeat(5000)));
    let asked = core::cell::Cell::new(0);
    let is_goal = |_| (asked.set(asked.get() + 1), false).1;
    assert_eq!(router().nearest(&*view, Pos::default(), Gait::Sprints, &is_goal), None);
    assert!((5000..20_000).contains(&asked.get()), "{asked:?}");
}

/// The fewest keys that reach a goal, by the plainest search.
fn keys_needed(view: &View, from: Pos, gait: Gait, goals: &[Pos]) -> Option<usize> {
    let sprints = Direction::ALL.map(Move::Sprint).into_iter().filter(|_| gait == Gait::Sprints);
    let keys: Vec<_> = sprints.chain(Direction::ALL.map(Move::Step)).collect();
    let mut reached = BTreeSet::from([from]);
    (1..200).find(|_| {
        let moves = reached.iter().flat_map(|from| keys.iter().map(move |key| (*from, *key)));
        let tracks: Vec<Vec<_>> = moves.map(|(at, key)| view.track(at, key).collect()).collect();
        reached.extend(tracks.iter().filter_map(|track| track.last()));
        tracks.iter().flatten().any(|spot| goals.contains(spot))
    })
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn a_route_starts_a_shortest_way_to_a_nearest_goal(
        map in any_map_text(7, 14),
        goals in proptest::collection::vec((0..7u16, 1..14u16), 1..4),
        gait in prop_oneof![Just(Gait::Steps), Just(Gait::Sprints)],
    ) {
        let view = shown(&map.replacen('.', "@", 1));
        let goals: Vec<_> = goals.into_iter().map(|(row, column)| Pos { row, column }).collect();
        let route = router().nearest(&*view, Pos::default(), gait, &|pos| goals.contains(&pos));
        let taken = route.map(|Route { key, goal }| {
            let passed: Vec<_> = view.track(Pos::default(), key).collect();
            let rest = || keys_needed(&view, *passed.last().unwrap(), gait, &[goal]).unwrap();
            if passed.contains(&goal) { 1 } else { 1 + rest() }
        });
        prop_assert_eq!(taken, keys_needed(&view, Pos::default(), gait, &goals));
    }
}

#[test]
fn gold_is_remembered_until_its_spot_is_seen_empty() {
    let mut memory = Memory::<Desktop>::new();
    let mut remembers = |screen| {
        memory.observe(&*shown(screen));
        memory.piles() == [Pos::default()]
    };
    assert_eq!(["*.@#", "..#@", "..@#"].map(&mut remembers), [true, true, false]);
}

#[test]
fn a_passage_that_was_sprinted_along_is_explored() {
    let (mut memory, view) = (Memory::<Desktop>::new(), shown("###@  \n    # "));
    memory.observe(&*shown("@#    \n      "));
    memory.observe(&*view);
    let spots = view.size().positions().filter(|pos| view.tile(*pos).is_spot());
    let unexplored: Vec<_> = spots.filter(|pos| memory.is_unexplored(&*view, *pos)).collect();
    assert_eq!(unexplored, [Pos { row: 1, column: 4 }]);
}

/// Sends A on each errand in turn, and gives the keys and how each ended.
fn errands(round: &mut Round, errands: &[Errand]) -> Vec<(String, Halt)> {
    let mut memory = Memory::new();
    let run = |errand: &Errand| {
        let (mut walk, mut keys) = (Walk::new(*errand), String::new());
        loop {
            let view = round.vantage(Some(letter('A')));
            memory.observe(&view);
            match walk.step(&view, &memory, &mut router()) {
                Ok(key) => keys.push(key.key()),
                Err(halt) => return (keys, halt),
            }
            round.press('A', &keys[keys.len() - 1..]);
        }
    };
    errands.iter().map(run).collect()
}

#[test]
fn exploring_stops_for_new_gold_and_g_fetches_it() {
    let (gold, explore) = (Errand::Gold, Errand::Explore);
    assert_eq!(
        errands(&mut scene("A##.*|*"), &[gold, explore, gold, explore]),
        [
            (String::new(), Halt::NoGold),
            ("ll".into(), Halt::FoundGold),
            ("ll".into(), Halt::Arrived),
            (String::new(), Halt::Explored),
        ]
    );
}

#[test]
fn g_walks_to_gold_that_has_gone_out_of_sight() {
    let away = [2, 3].map(|column| Errand::To(Pos { row: 0, column }));
    let walks = errands(&mut scene("*A##|*"), &[away[0], away[1], Errand::Gold]);
    assert_eq!(walks[2], ("hhh".into(), Halt::Arrived));
}

#[test]
fn a_bot_plays_the_same_from_a_round_as_from_a_copy_of_its_screen() {
    let (mut round, mut copy) = <(Box<Round>, Box<View>)>::default();
    round.start(&Setup::new(nuggets_maps::DEFAULT.text.as_bytes(), 3)).unwrap();
    round.apply(Input::Join(&name("Ada")));
    let [mut seated, mut remote] = [Skill::Normal; 2].map(|skill| Rival::new(skill, 5));
    while !round.is_over() {
        copy.show(&round, Some(letter('A')));
        let key = seated.key(&round.vantage(Some(letter('A'))), &mut router());
        assert_eq!(remote.key(&*copy, &mut router()), key);
        round.apply(Input::Move(letter('A'), key.unwrap()));
    }
}

#[test]
fn a_bot_finds_gold_that_was_dropped_where_it_had_looked() {
    let mut round = crate::testing::scene_with("A..###.B*|*", |setup| {
        setup.rules.drop_on_quit = true;
        setup.rules.keep_open = true;
    });
    let mut rival = Rival::new(Skill::Hard, 1);
    let mut play = |round: &mut Round, keys| {
        for _ in 0..keys {
            let key = rival.key(&round.vantage(Some(letter('A'))), &mut router()).unwrap();
            round.apply(Input::Move(letter('A'), key));
        }
    };
    round.press('B', "l");
    play(&mut round, 1);
    round.press('B', "H");
    round.apply(Input::Leave(letter('B')));
    play(&mut round, 30);
    assert_eq!(round.purse('A'), 10);
}

#[test]
fn a_crew_waits_while_the_round_is_held_and_takes_no_head_start() {
    let (mut round, mut crew) = (Box::<Round>::default(), Box::<Crew<Desktop, 2>>::default());
    round.start(&Setup::new(nuggets_maps::DEFAULT.text.as_bytes(), 3)).unwrap();
    while crew.hire(Skill::Hard, 0, |name| round.apply(Input::Join(name))) {}
    let names: Vec<_> = round.standings().map(|row| row.name).collect();
    assert_eq!(names, ["Flint (bot)", "Pyrite (bot)"]);

    assert_eq!(crew.poll_move(0, &round, &mut router()), None);
    round.apply(Input::Hold(true));
    assert_eq!(crew.poll_move(5000, &round, &mut router()), None);
    assert_eq!(crew.poll_at(5000, &round), None);
    round.apply(Input::Hold(false));
    assert_eq!(crew.poll_move(9000, &round, &mut router()), None);
    let due_at = crew.poll_at(9000, &round).unwrap();
    assert!((9240..=9400).contains(&due_at));
    assert!(crew.poll_move(due_at, &round, &mut router()).is_some());
}
