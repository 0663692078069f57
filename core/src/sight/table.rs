//! What can be seen from each spot, looked up in a baked table.
//!
//! The table has 16 bits for each tile other than rock, which give the first of its records, and
//! then the records, of two 16-bit numbers each. Spots that see the same share theirs. The first
//! two are the corner and the extent of a [`Bounds`]. Each further one is the first cell and the
//! length of a span within a row, in reading order, until one of no length.

use super::light::{Bounds, Eye};
use crate::map::Grid;
use core::ops::Range;

/// All that is in sight from one spot.
#[derive(Clone, Copy)]
pub(super) struct TableRow<'a> {
    pub(super) reach: Bounds,
    spans: &'a [[u8; 4]],
}

fn numbers(&[a, b, c, d]: &[u8; 4]) -> (u16, u16) {
    (u16::from_le_bytes([a, b]), u16::from_le_bytes([c, d]))
}

impl<'a> TableRow<'a> {
    /// `None` from a cell that is no spot.
    pub(super) fn find(table: &'a [u8], grid: &Grid<'_>, cell: usize) -> Option<Self> {
        let (index, records) = table.split_at_checked(2 * grid.tiles())?;
        let first = u16::from_le_bytes(*index.as_chunks().0.get(grid.rank(cell)?)?);
        let ([corner, extent], spans) =
            records.as_chunks().0.get(first.into()..)?.split_first_chunk()?;
        let ((top, left), (rows, columns)) = (numbers(corner), numbers(extent));
        let reach = Bounds {
            top: top.into(),
            left: left.into(),
            rows: rows.into(),
            columns: columns.into(),
        };
        Some(Self { reach, spans })
    }

    fn spans(&self) -> impl Iterator<Item = Range<usize>> {
        let spans = self.spans.iter().map(numbers).take_while(|(_, length)| *length > 0);
        spans.map(|(first, length)| first.into()..usize::from(first) + usize::from(length))
    }

    pub(super) fn contains(&self, cell: usize) -> bool {
        self.spans().find(|span| cell < span.end).is_some_and(|span| span.start <= cell)
    }

    pub(super) fn show(&self, eye: &mut impl Eye, is_in_range: impl Fn(usize) -> bool) {
        for mut span in self.spans() {
            while let Some(cell) = eye.first_wanted(span.clone()) {
                if is_in_range(cell) {
                    eye.see(cell);
                }
                span.start = cell + 1;
            }
        }
    }
}
