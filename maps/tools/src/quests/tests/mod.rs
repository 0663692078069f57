mod slips;
mod warnings;

use super::*;
use nuggets_core::map::Pos;
use nuggets_core::quest::{Book, Mission, Place};

const BOOK: &str = r#"[[quest]]
id = "one"
[[quest.task]]
id = "a"
hold = 5
[[quest.task]]
id = "b"
after = "A"
visit-room-at = { line = 1, column = 3 }
"#;

fn compiled(file: impl AsRef<[u8]>) -> Result<Vec<u8>, String> {
    let mut map = Box::<Map>::default();
    map.load(b"|..#|.").unwrap();
    compile_quests("b.toml", file.as_ref(), &map).map_err(|error| error.to_string())
}

#[track_caller]
fn assert_refused(from: &str, to: &str, expected: &str) {
    let error = compiled(BOOK.replacen(from, to, 1)).unwrap_err();
    assert!(error.starts_with(expected), "{error}");
}

#[test]
fn ids_ignore_case_and_spots_count_from_one() {
    let bytes = compiled(BOOK).unwrap();
    let task = Book::from_bytes(&bytes).unwrap().task(1).unwrap();
    let spot = Pos { row: 0, column: 2 };
    assert_eq!(
        (task.title, task.place, task.mission),
        ("b", Place::After(0), Mission::VisitRoomAt(spot))
    );
}

#[test]
fn every_way_of_saving_gives_the_same_book() {
    let windows = format!("\u{feff}{}", BOOK.replace('\n', "\r\n"));
    let utf16: Vec<_> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for file in
        [windows.into(), utf16, BOOK.replace('\n', "\r").into(), BOOK.replace(' ', "\u{a0}").into()]
    {
        assert_eq!(compiled(file), compiled(BOOK));
    }
    let astral = BOOK.replacen("[[quest]]", "[[quest]]\nbadge = '🥇'", 1);
    let unmarked: Vec<_> = astral.encode_utf16().flat_map(u16::to_be_bytes).collect();
    assert_eq!(compiled(unmarked).unwrap(), compiled(astral).unwrap());
    assert!(compiled(b"\n# Jos\xe9").unwrap_err().starts_with("b.toml:2: this is not UTF-8"));
}

#[test]
fn the_built_in_book_fits_a_chip_and_any_map() {
    let bytes = compiled(nuggets_maps::QUESTS).unwrap();
    let book = Book::from_bytes(&bytes).unwrap();
    assert!(matches!(book.most_in_a_round(), [6..=8, ..=32]));
}

