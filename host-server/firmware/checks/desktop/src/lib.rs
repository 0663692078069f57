//! What the scripted players of the recorder and of the smoke game have in common.

use nuggets_core::client::{Occupant, View};
use nuggets_core::map::{Direction, Pos};
use nuggets_core::{Letter, Name};
use pathfinding::prelude::bfs;

/// A different name for each number, of the greatest length.
pub fn longest_name(number: usize) -> Option<Name> {
    Name::new(format!("José {number:.<width$}", width = Name::MAX_BYTES).as_bytes())
}

/// The first step from a player to the nearest pile, in a spectator's view.
pub fn towards_gold(view: &View, player: Letter) -> Option<Direction> {
    let is_player = |pos: &Pos| view.occupant(*pos) == Some(Occupant::Player(player));
    let start = view.size().positions().find(is_player)?;
    let is_spot = |pos: &Pos| view.tile(*pos).is_spot() || view.occupant(*pos).is_some();
    let neighbours =
        |pos: &Pos| Direction::ALL.map(|way| pos.step(way)).into_iter().filter(is_spot);
    let path = bfs(&start, neighbours, |pos| view.occupant(*pos) == Some(Occupant::Gold))?;
    Direction::ALL.into_iter().find(|way| Some(&start.step(*way)) == path.get(1))
}
