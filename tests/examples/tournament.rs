//! Plays each skill of bot against the one below it, and models of people against three bots.
//!
//! `cargo run --release -p nuggets-tests --example tournament`

use nuggets_core::bot::Skill::{Easy, Hard, Normal};
use nuggets_tests::stand_in::{EXPERT, LEARNER, NEWCOMER};
use nuggets_tests::tournament::{Entrant, Score, contest};

const GAMES: u64 = 200;

fn cell(Score { wins, losses, millis }: Score) -> String {
    format!("{wins} to {losses}, {} s", millis / GAMES / 1000)
}

fn main() {
    println!("Games won and lost of {GAMES}, and the mean length of a game.\n");
    println!("| against three | easy | normal | hard |\n|---|--:|--:|--:|");
    for (name, habits) in [("newcomer", NEWCOMER), ("learner", LEARNER), ("expert", EXPERT)] {
        let (map, person) = (nuggets_maps::DEFAULT.text, Entrant::Person(habits));
        let cells = [Easy, Normal, Hard].map(|bot| cell(contest(map, person, &[bot; 3], GAMES)));
        println!("| {name} | {} |", cells.join(" | "));
    }
    println!("\n| map | normal against easy | hard against normal |\n|---|--:|--:|");
    for map in nuggets_maps::ALL {
        let duels = |(skill, below)| cell(contest(map.text, Entrant::Bot(skill), &[below], GAMES));
        println!("| {} | {} |", map.name, [(Normal, Easy), (Hard, Normal)].map(duels).join(" | "));
    }
}
