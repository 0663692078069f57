//! Who gets which seat: credentials, and the password.

use crate::{CORRIDOR, Folder, serve, serve_map};
use nuggets_tests::classic::Peer;
use nuggets_tests::home::Home;
use nuggets_tests::programs::{Program, client_path, server_path};
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

fn client_command(port: u16) -> Command {
    let mut command = Command::new(client_path());
    command.args(["127.0.0.1", &port.to_string(), "Ada"]);
    command
}

fn ada_in(home: &Home, port: u16) -> Program {
    Program::spawn(client_command(port).envs(home.variables()))
}

#[test]
fn a_client_that_was_killed_gets_its_seat_back_also_from_a_resumed_server() {
    let (folder, home) = (Folder::new(), Home::default());
    let recording = folder.path("game.nuggets");
    let map = format!("{}#####..\n", ".".repeat(30));
    let (server, port) = serve_map(&map, &["4", "--record", &recording, "--min-piles", "16"]);
    let mut ada = ada_in(&home, port);
    ada.await_stdout("Player A");
    ada.write("Hll");
    let twin = ada_in(&home, port);
    twin.await_stdout("Player B");
    let stranger = Program::spawn(&mut client_command(port));
    stranger.await_stdout("Player C");
    let status = |program: &Program| {
        let shown = nuggets_tests::eventually(|| {
            let so_far = program.await_stdout("Player ");
            let last = so_far.lines().rfind(|row| row.starts_with("Player "))?;
            (!last.contains("has 0")).then(|| last[..last.find('(').unwrap()].to_owned())
        });
        shown.unwrap()
    };
    let before = status(&ada);
    drop(ada);
    let ada = ada_in(&home, port);
    assert_eq!(status(&ada), before);

    drop((ada, server));
    let _resumed = serve(&["--resume", &recording]);
    assert_eq!(status(&ada_in(&home, port)), before);

    let state = home.variables().into_iter().find(|(name, _)| *name == "XDG_STATE_HOME").unwrap().1;
    let seats = state.join("nuggets/seats");
    for path in [seats.join("credential-1"), seats.join("credential-2"), seats] {
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0, "{path:?}");
    }
}

#[test]
fn a_client_with_nowhere_to_keep_a_credential_plays_without_one() {
    let (_server, port) = serve(&[]);
    let nowhere = [("HOME", "/dev/null"), ("XDG_STATE_HOME", "/dev/null")];
    Program::spawn(client_command(port).envs(nowhere)).await_stdout("Player A");
}

#[test]
fn a_password_closes_the_server_and_a_resumed_one() {
    let folder = Folder::new();
    let recording = folder.path("game.nuggets");
    let with =
        |command: &mut Command, password| Program::spawn(command.env("NUGGETS_PASSWORD", password));
    let server = with(Command::new(server_path()).args(["--record", &recording]), "open sesame");
    let port = server.port();
    for (typed, why) in
        [("", "This server needs a password."), ("barley", "The password is wrong.")]
    {
        let ended = with(&mut client_command(port), typed).finish();
        assert_eq!((ended.code, ended.stderr), (Some(1), format!("nuggets: {why}\n")));
    }
    assert_eq!(Peer::client(port).ask("PLAY Ada Lovelace"), "QUIT sync only");
    let ada = with(&mut client_command(port), "open sesame");
    ada.await_stdout("Player A");
    let status = Program::client(["status", "127.0.0.1", &port.to_string()]).finish().stdout;
    assert!(status.contains("needs a password") && !status.contains("Ada"), "{status}");
    drop(server);
    Program::server(["--resume", &recording]).finish().refused("set NUGGETS_PASSWORD again");
}

#[test]
fn a_client_is_told_when_another_game_has_the_port() {
    let (server, port) = serve_map(CORRIDOR, &["1"]);
    let ada = Program::joining(port, &["Ada"]);
    ada.await_stdout("Player A");
    drop(server);
    let _other = serve(&["--port", &port.to_string()]);
    let ended = ada.finish();
    assert!(
        ended.code == Some(1) && ended.stderr.contains("it has begun another game"),
        "{ended:?}"
    );
}
