//! Tells rooms apart, by joining horizontal runs of room spots that touch.

use super::geometry::Size;
use super::strip::{self, Strip};
use heapless::VecView;

/// A horizontal run of room spots, as a union-find node in bytes: its first cell, then a link to an
/// earlier run of the same room or to itself. After `find`, every link is to the room's first run.
pub(super) type Run = [u8; 4];

fn first_cell(&[low, high, ..]: &Run) -> usize {
    u16::from_le_bytes([low, high]).into()
}

fn link(&[.., low, high]: &Run) -> u16 {
    u16::from_le_bytes([low, high])
}

fn set_link([.., low, high]: &mut Run, link: u16) {
    [*low, *high] = link.to_le_bytes();
}

/// The room of the last run that starts at or before `cell`.
pub(super) fn room_at(runs: &[Run], cell: usize) -> Option<u16> {
    runs.get(run_at(runs, cell)).map(link)
}

/// The first cell of each room.
pub(super) fn first_cells(runs: &[Run]) -> impl Iterator<Item = usize> {
    let firsts = runs.iter().enumerate().filter(|(index, run)| *index == link(run).into());
    firsts.map(|(_, run)| first_cell(run))
}

/// Fills `runs` and groups them into rooms. Returns `false` if they don't fit.
pub(super) fn find(size: Size, strips: &[Strip], runs: &mut VecView<Run, u16>) -> bool {
    let is_room = |cell| strip::is_room(strips, cell);
    for cell in (0..size.cells()).filter(|cell| is_room(*cell)) {
        let run = (cell as u32 | (runs.len() as u32) << 16).to_le_bytes();
        if !is_room(cell.wrapping_sub(1)) && runs.push(run).is_err() {
            return false;
        }
        let above = cell.wrapping_sub(size.stride());
        if is_room(above) {
            let [upper, lower] = [above, cell].map(|cell| first_run(runs, cell));
            if let Some(later) = runs.get_mut(usize::from(upper.max(lower))) {
                set_link(later, upper.min(lower));
            }
        }
    }
    for index in 0..runs.len() {
        skip_a_link(runs, index);
    }
    true
}

fn run_at(runs: &[Run], cell: usize) -> usize {
    runs.partition_point(|run| first_cell(run) <= cell).wrapping_sub(1)
}

/// The first run of the room at `cell`, as far as it is joined so far.
fn first_run(runs: &mut [Run], cell: usize) -> u16 {
    let mut index = run_at(runs, cell);
    while let Some(earlier) = skip_a_link(runs, index).filter(|earlier| *earlier != index) {
        index = earlier;
    }
    index as u16
}

/// Path compression: points a run at its link's link, and returns that.
fn skip_a_link(runs: &mut [Run], index: usize) -> Option<usize> {
    let room = link(runs.get(usize::from(link(runs.get(index)?)))?);
    set_link(runs.get_mut(index)?, room);
    Some(room.into())
}
