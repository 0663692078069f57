//! A slip is answered with what to write.

use super::super::compile_quests;
use super::{BOOK, compiled};
use nuggets_desktop::ErrorList;
use proptest::prelude::*;

fn slips(book: &str) -> Vec<String> {
    let map = crate::load_map("closet".as_ref(), 0).unwrap();
    let Err(error) = compile_quests("b", book.as_bytes(), &map) else { return Vec::new() };
    error.downcast::<ErrorList>().unwrap().0
}

/// Line 3 is in the quest, and line 7 in its task.
fn book(in_quest: &str, in_task: &str) -> String {
    format!("[[quest]]\nid = \"q\"\n{in_quest}\n\n[[quest.task]]\nid = \"t\"\n{in_task}\n")
}

#[track_caller]
fn assert_one_slip(book: &str, line: usize, advice: &str) {
    let found = slips(book);
    let is_right =
        |slip: &String| slip.starts_with(&format!("b:{line}: ")) && slip.contains(advice);
    assert!(matches!(&found[..], [only] if is_right(only)), "{book}\nwanted {advice}: {found:#?}");
}

/// The message ends in the line as it should be, and that line is accepted.
#[track_caller]
fn assert_mended(book: impl Fn(&str) -> String, typed: &str, right: &str) {
    let found = slips(&book(typed));
    let is_right = |slip: &String| slip.ends_with(&format!("; write {right}"));
    assert!(matches!(&found[..], [only] if is_right(only)), "{typed}: {found:#?}");
    assert_eq!(slips(&book(right)), [""; 0]);
}

fn in_quest(line: &str) -> String {
    book(line, "hold = 1")
}

fn in_task(line: &str) -> String {
    book("", line)
}

#[test]
fn a_number_with_a_unit_or_a_separator_is_written_out() {
    for typed in [
        "2,500",
        "2.500",
        "2 500",
        "2'500",
        "2500xp",
        "2,500 XP # a lot",
        "\"2500\"",
        "2500.0",
        "02500",
        "2500,",
    ] {
        assert_mended(in_quest, &format!("experience = {typed}"), "experience = 2500");
    }
    for typed in ["40%", "40 %", "\"40%\"", "0.4", "40 percent"] {
        assert_mended(in_task, &format!("uncover = {typed}"), "uncover = 40");
    }
    assert_mended(in_task, "hold = $2k", "hold = 2000");
    for unclear in
        ["1,5", "2.5", "ten", "2 million", "3-5", "0.500", "true", "", "99999999999999999999"]
    {
        assert_one_slip(&in_task(&format!("hold = {unclear}")), 7, "such as hold = 10");
    }
    assert_one_slip(&in_task("uncover = 101"), 7, "uncover must be from 1 to 100, not 101");
}

#[test]
fn a_curly_quote_is_blamed_only_where_it_is_the_cause() {
    for (typed, quote) in [
        ("“Bo’s den”", '“'),
        ("\"Bo’s den”", '”'),
        ("“Bo’s den\"", '“'),
        ("„Bo’s den“", '“'),
        ("‘Bo’s den’", '‘'),
    ] {
        let line = format!("title = {typed}");
        assert_mended(in_quest, &line, "title = \"Bo’s den\"");
        assert_one_slip(&in_quest(&line), 3, &format!("curly quotes such as {quote}"));
    }
    for innocent in [
        "title = Bo’s den",
        "title = \"Bo’s den",
        "tilte = \"Bo’s “den”\"",
        "steps = 9 moves # it’s short",
    ] {
        let found = slips(&in_quest(innocent));
        assert!(found.len() == 1 && !found[0].contains("curly"), "{found:?}");
    }
    assert_eq!(slips(&in_quest("title = \"Bo’s “den”\"")), [""; 0]);
}

