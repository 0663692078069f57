//! Finds the walkable region that the game uses.
//!
//! A chip has no memory to spare for a queue, so the flood fill keeps its way back in the map
//! itself: each spot's symbol is replaced with the direction it was entered by, then restored.

use super::geometry::{Direction, Size};
use super::grid::IN_PLAY;
use super::strip::{self, Strip};

/// Marks the spot that a fill started from. Smaller marks index [`Direction::ALL`].
const START: u8 = 8;

/// Sets [`IN_PLAY`] on the region with the most room spots, and returns how many it has.
pub(super) fn mark_region_in_play(size: Size, strips: &[Strip], symbols: &mut [u8]) -> u16 {
    let mut flood = Flood { size, strips, symbols };
    let (mut best_start, mut most_spots) = (0, 0);
    for cell in (0..size.cells()).filter(|cell| strip::is_room(strips, *cell)) {
        let spots = flood.fill(cell);
        if spots > most_spots {
            best_start = cell;
            most_spots = spots;
        }
    }
    flood.restore(0);
    flood.fill(best_start);
    flood.restore(IN_PLAY);
    most_spots
}

struct Flood<'a> {
    size: Size,
    strips: &'a [Strip],
    symbols: &'a mut [u8],
}

impl Flood<'_> {
    fn symbol(&mut self, cell: usize) -> Option<&mut u8> {
        self.symbols.get_mut(strip::rank(self.strips, cell)?)
    }

    /// Marks `cell` if it is a spot that no fill has reached.
    fn enter(&mut self, cell: usize, mark: u8) -> bool {
        let unvisited = self.symbol(cell).filter(|symbol| matches!(symbol, b'.' | b'#'));
        unvisited.map(|symbol| *symbol = mark).is_some()
    }

    fn offset(&self, mark: u8) -> Option<isize> {
        let (rows, columns) = Direction::ALL.get(usize::from(mark))?.offset();
        Some(isize::from(rows) * self.size.stride() as isize + isize::from(columns))
    }

    /// Marks the region around `start`, depth first, and counts the room spots newly reached.
    fn fill(&mut self, start: usize) -> u16 {
        if !self.enter(start, START) {
            return 0;
        }
        let (mut cell, mut next_way, mut room_spots) = (start, 0, 1);
        loop {
            if let Some(offset) = self.offset(next_way) {
                let ahead = cell.wrapping_add_signed(offset);
                if self.enter(ahead, next_way) {
                    room_spots += u16::from(strip::is_room(self.strips, ahead));
                    cell = ahead;
                    next_way = 0;
                } else {
                    next_way += 1;
                }
            } else {
                let entered_by = self.symbol(cell).map_or(START, |mark| *mark);
                let Some(offset) = self.offset(entered_by) else { return room_spots };
                cell = cell.wrapping_add_signed(-offset);
                next_way = entered_by + 1;
            }
        }
    }

    fn restore(&mut self, flag: u8) {
        for cell in 0..self.size.cells() {
            let spot = if strip::is_room(self.strips, cell) { b'.' } else { b'#' };
            if let Some(mark) = self.symbol(cell).filter(|mark| **mark <= START) {
                *mark = spot | flag;
            }
        }
    }
}