#[test]
fn wrong_ids_are_refused_with_their_line() {
    assert_refused(r#""b""#, r#""ONE""#, r#"b.toml:7: the id "ONE" is used twice"#);
    assert_refused(
        r#""A""#,
        r#""onee""#,
        r#"b.toml:8: no quest or task has the id "onee"; did you mean "one"?"#,
    );
    assert_refused(r#""A""#, r#""one""#, r#"b.toml:8: after must name a task of "one""#);
    assert_refused(r#"id = "a""#, "", r#"b.toml:3: the key "id" is missing"#);
}

#[test]
fn a_spot_must_be_in_a_room_that_can_be_reached() {
    assert_refused(
        "column = 3",
        "column = 4",
        "b.toml:9: line 1, column 4 of the map is '#', not a spot",
    );
    assert_refused(
        "column = 3",
        "column = 6",
        "b.toml:9: line 1, column 6 of the map is in a room that nobody",
    );
    assert_refused("column = 3", "column = 0", "b.toml:9: line 1, column 0 of the map is outside");
}

#[test]
fn what_can_never_be_done_is_refused() {
    assert_refused(
        "hold = 5",
        r#"needs = ["b"]"#,
        r#"b.toml:4: a cycle: "a" waits for "b" waits for "a""#,
    );
    assert_refused(
        "hold = 5",
        "hold = 5\nafter = \"a\"",
        r#"b.toml:4: a cycle: "a" waits for "a""#,
    );
    assert_refused(r#"id = "one""#, "id = \"one\"\nneeds = [\"one\"]", "b.toml:2: a cycle");
    assert_refused("hold = 5", r#"needs = ["one"]"#, "b.toml:4: a cycle");
    assert_refused(r#"after = "A""#, r#"needs = ["a"]"#, r#"b.toml:7: "b" can never be done"#);
    assert_refused(
        r#"after = "A""#,
        "errand = true",
        r#"b.toml:7: no task of its quest needs the errand "b""#,
    );
}

#[test]
fn the_capacity_is_16_quests_and_64_tasks() {
    let book = |quests: usize, tasks: usize| {
        let task = |quest, task| format!("[[quest.task]]\nid = \"t{quest}-{task}\"\nswap = 1\n");
        let quest = |quest| {
            format!("[[quest]]\nid = \"q{quest}\"\n")
                + &(0..tasks).map(|t| task(quest, t)).collect::<String>()
        };
        compiled((0..quests).map(quest).collect::<String>())
    };
    assert!(book(16, 4).is_ok());
    assert!(book(17, 1).unwrap_err().starts_with("b.toml:82: a book holds at most 16 quests"));
    assert!(book(1, 65).unwrap_err().starts_with("b.toml:196: a book holds at most 64 tasks"));
}

#[test]
fn a_long_id_needs_a_title_and_no_message_repeats_it() {
    let long = format!("\"{}\"", "x".repeat(300_000));
    assert_refused(
        r#""one""#,
        &long,
        "b.toml:2: an id without a title can be 60 bytes long, and this has 300000;",
    );
    let titled = BOOK.replace("\"a\"", &format!("{long}\ntitle = \"A\""));
    assert!(compiled(titled.replace("after = \"A\"", &format!("after = {long}"))).is_ok());
    let unknown = compiled(
        titled.replace("after = \"A\"", &format!("after = {}", long.replacen('x', "y", 1))),
    );
    assert!(unknown.is_err_and(|error| error.contains("has the id \"yxx") && error.len() < 200));
}

#[test]
fn a_description_is_one_paragraph_within_its_limits() {
    let described =
        |text: &str| BOOK.replace("hold = 5", &format!("hold = 5\ndescription = {text}"));
    let bytes = compiled(described("\"\"\"\n  Go north,\n  [[quest]] and all.\n\"\"\"")).unwrap();
    assert_eq!(
        Book::from_bytes(&bytes).unwrap().task_description(0),
        "Go north, [[quest]] and all."
    );
    assert!(bytes.starts_with(&compiled(BOOK).unwrap()));

    let error = compiled(described(&format!("\"{}\"", "é".repeat(251)))).unwrap_err();
    assert_eq!(error, "b.toml:6: a description can be 500 bytes long, and this has 502");
    let task = |n| {
        format!("[[quest.task]]\nid = \"{n}\"\nswap = 1\ndescription = \"{}\"\n", "x".repeat(500))
    };
    let error =
        compiled(format!("[[quest]]\nid = \"q\"\n{}", (0..17).map(task).collect::<String>()));
    assert!(
        error.unwrap_err().ends_with("have 8500 bytes in all, and this book has room for 8067")
    );
}

const CHORES: &str = r#"[[quest]]
id = "chores"
all = true
task = [
  { id = "far", walk-passages = 3 },
  { id = "near", walk-passages = 1 },
  { id = "back", after = "near", sprint = 2 },
]
"#;

#[test]
fn with_all_a_quest_takes_every_task_and_after_still_orders_them() {
    use nuggets_core::quest::Status;
    use nuggets_core::{Input, Letter, Move, Name, Round, Setup};
    let (mut round, mut setup) = (Box::<Round>::default(), Setup::new(b".##########.", 2));
    setup.book = Book::from_bytes(compiled(CHORES).unwrap().leak()).ok();
    round.start(&setup).unwrap();
    round.apply(Input::Join(&Name::new(b"Ada").unwrap()));
    let ada = Letter::from_char('A').unwrap();
    let mut after = |keys: &str| {
        keys.chars()
            .for_each(|key| _ = round.apply(Input::Move(ada, Move::from_key(key).unwrap())));
        let progress = round.progress(ada).unwrap();
        ([1, 2, 3].map(|task| progress.count(task)), progress.status(0))
    };
    assert_eq!(after(""), ([Some(0), Some(0), None], Status::Started));
    assert_eq!(after("lll"), ([Some(3), Some(1), Some(0)], Status::Started));
    assert_eq!(after("H"), ([Some(3), Some(1), Some(2)], Status::Completed));

    let circular = CHORES.replace("id = \"near\"", "id = \"near\", after = \"back\"");
    assert_eq!(
        compiled(circular).unwrap_err(),
        r#"b.toml:6: a cycle: "near" waits for "back" waits for "near""#
    );
}

#[test]
fn a_check_draws_alternatives_errands_and_all() {
    let book = r#"[[quest]]
id = "q"
steps = 90
task = [
  { id = "first", pick-up = 1 },
  { id = "run", after = "first", sprint = 8 },
  { id = "rest", after = "run", hold = 9 },
  { id = "exam", after = "first", needs = ["meet"] },
  { id = "meet", errand = true, swap = 1 },
]
"#;
    let expected = r#"quest q: steps = 90
  first: pick-up = 1
  then any ONE of these alternatives (to ask for all of them, write all = true under [[quest]]):
  |- either run: sprint = 8
  |         then rest: hold = 9
  `- or     exam: needs = ["meet"]
              which opens after ALL of these:
              + meet: swap = 1
quest chores
  ALL of these:
  + far: walk-passages = 3
  + near: walk-passages = 1
  + back: after = "near", sprint = 2
b.toml: 2 quests, 8 tasks, on any map; no faults
"#;
    assert_eq!(
        check_book("b.toml", format!("{book}{CHORES}").as_bytes(), None, &Rules::CLASSIC)
            .to_string(),
        expected
    );
}
