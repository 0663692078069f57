//! What strangers, quitters and restarts can do to a club.

use crate::lasting::{ladder, results, words};
use crate::{CORRIDOR, Folder, ONE_STEP, bot};
use nix::sys::signal::Signal::{SIGSTOP, SIGTERM};
use nuggets_tests::classic::Peer;
use nuggets_tests::eventually;
use nuggets_tests::home::Home;
use nuggets_tests::programs::{Ended, Program, client_path, root, server_path};
use nuggets_tests::terminal::Terminal;
use serde_json::{Value, json};
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

pub(crate) struct Club {
    pub(crate) folder: Folder,
    pub(crate) state: String,
    map: String,
}

impl Club {
    pub(crate) fn on(map: &str) -> Self {
        let folder = Folder::new();
        Self { state: folder.path("club"), map: folder.file("map.txt", map), folder }
    }

    pub(crate) fn on_mine() -> Self {
        Self::on(nuggets_maps::DEFAULT.text)
    }

    /// `shell` is run first, in the server's own shell.
    pub(crate) fn start_after(&self, shell: &str, flags: &str) -> (Program, u16) {
        let Self { map, state, .. } = self;
        let script = format!("{shell}\nexec \"$0\" {map} --rounds forever --state {state} {flags}");
        let server = Program::spawn(Command::new("sh").args(["-c", &script]).arg(server_path()));
        let port = server.port();
        (server, port)
    }

    pub(crate) fn start(&self, flags: &str) -> (Program, u16) {
        self.start_after("", flags)
    }

    pub(crate) fn ask(&self, line: &str) -> Ended {
        Program::server(words(&line.replace("DIR", &self.state))).finish()
    }

    pub(crate) fn who(&self) -> String {
        self.ask("who DIR").succeeded().stdout
    }

    pub(crate) fn result(&self, round: usize) -> Value {
        eventually(|| results(&self.state).get(round - 1).cloned()).expect("the round ends")
    }
}

fn columns(rows: &Value, keys: &[&str]) -> Value {
    let row = |row: &Value| Value::from_iter(keys.iter().map(|key| row[key].clone()));
    rows.as_array().unwrap().iter().map(row).collect()
}

fn client_in(home: &Home, line: &str) -> Program {
    Program::spawn(Command::new(client_path()).args(words(line)).envs(home.variables()))
}

#[test]
fn ghosts_time_out_also_after_a_restart_and_a_bot_that_found_it_full_then_plays() {
    for protocol in [&[][..], &["--classic"]] {
        let club = Club::on_mine();
        let (server, port) = club.start("--interval 0");
        let _ghosts: Vec<_> = (0..26).map(|_| Peer::player(port, "Ghost")).collect();
        drop(server);
        let (server, _) = club.start("--interval 0 --timeout 4 --verbose");
        let _ada = bot(port, "Ada", &[&["--rounds", "forever"], protocol].concat());
        server.await_log("no letter, spot or seat is left");
        server.await_log("\"Ada\" joined");
    }
}

#[test]
fn a_round_that_is_abandoned_or_skipped_is_kept_and_does_not_count() {
    let club = Club::on_mine();
    let (_server, port) = club.start("--interval 0 --bots 3 --wait-for 2");
    for (round, ended) in [(1, "abandoned"), (2, "stopped")] {
        let mut ada = Peer::client(port);
        eventually(|| (ada.ask("PLAY Ada") == "OK A").then_some(())).unwrap();
        match round {
            1 => ada.send("KEY Q"),
            _ => _ = club.ask("next DIR").succeeded(),
        }
        let result = club.result(round);
        assert_eq!(json!([result["ended"], result["counts"]]), json!([ended, false]));
    }
    assert_eq!(ladder(&club.state), json!([]));
}

#[test]
fn whoever_takes_a_pile_and_quits_forfeits_the_round() {
    let club = Club::on("........\n");
    let (_server, port) = club.start("--seed 3 --gold 2 --min-piles 2 --max-piles 2");
    let (bo, _) = Peer::player(port, "Bo");
    let (mut ada, mut shown) = Peer::player(port, "Ada");
    let key = if shown.find('*') < shown.find('@') { "KEY h" } else { "KEY l" };
    while shown.matches('*').count() == 2 {
        ada.send(key);
        shown = ada.next_of("DISPLAY");
    }
    ada.send("KEY Q");
    ada.next_of("QUIT");
    ["KEY H", "KEY L"].iter().for_each(|key| bo.send(key));
    assert_eq!(
        columns(&club.result(1)["players"], &["name", "gold", "left", "won"]),
        json!([["Bo", 1, false, true], ["Ada", 1, true, false]])
    );
    assert_eq!(
        columns(&ladder(&club.state), &["name", "rounds", "wins", "gold"]),
        json!([["Bo", 1, 1, 1], ["Ada", 1, 0, 0]])
    );
}

