//! The server, as classic clients and a shell see it.

use crate::{CORRIDOR, ONE_STEP, serve, serve_map};
use nuggets_core::MAX_DATAGRAM;
use nuggets_tests::classic::{Peer, free_steps};
#[cfg(unix)]
use nuggets_tests::programs::Program;
use std::net::{Ipv6Addr, UdpSocket};

#[test]
fn stdout_has_only_the_port_and_the_summary() {
    let (server, port) = serve_map(ONE_STEP, &["2"]);
    Peer::player(port, "Ada").0.send("KEY l");
    let summary = "GAME OVER:\nA        250 Ada\n";
    let ended = server.finish().succeeded();
    assert_eq!(ended.stdout, format!("Nuggets is listening on port {port}\n{summary}"));
    assert!(ended.stderr.contains("player A \"Ada\" joined") && !ended.stderr.contains("KEY"));
}

#[test]
fn the_seed_that_it_picks_and_logs_gives_the_same_game_again() {
    let board = |port| {
        let mut spectator = Peer::client(port);
        spectator.send("SPECTATE");
        spectator.next_of("DISPLAY")
    };
    let (first, port) = serve(&[]);
    let log = first.await_log("\n");
    let (_again, same_port) = serve(&["mine", log.trim().trim_start_matches("seed ")]);
    assert_eq!(board(port), board(same_port));
}

#[test]
fn the_last_leaver_ends_the_game_unless_it_is_kept_open() {
    let leave = |port| {
        let (mut ada, _) = Peer::player(port, "Ada");
        assert_eq!(ada.ask("KEY Q"), "QUIT Thanks for playing!");
    };
    let (server, port) = serve(&[]);
    leave(port);
    assert_eq!(server.finish().succeeded().summary(), "GAME OVER:\nA          0 Ada\n");
    let (_server, port) = serve(&["--keep-open"]);
    leave(port);
    assert_eq!(Peer::client(port).ask("PLAY Grace"), "OK B");
}

#[cfg(unix)]
#[test]
fn a_signal_ends_the_game_with_the_summary_for_everyone() {
    use nix::sys::signal::Signal::{SIGINT, SIGTERM};
    for signal in [SIGINT, SIGTERM] {
        let (server, port) = serve(&[]);
        let (mut ada, _) = Peer::player(port, "Ada");
        let grace = Program::joining(port, &["Grace"]);
        grace.await_stdout("Player B");
        server.signal(signal);
        let summary = server.finish().succeeded().summary();
        assert_eq!(summary, "GAME OVER:\nA          0 Ada\nB          0 Grace\n");
        assert_eq!(ada.next_of("QUIT"), format!("QUIT {summary}"));
        assert_eq!(grace.finish().succeeded().summary(), summary);
    }
}

#[test]
fn it_listens_on_ipv4_and_on_ipv6_if_the_machine_has_it() {
    let (_server, port) = serve(&[]);
    assert_eq!(Peer::client(port).ask("PLAY four"), "OK A");
    if UdpSocket::bind("[::1]:0").is_ok() {
        assert_eq!(Peer::calling((Ipv6Addr::LOCALHOST, port)).ask("PLAY six"), "OK B");
    }
}

/// Linux alone has all of 127/8 on loopback.
#[cfg(target_os = "linux")]
#[test]
fn it_answers_from_the_address_that_it_was_reached_at() {
    for flags in [&[][..], &["--bind", "0.0.0.0"]] {
        let (_server, port) = serve(flags);
        let [mut ada, mut grace] = [7, 8].map(|host| Peer::calling(([127, 0, 0, host], port)));
        assert_eq!([ada.ask("PLAY Ada"), grace.ask("PLAY Grace")], ["OK A", "OK B"]);
        grace.send("KEY Q");
        let displays = [(); 3].map(|()| ada.next_of("DISPLAY"));
        assert_eq!(displays[0], displays[2]);
    }
}

