//! The controls of `nuggets replay`, and its exports.

use crate::{CORRIDOR, Folder, serve_map};
use nuggets_server::{Recording, Timeline};
use nuggets_tests::classic::Peer;
use nuggets_tests::programs::{Program, root};
use nuggets_tests::terminal::{Terminal, first_row};
use serde_json::Value;

fn record(folder: &Folder, keys: &str) -> String {
    let path = folder.path("game.nuggets");
    let (server, port) = serve_map(CORRIDOR, &["2", "--record", &path]);
    let (mut ada, _) = Peer::player(port, "Ada");
    keys.chars().for_each(|key| _ = ada.ask(format!("KEY {key}")));
    server.finish().succeeded();
    path
}

#[test]
fn it_plays_steps_both_ways_seeks_and_changes_its_view() {
    let folder = Folder::new();
    let mut replay = Terminal::client(&["replay", &record(&folder, "lllL")]);
    assert_eq!(first_row(&replay.shows("game over")), ".##########A");
    let mut after = |keys, board: &str, figures: &str| {
        replay.press(keys);
        replay.until(|screen| first_row(screen) == board && screen.contains(figures));
    };
    after("\x1b[D", ".##A#######*", "paused");
    after(",,", ".A#########*", " 2/5 ");
    after(".", ".#A########*", " 3/5 ");
    after("f", ".#@#", "Following A");
    after("+", ".#@#", " 2x");
    after("f\x1b[H", ".##########*", " 0/5 ");
    after("8", ".##A#######*", " 4/5 ");
    after("\x1b[<0;1;24M", ".##########*", " 0/5 ");
    after(" ", ".##########A", "game over");
    replay.press("0\r");
    assert!(replay.shows("nobody to beat").contains(" 1. A Ada   250  level"));
    replay.press("q");
    assert_eq!(replay.finish().0, 0);
}

#[test]
fn a_seek_lands_where_playing_from_the_start_does() {
    let folder = Folder::new();
    let path = record(&folder, &("llhlllhhhh".repeat(160) + "L"));
    let (recording, mut played) = (Recording::open(path.as_ref()).unwrap(), Vec::new());
    recording.replay(|_, _, _, round| played.push(round.fingerprint())).unwrap();
    let mut timeline = Timeline::new(recording).unwrap();
    played.insert(0, timeline.round().fingerprint());
    for position in [1602, 0, 499, 500, 501, 1500, 999, 1000, 3, 1601] {
        timeline.seek(position);
        assert_eq!(timeline.round().fingerprint(), played[position], "at {position}");
    }
}

#[test]
fn without_a_terminal_it_points_to_the_summary() {
    let folder = Folder::new();
    Program::client(["replay", &record(&folder, "L")]).finish().refused("--summary");
}

#[test]
fn an_asciicast_ends_on_the_last_frame_and_overwrites_nothing() {
    let folder = Folder::new();
    let (recording, out) = (record(&folder, "lllL"), folder.path("game.cast"));
    let export = || Program::client(["replay", &recording, "--cast", &out]).finish();
    export().succeeded();
    export().refused("exists, and is never overwritten");

    let cast = std::fs::read_to_string(&out).unwrap();
    let lines: Vec<Value> = cast.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let (header, events) = lines.split_first().unwrap();
    assert!(header["version"] == 2 && events.is_sorted_by_key(|event| event[0].as_f64()));
    let size = |key: &str| (header[key].as_u64().unwrap() as u16).try_into().unwrap();
    let mut terminal = vt100::Parser::new(size("height"), size("width"), 0);
    events.iter().for_each(|event| terminal.process(event[2].as_str().unwrap().as_bytes()));
    let screen = terminal.screen().contents();
    assert!(screen.contains(".##########A") && screen.contains("GAME OVER"), "{screen}");
}

#[test]
fn a_heist_s_page_is_small_and_fetches_nothing() {
    let (folder, heist) = (Folder::new(), root().join("tests/recordings/v2-heist.nuggets"));
    let out = folder.path("game.html");
    Program::client(["replay", heist.to_str().unwrap(), "--html", &out]).finish().succeeded();
    let page = std::fs::read_to_string(out).unwrap();
    assert!(page.len() < 500_000 && page.contains("default-src 'none'"), "{} bytes", page.len());
}
