//! What makes a playable map a poor one.

use nuggets_core::map::{Direction, Map, Pos, Tile};
use std::collections::BTreeMap;

/// 30 piles may take only half of the room spots, which then leaves enough for 26 players.
pub(super) const ENOUGH_SPOTS: u16 = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Flaw {
    Gap,
    PassageAtCorner,
    /// A room of so many spots.
    CutOff(usize),
}

/// In reading order, each at its place.
pub(super) fn flaws(map: &Map) -> Vec<(Pos, Flaw)> {
    let mut cut_off = BTreeMap::new();
    let mut flaws = Vec::new();
    for pos in map.size().positions() {
        match map.tile(pos) {
            Tile::Rock
                if Direction::ALL.iter().any(|way| map.tile(pos.step(*way)) == Tile::Room) =>
            {
                flaws.push((pos, Flaw::Gap));
            }
            Tile::Passage if meets_corner(map, pos) => flaws.push((pos, Flaw::PassageAtCorner)),
            Tile::Room if map.is_cut_off(pos) => {
                cut_off.entry(map.room_at(pos)).or_insert((pos, 0)).1 += 1
            }
            _ => {}
        }
    }
    flaws.extend(cut_off.into_values().map(|(pos, spots)| (pos, Flaw::CutOff(spots))));
    flaws.sort_by_key(|(pos, _)| *pos);
    flaws
}

/// A passage stands in a corner's place, or runs head-on into a corner. A doorway in the wall next
/// to a corner is fine, and so is a passage that only goes past one.
fn meets_corner(map: &Map, pos: Pos) -> bool {
    let (straight, diagonal) = Direction::ALL.split_at(4);
    let tile = |way: &Direction| map.tile(pos.step(*way));
    if straight.iter().any(|way| tile(way) == Tile::Room) {
        return false;
    }
    let is_in_corners_place = |way: &Direction| {
        let room = pos.step(*way);
        let beside = [Pos { row: pos.row, ..room }, Pos { column: pos.column, ..room }];
        map.tile(room) == Tile::Room && beside.iter().all(|pos| !map.tile(*pos).is_spot())
    };
    let runs_into_corner = |way: &Direction| {
        let (rows, columns) = way.offset();
        let is_way_back = |other: &Direction| other.offset() == (-rows, -columns);
        tile(way) == Tile::Corner
            && straight.iter().all(|other| tile(other).is_spot() == is_way_back(other))
    };
    diagonal.iter().any(is_in_corners_place) || straight.iter().any(runs_into_corner)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(rows: &[&str]) -> Vec<(u16, u16, Flaw)> {
        let mut map = Box::<Map>::default();
        map.load(rows.join("\n").as_bytes()).unwrap();
        flaws(&map).into_iter().map(|(pos, flaw)| (pos.row, pos.column, flaw)).collect()
    }

    #[test]
    fn a_gap_is_rock_beside_floor_but_the_edge_is_none() {
        assert_eq!(found(&["+- +", "|..|", "+--"]), [(0, 2, Flaw::Gap), (2, 3, Flaw::Gap)]);
        assert_eq!(found(&["..|", "--+"]), []);
    }

    #[test]
    fn a_passage_may_not_replace_a_corner_or_end_at_one() {
        assert_eq!(found(&["+--###", "|..|", "+--+"]), [(0, 3, Flaw::PassageAtCorner)]);
        assert_eq!(found(&["+--+##", "|..|", "+--+"]), [(0, 4, Flaw::PassageAtCorner)]);
        assert_eq!(found(&["+--+##", "|..|#", "+-#+#", "  ###"]), []);
    }

    #[test]
    fn each_room_that_is_cut_off_is_one_flaw() {
        assert_eq!(found(&["..|....|."]), [(0, 0, Flaw::CutOff(2)), (0, 8, Flaw::CutOff(1))]);
    }
}