#[test]
fn other_values_and_lines_are_written_out() {
    for (typed, right) in [
        ("title = The \"big\" one", r#"title = "The \"big\" one""#),
        ("title = 'Bo's #1'", "title = \"Bo's #1\""),
        ("badge = 7", "badge = \"7\""),
        ("all = Yes", "all = true"),
        ("all = \"false\"", "all = false"),
        ("steps: 30", "steps = 30"),
        ("steps 30", "steps = 30"),
        ("steps = 30 // quick", "steps = 30"),
        ("needs level = 1", "needs-level = 1"),
    ] {
        assert_mended(in_quest, typed, right);
    }
    let second = |line: &str| {
        in_quest("") + "[[quest]]\nid = \"r\"\n" + line + "\ntask = [{ id = \"u\", swap = 1 }]"
    };
    for typed in ["q, t", "[q, t]", "\"q\", \"t\"", "[“q”, “t”]", "[\"q\" \"t\"]", "\"q, t\""]
    {
        assert_mended(second, &format!("needs = {typed}"), "needs = [\"q\", \"t\"]");
    }
    for typed in
        ["2, 3", "(2,3)", "{ line: 2, column: 3 }", "{ row = 2, col = 3 }", "{ x = 3, y = 2 }"]
    {
        assert_mended(
            in_task,
            &format!("visit-room-at = {typed}"),
            "visit-room-at = { line = 2, column = 3 }",
        );
    }
}

#[test]
fn a_key_in_the_wrong_place_is_sent_to_the_right_one() {
    assert_one_slip(
        &in_task("hold = 1\nfirst-to-finish = true"),
        8,
        "belongs to the quest; move it up",
    );
    assert_one_slip(&in_task("hold = 1\nall = true"), 8, "belongs to the quest; move it up");
    assert_one_slip("[[quest]]\nid = \"q\"\nswap = 2", 3, "put it under a [[quest.task]] line");
    assert_one_slip(
        "[[quest]]\nid = \"q\"\npickup = 2",
        3,
        "did you mean \"pick-up\"? That belongs to a task",
    );
    assert_one_slip(&in_quest("after = \"t\""), 3, "write needs = [");
    assert_one_slip(
        &format!("title = \"Mine\"\n{}", in_quest("")),
        1,
        "put it under a [[quest]] line",
    );
    assert_one_slip(&in_task("hold = 1\nid = \"u\"\nswap = 1"), 8, "put [[quest.task]] above it");
    assert_one_slip(&in_task("hold = 1\nhold = 2"), 8, "hold is given twice");
}

#[test]
fn a_wrong_key_or_header_gets_the_right_one() {
    for (typed, meant) in [("hodl", "hold"), ("Pick_Up", "pick-up"), ("rooms", "visit-rooms")] {
        assert_one_slip(
            &in_task(&format!("{typed} = 1")),
            7,
            &format!("did you mean \"{meant}\"?"),
        );
    }
    assert_one_slip(&in_task("colour = 1"), 7, "the keys here are id, title, ");
    for typed in ["[quest.task]", "[[task]]", "[[quests.tasks]]", "[[Quest Task]]", "[[quest.task]"]
    {
        assert_one_slip(
            &in_quest("").replace("[[quest.task]]", typed),
            5,
            "write [[quest.task]], not",
        );
    }
    assert_one_slip(
        &in_quest("").replace("[[quest]]", "[quest]"),
        1,
        "write [[quest]], not [quest]",
    );
    assert_one_slip(
        "[[quest.task]]\nid = \"t\"\nhold = 1",
        1,
        "put [[quest]] and its id above this",
    );
}

#[test]
fn other_slips_are_named() {
    assert_one_slip(&in_task(""), 6, "\"t\" has nothing to do");
    assert_one_slip(&in_task("hold = 1\nswap = 1"), 6, "has both hold and swap");
    assert_one_slip(&in_quest("badge = \"\\u001b\""), 3, "a badge must be one line");
    assert_one_slip(&format!("```toml\n{}", in_quest("")), 1, "remove this line");
    assert_one_slip(&in_quest("// to do"), 3, "a comment starts with #");
    assert_one_slip(&in_quest("My first quest"), 3, "if it is a comment, start it with #");
    assert_one_slip(
        &in_quest("description = \"\"\"Once\nupon a time\""),
        3,
        "needs \"\"\" at its end",
    );
    assert_one_slip(
        &in_quest("description = \"Once\nupon a time\""),
        3,
        "between \"\"\" and \"\"\"",
    );
    assert_one_slip(&in_quest("needs = [\n  “t”,\n]"), 4, "curly quotes");
    assert_one_slip(&book("title = \"Go\"", "needs = [\"go\"]"), 7, "that is the title of \"q\"");
    assert_one_slip("", 1, "there is no [[quest]]");
    assert_one_slip(nuggets_maps::DEFAULT.text, 1, "this is a map, not a quest book");
    assert_one_slip("Dear Ada,\nbring gold.\n", 1, "this is not a quest book");
}

#[test]
fn several_slips_are_reported_at_once_in_order_and_up_to_a_limit() {
    let book =
        book("experience = 1,200\ntitel = \"Q\"", "uncover = 50%\nneeds = [\"qq\"]\nsteps = 9");
    let lines: Vec<_> =
        slips(&book).iter().map(|slip| slip.split(':').nth(1).unwrap().to_owned()).collect();
    assert_eq!(lines, ["3", "4", "8", "9", "10"]);
    assert!(compiled(&book).unwrap_err().ends_with("write experience = 1200 (and 4 more)"));
    assert_eq!(slips(&in_quest(&"// no\n".repeat(1000))).len(), 20);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_damage_gives_a_book_or_a_line_of_the_file(edits in proptest::collection::vec((0..200usize, 0..3usize, 0..16usize), 1..5)) {
        let mut book: Vec<char> = BOOK.chars().collect();
        for (at, removed, added) in edits {
            let at = at % (book.len() - removed);
            let marks = ["", "\"", "“", "’", "\n", "[", "]", "{", "=", ":", " #", ",", "\"\"\"", "é", "\x1b", "9"];
            book.splice(at..at + removed, marks[added].chars());
        }
        let book: String = book.into_iter().collect();
        if let Err(error) = compiled(&book) {
            let line: usize = error.split(':').nth(1).unwrap().parse().unwrap();
            prop_assert!(line <= book.split('\n').count() && !error.contains(char::is_control), "{}", error);
        }
    }
}