#[test]
fn kicks_outlast_a_restart_and_a_new_name_and_a_bot_is_not_hired_twice() {
    let (club, home) = (Club::on_mine(), Home::default());
    let flags = "--bots 1 --wait-for 9 --interval 0";
    let (server, port) = club.start(flags);
    let _ada = Peer::player(port, "Ada");
    let troll = client_in(&home, &format!("127.0.0.1 {port} Troll"));
    troll.await_stdout("Player C");
    assert_eq!(club.ask("kick DIR Troll").succeeded().stdout, "Sent C \"Troll\" away.\n");
    club.ask("kick DIR B").succeeded();
    troll.finish();
    drop(server);

    let _server = club.start(flags);
    for name in ["Troll", "Troll2"] {
        let said = client_in(&home, &format!("127.0.0.1 {port} {name}")).finish().stdout;
        assert!(said.contains("The host has removed you"), "{said}");
    }
    assert!(Peer::client(port).ask("PLAY Troll3").contains("The host has removed you"));
    club.ask("next DIR").succeeded();
    assert_eq!(
        columns(&club.result(1)["players"], &["name", "bot"]),
        json!([["Ada", false], ["Flint (bot)", true], ["Troll", false]])
    );
    client_in(&home, &format!("127.0.0.1 {port} Troll")).await_stdout("Player A");
}

#[test]
fn a_kick_that_could_mean_two_people_is_refused() {
    let club = Club::on_mine();
    let (_server, port) = club.start("");
    let _players = ["Ada", "a"].map(|name| Peer::player(port, name));
    club.ask("kick DIR a").refused("ambiguous, as it could be A \"Ada\" or B \"a\"");
    assert_eq!(club.ask("kick DIR --seat a").succeeded().stdout, "Sent A \"Ada\" away.\n");
}

#[test]
fn a_frozen_clients_user_gets_the_same_seat_under_a_name_that_looks_the_same() {
    let (club, home) = (Club::on_mine(), Home::default());
    let (server, port) = club.start("--keep-open --timeout 2");
    let join = |name: &str| {
        let mut command = Command::new(client_path());
        Program::spawn(command.args(["127.0.0.1", &port.to_string(), name]).envs(home.variables()))
    };
    let frozen = join("José");
    frozen.await_stdout("Player A");
    frozen.signal(SIGSTOP);
    server.await_log("silent for too long");
    let id = |state: &str| results(state)[0]["players"][0]["id"].clone();
    let again = join("Jose\u{301} ");
    again.await_stdout("Player A");
    join("José").await_stdout("Player B");
    club.ask("next DIR").succeeded();
    assert!(id(&club.state).is_string());
}

#[cfg(target_os = "linux")]
#[test]
fn one_user_is_the_same_player_as_ever_on_two_servers_with_one_port() {
    let ([first, second], home) = ([Club::on_mine(), Club::on_mine()], Home::default());
    let (_first, port) = first.start("--keep-open --bind 127.0.0.1");
    let _second = second.start(&format!("--keep-open --bind 127.0.0.2 --port {port}"));
    let mut ada = client_in(&home, &format!("127.0.0.2 {port} Ada"));
    ada.await_stdout("Player A");
    drop(ada);
    let elsewhere = client_in(&home, &format!("127.0.0.1 {port} Ada"));
    elsewhere.await_stdout("Player A");
    ada = client_in(&home, &format!("127.0.0.2 {port} Ada"));
    assert!(ada.await_stdout("Player ").contains("Player A"));
}

#[test]
fn spectators_see_no_piles_where_a_ladder_is_kept_and_players_see_how_many_watch() {
    for (flags, has_piles) in [("", false), ("--open-spectators", true)] {
        let club = Club::on_mine();
        let (_server, port) = club.start(&format!("--lobby 0 {flags}"));
        let ada = Terminal::joining(port, &["Ada"]);
        ada.shows("Player A");
        let mut classic = Peer::client(port);
        classic.send("SPECTATE");
        assert_eq!(classic.next_of("DISPLAY").contains('*'), has_piles);
        let sync = Program::joining(port, &[]);
        assert_eq!(sync.await_stdout("+---------+\n").contains('*'), has_piles);
        ada.shows("2 watching");
    }
}

