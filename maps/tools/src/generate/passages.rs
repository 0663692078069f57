//! Joins the rooms: enough passages to reach them all, and some more for loops.

use super::canvas::{Canvas, Dice};
use super::plots::Rect;
use nuggets_core::map::{Direction, Pos, Tile};
use pathfinding::prelude::{dijkstra, kruskal_indices};
use rand::RngExt;
use rand::seq::SliceRandom;
use std::collections::HashSet;

const STRAIGHT: [Direction; 4] =
    [Direction::Left, Direction::Right, Direction::Up, Direction::Down];

/// Returns how many loops it made.
pub(super) fn dig(plots: &[Rect], canvas: &mut Canvas, dice: &mut Dice) -> usize {
    let pairs = (0..plots.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    let mut borders: Vec<_> = pairs.filter(|(a, b)| plots[*a].borders(plots[*b])).collect();
    borders.shuffle(dice);
    let ranked: Vec<_> = borders.iter().enumerate().map(|(rank, (a, b))| (*a, *b, rank)).collect();
    let tree: HashSet<_> = kruskal_indices(plots.len(), &ranked).map(|(.., rank)| rank).collect();

    let mut loops = 0;
    for (a, b, rank) in ranked {
        let is_extra = !tree.contains(&rank);
        if !is_extra || loops == 0 || dice.random_ratio(2, 5) {
            let is_dug = join(plots[a], plots[b], canvas, dice);
            loops += usize::from(is_dug && is_extra);
        }
    }
    loops
}

/// A place for a doorway: a straight piece of wall, and the way out through it.
fn doorways(plot: Rect, canvas: &Canvas) -> Vec<(Pos, Direction)> {
    let is_doorway = |&(pos, way): &(Pos, Direction)| {
        let is_clear = |way: &Direction| canvas[pos.step(*way)] != Tile::Passage;
        matches!(canvas[pos], Tile::HorizontalWall | Tile::VerticalWall)
            && STRAIGHT.iter().filter(|other| **other != way).all(is_clear)
    };
    let from_floor = plot.positions().filter(|pos| canvas[*pos] == Tile::Room);
    from_floor.flat_map(|pos| STRAIGHT.map(|way| (pos.step(way), way))).filter(is_doorway).collect()
}

/// Digs the cheapest way between a random quarter of each room's doorways, and returns whether
/// there is one. In the search, `None` stands for the inside of the first room.
fn join(from: Rect, to: Rect, canvas: &mut Canvas, dice: &mut Dice) -> bool {
    let [starts, ends] = [from, to].map(|plot| {
        let mut doorways = doorways(plot, canvas);
        doorways.shuffle(dice);
        doorways.truncate(doorways.len().div_ceil(4));
        doorways
    });
    let bounds = Rect {
        top: from.top.min(to.top).saturating_sub(1),
        left: from.left.min(to.left).saturating_sub(1),
        bottom: from.bottom.max(to.bottom),
        right: from.right.max(to.right),
    };
    let is_end = |pos: Pos| ends.iter().any(|(end, _)| *end == pos);
    let onwards = |at: &Option<(Pos, Direction)>| -> Vec<_> {
        let Some((pos, heading)) = *at else {
            return starts.iter().map(|start| (Some(*start), 0)).collect();
        };
        let step = |way: Direction| {
            let ahead = pos.step(way);
            let cost = if is_end(ahead) { 0 } else { digging_cost(ahead, canvas)? };
            bounds
                .contains(ahead)
                .then_some((Some((ahead, way)), cost + if way == heading { 0 } else { 4 }))
        };
        STRAIGHT.into_iter().filter_map(step).collect()
    };
    let Some((path, _)) = dijkstra(&None, onwards, |at| at.is_some_and(|(pos, _)| is_end(pos)))
    else {
        return false;
    };
    path.into_iter().flatten().for_each(|(pos, _)| canvas[pos] = Tile::Passage);
    true
}

/// Passages like to share a way, and dislike running along a wall or beside each other.
fn digging_cost(pos: Pos, canvas: &Canvas) -> Option<u32> {
    let beside = STRAIGHT.map(|way| canvas[pos.step(way)]);
    match canvas[pos] {
        Tile::Passage if !beside.contains(&Tile::Room) => Some(1),
        Tile::Rock if beside.contains(&Tile::Passage) => Some(9),
        Tile::Rock if beside != [Tile::Rock; 4] => Some(5),
        Tile::Rock => Some(2),
        _ => None,
    }
}
