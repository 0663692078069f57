//! What a server meets with nobody at the console: floods, signals, and files that fail.

use crate::{CORRIDOR, Folder, serve, serve_map};
use nix::sys::signal::Signal::{SIGCONT, SIGHUP, SIGSTOP, SIGTERM};
use nuggets_tests::classic::Peer;
use nuggets_tests::eventually;
use nuggets_tests::programs::{Program, server_path};
use std::io::Write;
use std::os::unix::net::UnixStream;
use std::process::Command;

fn in_shell(script: &str) -> Program {
    Program::spawn(Command::new("sh").args(["-c", script]).arg(server_path()))
}

/// The server is stopped while the backlog builds, so that how fast this machine is plays no part.
#[test]
fn a_backlog_of_one_players_keys_is_told_of_together_and_costs_nobody_else_a_key() {
    let (server, port) = serve_map(".##########.\n", &["2", "--gold", "1", "--keep-open"]);
    let (pest, _) = Peer::player(port, "Pest");
    let mut watcher = Peer::client(port);
    watcher.send("SPECTATE");
    watcher.next_of("DISPLAY");
    server.signal(SIGSTOP);
    (0..200).for_each(|count| pest.send(["KEY l", "KEY h"][count % 2]));
    pest.send("KEY Q");
    watcher.send("KEY ?");
    server.signal(SIGCONT);
    let mut heard = Vec::new();
    while heard
        .last()
        .is_none_or(|last: &String| !last.starts_with("DISPLAY") || last[7..].contains('A'))
    {
        heard.push(watcher.receive());
    }
    assert!(heard.iter().any(|message| message.starts_with("ERROR")), "the watcher goes first");
    assert!(heard.len() < 100, "{}", heard.len());
}

#[test]
fn sighup_ends_the_game_with_its_summary_unless_it_was_to_be_ignored() {
    let (server, port) = serve(&[]);
    let (mut ada, _) = Peer::player(port, "Ada");
    server.signal(SIGHUP);
    assert_eq!(ada.next_of("QUIT"), "QUIT GAME OVER:\nA          0 Ada\n");
    assert_eq!(server.finish().succeeded().summary(), "GAME OVER:\nA          0 Ada\n");

    let server = in_shell("exec nohup \"$0\"");
    let port = server.port();
    server.signal(SIGHUP);
    let _players = ["Ada", "Bo"].map(|name| Peer::player(port, name));
    server.signal(SIGTERM);
    assert_eq!(server.finish().succeeded().summary().lines().count(), 3);
}

#[test]
fn a_recording_that_was_abandoned_when_its_folder_moved_is_not_resumed() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("before")).unwrap();
    let (server, port) = serve_map(CORRIDOR, &["2", "--record", &folder.path("before/game")]);
    let _ada = Peer::player(port, "Ada");
    std::fs::rename(folder.path("before"), folder.path("after")).unwrap();
    Peer::client(port).ask("SPECTATE");
    server.await_log("can't record to");
    drop(server);
    Program::server(["--resume", &folder.path("after/game")])
        .finish()
        .refused("can only be replayed");
}

#[test]
fn a_reader_of_stdout_who_has_stopped_holds_up_neither_the_game_nor_sigterm() {
    let (mut stdout, _reader) = UnixStream::pair().unwrap();
    stdout.set_nonblocking(true).unwrap();
    while stdout.write(&[0; 4096]).is_ok() {}
    stdout.set_nonblocking(false).unwrap();
    let folder = Folder::new();
    let mut command = Command::new(server_path());
    command.args(["--state", &folder.path("state")]).stdout(std::os::fd::OwnedFd::from(stdout));
    let mut server = command.stderr(std::process::Stdio::null()).spawn().unwrap();
    let is_served = || Program::server(["who", &folder.path("state")]).finish().code == Some(0);
    let was_served = eventually(|| is_served().then_some(()));
    nix::sys::signal::kill(nix::unistd::Pid::from_raw(server.id() as i32), SIGTERM).unwrap();
    let has_ended = eventually(|| server.try_wait().unwrap()).is_some();
    let _ = (server.kill(), server.wait());
    assert!(was_served.is_some() && has_ended);
}

#[cfg(target_os = "linux")]
#[test]
fn a_stdout_that_cannot_be_written_leaves_no_recording_behind() {
    let folder = Folder::new();
    let script = format!("exec \"$0\" --record {} >/dev/full", folder.path("game"));
    let ended = in_shell(&script).finish();
    assert!(ended.code == Some(1) && ended.stderr.contains("can't write to stdout"), "{ended:?}");
    assert_eq!(folder.0.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_log_that_reaches_the_limit_on_file_sizes_only_stops_growing() {
    let folder = Folder::new();
    let server = in_shell(&format!("ulimit -f 1; exec \"$0\" --verbose 2>{}", folder.path("log")));
    let (mut ada, _) = Peer::player(server.port(), "Ada");
    (0..50).for_each(|_| assert_eq!(ada.ask("KEY ?"), "ERROR unknown keystroke"));
    ada.send("KEY Q");
    server.finish().succeeded();
    assert!(std::fs::metadata(folder.path("log")).unwrap().len() <= 1024);
}

#[test]
fn verbose_says_why_a_message_came_to_nothing() {
    let (server, port) = serve(&["--verbose"]);
    Peer::client(port).send("KEY h");
    server.await_log("have no seat; send `PLAY name` first, from the same socket");
}
