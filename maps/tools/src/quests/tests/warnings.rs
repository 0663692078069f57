//! A warning comes exactly when something can't be done.

use super::super::{compile, warnings::warnings};
use nuggets_core::Rules;
use nuggets_core::map::Map;

/// Three rooms in reach, with seven spots in all, and a fourth that is cut off.
const MAP: &str = "...##..#..|  .\n";

fn warned(quests: &str, map: Option<&str>, rules: &Rules) -> Vec<String> {
    let map = map.map(|text| {
        let mut map = Box::<Map>::default();
        map.load(text.as_bytes()).unwrap();
        map
    });
    let found = compile(format!("quest = [{quests}]").as_bytes(), map.as_deref(), |plan, _| {
        warnings(plan, map.as_deref(), rules)
    });
    found.unwrap().into_iter().map(|warning| warning.value).collect()
}

/// With `most` in place of N there is no warning, and with one more there is this one.
#[track_caller]
fn assert_limit(quests: &str, map: Option<&str>, most: u16, warning: &str) {
    let with = |n: u16| warned(&quests.replace('N', &n.to_string()), map, &Rules::CLASSIC);
    assert_eq!(with(most), [""; 0]);
    assert!(
        matches!(&with(most + 1)[..], [only] if only.contains(warning)),
        "{:?}",
        with(most + 1)
    );
}

fn quest(terms: &str, tasks: &[&str]) -> String {
    let tasks = ('a'..).zip(tasks).map(|(id, task)| format!("{{ id = '{id}', {task} }},"));
    format!("{{ id = 'q', {terms} task = [{}] }},", tasks.collect::<String>())
}

#[test]
fn a_budget_must_cover_the_steps_of_a_whole_way() {
    let limit = |terms, tasks: &[&str], most| {
        assert_limit(
            &quest(&format!("steps = 10, {terms}"), tasks),
            None,
            most,
            "11 steps or more",
        );
    };
    limit("", &["walk-passages = N"], 10);
    limit("", &["sprint = N"], 10);
    limit("", &["visit-rooms = N"], 11);
    limit("", &["pick-up = 4", "after = 'a', walk-passages = N"], 6);
    limit("", &["walk-passages = 9", "after = 'a', sprint = N"], 10);
    limit("all = true,", &["walk-passages = 8", "walk-passages = N"], 10);
    let both = quest("steps = 10, all = true,", &["pick-up = 4", "walk-passages = N"]);
    assert_limit(
        &both,
        None,
        6,
        "\"q\" can never be done: with what comes before, it takes 11 steps",
    );
}

#[test]
fn the_game_has_only_so_much_gold_and_so_many_piles() {
    assert_limit(&quest("", &["hold = N"]), None, 250, "251 nuggets, and the game has 250");
    assert_limit(&quest("needs-purse = N,", &["swap = 1"]), None, 250, "\"q\" can never start");
    assert_limit(&quest("", &["pick-up = 20", "after = 'a', pick-up = N"]), None, 10, "31 piles");
    let mut rules = Rules::CLASSIC;
    rules.gold = 900;
    rules.drop_on_quit = true;
    assert_eq!(warned(&quest("", &["hold = 900", "pick-up = 55"]), None, &rules), [""; 0]);
}

#[test]
fn a_heist_has_its_veins_too() {
    let mut rules = Rules::CLASSIC;
    rules.heist = true;
    let book = quest("", &["hold = 300", "pick-up = 40"]);
    assert_eq!(warned(&book, None, &rules), [""; 0]);
    rules.seconds = Some(9);
    assert!(warned(&book, None, &rules)[0].contains("300 nuggets, and the game has 250"));
}

#[test]
fn a_map_has_only_so_much_to_offer() {
    let limit = |task, most, warning| assert_limit(&quest("", &[task]), Some(MAP), most, warning);
    limit("visit-rooms = N", 3, "4 rooms, and this map has 3");
    limit("pick-up = N", 3, "the game has 3 at most");
    limit("sprint = N", 9, "the longest on this map is 9");
    limit("uncover = N", 91, "only 91% of this one can be seen");
    let found = warned(&quest("", &["walk-passages = 1"]), Some("...."), &Rules::CLASSIC);
    assert_eq!(found, ["\"a\" can never be done: this map has no passage to walk"]);
}

#[test]
fn a_level_must_be_paid_for_by_one_way_through_the_quests_before() {
    let first =
        quest("experience = 100,", &["swap = 1, experience = 200", "hold = 1, experience = 299"]);
    let later = "{ id = 'r', needs-level = N, experience = 999, task = [{ id = 'z', swap = 1 }] }";
    assert_limit(
        &(first + later),
        None,
        3,
        "level 4 takes 600 experience, and the quests before it pay 399",
    );
}

#[test]
fn an_easier_alternative_of_the_same_kind_always_wins() {
    assert_limit(
        &quest("", &["hold = 9", "hold = N"]),
        None,
        8,
        "its alternative \"a\" is always done first",
    );
    let found = warned(&quest("", &["swap = 3", "swap = 2"]), None, &Rules::CLASSIC);
    assert!(
        matches!(&found[..], [only] if only.starts_with("\"a\" can never be done")),
        "{found:?}"
    );
}

#[test]
fn what_needs_the_impossible_is_named_once() {
    let first = quest("", &["hold = 300", "after = 'a', swap = 1"]);
    let later = "{ id = 'r', needs = ['q'], task = [{ id = 'z', swap = 1 }] }";
    let found = warned(&(first + later), None, &Rules::CLASSIC);
    assert_eq!(found.len(), 2, "{found:?}");
    assert!(found.contains(&"\"r\" can never start: it needs \"q\", which can't be done".into()));
}

#[test]
fn the_built_in_book_can_be_done_on_the_default_map() {
    let map = crate::load_map("mine".as_ref(), 0).unwrap();
    let report = super::check_book(
        "b",
        nuggets_maps::QUESTS.as_bytes(),
        Some(("mine", &map)),
        &Rules::CLASSIC,
    );
    assert!(report.passes(true), "{report}");
}

#[test]
fn a_quest_is_judged_in_its_own_mode() {
    let (mut heist, mut steal) = (Rules::CLASSIC, Rules::CLASSIC);
    heist.heist = true;
    steal.steal = true;
    let count = |book: &str| [Rules::CLASSIC, steal, heist].map(|it| warned(book, None, &it).len());
    assert_eq!(count("{ id = 'q', task = [{ id = 't', bank = 9 }] }"), [1, 1, 0]);
    assert_eq!(count("{ id = 'q', task = [{ id = 't', rob = 1 }] }"), [1, 0, 0]);
    assert_eq!(count("{ id = 'q', mode = 'heist', task = [{ id = 't', carry = 300 }] }"), [0; 3]);
    assert_eq!(count("{ id = 'q', mode = 'race', task = [{ id = 't', hold = 300 }] }"), [1; 3]);

    let across = "{ id = 'a', mode = 'race', task = [{ id = 's', hold = 1 }] },
        { id = 'b', mode = 'heist', needs = ['a'], task = [{ id = 't', bank = 1 }] }";
    assert!(warned(across, None, &heist)[0].ends_with("which is for the other mode"));
}

#[test]
fn nothing_that_takes_a_step_can_follow_a_win() {
    let book = "{ id = 'q', task = [{ id = 'w', win = true }, { id = 't', after = 'w', NEXT }] }";
    let after = |next| warned(&book.replace("NEXT", next), None, &Rules::CLASSIC);
    assert_eq!(after("hold = 100"), [""; 0]);
    assert!(after("swap = 1")[0].ends_with("a win ends the round"));
}
