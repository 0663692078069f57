//! The login shell of guests, started as sshd starts it.

use super::shipped;
use crate::{Folder, serve};
use nuggets_tests::programs::{Program, client_path};
use nuggets_tests::terminal::{Terminal, size};
use portable_pty::CommandBuilder;
use std::process::Command;

const NO_KEY: &str = "keyboard-interactive/pam";

/// `proof` is how sshd says that the guest logged in, and `typed` is the command that they gave.
fn log_in(home: &Folder, port: u16, proof: &str, typed: &str) -> Terminal {
    let mut command = CommandBuilder::new(shipped("nuggets-guest"));
    command.args(["-c", "nuggets-guest"]);
    command.env_clear();
    command.env("PATH", format!("{}:/usr/bin:/bin", client_path().parent().unwrap().display()));
    command.env("HOME", home.path(""));
    command.env("TERM", "xterm-256color");
    command.env("NUGGETS_PORT", port.to_string());
    command.env("SSH_USER_AUTH", home.file("proof", format!("{proof}\n")));
    command.env("SSH_ORIGINAL_COMMAND", typed);
    Terminal::run(command, size(80, 24))
}

fn quit(mut guest: Terminal) {
    guest.press("\x03");
    guest.finish();
}

#[test]
#[ignore = "needs bash and coreutils"]
fn a_key_gets_its_seat_back_and_a_name_alone_takes_none() {
    let (home, (_server, port)) = (Folder::new(), serve(&["--keep-open"]));
    let (own, other) = ("publickey ssh-ed25519 AAAA", "publickey ssh-ed25519 BBBB");
    for (proof, letter) in [(own, 'A'), (NO_KEY, 'B'), (NO_KEY, 'C'), (other, 'D'), (own, 'A')] {
        let guest = log_in(&home, port, proof, "Ada");
        guest.shows(&format!("Player {letter}"));
        quit(guest);
    }
    let count = |folder| std::fs::read_dir(home.path(folder)).unwrap().count();
    assert_eq!((count(""), count("keys")), (2, 2), "nothing is kept but for a key");

    (2..1000).for_each(|key| std::fs::create_dir(home.path(&format!("keys/{key}"))).unwrap());
    for (proof, letter) in [("publickey ssh-ed25519 CCCC", 'E'), (other, 'D')] {
        log_in(&home, port, proof, "Ada").shows(&format!("Player {letter}"));
    }
    assert_eq!(count("keys"), 1000);
}

#[test]
#[ignore = "needs bash and coreutils"]
fn whatever_is_typed_is_only_a_name_and_ctrl_z_stops_nothing() {
    let (home, (server, port)) = (Folder::new(), serve(&["--keep-open"]));
    for name in ["--help", "--record=x", "replay", "Ada --bot", "$(id); `id` *"] {
        let mut guest = log_in(&home, port, NO_KEY, name);
        server.await_log(name);
        guest.shows("Player ");
        guest.press("\x1a");
        quit(guest);
    }
    let mut guest = log_in(&home, port, NO_KEY, "");
    guest.shows("Your name");
    guest.press("\x1a-V\r");
    server.await_log("-V");

    let mut piped = Command::new(shipped("nuggets-guest"));
    Program::spawn(piped.args(["-c", "id"])).finish().refused("use ssh -t");
}
