//! Every check of a server.

mod ending;
mod joining;
mod moving;
mod seeing;

use super::bench::{Bench, Board};
use crate::trial::{Case, Check};

const WALKERS: usize = 10;
/// Fewer, as a map of one's own may be large, and each costs a display for every step.
const WALKERS_ON_OWN_MAPS: usize = 4;

type Play = fn(&Bench, &Case);

const IN_THE_HALL: [(&str, &str, Play); 13] = [
    ("arguments", "bad arguments, no seed, the same seed twice", joining::arguments),
    ("handshake", "joining, and the form of every message", joining::handshake),
    ("names", "blank, long and odd names", joining::names),
    ("full", "26 players, and the 27th", joining::full),
    ("spectator", "watching, and being replaced", joining::spectator),
    ("keys", "each step, blocked steps, unknown keys", moving::keys),
    ("sprints", "each sprint, and what it passes", moving::sprints),
    ("swaps", "stepping on another player", moving::swaps),
    ("gold", "piles and purses that add up", moving::gold),
    ("leaving", "KEY Q, and what it leaves behind", ending::leaving),
    ("ending", "the summary, the output and the exit", ending::ending),
    ("malformed", "stray and malformed datagrams", ending::malformed),
    ("memory", "tiles that stay, occupants that don't", seeing::memory),
];

pub(crate) fn own_map_check(map_name: &str) -> String {
    format!("map:{map_name}")
}

pub(super) fn all<'a>(bench: &'a Bench, traps: &'a [Board], own: &'a [Board]) -> Vec<Check<'a>> {
    let in_the_hall = IN_THE_HALL
        .map(|(name, about, play)| Check::new(name, about, move |case| play(bench, case)));
    let sight = Check::new("sight", "the view from every spot of two tricky maps", move |case| {
        traps.iter().for_each(|board| seeing::sight(bench, case, board, WALKERS));
    });
    let own = own.iter().map(|board| {
        let play = move |case: &Case| seeing::sight(bench, case, board, WALKERS_ON_OWN_MAPS);
        Check::new(&own_map_check(&board.map.name), "the view from every spot of this map", play)
    });
    in_the_hall.into_iter().chain([sight]).chain(own).collect()
}
