//! The ways in which one starting place could be better than another.

use nuggets_core::map::Pos;
use nuggets_core::{Letter, Round};

/// Where a player landed.
#[derive(Debug)]
pub struct Start {
    /// In the order of joining.
    pub seat: usize,
    /// Whether nobody landed nearer to the middle of the map.
    pub is_nearest_middle: bool,
    /// Whether nobody landed nearer to the first deal, taken nugget by nugget.
    pub is_nearest_gold: bool,
}

/// As the crow flies.
pub(super) fn steps(from: Pos, to: Pos) -> u16 {
    from.row.abs_diff(to.row).max(from.column.abs_diff(to.column))
}

/// By letter, in a heist where nobody has moved yet.
pub(super) fn starts(round: &Round) -> Vec<Start> {
    let size = round.map().size();
    let middle = Pos { row: size.rows / 2, column: size.columns / 2 };
    let places = Vec::from_iter((0..).map_while(|seat| round.position(Letter::from_index(seat)?)));
    let to_gold = |from| {
        round.piles().map(|(pile, nuggets)| u32::from(steps(from, pile)) * u32::from(nuggets)).sum()
    };
    let is_nearest = |pos, distance: &dyn Fn(Pos) -> u32| {
        places.iter().all(|other| distance(pos) <= distance(*other))
    };
    let start = |(seat, &pos): (usize, &Pos)| Start {
        seat,
        is_nearest_middle: is_nearest(pos, &|from| steps(from, middle).into()),
        is_nearest_gold: is_nearest(pos, &to_gold),
    };
    places.iter().enumerate().map(start).collect()
}
