//! Judges a server.
//!
//! `link` talks to it. `follow` holds its answers against the game that is known so far (`state`),
//! with `reading`, `picture`, `gold` and `summary`. `game` joins the two, `walks` moves the
//! players, `bench` starts the games, and `checks` says what to play.

mod bench;
mod calibration;
mod checks;
mod drawing;
mod exchange;
mod follow;
mod game;
mod gold;
mod link;
mod message;
mod picture;
mod port;
mod reading;
mod state;
mod summary;
mod walks;

use crate::case::Case;
use crate::map::Map;
use crate::scenario::{self, Opening};
use crate::trial::Trial;
use crate::verdict::Run;
use anyhow::Result;
use bench::{Bench, Board};
pub(crate) use checks::own_map_check;

pub(crate) fn judge(trial: &Trial, own_maps: &[Map], seed: u32) -> Result<Vec<Run>> {
    let (hall, edge) = (Map::hall(), Map::edge());
    let traps = [Map::pillars(), Map::doors().with_margin()];
    let write = |map| Board::write(map, trial);
    let traps = traps.iter().map(write).collect::<Result<Vec<_>, _>>()?;
    let own = own_maps.iter().map(write).collect::<Result<Vec<_>, _>>()?;
    let mut bench = Bench::new(write(&hall)?, write(&edge)?, seed);
    scenario::chosen(trial, checks::all(trial, &bench, &traps, &own))?;

    let first = Case::aside(trial);
    let (opening, jobs) =
        match calibration::calibrate(&first, &[&bench.hall.path, &seed.to_string()]) {
            Ok((habits, is_parallel)) => {
                bench.habits = habits;
                (bench.open(trial), if is_parallel { trial.jobs } else { 1 })
            }
            Err(stop) => {
                (Opening::never_started(first, stop, "the referee adds the map and the seed")?, 1)
            }
        };
    let checks = scenario::chosen(trial, checks::all(trial, &bench, &traps, &own))?;
    let mut runs = scenario::run(trial, &checks, jobs, opening)?;
    bench.shorten(trial, &mut runs);
    Ok(runs)
}
