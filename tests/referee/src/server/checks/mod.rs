//! Every check of a server.

mod ending;
mod joining;
mod moving;
mod seeing;

use super::bench::{Bench, Board};
use crate::scenario::{self, Check, Scenario};
use crate::trial::Trial;

const WALKERS: usize = 10;
/// Fewer, as a map of one's own may be large, and each costs a display for every step.
const WALKERS_ON_OWN_MAPS: usize = 4;

type Scenarios = for<'a> fn(&'a Bench) -> Vec<Scenario<'a>>;

const IN_THE_HALL: [(&str, &str, Scenarios); 13] = [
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

pub(super) fn all<'a, 'm>(
    trial: &Trial,
    bench: &'a Bench<'m>,
    traps: &'a [Board<'m>],
    own: &'a [Board<'m>],
) -> Vec<Check<'a>> {
    let in_the_hall =
        IN_THE_HALL.map(|(name, about, scenarios)| Check::new(name, about, scenarios(bench)));
    let tours = traps.iter().flat_map(|board| seeing::sight(bench, board, WALKERS));
    let sight = Check::new("sight", "the view from every spot of two tricky maps", tours.collect());
    let own = own.iter().map(|board| {
        let tours = seeing::sight(bench, board, WALKERS_ON_OWN_MAPS);
        Check::new(&own_map_check(&board.map.name), "the view from every spot of this map", tours)
    });
    let valgrind = scenario::valgrind_check(trial, ending::whole_game(bench));
    in_the_hall.into_iter().chain([sight]).chain(own).chain(valgrind).collect()
}