#[test]
fn new_flags_and_a_new_password_hold_at_once_and_the_round_goes_on() {
    for (shell, flags, stays) in [
        ("export NUGGETS_PASSWORD=\"$(printf 'sesame\\r')\"", "", [false, false]),
        ("", "--no-classic", [false, false]),
        ("", "--no-spectators", [true, false]),
    ] {
        let club = Club::on_mine();
        let (server, port) = club.start("");
        let ada = Program::joining(port, &["Ada"]);
        ada.await_stdout("Player A");
        let _bo = Peer::player(port, "Bo");
        let mut watcher = Peer::client(port);
        watcher.ask("SPECTATE");
        server.signal(SIGTERM);
        server.finish().succeeded();

        let _server = club.start_after(shell, flags);
        let who = club.who();
        assert!(who.starts_with("Round 1 has") && who.contains("sync"), "{who}");
        assert_eq!([who.contains("classic"), who.contains("spectator")], stays, "{who}");
        assert!(Peer::client(port).ask("SPECTATE").starts_with("QUIT"));
        let mut cy = Command::new(client_path());
        cy.args(["127.0.0.1", &port.to_string(), "Cy"]).env("NUGGETS_PASSWORD", "sesame");
        Program::spawn(&mut cy).await_stdout("Player C");
    }
}

#[test]
fn a_club_whose_recordings_were_moved_away_starts_a_new_round() {
    let club = Club::on(CORRIDOR);
    let (server, port) = club.start("");
    let _ada = Peer::player(port, "Ada");
    drop(server);
    fs::rename(format!("{}/rounds/000001.nuggets", club.state), club.folder.path("old")).unwrap();
    let _server = club.start("");
    assert_eq!(Peer::client(port).ask("PLAY Bo"), "OK A");
    assert!(club.who().starts_with("Round 2 "));
}

#[test]
fn a_recording_that_cannot_be_read_is_never_removed() {
    let club = Club::on(ONE_STEP);
    let (server, port) = club.start("--interval 0");
    bot(port, "Ada", &[]).finish().succeeded();
    server.await_log("round 2");
    drop(server);
    for name in ["results.jsonl", "rounds/000002.nuggets", "rounds/000002.nuggets.secrets"] {
        let _may_not_exist_yet = fs::remove_file(format!("{}/{name}", club.state));
    }
    let path = format!("{}/rounds/000001.nuggets", club.state);
    let mut damaged = fs::read(&path).unwrap();
    damaged[20] ^= 1;
    fs::write(&path, &damaged).unwrap();
    club.start("").0.await_log("round 1 has no result");
    assert_eq!(fs::read(&path).unwrap(), damaged);
}

#[test]
fn an_idle_player_watches_a_sleeping_table_through_a_restart_and_a_key_wakes_it() {
    let (club, flags) = (Club::on_mine(), "--bots 3 --time 1 --interval 0");
    let (server, port) = club.start(flags);
    let mut ada = Terminal::joining(port, &["Ada"]);
    ada.shows("You were idle for two rounds");
    drop(server);
    let _server = club.start(flags);
    assert!(club.who().starts_with("Round 3 ") && club.who().contains("spectator"));
    assert_eq!(results(&club.state).len(), 2);
    ada.press("l");
    assert_eq!(club.result(3)["players"].as_array().unwrap().len(), 4);
}

#[test]
fn a_missing_result_is_derived_from_its_recording_and_a_last_line_needs_no_newline() {
    let club = Club::on(ONE_STEP);
    let path = format!("{}/results.jsonl", club.state);
    let play = |rounds| {
        let (server, port) = club.start("--interval 0");
        bot(port, "Ada", &["--rounds", rounds]).finish().succeeded();
        drop(server);
        results(&club.state)
    };
    let whole = play("3");
    let text = fs::read_to_string(&path).unwrap();
    let lines = Vec::from_iter(text.lines());
    fs::write(&path, format!("\u{feff}{}\r\n{}", lines[0], lines[2])).unwrap();
    assert_eq!(ladder(&club.state)[0]["rounds"], 2);
    fs::write(&path, format!("{}\r\n{}", lines[0], lines[2])).unwrap();
    let mended = play("1");
    assert!(mended.iter().map(|result| &result["round"]).eq([1, 3, 2, 4]), "{mended:?}");
    assert_eq!(mended[1], whole[2]);
    for key in ["map", "seed", "ended", "counts", "rules", "players"] {
        assert_eq!(mended[2][key], whole[1][key]);
    }
}

