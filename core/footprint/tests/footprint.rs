//! The tool as a user runs it, with only Rust. `.ci/firmware` runs it for chips.

use nuggets_core::{Server, capacity};
use serde_json::Value;
use std::net::SocketAddrV4;
use std::process::{Command, Output};

fn run(line: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_footprint"));
    command.env("CARGO_TARGET_DIR", env!("CARGO_TARGET_TMPDIR"));
    command.args(line.split(' ')).output().unwrap()
}

fn json(line: &str) -> Value {
    let output = run(&format!("{line} --json"));
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn the_state_is_that_of_the_capacity_that_it_prints_and_a_change_can_be_compared() {
    const GAME: &str = "--map closet --name-bytes 8 --features heist,quests,sync";
    let report = json(&format!("{GAME} --players 4 --save four"));
    assert_eq!(
        report["capacity"]["text"],
        "capacity!(Game { rows: 7, columns: 27, tiles: 140, runs: 8, players: 4, name_bytes: 8, \
        piles: 30, spectators: 2 });"
    );
    capacity!(Game {
        rows: 7,
        columns: 27,
        tiles: 140,
        runs: 8,
        players: 4,
        name_bytes: 8,
        piles: 30
    });
    let figures = &report["figures"];
    assert_eq!(figures["state_text"], size_of::<Server<SocketAddrV4, Game>>());
    assert_eq!(figures["buffer"], Server::<SocketAddrV4, Game>::MAX_DATAGRAM);
    assert!(
        figures["flash"].is_null() && report["missing"][0].as_str().unwrap().contains("--target")
    );

    let changes = &json(&format!("{GAME} --players 5 --against four"))["changes"];
    assert!(changes["state_text.players"].as_i64().unwrap() > 0 && changes["state_text.map"] == 0);
}

#[test]
fn a_wrong_argument_is_refused_with_its_cause() {
    for (line, cause) in [
        ("--player 4", "did you mean '--players'"),
        ("--players 27", "from 1 to 26"),
        ("--on game", "round, server, table, client"),
        ("--features sink", "heist, lobby, quests, sync"),
        ("--bots 3", "--on round or --on table"),
        ("--on round --players 3 --bots 3", "one person at least"),
        ("--map mien", "did you mean \"mine\""),
        ("--quests nowhere.toml", "nowhere.toml"),
        ("--target avr", "thumbv6m-none-eabi"),
        ("--fits 16K,256K", "--target"),
        ("--target thumbv6m-none-eabi --fits 16K", "such as 16K,256K"),
        ("--players 4 --stack 9000", "--stack"),
        ("--save ../x", "letters, digits"),
        ("--against never", "--save never"),
        ("--program Cargo.toml", "not an ELF file"),
    ] {
        let output = run(line);
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && said.contains(cause), "{line}: {said}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn fits_exits_with_1_if_it_does_not_and_with_2_if_it_cannot_tell() {
    let code = |flags| run(&format!("--program /proc/self/exe {flags}")).status.code().unwrap();
    assert_eq!(code("--stack 100 --fits 100M,100M"), 0);
    assert_eq!(code("--stack 100 --fits 100M,1K"), 1);
    assert_eq!(code("--stack 999999999 --fits 100M,100M"), 1);
    assert_eq!(code("--fits 100M,100M"), 2);
}
