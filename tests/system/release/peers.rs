//! Today's programs with those of the releases.

use crate::{CORRIDOR, Folder, bot, serve, serve_map};
use nuggets_tests::programs::{Program, client_path, root, server_path};
use nuggets_tests::terminal::{Terminal, size};
use portable_pty::CommandBuilder;
use std::path::{Path, PathBuf};
use std::process::Command;

fn program_of(release: &str, program: &str) -> PathBuf {
    let folder = std::env::var("NUGGETS_RELEASES").expect("run this through .ci/guard");
    format!("{folder}/release-{release}/{program}").into()
}

/// Of the last release.
fn released(program: &str) -> PathBuf {
    program_of("d7a04dd", program)
}

fn run(program: &Path, args: &[&str]) -> Program {
    Program::spawn(Command::new(program).args(args))
}

fn join(client: &Path, port: u16, args: &[&str]) -> Program {
    run(client, &[&["127.0.0.1", &port.to_string()], args].concat())
}

fn join_in_terminal(client: &Path, port: u16, name: &str) -> Terminal {
    let mut command = CommandBuilder::new(client);
    command.args(["127.0.0.1", &port.to_string(), name]);
    command.env("TERM", "xterm-256color");
    Terminal::run(command, size(100, 50))
}

fn stored_book() -> String {
    root().join("tests/samples/v1-book.toml").to_str().unwrap().into()
}

/// A spectator, and a player who offers sync and one who doesn't, with every house rule that changes
/// what is sent.
fn play_a_whole_game(server: &Path, client: &Path, has_sync: bool) {
    let rules = ["--wait-for", "2", "--steal", "--drop-on-quit", "--sight-radius", "9"];
    let server = run(server, &[&["mine", "1"], &rules[..]].concat());
    let port = server.port();
    let mut spectators = vec![join(client, port, &[])];
    // There is only one seat for a classic spectator.
    if has_sync {
        spectators.push(join(client, port, &["--classic"]));
    }
    for spectator in &spectators {
        spectator.await_stdout("Spectator: 250");
    }
    let players = [
        join(client, port, &["Sync", "--bot", "--pace", "0"]),
        join(client, port, &["Classic", "--bot", "--pace", "0", "--classic"]),
    ];
    let summary = server.finish().succeeded().summary();
    assert_eq!(summary.lines().count(), 3);
    for client in players.into_iter().chain(spectators) {
        assert_eq!(client.finish().succeeded().summary(), summary);
    }
}

/// Only the sync protocol carries names, quests and badges, so a silent fall back to classic fails.
fn play_a_quest(server: &Path, client: &Path) {
    let folder = Folder::new();
    let map = folder.file("map.txt", CORRIDOR);
    let server = run(server, &[&map, "2", "--quests", &stored_book()]);
    let mut ada = join_in_terminal(client, server.port(), "Ada");
    ada.shows("A Ada");
    ada.press("ll\t");
    ada.shows("[ ] Creep: 2/4 passage spots");
    ada.press("\tll");
    ada.shows("Quest completed: Find Your Way");
    ada.press("L");
    let (_, printed) = ada.finish();
    assert!(printed.contains("level 2") && printed.contains("Tortoise"), "{printed}");
    assert_eq!(server.finish().succeeded().summary(), "GAME OVER:\nA        250 Ada\n");
}

#[test]
#[ignore = "needs the release's programs; run .ci/guard"]
fn the_released_client_plays_on_todays_server() {
    play_a_whole_game(server_path(), &released("nuggets"), true);
    play_a_quest(server_path(), &released("nuggets"));
}

#[test]
#[ignore = "needs the release's programs; run .ci/guard"]
fn todays_client_plays_on_the_released_server() {
    play_a_whole_game(&released("nuggets-server"), client_path(), true);
    play_a_quest(&released("nuggets-server"), client_path());
}

#[test]
#[ignore = "needs the release's programs; run .ci/guard"]
fn the_first_releases_programs_play_the_classic_game_with_todays() {
    play_a_whole_game(server_path(), &program_of("fb0f91b", "nuggets"), false);
    play_a_whole_game(&program_of("fb0f91b", "nuggets-server"), client_path(), false);
}

#[test]
#[ignore = "needs the release's programs; run .ci/guard"]
fn the_released_client_shows_a_book_with_descriptions_and_all() {
    let folder = Folder::new();
    let book = folder.file("book.toml", crate::quests::CHECKLIST);
    let (_server, port) = serve_map(CORRIDOR, &["2", "--quests", &book]);
    let mut ada = join_in_terminal(&released("nuggets"), port, "Ada");
    ada.shows("A Ada");
    ada.press("l\t");
    ada.shows("and [ ] far: 1/3");
    ada.press("\tll");
    ada.shows("Quest completed: Chores");
}

#[test]
#[ignore = "needs the release's programs; run .ci/guard"]
fn a_game_killed_under_the_release_resumes_today_and_its_clients_carry_on() {
    let (folder, old_client) = (Folder::new(), released("nuggets"));
    let path = folder.path("game.nuggets");
    let args = ["mine", "1", "--record", &path, "--wait-for", "3", "--steal"];
    let server = run(&released("nuggets-server"), &args);
    let port = server.port();
    // These move only when told to, so the game can't end before the kill.
    let mut clients = [
        join(&old_client, port, &["Old"]),
        join(&old_client, port, &["Classic", "--classic"]),
        join(client_path(), port, &["New"]),
    ];
    for client in &clients {
        client.await_stdout("Player ");
    }
    for client in &mut clients {
        take_a_step(client, &path);
    }
    drop(server);

    let (server, same_port) = serve(&["--resume", &path]);
    assert_eq!(same_port, port);
    for client in &mut clients {
        take_a_step(client, &path);
    }
    let finisher = bot(port, "Finisher", &[]);
    let summary = server.finish().succeeded().summary();
    assert_eq!(summary.lines().count(), 5);
    for client in clients.into_iter().chain([finisher]) {
        assert_eq!(client.finish().succeeded().summary(), summary);
    }
    assert_eq!(crate::recordings::summary_of(&path).succeeded().stdout, summary);
}

/// Waits until the key is in the recording, which even a blocked one comes to be.
fn take_a_step(client: &mut Program, recording: &str) {
    let len = || std::fs::metadata(recording).unwrap().len();
    let before = len();
    client.write("L");
    nuggets_tests::eventually(|| (len() > before).then_some(())).expect("the key is played");
}
