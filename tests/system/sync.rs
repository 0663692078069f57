//! The real programs on a bad network.

use crate::{CORRIDOR, bot, serve, serve_map};
use nuggets_tests::classic::Peer;
use nuggets_tests::programs::Program;
use nuggets_tests::relay::{Relay, Weather};
use nuggets_tests::terminal::{Terminal, first_row};

#[test]
fn a_game_finishes_through_a_lossy_relay() {
    let weather = Weather { loss: 0.3, duplication: 0.1, delay_ms: 300 };
    let (server, port) = serve(&["closet", "1", "--wait-for", "2", "--max-piles", "4"]);
    let relays = [1, 2, 3].map(|seed| Relay::to(port, weather, seed));
    let spectator = Program::joining(relays[0].port(), &[]);
    spectator.await_stdout("Spectator: 250");
    let players = [bot(relays[1].port(), "Ada", &[]), bot(relays[2].port(), "Grace", &[])];

    let summary = server.finish().succeeded().summary();
    assert_eq!(summary.lines().count(), 3);
    for client in players.into_iter().chain([spectator]) {
        assert_eq!(client.finish().succeeded().summary(), summary);
    }
    assert!(relays.iter().all(|relay| relay.lost() > 0 && relay.longest() <= 1200));
}

#[test]
fn steps_show_at_once_and_count_when_the_link_is_back_at_another_address() {
    let (server, port) = serve_map(CORRIDOR, &["2"]);
    let relay = Relay::to(port, Weather::default(), 0);
    let mut ada = Terminal::joining(relay.port(), &["Ada"]);
    ada.shows_row("@#");
    relay.set_down(true);
    ada.press("l");
    ada.shows_row(".@");
    ada.press("ll");
    ada.shows("lost contact for");

    relay.change_address();
    relay.set_down(false);
    ada.until(|screen| first_row(screen) == ".##@#" && !screen.contains("lost contact"));
    server.await_log("player A \"Ada\" changed address");
    ada.press("L");
    assert!(ada.finish().1.contains("GAME OVER:\nA        250 Ada"));
}

#[test]
fn a_silent_sync_player_has_left_and_a_classic_one_has_not() {
    let (server, port) = serve(&["--timeout", "3"]);
    let (mut grace, _) = Peer::player(port, "Grace");
    let relay = Relay::to(port, Weather::default(), 0);
    let ada = Program::joining(relay.port(), &["Ada"]);
    ada.await_stdout("Player B");
    relay.set_down(true);
    server.await_log("\"Ada\" left (silent for too long)");
    relay.set_down(false);
    let ended = ada.finish();
    assert!(ended.code == Some(1) && ended.stderr.contains("you have left"), "{ended:?}");
    grace.send("KEY Q");
    assert_eq!(grace.next_of("QUIT"), "QUIT Thanks for playing!");
}

#[test]
fn the_table_of_names_and_purses_is_live() {
    let (_server, port) = serve_map(&"..........\n".repeat(4), &["1"]);
    let ada = Terminal::joining(port, &["Ada"]);
    ada.shows("A Ada");
    let (mut grace, _) = Peer::player(port, "Grace");
    ada.shows("B Grace");
    "HKLJ".chars().for_each(|key| grace.send(format!("KEY {key}")));
    let purse = grace.next_of("GOLD").split(' ').nth(2).unwrap().parse::<u16>().unwrap();
    ada.until(|screen| {
        let row = screen.lines().find_map(|row| Some(row.split_once("B Grace")?.1));
        row.and_then(|row| row.split_whitespace().next()?.parse().ok()) >= Some(purse)
    });
}

#[test]
fn a_spectator_follows_a_player_and_sees_what_they_see() {
    let (_server, port) = serve_map(CORRIDOR, &["2"]);
    let (ada, _) = Peer::player(port, "Ada");
    let [mut first, second] = [(); 2].map(|()| Terminal::joining(port, &[]));
    first.shows_row("A##########*");
    first.press("f");
    first.until(|screen| screen.contains("Following A") && first_row(screen) == "@#");
    ada.send("KEY l");
    first.shows_row(".@#");
    second.shows_row(".A#########*");
    first.press("f");
    first.shows_row(".A#########*");
}
