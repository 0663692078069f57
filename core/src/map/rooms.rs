//! Tells rooms apart, by joining horizontal runs of room spots that touch.

use super::geometry::Size;
use super::grid::Strip;
use crate::capacity::List;

/// An unbroken horizontal run of room spots.
#[derive(Clone, Copy)]
pub(super) struct Run {
    first_cell: u16,
    /// An earlier run of the same room, or itself. In the end, always the room's first run.
    room: u16,
}

/// The room of the last run that starts at or before `cell`.
pub(super) fn room_at(runs: &[Run], cell: usize) -> Option<u16> {
    runs.get(run_at(runs, cell)).map(|run| run.room)
}

/// The first cell of each room.
pub(super) fn first_cells(runs: &[Run]) -> impl Iterator<Item = usize> {
    let firsts = runs.iter().enumerate().filter(|(index, run)| *index == run.room.into());
    firsts.map(|(_, run)| run.first_cell.into())
}

/// Whether the runs fit.
pub(super) fn find(size: Size, strips: &[Strip], runs: &mut impl List<Run>) -> bool {
    let is_room = |cell| Strip::is_room(strips, cell);
    for cell in (0..size.cells()).filter(|cell| is_room(*cell)) {
        let run = Run { first_cell: cell as u16, room: runs.len() as u16 };
        if !is_room(cell.wrapping_sub(1)) && !runs.add(run) {
            return false;
        }
        let above = cell.wrapping_sub(size.stride());
        if is_room(above) {
            let [upper, lower] = [above, cell].map(|cell| first_run(runs, cell));
            if let Some(later) = runs.get_mut(usize::from(upper.max(lower))) {
                later.room = upper.min(lower);
            }
        }
    }
    for index in 0..runs.len() {
        skip_a_link(runs, index);
    }
    true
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
