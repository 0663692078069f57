//! A club night: the lobby, chat, the host's commands, and what players can see.

use crate::club::Club;
use crate::lasting::{ladder, words};
use crate::{Folder, ONE_STEP, bot};
use nuggets_tests::classic::Peer;
use nuggets_tests::eventually;
use nuggets_tests::home::Home;
use nuggets_tests::programs::Program;
use nuggets_tests::relay::{Relay, Weather};
use nuggets_tests::terminal::{Terminal, client_command, size};
use serde_json::{Value, json};

pub(crate) const NOT_READY: &str = "Press Space when you are ready.";

/// From the command in the lobby of an open game.
pub(crate) fn port_for_friends(lobby: &str) -> u16 {
    lobby.split(" NAME").next().unwrap().rsplit(' ').next().unwrap().parse().unwrap()
}

fn in_home(home: &Home, line: &str) -> Terminal {
    let mut command = client_command(&words(line));
    home.variables().into_iter().for_each(|(name, path)| command.env(name, path));
    command.cwd(home.path());
    Terminal::run(command, size(80, 24))
}

fn enter(port: u16, name: &str) -> Terminal {
    let terminal = Terminal::joining(port, &[name]);
    terminal.shows(NOT_READY);
    terminal
}

fn say(speaker: &mut Terminal, line: &str) {
    speaker.press(&format!("\r{line}\r"));
}

fn tell(club: &Club, line: &str) -> String {
    club.ask(line).succeeded().stdout
}

#[test]
fn a_round_waits_for_everyone_and_the_host_changes_pauses_and_starts_it() {
    let club = Club::on_mine();
    let (_server, port) = club.start("--lobby 3600 --sight-radius 9");
    let (mut ada, mut bo) = (enter(port, "Ada"), enter(port, "Bo"));
    let _classic = Peer::player(port, "Cy");
    ada.press(" ");
    let lobby = bo.until(|it| {
        it.contains("A Ada              ready") && it.contains("C Cy               ready")
    });
    assert!(
        lobby.contains("A race on map.txt: 250 nuggets, you see only 9 tiles, quests."),
        "{lobby}"
    );
    bo.press(" ");
    ada.shows("Player A has");

    assert_eq!(tell(&club, "pause DIR"), "Paused, until `resume`.\n");
    bo.shows("The host has paused the game.");
    tell(&club, "resume DIR");
    bo.until(|screen| !screen.contains("paused"));
    club.ask("start DIR").refused("round 1 has started already");
    club.ask("next DIR nowhere").refused("nowhere");
    let answer = tell(&club, "next DIR temple --heist --time 90");
    assert_eq!(answer, "Round 2 will be on temple, with --sight-radius 9 --time 90 --heist.\n");
    tell(&club, "next DIR");

    // Whoever closes the heist's rules has read them. For anyone else they go when the clock starts.
    for player in [&mut ada, &mut bo] {
        player.shows("Space: lobby");
        player.press(" ");
        player.shows("Bank it.");
    }
    bo.press("\r");
    bo.shows("A heist on temple: 250 nuggets at first, 90 seconds");
    tell(&club, "start DIR");
    bo.shows("B banked 0");
    assert!(!ada.shows("A banked 0").contains("Bank it."));
}

#[test]
fn a_change_in_the_first_lobby_deals_that_round_again() {
    let club = Club::on_mine();
    let (_server, port) = club.start("--lobby 3600");
    let mut ada = enter(port, "Ada");
    tell(&club, "next DIR closet");
    tell(&club, "next DIR --gold 7 --max-piles 3");
    ada.shows("A race on closet: 7 nuggets in at most 3 piles");
    ada.press(" ");
    ada.shows("(7 nuggets unclaimed)");
}

#[test]
fn the_heist_s_rules_are_not_shown_again_once_read() {
    let (club, home) = (Club::on_mine(), Home::default());
    let (_server, port) = club.start("--lobby 3600 --heist --keep-open");
    let line = format!("127.0.0.1 {port} Ada");
    let mut ada = in_home(&home, &line);
    ada.shows("Bank it.");
    ada.press("\r");
    ada.shows(NOT_READY);
    ada.press("Q");
    ada.finish();
    let ada = in_home(&home, &line);
    ada.shows(NOT_READY);
    assert!(!ada.raw_output().contains("Bank it."));
}

#[test]
fn chat_comes_once_and_in_order_through_loss_and_stays_text() {
    let club = Club::on_mine();
    let (server, port) = club.start("--lobby 3600");
    let relay = Relay::to(port, Weather { loss: 0.3, duplication: 0.1, delay_ms: 30 }, 1);
    let (mut ada, mut bo) = (enter(relay.port(), "Ada"), enter(port, "Bo"));
    for line in ["one", "two", "three"] {
        say(&mut ada, line);
    }
    bo.shows("<Ada> one\n<Ada> two\n<Ada> three\n");
    say(&mut bo, "\x1b[200~\x1b]0;x\x07\n\"hi\"\x1b[201~");
    tell(&club, "say DIR last orders");
    ada.shows("<Ada> three\n");
    ada.until(|it| it.contains("<Bo> ]0;x \"hi\"\n") && it.contains("[host] last orders"));
    server.await_log("chat: \"Bo\" says \"]0;x \\\"hi\\\"\"");
    club.ask(&format!("say DIR {}", "x".repeat(201))).refused("at most 200 bytes");

    say(&mut bo, "/mute ada");
    assert!(!bo.shows("ada is muted").contains("<Ada>"));
    let recording = std::fs::read(format!("{}/rounds/000001.nuggets", club.state)).unwrap();
    assert!(!String::from_utf8_lossy(&recording).contains("last orders") && relay.lost() > 0);
}

