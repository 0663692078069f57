//! The course's rule of sight as it is written: one line at a time, one crossing at a time.

use crate::map::{Map, Pos, at, tile_name};
use crate::plain;

/// Where a line meets a row or a column that lies strictly between its ends.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Crossing {
    is_row: bool,
    /// The two that it passes between, or twice the one whose centre it hits.
    pub(crate) tiles: [Pos; 2],
    /// How far along the line, in parts of rows times columns.
    along: i32,
}

impl Crossing {
    pub(crate) fn is_blocked(&self, is_room: impl Fn(Pos) -> bool) -> bool {
        !self.tiles.into_iter().any(is_room)
    }

    fn describe(&self, map: &Map) -> String {
        let [first, second] = self.tiles;
        let place = if self.is_row {
            format!("row {}", first.row)
        } else {
            format!("column {}", first.column)
        };
        let name = |pos| format!("{} {pos}", tile_name(map.tile(pos)));
        let meeting = if first == second {
            format!("hits {}", name(first))
        } else {
            format!("passes between {} and {}", name(first), name(second))
        };
        let result = if self.is_blocked(|pos| map.is_room(pos)) { "blocked" } else { "clear" };
        format!("at {place} it {meeting}, so it is {result}")
    }
}

/// Those of every row, and then those of every column.
pub(crate) fn crossings(from: Pos, to: Pos) -> impl Iterator<Item = Crossing> {
    let (down, right) = (to.row - from.row, to.column - from.column);
    let on_axis = move |is_row: bool, length: i32, drift: i32| {
        (1..length.abs()).map(move |steps| {
            // Sideways, the line has gone `drift * steps / length`: whole numbers keep it exact.
            let low = (drift * steps).div_euclid(length.abs());
            let high = low + i32::from((drift * steps) % length != 0);
            let ahead = steps * length.signum();
            let tiles = [low, high].map(|aside| {
                if is_row {
                    at(from.row + ahead, from.column + aside)
                } else {
                    at(from.row + aside, from.column + ahead)
                }
            });
            Crossing { is_row, tiles, along: steps * drift.abs().max(1) }
        })
    };
    on_axis(true, down, right).chain(on_axis(false, right, down))
}

pub(crate) fn is_clear(from: Pos, to: Pos, is_room: impl Fn(Pos) -> bool) -> bool {
    !crossings(from, to).any(|crossing| crossing.is_blocked(&is_room))
}

pub(crate) fn is_visible(map: &Map, from: Pos, to: Pos) -> bool {
    is_clear(from, to, |pos| map.is_room(pos))
}

/// Whether it is in sight with nothing near the line, so that no likely slip could hide it.
pub(crate) fn is_plainly_visible(map: &Map, from: Pos, to: Pos) -> bool {
    let is_open = |crossing: Crossing| crossing.tiles.iter().all(|pos| map.is_room(*pos));
    !map.is_on_edge(to) && crossings(from, to).all(is_open)
}

/// Whether it and its neighbours would be out of sight even if passages let sight through.
pub(crate) fn is_plainly_hidden(map: &Map, from: Pos, to: Pos) -> bool {
    let is_hidden = |target| !is_clear(from, target, |pos| map.is_spot(pos));
    is_hidden(to) && to.neighbours().into_iter().all(is_hidden)
}

/// Walks the line in words, up to whatever blocks it. Long stretches of open floor are summed up.
pub(crate) fn walk(map: &Map, from: Pos, to: Pos) -> Vec<String> {
    let mut all: Vec<_> = crossings(from, to).collect();
    all.sort_by_key(|crossing| crossing.along);
    let block = all.iter().position(|crossing| crossing.is_blocked(|pos| map.is_room(pos)));
    all.truncate(block.map_or(all.len(), |index| index + 1));

    let mut lines = vec![format!("The line from {from} to {to}:")];
    let is_open = |crossing: &Crossing| crossing.tiles.iter().all(|pos| map.is_room(*pos));
    for stretch in all.chunk_by(|a, b| is_open(a) && is_open(b)) {
        if stretch.len() > 2 {
            let crossed = plain::count(stretch.len(), "crossing");
            lines.push(format!("  for {crossed} it meets only room spots, so it is clear"));
        } else {
            lines.extend(stretch.iter().map(|crossing| format!("  {}", crossing.describe(map))));
        }
    }
    lines.push(match block {
        Some(_) => format!("  So {to} is out of sight."),
        None if all.is_empty() => format!("  No row or column lies between, so {to} is in sight."),
        None => format!("  Nothing blocks it, so {to} is in sight."),
    });
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seen(map: &Map, from: Pos) -> Vec<String> {
        let symbol = |pos| {
            if pos == from {
                b'@'
            } else if is_visible(map, from, pos) {
                map.tile(pos)
            } else {
                b' '
            }
        };
        plain::lines(&map.tiles.same_size(symbol).text())
    }

    #[test]
    fn a_passage_is_dark_and_a_doorway_sees_the_room_but_not_along_its_wall() {
        let map = Map::doors();
        assert_eq!(seen(&map, at(1, 9)), ["        +", "        #@#", "        |"]);
        let from_the_door = ["+-------+", "|.......@#", "|.......|", "|.......", "+---#---"];
        assert_eq!(seen(&map, at(1, 8)), from_the_door);
    }

    #[test]
    fn sight_is_symmetric() {
        for map in [Map::pillars(), Map::doors()] {
            for (a, b) in map.spots().flat_map(|a| map.spots().map(move |b| (a, b))) {
                assert_eq!(is_visible(&map, a, b), is_visible(&map, b, a), "{a} {b}");
            }
        }
    }

    #[test]
    fn a_walk_names_what_decides_it() {
        let map = Map::pillars();
        let grazing = [
            "The line from (4, 12) to (5, 14):",
            "  at column 13 it passes between a room spot (4, 13) and a wall (5, 13), so it is clear",
            "  Nothing blocks it, so (5, 14) is in sight.",
        ];
        assert_eq!(walk(&map, at(4, 12), at(5, 14)), grazing);
        let blocked = [
            "The line from (5, 7) to (5, 15):",
            "  for 4 crossings it meets only room spots, so it is clear",
            "  at column 12 it hits a wall (5, 12), so it is blocked",
            "  So (5, 15) is out of sight.",
        ];
        assert_eq!(walk(&map, at(5, 7), at(5, 15)), blocked);
    }
}
