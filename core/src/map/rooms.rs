//! Tells rooms apart, by joining horizontal runs of room spots that touch.

use super::grid::Strip;
use super::{Map, Pos, Tile};
use crate::capacity::{Capacity, List};

/// An unbroken horizontal run of room spots.
#[derive(Clone, Copy)]
pub(super) struct Run {
    first_cell: u16,
    /// An earlier run of the same room, or itself. In the end, always the room's first run.
    room: u16,
}

impl<C: Capacity> Map<C> {
    /// A number for the room at `pos`, the same for all its spots; `None` if it is no room spot.
    pub fn room_at(&self, pos: Pos) -> Option<u16> {
        let run = self.runs.get(run_at(&self.runs, self.size.cell(pos)));
        run.filter(|_| self.tile(pos) == Tile::Room).map(|run| run.room)
    }

    /// How many rooms players can reach.
    pub fn rooms(&self) -> u16 {
        let firsts = self.runs.iter().enumerate().filter(|(index, run)| *index == run.room.into());
        firsts.filter(|(_, run)| self.grid().is_in_play(run.first_cell.into())).count() as u16
    }

    /// One more than the largest number that [`Self::room_at`] can give.
    pub(crate) fn room_numbers(&self) -> usize {
        self.runs.len()
    }

    /// Whether the runs fit.
    pub(super) fn find_rooms(&mut self) -> bool {
        let is_room = |cell| Strip::is_room(&self.strips, cell);
        for cell in (0..self.size.cells()).filter(|cell| is_room(*cell)) {
            let run = Run { first_cell: cell as u16, room: self.runs.len() as u16 };
            if !is_room(cell.wrapping_sub(1)) && !self.runs.add(run) {
                return false;
            }
            let above = cell.wrapping_sub(self.size.stride());
            if is_room(above) {
                let [upper, lower] = [above, cell].map(|cell| first_run(&mut self.runs, cell));
                if let Some(later) = self.runs.get_mut(usize::from(upper.max(lower))) {
                    later.room = upper.min(lower);
                }
            }
        }
        for index in 0..self.runs.len() {
            skip_a_link(&mut self.runs, index);
        }
        true
    }
}

fn run_at(runs: &[Run], cell: usize) -> usize {
    runs.partition_point(|run| usize::from(run.first_cell) <= cell).wrapping_sub(1)
}

/// The first run of the room at `cell`, as far as it is joined so far.
fn first_run(runs: &mut [Run], cell: usize) -> u16 {
    let mut index = run_at(runs, cell);
    while let Some(earlier) = skip_a_link(runs, index).filter(|earlier| *earlier != index) {
        index = earlier;
    }
    index as u16
}

/// Points a run at its link's link, and returns that.
fn skip_a_link(runs: &mut [Run], index: usize) -> Option<usize> {
    let room = runs.get(usize::from(runs.get(index)?.room))?.room;
    runs.get_mut(index)?.room = room;
    Some(room.into())
}
