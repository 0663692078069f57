//! Judges a server.
//!
//! `link` talks to it. `follow` holds its answers against the game that is known so far (`state`),
//! with `picture`, `gold` and `summary`. `game` joins the two, `walks` moves the players, `bench`
//! starts the games, and `checks` says what to play.

mod bench;
mod checks;
mod drawing;
mod follow;
mod game;
mod gold;
mod link;
mod message;
mod picture;
mod port;
mod state;
mod summary;
mod walks;

use crate::map::Map;
use crate::trial::{Case, Trial};
use crate::verdict::Run;
use anyhow::Result;
use bench::{Bench, Board};
pub(crate) use checks::own_map_check;
use link::Habits;

pub(crate) fn judge(trial: &Trial, own_maps: &[Map], seed: u32) -> Result<Vec<Run>> {
    let (hall, traps) = (Map::hall(), [Map::pillars(), Map::doors()]);
    let write = |map| Board::write(map, trial);
    let traps = traps.iter().map(write).collect::<Result<Vec<_>, _>>()?;
    let own = own_maps.iter().map(write).collect::<Result<Vec<_>, _>>()?;
    let mut bench = Bench { hall: write(&hall)?, seed, habits: Habits::default() };
    trial.chosen(checks::all(&bench, &traps, &own))?;

    let first = Case::new(trial, Run::default());
    let is_parallel = bench.calibrate(&first);
    let checks = trial.chosen(checks::all(&bench, &traps, &own))?;
    match is_parallel {
        Ok(is_parallel) => Ok(trial.run(&checks, if is_parallel { trial.jobs } else { 1 })),
        Err(stop) => first.never_started(stop, &checks, "the referee adds the map and the seed"),
    }
}