#[test]
fn a_client_that_has_vanished_stops_nobody() {
    let (_server, port) = serve(&["mine", "1"]);
    drop(Peer::player(port, "Ghost"));
    let (mut ada, mut display) = Peer::player(port, "Ada");
    for _ in 0..50 {
        let moved = ada.ask([b"KEY ", &free_steps(display.as_bytes())[..1]].concat());
        assert!(moved.starts_with("DISPLAY") && moved != display);
        display = moved;
    }
}

#[test]
fn the_largest_display_gets_through() {
    let (_server, port) = serve_map(&(".".repeat(21_832) + "\n").repeat(3), &["1"]);
    assert_eq!(Peer::player(port, "Ada").1.len(), MAX_DATAGRAM);
}

#[test]
fn floor_that_is_cut_off_is_a_warning() {
    let (server, _) = serve_map("...|.\n", &["1"]);
    assert!(server.await_log("cut off").contains("map.txt:1:5"));
}

#[test]
fn no_escape_sequence_reaches_the_log_or_the_summary() {
    let (server, port) = serve_map(CORRIDOR, &["2", "--verbose"]);
    let (mut eve, _) = Peer::player(port, "\x1b[2JEve\u{9b}\u{202e}\nB");
    assert_eq!(eve.ask("\x1b]0;title\x07"), "ERROR unknown message");
    eve.send("KEY Q");
    let ended = server.finish().succeeded();
    assert_eq!(ended.summary(), "GAME OVER:\nA          0 _[2JEve___B\n");
    assert!(ended.stderr.contains(": KEY Q") && ended.stderr.contains(": OK A"));
    assert!(ended.stderr.chars().all(|c| c == '\n' || (' '..='~').contains(&c)));
}

#[test]
fn verbose_says_why_a_message_was_ignored_or_refused() {
    let (server, port) = serve_map(CORRIDOR, &["2", "--verbose"]);
    let (ada, stranger) = (Peer::player(port, "Ada").0, Peer::client(port));
    for (peer, message, why) in [
        (&stranger, "KEY l", "this address and port have no seat"),
        (&stranger, "play Eve", "it is not `PLAY name`"),
        (&stranger, "PLAY  ", "the name is blank"),
        (&ada, "KEY ll", "`KEY` takes one character"),
        (&ada, "KEY k", "there is no spot that way"),
        (&ada, "SPECTATE", "this address has joined already"),
    ] {
        peer.send(message);
        server.await_log(&format!("not taken from 127.0.0.1:{}: {why}", peer.port()));
    }
}

#[test]
fn house_rules_reach_classic_clients() {
    let rules = "2 --gold 7 --max-piles 1 --sight-radius 1 --wait-for 2";
    let (_server, port) = serve_map("........\n", &rules.split(' ').collect::<Vec<_>>());
    let mut ada = Peer::client(port);
    ada.send("PLAY Ada");
    assert_eq!(ada.next_of("GOLD"), "GOLD 0 0 7");
    assert!(ada.receive()["DISPLAY\n".len()..].trim().len() <= 3);
    assert_eq!(ada.ask("KEY l"), "ERROR the game has not started");
}

/// A thread that polls or spins is switched out again and again; one that sleeps is not.
#[cfg(target_os = "linux")]
#[test]
fn an_idle_server_sleeps_with_no_timer() {
    let (server, port) = serve(&[]);
    let _ada = Peer::player(port, "Ada");
    let switches = || {
        let status = std::fs::read_to_string(format!("/proc/{}/status", server.id())).unwrap();
        let lines = status.lines().filter(|line| line.contains("ctxt") || line.contains("State"));
        lines.collect::<String>()
    };
    let (mut last, mut same_for) = (switches(), 0);
    let has_settled = nuggets_tests::eventually(|| {
        let before = std::mem::replace(&mut last, switches());
        same_for = if last == before && last.contains("sleeping") { same_for + 1 } else { 0 };
        (same_for > 600).then_some(())
    });
    assert!(has_settled.is_some(), "{last}");
}
