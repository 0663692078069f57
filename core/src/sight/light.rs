//! What light passes through, and how far it carries.

use crate::map::{Pos, Size};

/// The tiles that light passes through, and how far it carries.
pub(crate) struct Light<F> {
    pub(crate) size: Size,
    /// Whether a cell is a room spot.
    pub(crate) is_clear: F,
    pub(crate) radius: Option<u16>,
}

/// No tile in sight is further from the viewer than this, in rows and in columns.
#[derive(Clone, Copy, Default)]
pub(crate) struct Reach {
    pub(super) rows: usize,
    pub(super) columns: usize,
}

impl Reach {
    pub(crate) fn covers(self, viewer: Pos, target: Pos) -> bool {
        usize::from(viewer.row.abs_diff(target.row)) <= self.rows
            && usize::from(viewer.column.abs_diff(target.column)) <= self.columns
    }
}

impl<F> Light<F> {
    /// The largest squared distance in sight: under `radius` and a half, which makes a round
    /// pool of light and keeps diagonal neighbours in it.
    pub(super) fn range_squared(&self) -> u32 {
        self.radius.map_or(u32::MAX, |radius| u32::from(radius) * (u32::from(radius) + 1))
    }
}
