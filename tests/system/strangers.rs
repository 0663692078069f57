//! A server that is open to anyone.

use crate::{bot, serve};
use nuggets_core::MAX_DATAGRAM;
use nuggets_tests::Dice;
use nuggets_tests::classic::Peer;
use nuggets_tests::programs::Program;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use std::net::UdpSocket;

#[test]
fn no_classic_turns_classic_clients_away_in_fewer_bytes_than_they_sent() {
    let (server, port) = serve(&["closet", "1", "--no-classic"]);
    for request in ["SPECTATE", "PLAY Ada", "PLAY Ada, the Countess of Lovelace and of Much Else"] {
        let answer = Peer::client(port).ask(request);
        assert!(answer.starts_with("QUIT") && answer.len() <= request.len(), "{answer}");
    }
    bot(port, "Ours", &[]).finish().succeeded();
    assert_eq!(server.finish().summary(), "GAME OVER:\nA        250 Ours\n");
}

#[test]
fn no_spectators_turns_both_kinds_away() {
    let (_server, port) = serve(&["--no-spectators"]);
    assert_eq!(Peer::client(port).ask("SPECTATE"), "QUIT This server takes no spectators.");
    let ours = Program::joining(port, &[]).finish().succeeded();
    assert!(ours.stdout.ends_with("This server takes no spectators.\n"));
}

#[test]
fn a_burst_of_a_hundred_joins_refusals_or_errors_passes() {
    let (server, port) = serve(&["closet", "1"]);
    let (mut ada, _) = Peer::player(port, "Ada");
    let mut strangers: Vec<_> = (0..100).map(|_| Peer::client(port)).collect();
    for stranger in &mut strangers {
        assert_eq!(stranger.ask("PLAY "), "QUIT Sorry - you must provide player's name.");
        assert_eq!(stranger.ask("SPECTATE"), "GRID 7 27");
        assert_eq!(ada.ask("KEY ?"), "ERROR unknown keystroke");
    }
    ada.send("KEY Q");
    assert_eq!(server.finish().stderr.matches("a spectator joined").count(), 100);
}

#[test]
fn honest_players_finish_a_game_in_a_flood_of_junk() {
    let (mut server, port) = serve(&["mine", "1", "--wait-for", "2", "--verbose"]);
    let sync = bot(port, "Sync", &[]);
    server.await_log("player A");

    let (flooder, mut dice) = (UdpSocket::bind("127.0.0.1:0").unwrap(), Dice::seed_from_u64(1));
    let noise: Vec<u8> = (0..MAX_DATAGRAM).map(|_| dice.random()).collect();
    let starts: [&[u8]; 7] =
        [b"", b"\x81", b"\x82\x00", b"KEY ", b"SPECTATE\0", b"PLAY \0", b"PLAY \0SYNC\x01"];
    let (mut sent, mut classic) = (0, None);
    while sent < 300_000 && (classic.is_none() || server.is_running()) {
        // The game can't begin, and so can't end, before the flood has shown in the log.
        if sent % 1000 == 0 && classic.is_none() && server.log().contains("lines skipped") {
            classic = Some(bot(port, "Classic", &["--classic"]));
        }
        let len = if sent % 1000 == 0 { 9000 } else { dice.random_range(..100usize) };
        let start = dice.random_range(..noise.len() - len);
        let junk = [starts.choose(&mut dice).unwrap(), &noise[start..start + len]].concat();
        let _ = flooder.send_to(&junk, ("127.0.0.1", port));
        sent += 1;
        if sent % 100 == 0 {
            std::thread::yield_now();
        }
    }
    let mut classic = classic.expect("the log is limited").finish();
    // A flood of joins may hold up a newcomer from the same host for as long as it lasts.
    if classic.stderr.contains("no answer from") {
        classic = bot(port, "Classic", &["--classic"]).finish();
    }
    let ended = server.finish().succeeded();
    assert_eq!(ended.summary().lines().count(), 3);
    let [sync, classic] = [sync.finish(), classic].map(|player| player.succeeded());
    assert_eq!([sync.summary(), classic.summary()], [ended.summary(), ended.summary()]);
}
