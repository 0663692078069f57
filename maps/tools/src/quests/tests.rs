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
    assert!(compiled(b"\n# Jos\xe9").unwrap_err().starts_with("b.toml:2: this is not UTF-8"));
}

#[test]
fn the_built_in_book_fits_a_chip_and_any_map() {
    let bytes = compiled(nuggets_maps::QUESTS).unwrap();
    let book = Book::from_bytes(&bytes).unwrap();
    assert!((6..=8).contains(&book.quest_count()) && book.task_count() <= 32);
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
fn wrong_keys_and_values_are_refused_with_their_line() {
    assert_refused("hold", "hodl", r#"b.toml:5: unknown key "hodl"; did you mean "hold"?"#);
    assert_refused("hold = 5", "uncover = 101", "b.toml:5: uncover must be from 1 to 100, not 101");
    assert_refused("5", r#""5""#, r#"b.toml:5: invalid type: string "5", expected a whole number"#);
    assert_refused(r#""one""#, "“one”", "b.toml:2: curly quotes");
    assert_refused("hold = 5", "", r#"b.toml:4: "a" has nothing to do"#);
    assert_refused("hold = 5", "hold = 5\nswap = 1", r#"b.toml:4: "a" has both hold and swap"#);
    assert_refused(
        "hold = 5",
        "hold = 5\nbadge = \"\\u001b\"",
        "b.toml:6: a badge must be one line",
    );
    assert_refused("hold", "xp", r#"b.toml:5: unknown key "xp"; the keys here are id, "#);
    assert_refused("hold = 5", "errand = yes", "b.toml:5: write true or false");
    assert_refused("hold = 5", "errand = True", "b.toml:5: write true or false");
    assert_refused("5", "true", "b.toml:5: invalid type: boolean `true`, expected a whole number");
    assert_refused(r#""A""#, r#"["A"]"#, "b.toml:8: invalid type: a list; write one value");
    assert_refused("[[quest.task]]", "[quest.task]", "b.toml:6: write [[quest]] and");
    assert_refused(BOOK, "", "b.toml:1: there is no [[quest]]");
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
