//! A wrong argument gives one line that names the cause.

use crate::{Folder, serve};
use nuggets_tests::programs::Program;
use nuggets_tests::terminal::Terminal;

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

#[test]
fn the_server_names_what_is_wrong() {
    for (line, cause) in [
        ("mien", "did you mean \"mine\""),
        ("nowhere/map.txt", "nowhere/map.txt: "),
        (".", "a folder"),
        ("7777", "a port after --port"),
        ("--map closet", "there is no --map; give MAP SEED"),
        ("mine 3 --seed 4", "cannot be used with"),
        ("--plain --steal", "'--plain' cannot be used with '--steal' ("),
        ("mine -1", "a seed is a whole number"),
        ("mine 1.5", "a seed is a whole number"),
        ("mine 18446744073709551616", "a seed is a whole number"),
        ("mine 1 ", "unexpected argument ''"),
        ("mine 1 2", "unexpected argument '2'"),
        ("--port 65536", "--port"),
        ("--bind example", "give an IP address"),
        ("--kep-open", "--keep-open"),
        ("--timeout 0", "--timeout"),
        ("--gold 5 --min-piles 6", "min-piles is more than gold"),
        ("--min-piles 9 --max-piles 8", "min-piles is more than max-piles"),
        ("closet --min-piles 99", "half of the map's room spots"),
        ("--heist --steal", "the heist has its own rules for steal"),
        ("--wait-for 27", "--wait-for"),
        ("--no-quests --quests book.toml", "cannot be used with"),
        ("--resume game.nuggets --time=5", "cannot be used with '--time <SECONDS>' ("),
        ("generate --size 11x30", "12 rows and 30 columns"),
        ("generate --size 300x300", "65"),
        ("check", "<FILE>"),
    ] {
        Program::server(words(line)).finish().refused(cause);
    }
}

#[test]
fn the_client_names_what_is_wrong() {
    for (line, cause) in [
        ("localhost", "<PORT>"),
        ("localhost:7777 Ada", "a space between HOST and PORT"),
        ("[::1]:7777", "a space between HOST and PORT"),
        ("localhost 0", "a port is a number from 1 to 65535"),
        ("localhost Ada 7777", "a port is a number from 1 to 65535"),
        ("localhost 7777 \t", "a name can't be blank"),
        ("localhost 7777 Ada Lovelace", "with spaces needs quotes"),
        ("localhost 7777 --bot", "<NAME>"),
        ("localhost 7777 Ada --pace 5", "--bot"),
        ("localhost 7777 Ada --bots 2", "cannot be used with"),
        ("localhost 7777 Ada --steal", "cannot be used with"),
        ("--bots 26", "--bots"),
        ("--skill godlike", "easy, normal or hard"),
        ("--map mien", "did you mean \"mine\""),
        ("--wait-for 5", "would wait for ever"),
        ("replay nowhere.nuggets", "nowhere.nuggets: "),
    ] {
        Program::client(words(line)).finish().refused(cause);
    }
}

#[test]
fn any_wrong_number_gets_its_true_range() {
    let refuse = |start: fn(Vec<&str>) -> Program, flag: &str, least: i64, most: i64| {
        let near = [-1, least - 1, most + 1].map(|number| number.to_string());
        for wrong in near.iter().map(String::as_str).chain(["1.5", "ten", "99999999999999999999"]) {
            let ended = start([words(flag), vec![wrong]].concat()).finish();
            ended.refused(&format!("from {least} to {most} "));
        }
    };
    for (flag, least, most) in [
        ("--gold", 1, 65_535),
        ("--min-piles", 1, 100),
        ("--max-piles", 1, 100),
        ("--sight-radius", 1, 65_535),
        ("--wait-for", 1, 26),
        ("--time", 1, 65_535),
        ("--port", 0, 65_535),
        ("--timeout", 2, 65_535),
    ] {
        refuse(|args| Program::server(args), flag, least, most);
    }
    for (flag, least, most) in [
        ("--gold", 1, 65_535),
        ("--bots", 0, 25),
        ("--open --port", 0, 65_535),
        ("localhost 7777 Ada --bot --pace", 0, 60_000),
    ] {
        refuse(|args| Program::client(args), flag, least, most);
    }
}

#[test]
fn the_spellings_in_students_scripts_give_the_same_game() {
    let first_display = |line| {
        let (_server, port) = serve(&words(line));
        let mut spectator = nuggets_tests::classic::Peer::client(port);
        spectator.send("SPECTATE");
        spectator.next_of("DISPLAY")
    };
    let display = first_display("--gold 50 --minpiles 3 --maxpiles=3 --seed 12 --plain closet");
    assert_eq!(display, first_display("closet 12 --gold 50 --min-piles 3 --max-piles 3"));
    assert_eq!(display.matches('*').count(), 3);

    let (_server, port) = serve(&["--plain"]);
    let mut ada = Terminal::joining(port, &["Ada"]);
    ada.shows("Player A");
    ada.press("\t");
    ada.shows("No quests");
}

#[test]
fn a_bad_map_is_refused_with_its_place() {
    let folder = Folder::new();
    for (contents, cause) in [
        ("+--+\n|.\t|".into(), "map.txt:2:3: a tab"),
        ("My map\n....".into(), "map.txt:1:1: 'M'"),
        ("\x1b[2J".into(), "map.txt:1:1: "),
        (String::new(), "map.txt: "),
        ("|.|".into(), "two room spots"),
        (".".repeat(65_499), "doesn't fit one datagram"),
        (" ".repeat((1 << 20) + 1), "1 MiB"),
    ] {
        let ended = Program::server([folder.file("map.txt", contents)]).finish();
        ended.refused(cause);
        assert!(!ended.stderr.contains('\x1b'));
    }
}

#[test]
fn a_port_in_use_is_named() {
    let (_first, port) = serve(&[]);
    Program::server(["--port", &port.to_string()]).finish().refused(&format!("--port {port}"));
}

#[test]
fn a_mistake_leaves_the_terminal_untouched() {
    let terminal = Terminal::client(&["--map", "mien"]);
    terminal.shows("did you mean");
    assert!(cfg!(windows) || !terminal.raw_output().contains('\x1b'));
    assert_eq!(terminal.finish().0, 1);
}

#[test]
fn both_programs_give_completions_and_man_pages() {
    let folder = Folder::new();
    for start in [|args: &[&str]| Program::server(args), |args: &[&str]| Program::client(args)] {
        let print = |args: &[&str]| start(args).finish().succeeded().stdout;
        for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
            assert!(print(&["--completions", shell]).contains("sight-radius"), "{shell}");
        }
        let page = print(&["--man"]);
        assert!(page.contains(".TH nuggets") && page.contains(r"sight\-radius"), "{page}");
        assert_eq!(print(&["--man", &folder.path("man1")]), "");
        start(&["--completions", "csh"]).finish().refused("bash, ");
    }
    for page in ["nuggets.1", "nuggets-replay.1", "nuggets-server.1", "nuggets-server-check.1"] {
        assert!(std::fs::exists(folder.path(&format!("man1/{page}"))).unwrap(), "{page}");
    }
}

#[test]
fn both_programs_give_help_and_a_version() {
    for start in [|flag| Program::server([flag]), |flag| Program::client([flag])] {
        assert!(start("--help").finish().succeeded().stdout.contains("--sight-radius <N>"));
        let version = start("--version").finish().succeeded().stdout;
        assert!(version.starts_with("nuggets") && version.contains(env!("CARGO_PKG_VERSION")));
    }
}
