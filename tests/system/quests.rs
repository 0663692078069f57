//! A quest book from its file to each player's screen.

use crate::{CORRIDOR, Folder, serve_map};
use nuggets_tests::classic::Peer;
use nuggets_tests::programs::Program;
use nuggets_tests::terminal::{Terminal, find};

const BOOK: &str = r#"
[[quest]]
id = "way"
title = "Find Your Way"
experience = 100

[[quest.task]]
id = "dash"
title = "Dash"
sprint = 3
badge = "Hare"

[[quest.task]]
id = "creep"
title = "Creep"
walk-passages = 4
badge = "Tortoise"

[[quest]]
id = "haste"
title = "Make Haste"
needs = ["DASH"]
steps = 3

[[quest.task]]
id = "fortune"
title = "Get rich"
hold = 250
"#;

pub(crate) const CHECKLIST: &str = r#"
[[quest]]
id = "Chores"
description = """
Nobody has walked the old gallery since the lamps went out, and none of those
who tried came back to say why."""
all = true
task = [
  { id = "near", walk-passages = 1 },
  { id = "far", walk-passages = 3, description = "Mind your head." },
]
"#;

#[test]
fn two_players_take_different_branches_and_each_sees_their_own() {
    let folder = Folder::new();
    let book = folder.file("book.toml", format!("\u{feff}{}", BOOK.replace('\n', "\r\n")));
    // Whichever room spot a player lands on, the way down is a passage three spots long.
    let map = "...\n###\n###\n###\n";
    let (server, port) = serve_map(map, &["1", "--quests", &book]);
    let mut ada = Terminal::joining(port, &["Ada"]);
    ada.shows("Player A");
    let mut grace = Terminal::joining(port, &["Grace"]);
    grace.shows("Player B");

    grace.press("jjk");
    grace.shows("New quest: Find Your Way");
    grace.press("\t");
    let log = grace.shows("[ ] Creep: 3/4 passage spots");
    assert!(log.contains("Make Haste (locked") && log.contains("needs Dash"), "{log}");
    ada.press("J");
    ada.shows("Quest completed: Find Your Way  +100 xp");
    ada.shows("Level 2!");
    ada.press("kjk");
    ada.shows("Quest failed: Make Haste");
    grace.press("\tj\t");
    assert!(grace.shows("[x] Creep").contains("[-] Dash"));
    ada.press("\t");
    assert!(ada.shows("[x] Dash").contains("[-] Creep"));

    ada.press("\tk");
    ada.until(|screen| find(screen, '*').is_some());
    ada.press("g");
    for (_, printed) in [ada, grace].map(Terminal::finish) {
        assert!(printed.contains("A Ada     250  level 2  Hare"), "{printed}");
        assert!(printed.contains("B Grace     0  level 2  Tortoise"), "{printed}");
    }
    assert_eq!(server.finish().summary(), "GAME OVER:\nA        250 Ada\nB          0 Grace\n");
}

#[test]
fn a_classic_client_gets_the_same_bytes_with_quests_on_or_off() {
    let [on, off] = [&["2"][..], &["2", "--no-quests"]].map(|args| {
        let (_server, port) = serve_map(CORRIDOR, args);
        let mut ada = Peer::client(port);
        ["PLAY Ada", "KEY l", "KEY L"].into_iter().for_each(|message| ada.send(message));
        [(); 8].map(|()| ada.receive())
    });
    assert_eq!((&on, &*on[7]), (&off, "QUIT GAME OVER:\nA        250 Ada\n"));
}

#[test]
fn a_faulty_book_is_refused_with_its_file_line_and_cause() {
    let folder = Folder::new();
    for (wrong, cause) in [
        (
            BOOK.replace("sprint =", "spirnt ="),
            "book.toml:10: unknown key \"spirnt\"; did you mean \"sprint\"?",
        ),
        (BOOK.replace("DASH", "dish"), "book.toml:22:"),
        (BOOK.replace("\"creep\"", "\"Dash\""), "book.toml:14:"),
        (BOOK.replace("hold = 250", "visit-room-at = { line = 1, column = 1 }"), "book.toml:28:"),
    ] {
        Program::server(["--quests", &folder.file("book.toml", wrong)]).finish().refused(cause);
    }
}

#[test]
fn every_slip_is_reported_in_one_run() {
    let folder = Folder::new();
    let book =
        folder.file("book.toml", BOOK.replace("= 100", "= 1,000").replace("sprint", "spirnt"));
    for start in [|args: [&str; 2]| Program::server(args), |args: [&str; 2]| Program::client(args)]
    {
        let ended = start(["--quests", &book]).finish();
        let [first, second] = ended.stderr.lines().collect::<Vec<_>>()[..] else {
            panic!("{ended:?}")
        };
        assert!(
            first.contains("book.toml:5: ") && first.ends_with("write experience = 1000"),
            "{first}"
        );
        assert!(second.contains("book.toml:10: unknown key") && ended.code == Some(1), "{second}");
    }
}

#[test]
fn what_cannot_be_done_by_these_rules_is_a_warning_and_the_game_starts() {
    let folder = Folder::new();
    let book = folder.file("book.toml", BOOK);
    let (server, _) = serve_map(CORRIDOR, &["2", "--quests", &book, "--gold", "99"]);
    server.await_log(
        "book.toml:26: \"fortune\" can never be done: it takes 250 nuggets, and the game has 99",
    );
}

#[test]
fn the_log_shows_descriptions_and_all_of_a_checklist() {
    let folder = Folder::new();
    let (_server, port) =
        serve_map(CORRIDOR, &["2", "--quests", &folder.file("b.toml", CHECKLIST)]);
    let mut ada = Terminal::joining(port, &["Ada"]);
    ada.shows("Player A");
    ada.press("l\t");
    ada.shows("[x] near");
    let log = ada.shows("Mind your head.");
    let story = ["Nobody has walked the old gallery since", "came back to say why."];
    assert!(
        story.iter().all(|part| log.contains(part)) && log.contains("and [ ] far: 1/3"),
        "{log}"
    );
    assert!(!log.contains("All of these") && !log.contains("needs"), "{log}");
    ada.press("\tll");
    ada.shows("Quest completed: Chores");
}
