//! Runs the network simulation for one seed, or for a range of them on every core.
//!
//! `cargo run --release -p nuggets-tests --example simulate -- FIRST [COUNT]`

use anyhow::{Error, Result};
use clap::Parser;
use nuggets_tests::simulation::{Tally, run_all, run_clubs};

#[derive(Parser)]
struct Seeds {
    first: u64,
    #[arg(default_value_t = 1)]
    count: u64,
    /// Simulate a table that lasts, rather than one game
    #[arg(long)]
    club: bool,
}

fn main() -> Result<()> {
    let Seeds { first, count, club } = Seeds::parse();
    if club {
        let tally = run_clubs(first..first.saturating_add(count)).map_err(Error::msg)?;
        println!("{count} seeds passed: {tally:#?}");
        return Ok(());
    }
    let threads = std::thread::available_parallelism()?.get();
    let share = |thread| (first..first.saturating_add(count)).skip(thread).step_by(threads);
    let workers: Vec<_> =
        (0..threads).map(share).map(|seeds| std::thread::spawn(|| run_all(seeds))).collect();
    let mut total = Tally::default();
    for worker in workers {
        total += worker.join().expect("panics are caught").map_err(Error::msg)?;
    }
    println!("{count} seeds passed: {total:#?}");
    Ok(())
}
