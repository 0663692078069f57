//! A signal that the client was started to ignore stays ignored.

use nix::sys::signal::Signal::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use nuggets_tests::classic::Peer;
use nuggets_tests::programs::{Program, client_path};
use std::process::Command;

#[test]
fn a_player_or_a_bot_plays_on_through_it_and_still_heeds_the_others() {
    let starts =
        [("exec nohup", SIGHUP), ("trap '' INT; exec", SIGINT), ("trap '' QUIT; exec", SIGQUIT)];
    for ((start, ignored), flag) in starts.into_iter().zip(["--bot", "", ""]) {
        let mut server = Peer::server();
        let script = format!("{start} \"$0\" 127.0.0.1 {} Ada --classic {flag}", server.port());
        let ada = Program::spawn(Command::new("sh").args(["-c", &script]).arg(client_path()));
        server.receive();
        ada.signal(ignored);
        // One who had heeded it would not ask again.
        assert_eq!(server.receive(), "PLAY Ada", "{ignored}");
        ada.signal(SIGTERM);
        assert_eq!(ada.finish().code, Some(128 + SIGTERM as i32));
    }
}
