//! Cuts the grid into plots, one for each room.

use super::canvas::Dice;
use nuggets_core::map::{Pos, Size};
use rand::RngExt;

/// The smallest plot holds a room of 2 by 7 spots, its walls and the lane.
const FEWEST_ROWS: u16 = 6;
const FEWEST_COLUMNS: u16 = 14;

/// A rectangle; `bottom` and `right` are just outside it.
#[derive(Clone, Copy)]
pub(super) struct Rect {
    pub(super) top: u16,
    pub(super) left: u16,
    pub(super) bottom: u16,
    pub(super) right: u16,
}

impl Rect {
    pub(super) fn rows(self) -> u16 {
        self.bottom - self.top
    }

    pub(super) fn columns(self) -> u16 {
        self.right - self.left
    }

    pub(super) fn contains(self, pos: Pos) -> bool {
        (self.top..self.bottom).contains(&pos.row) && (self.left..self.right).contains(&pos.column)
    }

    pub(super) fn positions(self) -> impl Iterator<Item = Pos> {
        (self.top..self.bottom)
            .flat_map(move |row| (self.left..self.right).map(move |column| Pos { row, column }))
    }

    /// Whether the two share a few tiles of one side.
    pub(super) fn borders(self, other: Self) -> bool {
        let shared = |start: u16, end: u16| i32::from(end) - i32::from(start);
        let rows = shared(self.top.max(other.top), self.bottom.min(other.bottom));
        let columns = shared(self.left.max(other.left), self.right.min(other.right));
        (rows == 0 && columns >= 4) || (columns == 0 && rows >= 2)
    }
}

/// No room reaches its plot's last row or column, so these lanes lead everywhere.
pub(super) fn divide(size: Size, dice: &mut Dice) -> Vec<Rect> {
    let mut uncut = vec![Rect { top: 0, left: 0, bottom: size.rows, right: size.columns }];
    let mut plots = Vec::new();
    // A small map needs every plot it can get, to have enough rooms for a loop.
    let largest_area = (u32::from(size.rows) * u32::from(size.columns) / 4).min(420);
    while let Some(plot) = uncut.pop() {
        let (rows, columns) = (plot.rows(), plot.columns());
        let (can_stack, can_abut) = (rows >= 2 * FEWEST_ROWS, columns >= 2 * FEWEST_COLUMNS);
        let is_small = u32::from(rows) * u32::from(columns)
            <= dice.random_range(largest_area / 3..=largest_area);
        if is_small || !(can_stack || can_abut) {
            plots.push(plot);
        } else if can_stack && (!can_abut || u32::from(rows) * 3 > u32::from(columns)) {
            let cut = dice.random_range(plot.top + FEWEST_ROWS..=plot.bottom - FEWEST_ROWS);
            uncut.extend([Rect { bottom: cut, ..plot }, Rect { top: cut, ..plot }]);
        } else {
            let cut = dice.random_range(plot.left + FEWEST_COLUMNS..=plot.right - FEWEST_COLUMNS);
            uncut.extend([Rect { right: cut, ..plot }, Rect { left: cut, ..plot }]);
        }
    }
    plots
}
