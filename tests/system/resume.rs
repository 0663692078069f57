//! Killing the real server, and bringing its game back.

use crate::recordings::summary_of;
use crate::{CORRIDOR, Folder, serve, serve_map};
use nuggets_server::Recording;
use nuggets_tests::classic::Peer;
use nuggets_tests::programs::Program;
use nuggets_tests::terminal::Terminal;
use nuggets_tests::{Dice, eventually};
use rand::{RngExt, SeedableRng};
use std::os::unix::fs::PermissionsExt;

/// Dropping a program is `kill -9`.
fn kill_and_resume(server: Program, path: &str) -> Program {
    let port = server.port();
    drop(server);
    let (resumed, same_port) = serve(&["--resume", path]);
    assert_eq!(same_port, port);
    resumed
}

fn size_of(path: &str) -> u64 {
    std::fs::metadata(path).unwrap().len()
}

fn await_size(path: &str, bytes: u64) {
    eventually(|| (size_of(path) >= bytes).then_some(())).expect("the game goes on");
}

#[test]
fn a_classic_and_a_sync_client_finish_a_game_through_kills_at_random_points() {
    for (seed, kills) in [(1, 3), (2, 12)] {
        let (folder, mut dice) = (Folder::new(), Dice::seed_from_u64(seed));
        let path = folder.path("game.nuggets");
        let (mut server, port) =
            serve(&["citadel", &seed.to_string(), "--record", &path, "--wait-for", "2"]);
        let join = |name, flags: &[&str]| {
            Program::joining(port, &[&[name, "--bot", "--pace", "4"], flags].concat())
        };
        let players = [join("Sync", &[]), join("Classic", &["--classic"])];
        server.await_log("player B");
        for _ in 0..kills {
            await_size(&path, size_of(&path) + dice.random_range(0..400));
            server = kill_and_resume(server, &path);
        }
        let summary = server.finish().succeeded().summary();
        for player in players {
            assert_eq!(player.finish().succeeded().summary(), summary);
        }
        assert_eq!((summary_of(&path).succeeded().stdout, summary.lines().count()), (summary, 3));
    }
}

#[test]
fn no_sync_key_is_lost_or_doubled() {
    let (folder, mut dice) = (Folder::new(), Dice::seed_from_u64(1));
    let path = folder.path("game.nuggets");
    let (mut server, port) = serve_map(CORRIDOR, &["2", "--record", &path]);
    let mut ada = Program::joining(port, &["Ada"]);
    ada.await_stdout("Player A");
    let mut typed = String::new();
    for _ in 0..10 {
        let keys: String =
            (0..300).map(|_| ['H', 'j', 'k', 'u', 'n', 'y'][dice.random_range(..6usize)]).collect();
        // Measured first, as all the keys may be played before this thread runs again.
        let wanted = size_of(&path) + dice.random_range(0..1500);
        ada.write(&keys);
        typed += &keys;
        await_size(&path, wanted);
        server = kill_and_resume(server, &path);
    }
    ada.end_input();
    server.finish().succeeded();
    let recording = Recording::open(path.as_ref()).unwrap();
    let played = recording.entries().filter_map(|(entry, _)| match entry.input() {
        nuggets_core::Input::Move(_, key) => Some(key.key()),
        _ => None,
    });
    assert_eq!(played.collect::<String>(), typed);
}

#[test]
fn remembered_tiles_and_quest_progress_come_back() {
    let folder = Folder::new();
    let path = folder.path("game.nuggets");
    let (server, port) = serve_map(CORRIDOR, &["2", "--record", &path]);
    let (mut ada, _) = Peer::player(port, "Ada");
    let shown = ['l', 'l', 'l', 'l', 'H'].map(|key| ada.ask(format!("KEY {key}")));
    let _resumed = kill_and_resume(server, &path);
    assert_eq!([ada.receive(), ada.receive()], ["GOLD 0 0 250", &shown[4]]);
    assert_eq!(shown[4], "DISPLAY\n@#####      \n");
    let mut spectator = Terminal::joining(port, &[]);
    spectator.shows("A Ada");
    spectator.press("f\t");
    spectator.shows("[x] Dash, by Shift or a swipe");
}

#[test]
fn a_resume_is_refused_while_running_without_its_secrets_and_when_finished() {
    let folder = Folder::new();
    let (path, secrets) = (folder.path("game.nuggets"), folder.path("game.nuggets.secrets"));
    let resume = || Program::server(["--resume", &path]).finish();
    let (server, port) = serve(&["--record", &path]);
    let (ada, _) = Peer::player(port, "Ada");
    assert_eq!(std::fs::metadata(&secrets).unwrap().permissions().mode() & 0o777, 0o600);
    resume().refused("another server is still recording this game");

    drop(server);
    std::fs::rename(&secrets, folder.path("aside")).unwrap();
    resume().refused("can't resume without its session secrets");
    std::fs::rename(folder.path("aside"), &secrets).unwrap();

    let (server, _) = serve(&["--resume", &path]);
    ada.send("KEY Q");
    server.finish().succeeded();
    resume().refused("this game is finished");
    assert!(!std::fs::exists(secrets).unwrap());
}