#[test]
fn typing_in_play_neither_moves_nor_quits_and_the_map_stays_whole() {
    let club = Club::on_mine();
    let (_server, port) = club.start("--lobby 3600 --seed 1");
    let mut ada = enter(port, "Ada");
    ada.press(" ");
    let map = |screen: &str| Vec::from_iter(screen.lines().skip(1).take(21).map(String::from));
    let before = map(&ada.shows("Player A has"));
    ada.press("\rQ hjkl HJKL go\x1b[D\x03");
    say(&mut ada, "Q hjkl");
    say(&mut ada, "HJKL go");
    assert_eq!(map(&ada.shows("<Ada> Q hjkl\n<Ada> HJKL go")), before);

    // A line goes on through the end of its round.
    ada.press("\rhalf");
    ada.shows("Say: half");
    tell(&club, "next DIR");
    ada.shows("GAME OVER");
    ada.press("Q\r");
    ada.shows("<Ada> halfQ");
    ada.press("v");
    ada.until(|screen| screen.contains(" Chat ") && screen.contains("<Ada> Q hjkl"));
}

#[test]
fn a_ban_holds_under_another_name_and_through_a_restart_until_it_is_lifted() {
    let (club, home) = (Club::on_mine(), Home::default());
    let (server, port) = club.start("--lobby 3600");
    let (_ada, _guest) = (enter(port, "Ada"), Peer::player(port, "Guest"));
    let pest = in_home(&home, &format!("127.0.0.1 {port} Pest"));
    pest.shows(NOT_READY);
    club.ask("ban DIR Guest").refused("others share the address 127.0.0.1");
    assert_eq!(tell(&club, "ban DIR Pest"), "Banned \"Pest\", under any name.\n");
    assert!(pest.finish().1.contains("The host has banned you"));

    drop(server);
    let (_server, _) = club.start("--lobby 3600");
    let again = format!("127.0.0.1 {port} Saint");
    assert!(in_home(&home, &again).finish().1.contains("The host has banned you"));
    assert!(tell(&club, "bans DIR").lines().nth(1).unwrap().ends_with(" Pest"));
    tell(&club, "unban DIR Pest");
    let _saint = in_home(&home, &again);
    eventually(|| club.who().contains("Saint").then_some(())).unwrap();

    assert_eq!(tell(&club, "ban DIR Guest --address"), "Banned every guest at 127.0.0.1.\n");
    assert_eq!(
        Peer::client(port).ask("PLAY Other"),
        "QUIT The host has banned you from this server."
    );
    assert!(club.who().contains("Ada"));
}

#[test]
fn players_see_the_rules_and_the_ladder_and_the_host_lists_rounds_and_forgets_a_rung() {
    let club = Club::on(ONE_STEP.replace("..", "....").replace("--", "----").as_str());
    let (_server, port) = club.start("--interval 3600 --bots 1 --max-piles 1 --skill easy");
    bot(port, "Ada", &[]).finish().succeeded();
    let ask = |line: &str| {
        Program::client(words(&line.replace("AT", &format!("127.0.0.1 {port}"))))
            .finish()
            .succeeded()
            .stdout
    };
    let json = |line| serde_json::from_str::<Value>(&ask(line)).unwrap();
    assert_eq!(json("status AT --json")["rules"], club.result(1)["rules"]);
    assert!(ask("status AT").contains("250 nuggets in 1 pile"));
    let scores = json("scores AT --json");
    assert_eq!(
        json!([scores["people"][0]["name"], scores["bots"][0]["name"]]),
        json!(["Ada", "Flint (bot)"])
    );
    let rounds = tell(&club, "rounds DIR");
    assert!(rounds.contains("rounds/000001.nuggets") && rounds.ends_with(" (250)\n"), "{rounds}");

    let mut bo = enter(port, "Bo");
    bo.press("w");
    bo.until(|screen| screen.contains("best  people") && screen.contains("  Ada"));
    tell(&club, "forget DIR Ada");
    assert_eq!(json("scores AT --json")["people"], json!([]));
    assert_eq!(ladder(&club.state).as_array().unwrap().len(), 1);
}

#[test]
fn the_host_of_an_open_game_switches_starts_pauses_and_kicks() {
    let mut host = Terminal::client(&["--open", "--name", "Ada", "--bots", "0"]);
    let lobby = host.shows(NOT_READY);
    let port = port_for_friends(&lobby);
    let bo = enter(port, "Bo");
    host.press("m");
    bo.shows("Bank it.");
    host.shows("Bank it.");
    host.press("\rS");
    bo.shows("banked 0");
    host.shows("banked 0");
    host.press("p");
    bo.shows("The host has paused the game.");
    say(&mut host, "/kick Bo");
    host.shows("\"Bo\" away.");
    assert!(bo.finish().1.contains("removed you"));
}

#[test]
fn a_solo_round_can_be_saved_at_its_end_and_replayed() {
    let (folder, home) = (Folder::new(), Home::default());
    std::fs::write(home.path().join("round-1.nuggets"), "mine").unwrap();
    let mut ada =
        in_home(&home, &format!("--map {} --bots 0 --name Ada", folder.file("map", ONE_STEP)));
    ada.shows("@");
    ada.press("hl");
    ada.shows("s: save");
    ada.press("s");
    ada.shows("Saved as round-2.nuggets");
    ada.press("Q");
    assert!(ada.finish().1.contains("nuggets replay round-2.nuggets"));
    let saved = home.path().join("round-2.nuggets");
    let replay = Program::client(["replay", saved.to_str().unwrap(), "--summary"]).finish();
    assert_eq!((&*replay.stdout, &*replay.stderr), ("GAME OVER:\nA        250 Ada\n", ""));
}
