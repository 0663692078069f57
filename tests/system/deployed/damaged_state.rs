//! A state folder whose files have been damaged at random.

use super::namespace::isolated;
use crate::{Folder, ONE_STEP, bot, serve};
use nix::sys::signal::Signal::SIGINT;
use nuggets_tests::classic::Peer;
use nuggets_tests::programs::{Ended, Program};
use nuggets_tests::{Dice, eventually};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use std::fs;

const FILES: [&str; 5] = [
    "results.jsonl",
    "totals.json",
    "table.toml",
    "rounds/000003.nuggets",
    "rounds/000003.nuggets.secrets",
];
const TOTALS: &str = r#"{"version":1,"through_round":1,"players":[{"name":"Ada","id":null,
    "bot":false,"rounds":1,"wins":1,"gold":250,"best":250,"last_round":1}]}"#;
const NUMBERS: [&str; 8] =
    ["0", "2", "255", "-1", "4294967294", "4294967295", "18446744073709551615", "1e999"];
const WORDS: [&str; 6] = ["\\u001b[2J", "\x1b[2J", "\n", "\"", "\0\0\0\0", "[[[[[[[["];

fn damage(file: &mut Vec<u8>, dice: &mut Dice) {
    let at = dice.random_range(0..=file.len());
    let number = (at..file.len()).find(|at| file[*at].is_ascii_digit()).unwrap_or(at);
    let digits = file[number..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let (range, new) = match dice.random_range(0..8) {
        0 => (at..file.len(), Vec::new()),
        1 => (at..file.len().min(at + 1), vec![dice.random()]),
        2 => (at..at, file.clone()),
        3 | 4 => (at..at, WORDS.choose(dice).unwrap().as_bytes().into()),
        _ => (number..number + digits, NUMBERS.choose(dice).unwrap().as_bytes().into()),
    };
    file.splice(range, new);
}

/// It did its work, or named the file that stopped it.
#[track_caller]
fn check(case: &str, state: &str, ended: &Ended) {
    let names_a_file = ended.stderr.lines().last().is_some_and(|line| line.contains(state));
    assert!(ended.code == Some(0) || ended.code == Some(1) && names_a_file, "{case}: {ended:#?}");
    let is_text = |text: &str| text.chars().all(|c| c == '\n' || !c.is_control());
    assert!(is_text(&ended.stdout) && is_text(&ended.stderr), "{case}: {ended:#?}");
}

#[test]
#[ignore = "needs network namespaces, as a damaged file can name any address"]
fn the_server_and_the_ladder_go_on_or_name_the_file() {
    isolated(|_| try_each_seed());
}

fn try_each_seed() {
    let folder = Folder::new();
    let (map, state) = (folder.file("map.txt", ONE_STEP), folder.path("state"));
    let flags = [&*map, "--rounds", "forever", "--interval", "0", "--bind", "localhost", "--state"];
    let (server, port) = serve(&[&flags[..], &[&state]].concat());
    bot(port, "Ada", &["--rounds", "2"]).finish().succeeded();
    let mut grace = Peer::client(port);
    eventually(|| (grace.ask("PLAY Grace") == "OK A").then_some(())).unwrap();
    drop(server);
    folder.file("state/totals.json", TOTALS);
    let sound = FILES.map(|name| fs::read(format!("{state}/{name}")).unwrap());

    let seeds = std::env::var("NUGGETS_SEEDS").map_or(40, |count| count.parse().unwrap());
    for seed in 0..seeds {
        let (dice, mut files) = (&mut Dice::seed_from_u64(seed), sound.clone());
        let victim = seed as usize % FILES.len();
        (0..dice.random_range(1..3)).for_each(|_| damage(&mut files[victim], dice));
        fs::remove_dir_all(&state).unwrap();
        fs::create_dir_all(format!("{state}/rounds")).unwrap();
        for (name, file) in FILES.iter().zip(&files) {
            folder.file(&format!("state/{name}"), file);
        }
        let case =
            format!("seed {seed}: {}", String::from_utf8_lossy(&files[victim]).escape_debug());
        check(&case, &state, &Program::server(["scores", &state]).finish());

        let server = Program::server([&flags[..], &[&state]].concat());
        if server.starts() {
            server.signal(SIGINT);
        }
        check(&case, &state, &server.finish());
    }
}
