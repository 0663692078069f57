//! The inputs and outputs of a look: which cells are clear, the radius, and who gets the result.

use crate::map::{Pos, Size};
use core::ops::Range;

/// Says which cells are room spots.
pub(crate) trait Floor {
    fn is_clear(&self, cell: usize) -> bool;

    /// Whether each of the 32 cells from `first` on is clear, as bits. `first` may have wrapped
    /// below 0. Bits outside `needed` may be set whatever is there.
    fn clear_bits(&self, first: usize, needed: Range<usize>) -> u32 {
        !needed.map(|bit| u32::from(!self.is_clear(first.wrapping_add(bit))) << bit).sum::<u32>()
    }
}

impl<F: Fn(usize) -> bool> Floor for F {
    fn is_clear(&self, cell: usize) -> bool {
        self(cell)
    }
}

/// Receives the cells that a look finds. It can have the look skip those that it doesn't want.
pub(crate) trait Eye {
    /// Skips unwanted cells: gives one at or before the first that is wanted, or `None` if none is.
    /// `cells` lies within one row, and may be empty.
    fn first_wanted(&mut self, cells: Range<usize>) -> Option<usize> {
        if cells.is_empty() { None } else { Some(cells.start) }
    }

    fn see(&mut self, cell: usize);
}

impl<F: FnMut(usize)> Eye for F {
    fn see(&mut self, cell: usize) {
        self(cell);
    }
}

/// The tiles that light passes through, and how far it carries.
pub(crate) struct Light<F> {
    pub(crate) size: Size,
    pub(crate) floor: F,
    pub(crate) radius: Option<u16>,
}

impl<F> Light<F> {
    /// The largest squared distance in sight: under `radius` and a half, which makes a round
    /// pool of light and keeps diagonal neighbours in it.
    pub(super) fn range_squared(&self) -> u32 {
        self.radius.map_or(u32::MAX, |radius| u32::from(radius) * (u32::from(radius) + 1))
    }
}

/// A box around all that is in sight.
#[derive(Clone, Copy, Default)]
pub(crate) struct Bounds {
    pub(super) top: u32,
    pub(super) left: u32,
    /// One less than the box's height.
    pub(super) rows: u32,
    /// One less than its width.
    pub(super) columns: u32,
}

impl Bounds {
    pub(crate) fn covers(self, target: Pos) -> bool {
        u32::from(target.column).wrapping_sub(self.left) <= self.columns
            && u32::from(target.row).wrapping_sub(self.top) <= self.rows
    }

    /// Roughly what the look cost, in 32-tile words scanned. Each row adds an overhead of four.
    pub(crate) fn cost(self) -> usize {
        (self.rows as usize + 1) * (self.columns as usize / 32 + 4)
    }
}
