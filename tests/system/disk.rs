//! A club whose disk fills and whose files go missing. A limit on file size stands in for a full
//! disk: it fails writes in the same way, and can be changed from outside without privileges.

use crate::club::Club;
use crate::lasting::{ladder, results};
use crate::{CORRIDOR, ONE_STEP};
use nix::sys::signal::Signal::SIGTERM;
use nuggets_tests::classic::Peer;
use nuggets_tests::programs::Program;
use nuggets_tests::{Dice, eventually};
use rand::{RngExt, SeedableRng};
use rustix::process::{Pid, Resource, Rlimit, prlimit};
use std::fs;

/// Less than a recording's opening, and less than `results.jsonl` as [`full_club`] leaves it.
const FULL_BLOCKS: u64 = 8;

fn set_full(server: &Program, is_full: bool) {
    let limit = Rlimit { current: is_full.then_some(FULL_BLOCKS * 512), maximum: None };
    prlimit(Pid::from_raw(server.id() as i32), Resource::Fsize, limit).unwrap();
}

/// Its map and its results are padded, so that neither a recording nor a result fits the limit.
fn full_club(map: &str) -> Club {
    let club = Club::on(&format!("{map}{}", format!("{}+\n", " ".repeat(70)).repeat(60)));
    fs::create_dir(&club.state).unwrap();
    club.folder.file("club/results.jsonl", " ".repeat(FULL_BLOCKS as usize * 512) + "\n");
    club
}

fn start(club: &Club, is_full: bool) -> (Program, u16) {
    let shell = if is_full { format!("ulimit -S -f {FULL_BLOCKS}") } else { String::new() };
    club.start_after(&shell, "--interval 0 --max-pace 0 --no-quests")
}

fn join(port: u16, name: &str) -> Peer {
    let mut player = Peer::client(port);
    eventually(|| player.ask(format!("PLAY {name}")).starts_with("OK").then_some(())).unwrap();
    player
}

/// Takes the gold, whichever side it is on, and waits for the summary.
fn play_round(port: u16, name: &str) {
    let mut player = join(port, name);
    let shown = player.next_of("DISPLAY");
    player.send(if shown.find('*') < shown.find('@') { "KEY h" } else { "KEY l" });
    player.next_of("QUIT GAME OVER");
}

fn stop(server: Program) {
    server.signal(SIGTERM);
    server.finish().succeeded();
}

fn names(club: &Club) -> Vec<String> {
    let name = |result: serde_json::Value| result["players"][0]["name"].as_str().unwrap().into();
    results(&club.state).into_iter().map(name).collect()
}

#[test]
fn a_result_from_a_full_disk_is_written_once_there_is_room_or_at_the_next_start() {
    let club = full_club(ONE_STEP);
    let (server, port) = start(&club, true);
    play_round(port, "Ada");
    assert_eq!((names(&club).len(), &ladder(&club.state)[0]["name"]), (0, &"Ada".into()));
    set_full(&server, false);
    eventually(|| (names(&club) == ["Ada"]).then_some(())).expect("it is written");

    set_full(&server, true);
    play_round(port, "Bo");
    drop(server);
    let (server, _) = start(&club, true);
    play_round(port, "Cy");
    stop(server);
    let _server = start(&club, false);
    assert_eq!(names(&club), ["Ada", "Bo", "Cy"]);
}

#[test]
fn after_a_failed_write_sigterm_ends_the_round_and_keeps_it_unless_the_recording_catches_up() {
    for has_room_again in [false, true] {
        let club = full_club(CORRIDOR);
        let (server, port) = start(&club, false);
        let mut ada = join(port, "Ada");
        set_full(&server, true);
        ada.send("KEY k");
        server.await_log("can't record");
        set_full(&server, !has_room_again);
        stop(server);
        let (server, _) = start(&club, false);
        if has_room_again {
            server.await_log("resuming");
        } else {
            ada.next_of("QUIT GAME OVER");
            assert_eq!(results(&club.state)[0]["ended"], "stopped");
        }
    }
}

#[test]
fn a_round_that_cannot_be_resumed_after_a_kill_is_ended_and_kept() {
    let club = full_club(CORRIDOR);
    let (server, port) = start(&club, false);
    let ada = join(port, "Ada");
    set_full(&server, true);
    ada.send("KEY k");
    server.await_log("can't record");
    drop(server);
    start(&club, false).0.await_log("going on with a new round");
    assert_eq!(
        (names(&club), &results(&club.state)[0]["counts"]),
        (vec!["Ada".into()], &false.into())
    );
}

/// The part of the club simulation that needs real files. A seed picks what befalls the club.
#[test]
fn every_result_that_was_shown_is_kept_once_whatever_befalls_the_files() {
    let seeds = std::env::var("NUGGETS_SEEDS").map_or(8, |count| count.parse().unwrap());
    for seed in 0..seeds {
        let (club, mut dice) = (full_club(ONE_STEP), Dice::seed_from_u64(seed));
        let (mut server, mut port) = start(&club, false);
        let (mut shown, mut is_full) = (Vec::new(), false);
        // The limit lets the reserve hold only so many.
        while shown.len() < 8 {
            match dice.random_range(0..4) {
                0 => {
                    is_full = !is_full;
                    set_full(&server, is_full);
                }
                1 => {
                    if dice.random() {
                        stop(server)
                    } else {
                        drop(server)
                    }
                    lose_files(&club, &mut dice);
                    (server, port) = start(&club, is_full);
                }
                _ => {
                    shown.push(format!("P{}", shown.len()));
                    play_round(port, shown.last().unwrap());
                }
            }
        }
        drop(server);
        let _server = start(&club, false);
        assert_eq!(names(&club), shown, "seed {seed}");
    }
}

fn lose_files(club: &Club, dice: &mut Dice) {
    let endings = [".nuggets", ".secrets", "table.toml", "control.toml", "lock", "nothing"];
    let ending = endings[dice.random_range(..endings.len())];
    for folder in [club.state.clone(), format!("{}/rounds", club.state)] {
        for file in fs::read_dir(folder).unwrap().flatten() {
            if file.file_name().to_str().unwrap().ends_with(ending) {
                fs::remove_file(file.path()).unwrap();
            }
        }
    }
}
