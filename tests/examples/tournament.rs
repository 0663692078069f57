//! Plays each skill of bot against the one below it, 200 seeded games on each built-in map.
//!
//! `cargo run --release -p nuggets-tests --example tournament`

use nuggets::bot::Skill;
use nuggets_tests::tournament::{Score, duels};

const GAMES: u64 = 200;

fn main() {
    println!("| map | pair | won | lost | mean purse | mean game |\n|---|---|--:|--:|--:|--:|");
    for map in nuggets_maps::ALL {
        for (skill, below) in [(Skill::Normal, Skill::Easy), (Skill::Hard, Skill::Normal)] {
            let Score { wins, losses, nuggets, millis } = duels(map.text, skill, below, GAMES);
            let (name, purse, seconds) = (map.name, nuggets / GAMES, millis / GAMES / 1000);
            let pair = format!("{skill:?} against {below:?}").to_lowercase();
            println!("| {name} | {pair} | {wins} | {losses} | {purse} | {seconds} s |");
        }
    }
}
