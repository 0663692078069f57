//! A server that plays round after round, and keeps them in a state folder.

use crate::{CORRIDOR, Folder, ONE_STEP, bot, serve};
use nix::sys::signal::Signal::{SIGINT, SIGKILL, SIGTERM};
use nuggets_tests::classic::Peer;
use nuggets_tests::programs::Program;
use nuggets_tests::terminal::Terminal;
use nuggets_tests::{Dice, eventually};
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

pub(crate) fn results(state: &str) -> Vec<Value> {
    let text = std::fs::read_to_string(format!("{state}/results.jsonl")).unwrap_or_default();
    let lines = text.split_inclusive('\n').filter(|line| line.trim_start().ends_with('\n'));
    lines.map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub(crate) fn ladder(state: &str) -> Value {
    let printed = Program::server(["scores", state, "--json"]).finish().succeeded();
    serde_json::from_str(&printed.stdout).unwrap()
}

pub(crate) fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

#[test]
fn maps_go_round_though_their_files_have_gone_and_a_bot_of_either_protocol_stays() {
    for flags in [&["--rounds", "3"][..], &["--rounds", "3", "--classic"]] {
        let folder = Folder::new();
        let (state, maps) = (folder.path("state"), [("a.txt", ONE_STEP), ("b.txt", CORRIDOR)]);
        let maps = maps.map(|(name, text)| folder.file(name, text));
        let line = format!("--maps {} --rounds 3 --interval 0 --state {state}", maps.join(","));
        let (server, port) = serve(&words(&line));
        maps.iter().for_each(|map| std::fs::remove_file(map).unwrap());

        let summaries = "GAME OVER:\nA        250 Solo\n".repeat(3);
        assert_eq!(bot(port, "Solo", flags).finish().succeeded().stdout, summaries);
        assert!(server.finish().succeeded().stdout.ends_with(&summaries));
        let played = results(&state).into_iter().map(|it| json!([it["round"], it["map"]]));
        assert!(played.eq([json!([1, "a.txt"]), json!([2, "b.txt"]), json!([3, "a.txt"])]));
        let replay =
            Program::client(["replay", &format!("{state}/rounds/000002.nuggets"), "--summary"]);
        assert_eq!(replay.finish().succeeded().stdout, "GAME OVER:\nA        250 Solo\n");
    }
}

#[test]
fn a_fault_in_any_map_of_the_rotation_is_found_at_the_start() {
    let folder = Folder::new();
    let maps = format!("mine,random,{}", folder.file("bad.txt", "..\n.x\n"));
    Program::server(["--maps", &maps]).finish().refused("bad.txt:2:2");
    Program::server(words("--maps mine,closet --min-piles 60")).finish().refused("closet");
    Program::server(words("--rounds 0")).finish().refused("or forever");
}

#[test]
fn the_interval_shows_the_standings_and_a_countdown_and_takes_newcomers() {
    let folder = Folder::new();
    let (state, line) =
        (folder.path("state"), "--maps closet,temple --interval 600 --lobby 0 --bots 1 --state");
    let (_server, port) = serve(&[&words(line)[..], &[&state]].concat());
    let ada = Terminal::joining(port, &["Ada"]);
    ada.shows("B Flint (bot)");
    assert_eq!(Program::server(["next", &state]).finish().succeeded().stdout, "Ended round 1.\n");
    assert!(ada.shows("Next round in 5").contains("A Ada"));
    let bo = Terminal::joining(port, &["Bo"]);
    bo.shows("Between rounds. Next round in 5");
    let script = Program::joining(port, &["Di"]);
    script.await_stdout("Between rounds.");
    assert_eq!(Peer::client(port).ask("PLAY Cy"), "QUIT The game is already over.");

    Program::server(["next", &state]).finish().succeeded();
    for player in [&ada, &bo] {
        player.until(|screen| {
            ["Ada", "Bo", "Di", "D Flint (bot)"].iter().all(|name| screen.contains(name))
        });
    }
    assert_eq!(Peer::client(port).ask("PLAY Cy"), "OK E");
}

#[test]
fn no_result_is_lost_or_doubled_whenever_the_server_is_stopped() {
    let (folder, mut dice) = (Folder::new(), Dice::seed_from_u64(1));
    let state = folder.path("state");
    let line =
        format!("closet --rounds forever --interval 0 --max-pace 0 --bots 1 --state {state}");
    let (mut server, port) = serve(&words(&line));
    let ada = Program::joining(port, &words("Ada --bot --skill hard --pace 5 --rounds 12"));
    let progress = || {
        let files = std::fs::read_dir(format!("{state}/rounds")).unwrap().flatten();
        let recordings = files.filter(|file| file.path().extension().unwrap() == "nuggets");
        recordings.filter_map(|file| Some(file.metadata().ok()?.len())).sum::<u64>()
    };
    let mut stops = 0;
    while results(&state).len() < 10 {
        let wanted = progress() + dice.random_range(1..300);
        eventually(|| (progress() >= wanted).then_some(())).expect("the game goes on");
        server.signal([SIGKILL, SIGTERM][stops % 2]);
        assert_eq!(server.finish().code, [None, Some(0)][stops % 2]);
        server = serve(&words(&line)).0;
        stops += 1;
        assert_eq!(server.port(), port);
    }
    let summaries = ada.finish().succeeded().stdout;
    let seen =
        summaries.lines().filter_map(|row| row.strip_suffix(" Ada")?[1..].trim().parse().ok());
    let kept = results(&state).into_iter().take(12).zip(1..).map(|(result, round)| {
        assert_eq!(result["round"], round);
        let players = result["players"].as_array().unwrap();
        assert_eq!(players.iter().map(|row| row["gold"].as_u64().unwrap()).sum::<u64>(), 250);
        players.iter().find(|row| row["name"] == "Ada").unwrap()["gold"].as_u64().unwrap()
    });
    assert_eq!(kept.collect::<Vec<_>>(), seen.collect::<Vec<u64>>());
    let rungs = ladder(&state);
    assert_eq!(rungs.as_array().unwrap().iter().filter(|rung| rung["name"] == "Ada").count(), 1);
    assert!(stops >= 10, "{stops}");
}

#[test]
fn a_count_of_rounds_goes_on_after_a_restart_and_ctrl_c_ends_the_round() {
    let folder = Folder::new();
    let (state, map) = (folder.path("state"), folder.file("map.txt", ONE_STEP));
    let line = format!("{map} --rounds 2 --interval 0 --state {state}");
    let (server, port) = serve(&words(&line));
    Program::server(words(&line)).finish().refused("another server is using");
    bot(port, "Ada", &[]).finish().succeeded();
    server.await_log("round 2");
    drop(server);

    let (server, _) = serve(&words(&line));
    bot(port, "Ada", &[]).finish().succeeded();
    server.finish().succeeded();

    let (server, _) = serve(&words(&line));
    let (mut cy, _) = Peer::player(port, "Cy");
    server.signal(SIGINT);
    assert_eq!(cy.next_of("QUIT"), "QUIT GAME OVER:\nA          0 Cy\n");
    server.finish().succeeded();
    assert_eq!(Vec::from_iter(results(&state).iter().map(|it| it["round"].clone())), [1, 2, 3]);
}

#[test]
fn a_kill_before_a_recording_has_its_opening_costs_no_round_but_other_damage_is_kept() {
    for (bytes_left, has_secrets, next) in [(0, false, 2), (20, false, 2), (20, true, 3)] {
        let folder = Folder::new();
        let (state, map) = (folder.path("state"), folder.file("map.txt", ONE_STEP));
        let play_a_round = || {
            let (server, port) = serve(&[&map, "--rounds", "1", "--state", &state]);
            bot(port, "Ada", &[]).finish().succeeded();
            server.finish().succeeded().stderr
        };
        play_a_round();
        let recording = |round: u32| format!("{state}/rounds/{round:06}.nuggets");
        let stump = std::fs::read(recording(1)).unwrap()[..bytes_left].to_vec();
        std::fs::write(recording(2), &stump).unwrap();
        if has_secrets {
            std::fs::write(recording(2) + ".secrets", "").unwrap();
        }

        assert_eq!(play_a_round().contains("going on with a new round"), has_secrets);
        assert_eq!(Vec::from_iter(results(&state).iter().map(|it| it["round"].clone())), [1, next]);
        assert_eq!(std::fs::read(recording(2)).unwrap() == stump, has_secrets);
    }
}

#[test]
fn the_owner_sees_who_is_there_and_sends_someone_away() {
    let folder = Folder::new();
    let state = folder.path("state");
    let ask = |line: &str| Program::server(words(&line.replace("DIR", &state))).finish();
    ask("who DIR").refused("no server is running");
    ask("scores DIR").refused("such file");
    ask(&format!("scores {}", folder.path(""))).refused("is no state folder");
    ask(&format!("who {}", folder.file("file", ""))).refused("ot a directory");
    let (server, port) = serve(&words(&format!("--bots 1 --skill easy --state {state}")));
    let [(mut pest, _), _twin] = ["Pest", "Pest"].map(|name| Peer::player(port, name));
    let who = ask("who DIR").succeeded().stdout;
    let row = |letter| who.lines().find(|row| row.starts_with(letter)).unwrap();
    assert!(row('A').contains(&format!("classic  127.0.0.1:{}", pest.port())), "{who}");
    assert!(row('B').contains(" bot ") && row('B').ends_with("Flint (bot)"), "{who}");

    ask("kick DIR Pest").refused("could be A \"Pest\" or C \"Pest\"");
    ask("kick DIR Z").refused("nobody here");
    assert_eq!(ask("kick DIR a").succeeded().stdout, "Sent A \"Pest\" away.\n");
    assert_eq!(pest.next_of("QUIT"), "QUIT The host has removed you from the game.");
    for line in server.await_log("left (removed)").lines() {
        assert!(line.starts_with("20") && line[23..].starts_with("Z "), "no time in {line}");
    }
}

#[test]
fn status_shows_the_game_and_takes_no_seat() {
    let (_server, port) = serve(&["temple", "--wait-for", "2"]);
    let status = |flags: &[&str]| {
        Program::client([&["status", "127.0.0.1", &port.to_string()], flags].concat()).finish()
    };
    let heading = "Round 1 on temple: waiting, 250 nuggets unclaimed.\n";
    let rules = "A race on temple: 250 nuggets, quests.\n";
    assert_eq!(status(&[]).succeeded().stdout, format!("{heading}Nobody is playing.\n{rules}"));
    let _ada = Peer::player(port, "Ada\x1b");
    assert_eq!(status(&[]).stdout, format!("{heading}A      0 Ada_\n{rules}"));
    let ada = json!({ "letter": "A", "name": "Ada_", "gold": 0, "playing": true, "bot": false });
    let mut status: Value = serde_json::from_str(&status(&["--json"]).stdout).unwrap();
    assert_eq!(status.as_object_mut().unwrap().remove("rules").unwrap()["wait_for"], 2);
    assert_eq!(
        status,
        json!({ "map": "temple", "round": 1, "stage": "waiting", "unclaimed": 250, "password": false, "players": [ada] })
    );
}

/// A copy of the sample of version 1.
fn old_state(folder: &Folder) -> String {
    let sample = nuggets_tests::programs::root().join("tests/samples/state-v1");
    for file in sample.read_dir().unwrap().flatten() {
        folder.file(file.file_name().to_str().unwrap(), std::fs::read(file.path()).unwrap());
    }
    folder.path("")
}

const OLD_LADDER: &str = "\
place  wins  rounds      gold   best  id        name
    1     6       9      1200    250  5f0c21d3  Ada
    2     1       2       245    125  bot       Flint (bot)
    3     1       1       125    125  guest     Ada
    4     0       1         0      0  a1b2c3d4  Ada
";

#[test]
fn a_state_folder_of_version_1_gives_its_ladder() {
    let folder = Folder::new();
    assert_eq!(
        Program::server(["scores", &old_state(&folder)]).finish().succeeded().stdout,
        OLD_LADDER
    );
}

#[test]
fn the_owner_joins_two_rungs_and_later_results_follow() {
    let folder = Folder::new();
    let state = old_state(&folder);
    let merge = |a, b| Program::server(["merge", &state, a, b]).finish();
    merge("Ada", "5f0c21d3").refused("give guest:Ada or 5f0c21d3e4a7b690 or a1b2c3d4e5f60718");
    merge("5f0c", "guest:Ada").refused("no person on the ladder is \"5f0c\"");
    merge("Flint (bot)", "guest:Ada").refused("no person");
    merge("5f0c21d3", "5f0c21d3e4a7b690").refused("one rung already");
    assert!(!std::path::Path::new(&folder.path("merges.jsonl")).exists());

    merge("guest:Ada", "a1b2c3d4").succeeded();
    let (server, port) = serve(&[&folder.file("map.txt", ONE_STEP), "--state", &state]);
    let said = merge("a1b2c3d4", "5f0c21d3").succeeded().stdout;
    assert_eq!(said, "\"Ada\" (a1b2c3d4e5f60718) now counts for \"Ada\" (5f0c21d3e4a7b690).\n");
    bot(port, "Ada", &["--classic"]).finish().succeeded();
    server.finish().succeeded();
    // The first two played in one round, which counts once. Playing alone wins nothing.
    let scores = Program::server(["scores", &state]).finish().succeeded().stdout;
    let rows = Vec::from_iter(scores.lines().skip(1));
    assert_eq!((rows.len(), rows[0]), (2, "    1     7      11      1575    250  5f0c21d3  Ada"));
}

#[test]
fn a_damaged_line_is_reported_a_torn_one_replaced_and_a_newer_one_refused() {
    let folder = Folder::new();
    let (state, path) = (old_state(&folder), folder.path("results.jsonl"));
    let whole = std::fs::read_to_string(&path).unwrap();
    std::fs::write(&path, format!("{whole}oops\n{{\"version\":1,\"rou")).unwrap();
    let scores = Program::server(["scores", &state]).finish().succeeded();
    assert!(
        scores.stdout == OLD_LADDER
            && scores.stderr.contains("results.jsonl:4: this line is damaged")
    );

    let (server, port) = serve(&[&folder.file("map.txt", ONE_STEP), "--state", &state]);
    bot(port, "Bo", &[]).finish().succeeded();
    server.finish().succeeded();
    let now = std::fs::read_to_string(&path).unwrap();
    assert!(now.starts_with(&format!("{whole}oops\n{{\"version\":1,\"round\":12,")), "{now}");

    std::fs::write(&path, "{\"version\":2}\n").unwrap();
    Program::server(["--state", &state])
        .finish()
        .refused("results.jsonl:1: it is from a newer release");
}

#[test]
fn the_folder_stays_within_its_limit_and_the_ladder_forgets_nothing() {
    let folder = Folder::new();
    let (state, map) = (folder.path("state"), folder.file("map.txt", ONE_STEP));
    let line =
        format!("{map} --rounds 400 --interval 0 --max-pace 0 --state {state} --state-limit 1");
    let (server, port) = serve(&words(&line));
    bot(port, "Ada", &["--rounds", "400"]).finish().succeeded();
    server.finish().succeeded();
    let rung = &ladder(&state)[0];
    assert_eq!(
        json!([rung["rounds"], rung["gold"], rung["last_round"]]),
        json!([400, 100_000, 400])
    );
    assert!(results(&state).len() < 400);
    assert_eq!(std::fs::read_dir(format!("{state}/rounds")).unwrap().count(), 129);
}
