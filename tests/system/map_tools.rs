use crate::{Folder, bot, serve};
use nuggets_tests::programs::Program;

#[test]
fn check_fails_for_what_the_server_refuses_and_when_strict_for_any_fault() {
    let folder = Folder::new();
    let (poor, broken) =
        (folder.file("poor.txt", "+- +\n|..|\n+--+"), folder.file("broken.txt", "..x"));
    let check = |args: &[&str]| Program::server([&["check"], args].concat()).finish();
    let report = check(&["mine", &poor]).succeeded().stdout;
    assert!(report.starts_with("mine: 21x79, 8 rooms, 317 room spots"), "{report}");
    assert!(report.contains("poor.txt:1:3: warning: a gap in the wall"), "{report}");
    assert_eq!(check(&["--strict", "mine"]).code, Some(0));
    assert_eq!(check(&["--strict", &poor]).code, Some(1));
    assert_eq!(check(&[&broken, "mine"]).code, Some(1));
}

#[test]
fn a_generated_map_passes_a_strict_check_at_the_smallest_and_largest_sizes() {
    let folder = Folder::new();
    for size in ["12x30", "21x79", "255x255", "12x5457", "2112x30"] {
        let generate = || Program::server(["generate", "--size", size, "--seed", "7"]).finish();
        let map = generate().succeeded().stdout;
        assert_eq!(map, generate().stdout);
        let report = Program::server(["check", "--strict", &folder.file("new.txt", map)]).finish();
        assert!(report.succeeded().stdout.contains(&format!(": {size}, ")));
    }
}

#[test]
fn the_map_named_random_is_playable() {
    let (server, port) = serve(&["random", "3"]);
    bot(port, "Solo", &[]).finish().succeeded();
    assert_eq!(server.finish().summary(), "GAME OVER:\nA        250 Solo\n");
}

#[test]
fn check_takes_a_book_alone_or_with_the_maps_to_check_it_on() {
    let folder = Folder::new();
    let book =
        folder.file("book.txt", "[[quest]]\nid = \"q\"\ntask = [{ id = \"t\", visit-rooms = 3 }]");
    let check = |args: &[&str]| Program::server([&["check", "--strict"], args].concat()).finish();
    let alone = check(&[&book]).succeeded().stdout;
    assert!(
        alone.starts_with("quest q\n  t: visit-rooms = 3\n")
            && alone.ends_with("on any map; no faults\n"),
        "{alone}"
    );
    assert!(
        check(&["--quests", &book, "--map", "mine"])
            .succeeded()
            .stdout
            .ends_with("on mine; no faults\n")
    );
    let cramped = check(&[&book, "closet"]);
    let warning =
        "book.txt:3: warning: \"t\" can never be done: it takes 3 rooms, and this map has 2";
    assert!(cramped.code == Some(1) && cramped.stdout.contains(warning), "{cramped:?}");
}

#[test]
fn a_file_that_is_no_map_gets_one_short_message() {
    let folder = Folder::new();
    let letter = folder.file("letter.txt", "Dear Ada,\nthe mine is flooded.\n".repeat(50));
    let checked = Program::server(["check", &letter]).finish();
    assert!(checked.code == Some(1) && checked.stdout.contains("error: this is not a map"));
    assert_eq!(checked.stdout.lines().count(), 2, "the message, and the verdict");
    Program::server([letter]).finish().refused("this is not a map");
    Program::server([folder.file("b.toml", nuggets_maps::QUESTS)])
        .finish()
        .refused("give it after --quests");
}

#[test]
fn check_warns_by_the_house_rules_that_it_is_given() {
    let book = "[[quest]]\nid = 'rich'\n[[quest.task]]\nid = 'save'\nhold = 300";
    let folder = Folder::new();
    let book = folder.file("book.toml", book);
    for (flags, code) in [(&[][..], 1), (&["--heist"], 0), (&["--gold", "300"], 0)] {
        let ended = Program::server([&["check", "--strict", &book], flags].concat()).finish();
        assert_eq!(ended.code, Some(code), "{ended:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_huge_book_of_slips_is_refused_in_little_memory() {
    let folder = Folder::new();
    for slip in ["=\n", "=", ",", "[", "a\n"] {
        let book = folder
            .file("book.toml", "[[quest]]\n".to_owned() + &slip.repeat(1_000_000 / slip.len()));
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", "ulimit -d 12000; exec \"$0\" --quests \"$1\""]);
        shell.arg(nuggets_tests::programs::server_path()).arg(book);
        Program::spawn(&mut shell).finish().refused("at most 20000 words");
    }
}
