//! The client against servers that aren't ours, played by hand.

use nuggets_tests::Dice;
use nuggets_tests::classic::Peer;
use nuggets_tests::programs::Program;
use nuggets_tests::terminal::Terminal;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

fn called(args: &[&str]) -> (Peer, Terminal, String) {
    let mut server = Peer::server();
    let terminal = Terminal::joining(server.port(), args);
    let call = server.receive();
    (server, terminal, call)
}

#[test]
fn the_offer_follows_a_nul_and_classic_makes_none() {
    assert!(called(&["Ada"]).2.starts_with("PLAY Ada\0SYNC\x02"));
    assert!(called(&[]).2.starts_with("SPECTATE\0SYNC\x02"));
    assert_eq!(called(&["Ada L", "--classic"]).2, "PLAY Ada L");
}

#[test]
fn a_player_plays_on_through_every_known_quirk() {
    let (mut server, mut ada, _) = called(&["Ada"]);
    ada.shows("Connecting to 127.0.0.1");
    for message in
        ["GRID  4  6\n", "DISPLAY\n+---+\n|@.*|\n+---+", "MOTD hello", "OK a\n", "GOLD 0  0 99\n"]
    {
        server.send(message);
    }
    let status = "Player A has 0 nuggets (99 nuggets unclaimed).";
    ada.shows(&format!("{status:69}not private\n+---+\n|@.*|\n+---+\n"));
    ada.press("xl");
    assert_eq!(server.next_of("KEY"), "KEY l", "a key that means nothing is not sent");
    ada.until(|screen| screen.lines().next().unwrap().ends_with("unknown keystroke"));
    for message in
        ["GOLD 17 17 82", "GOLD 17 17 82", "GOLD 0 17 82", "DISPLAY\n+---+\n|.@*|\n+---+\n\n"]
    {
        server.send(message);
    }
    let screen = ada.shows("|.@*|");
    let status = "Player A has 17 nuggets (82 nuggets unclaimed).";
    assert_eq!(screen.lines().next().unwrap(), format!("{status:63}GOLD received: 17"));
    server.send("ERROR no such luck\n");
    ada.shows("no such luck");
    server.send("QUIT Game over!\nAda ..... 17\n");
    assert_eq!(ada.finish(), (0, "Game over!\nAda ..... 17".into()));
}

#[test]
fn a_spectator_does_too() {
    let (server, spectator, _) = called(&[]);
    for message in ["OK", "OK z", "GRID 1 3", "GOLD 0 -1 300", "DISPLAY\nA.*\n"] {
        server.send(message);
    }
    spectator.shows(&format!("{:69}not private\nA.*\n", "Spectator: 300 nuggets unclaimed."));
    server.send("QUIT");
    assert_eq!(spectator.finish().0, 0);
}

#[test]
fn text_from_the_network_is_only_ever_text() {
    let (server, ada, _) = called(&["Ada"]);
    let attack = "\x1b]0;owned\x07\u{9b}5m\u{202e}";
    for start in ["OK A", "DISPLAY\n@", "ERROR error"] {
        server.send(format!("{start}{attack}"));
    }
    ada.shows("error_]0;owned");
    server.send(format!("QUIT bye{attack}"));
    ada.shows("bye_]0;owned__5m_");
    let output = ada.raw_output();
    assert!(!output.contains("\x1b]") && !output.contains(['\x07', '\u{9b}', '\u{202e}']));
}

#[test]
fn no_datagram_crashes_the_client() {
    let (mut server, mut ada, _) = called(&["Ada"]);
    let mut dice = Dice::seed_from_u64(1);
    let starts = ["DISPLAY\n", "DISPLAY\n@", "GRID ", "GOLD ", "OK ", "ERROR ", "\u{90}", ""];
    for round in 0..300 {
        let len = *[0, 1, 20, 2000, 9000].choose(&mut dice).unwrap();
        let alphabet = [&b"\n\n\n@"[..], b".", b".#@*A|\n", b"0123456789 -", b"\xff\0\x1b\r"];
        let alphabet = alphabet.choose(&mut dice).unwrap();
        let mut junk = Vec::from(starts[dice.random_range(..starts.len())]);
        junk.extend((0..len).map(|_| alphabet.choose(&mut dice).unwrap()));
        server.send(junk);
        // A key that comes back shows that it lives, and keeps its buffer from overflowing.
        if round % 10 == 0 {
            server.send("OK A");
            ada.press("h");
            server.next_of("KEY h");
        }
    }
    server.send("QUIT still here");
    assert_eq!(ada.finish(), (0, "still here".into()));
}

#[test]
fn it_gives_up_on_silence_and_says_what_to_check() {
    let mut silent = Peer::server();
    let ended = Program::joining(silent.port(), &["Ada", "--bot"]).finish();
    ended.refused("check the host and the port, that the server is running");
    assert_eq!(silent.next_of("KEY"), "KEY Q", "in case only the answers were lost");
}

#[test]
fn a_classic_server_can_be_travelled_on() {
    let (mut server, mut ada, _) = called(&["Ada"]);
    server.send("OK A");
    server.send("DISPLAY\n@.\n.|*\n");
    ada.shows("@.");
    ada.press("g");
    assert_eq!(server.next_of("KEY"), "KEY l");
    server.send("DISPLAY\n.@\n.|*\n");
    assert_eq!(server.next_of("KEY n"), "KEY n");
}