#[test]
fn the_folder_is_its_owners_alone_even_if_it_was_not() {
    let club = Club::on_mine();
    fs::create_dir_all(format!("{}/rounds", club.state)).unwrap();
    club.folder.file("club/lock", "");
    let _server = club.start_after("umask 022", "");
    for name in ["", "lock", "rounds", "rounds/000001.nuggets"] {
        let mode = fs::metadata(format!("{}/{name}", club.state)).unwrap().permissions().mode();
        assert_eq!(mode & 0o077, 0, "{name}");
    }
}

/// It was killed in its third round, with a bot kicked and Ada and a guest playing.
#[test]
fn a_club_of_d7a04dd_keeps_its_ladder_and_its_round_and_a_player_can_be_given_their_rung() {
    let (club, home) = (Club::on_mine(), Home::default());
    let sample = root().join("tests/samples/club-v1");
    Command::new("cp").arg("-r").arg(sample.join("club")).arg(&club.state).status().unwrap();
    let expected = fs::read_to_string(sample.join("scores.txt")).unwrap();
    assert_eq!(club.ask("scores DIR").succeeded().stdout, expected);

    // Only the ports are changed, to ones that the system has chosen.
    let mut guest = Peer::server();
    let dead = Peer::server();
    for file in ["table.toml", "rounds/000003.nuggets.secrets"] {
        let path = format!("{}/{file}", club.state);
        let text = fs::read_to_string(&path).unwrap();
        let mut seats = [dead.port(), guest.port()].into_iter();
        let lines = text.lines().map(|line| match line.split_once(" = ") {
            Some(("port", _)) => "port = 0\n".into(),
            Some(("remote", _)) => format!("remote = \"127.0.0.1:{}\"\n", seats.next().unwrap()),
            _ => format!("{line}\n"),
        });
        fs::write(&path, lines.collect::<String>()).unwrap();
    }
    let state = home.variables().into_iter().find(|(name, _)| *name == "XDG_STATE_HOME").unwrap().1;
    fs::create_dir_all(state.join("nuggets/seats")).unwrap();
    fs::copy(sample.join("credential-1"), state.join("nuggets/seats/credential-1")).unwrap();

    let (server, port) = club.start("--bots 2 --skill easy --bind 127.0.0.1");
    guest.next_of("DISPLAY");
    client_in(&home, &format!("127.0.0.1 {port} Ada")).await_stdout("Player E");
    club.ask("next DIR").succeeded();
    let mut players = columns(&club.result(3)["players"], &["letter", "name", "bot", "id"]);
    players.as_array_mut().unwrap().sort_by_key(|row| row[0].to_string());
    let newcomer = players.as_array_mut().unwrap().pop().unwrap();
    let ada =
        ladder(&club.state).as_array().unwrap().iter().find(|it| it["name"] == "Ada").cloned();
    assert_eq!(
        players,
        json!([
            ["A", "Ada", false, ada.as_ref().unwrap()["id"]],
            ["B", "Flint (bot)", true, null],
            ["C", "Pyrite (bot)", true, null],
            ["D", "Guest", false, null],
        ])
    );
    assert_eq!(club.ask("scores DIR").succeeded().stdout, expected);

    // The old credential gives a new id, which has a rung once it has played a round out.
    drop(server);
    let (_server, port) = club.start("--interval 0 --bind 127.0.0.1");
    client_in(&home, &format!("127.0.0.1 {port} Ada --bot --pace 0")).finish().succeeded();
    let (old, new) = (&ada.unwrap(), newcomer[3].as_str().unwrap());
    club.ask(&format!("merge DIR {} {new}", old["id"].as_str().unwrap())).succeeded();
    let rungs = ladder(&club.state);
    let adas = Vec::from_iter(rungs.as_array().unwrap().iter().filter(|it| it["name"] == "Ada"));
    assert_eq!((adas.len(), &adas[0]["id"]), (1, &json!(new)));
    assert_eq!(adas[0]["rounds"], old["rounds"].as_u64().unwrap() + 1);
}
