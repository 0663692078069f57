//! However the client ends, the server is told and the terminal is as it was.

use crate::serve;
use nix::sys::signal::Signal::{SIGHUP, SIGINT, SIGTERM};
use nuggets_tests::eventually;
use nuggets_tests::programs::{Program, client_path};
use nuggets_tests::terminal::{Terminal, client_command, size};
use portable_pty::{CommandBuilder, native_pty_system};

const LEFT: &str = "player A \"Ada\" left\n";

fn seated(flags: &[&str]) -> (Program, Terminal) {
    let (server, port) = serve(&["--keep-open"]);
    let ada = Terminal::joining(port, &[&["Ada"], flags].concat());
    ada.shows("Player A");
    (server, ada)
}

#[test]
fn by_a_key() {
    for (key, flags) in
        [("Q", &[][..]), ("Q", &["--classic"]), ("\x03", &[]), ("\x04", &[]), ("?Q", &[])]
    {
        let (server, mut ada) = seated(flags);
        ada.press(key);
        assert_eq!(ada.finish(), (0, "Thanks for playing!".into()));
        server.await_log(LEFT);
    }
}

#[test]
fn by_a_signal() {
    for (signal, flags) in
        [(SIGTERM, &[][..]), (SIGTERM, &["--classic"]), (SIGHUP, &[]), (SIGINT, &[])]
    {
        let (server, ada) = seated(flags);
        ada.signal(signal);
        assert_eq!(ada.finish().0, 128 + signal as u32);
        server.await_log(LEFT);
    }
}

#[test]
fn by_the_end_of_input() {
    let (server, port) = serve(&["--keep-open"]);
    let mut ada = Program::joining(port, &["Ada"]);
    ada.end_input();
    assert!(ada.finish().succeeded().stdout.ends_with("Thanks for playing!\n"));
    server.await_log(LEFT);
}

/// Only a process that has the terminal as its controlling one gets SIGHUP.
#[test]
fn by_a_closed_terminal_with_or_without_a_signal() {
    for is_controlling in [true, false] {
        let (server, port) = serve(&["--keep-open"]);
        let mut command = client_command(&["127.0.0.1", &port.to_string(), "Ada"]);
        command.set_controlling_tty(is_controlling);
        let pty = native_pty_system().openpty(size(80, 24)).unwrap();
        let mut ada = pty.slave.spawn_command(command).unwrap();
        server.await_log("joined");
        drop(pty);
        server.await_log(LEFT);
        assert!(eventually(|| ada.try_wait().unwrap()).is_some(), "it was left running");
    }
}

#[test]
fn when_the_server_has_gone() {
    let (server, mut ada) = seated(&[]);
    drop(server);
    ada.shows("lost contact");
    ada.press("Q");
    assert!(ada.finish().1.starts_with("You have left"));
}

#[test]
fn when_nothing_listens() {
    let (server, port) = serve(&[]);
    drop(server);
    let mut ada = Terminal::joining(port, &["Ada", "--classic"]);
    ada.shows("Connecting to");
    ada.press("Q");
    assert_eq!(ada.finish().0, 0);
}

#[test]
fn ctrl_z_gives_the_shell_its_screen_and_fg_takes_it_again() {
    let (server, port) = serve(&["--keep-open"]);
    let mut shell = CommandBuilder::new("sh");
    shell.arg("-i");
    shell.env("PS1", "ready> ");
    shell.env("NUGGETS", client_path());
    shell.env_remove("ENV");
    let mut terminal = Terminal::run(shell, size(80, 24));
    terminal.shows("ready>");
    terminal.press(&format!("\"$NUGGETS\" 127.0.0.1 {port} Ada\r"));
    terminal.shows("Player A");
    terminal.press("\x1a");
    terminal.until(|screen| screen.matches("ready>").count() == 2);
    assert!(terminal.is_normal_screen());
    terminal.press("fg\r");
    terminal.shows("Player A");
    terminal.press("Q");
    server.await_log(LEFT);
    terminal.until(|screen| screen.contains("Thanks for playing!\nready>"));
    terminal.press("exit\r");
    assert_eq!(terminal.finish().0, 0);
}
