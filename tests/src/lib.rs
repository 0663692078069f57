//! What the system tests, the benchmarks and the examples share.

#![allow(missing_docs)]

pub mod browser;
pub mod classic;
pub mod heist;
pub mod home;
pub mod model;
pub mod programs;
pub mod relay;
pub mod simulation;
pub mod stand_in;
pub mod terminal;
pub mod tournament;

use std::time::{Duration, Instant};

/// Only a failing test ever waits this long.
pub const PATIENCE: Duration = Duration::from_secs(90);

pub type Dice = rand_xoshiro::Xoshiro128StarStar;

/// Waits on a condition that gives no signal of its own. `None` if it never holds.
pub fn eventually<T>(mut condition: impl FnMut() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    while start.elapsed() < PATIENCE {
        if let Some(found) = condition() {
            return Some(found);
        }
        std::thread::sleep(Duration::from_millis(2));
    }
    None
}
