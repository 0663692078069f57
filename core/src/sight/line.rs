//! Whether one tile can be seen from another.

use super::light::{Floor, Light};
use crate::map::Pos;

impl<F: Floor> Light<F> {
    pub(crate) fn joins(&self, a: Pos, b: Pos) -> bool {
        let axis = |from: u16, to: u16, stride: usize| Axis {
            length: from.abs_diff(to).into(),
            stride: if to < from { stride.wrapping_neg() } else { stride },
        };
        let rows = axis(a.row, b.row, self.size.stride());
        let columns = axis(a.column, b.column, 1);
        let start = self.size.cell(a);
        a.distance_squared(b) <= self.range_squared()
            && self.crosses(start, rows, columns)
            && self.crosses(start, columns, rows)
    }

    /// Whether the line is clear at each row (or column) strictly between its ends.
    fn crosses(&self, start: usize, along: Axis, across: Axis) -> bool {
        let (mut cell, mut remainder) = (start, 0);
        (1..along.length).all(|_| {
            cell = cell.wrapping_add(along.stride);
            remainder += across.length;
            while remainder >= along.length {
                remainder -= along.length;
                cell = cell.wrapping_add(across.stride);
            }
            self.floor.is_clear(cell)
                || (remainder != 0 && self.floor.is_clear(cell.wrapping_add(across.stride)))
        })
    }
}

#[derive(Clone, Copy)]
struct Axis {
    length: u32,
    /// Added with wrapping, so it may stand for a negative number.
    stride: usize,
}
