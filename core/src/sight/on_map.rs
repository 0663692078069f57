//! Sight on a whole map.

use super::light::{Floor, Light};
use crate::capacity::Capacity;
use crate::map::{Grid, Map, Pos};
use core::ops::Range;

impl Floor for Grid<'_> {
    fn is_clear(&self, cell: usize) -> bool {
        self.is_room(cell)
    }

    #[inline]
    fn clear_bits(&self, first: usize, _: Range<usize>) -> u32 {
        self.room_bits(first)
    }
}

impl Grid<'_> {
    pub(crate) fn light(self, radius: Option<u16>) -> Light<Self> {
        Light { size: self.size, floor: self, radius }
    }
}

impl<C: Capacity> Map<C> {
    /// Calls `visit` with every position in sight from `viewer`, some more than once. From outside
    /// the map, nothing is.
    ///
    /// ```
    /// use nuggets_core::map::{Map, Pos};
    ///
    /// let mut map: Box<Map> = Box::default();
    /// map.load(b"..##..")?;
    /// let mut furthest = 0;
    /// map.look(Pos::default(), |pos| furthest = pos.column.max(furthest));
    /// assert_eq!(furthest, 2, "a passage is dark beyond its first spot");
    /// # Ok::<(), nuggets_core::map::MapError>(())
    /// ```
    pub fn look(&self, viewer: Pos, mut visit: impl FnMut(Pos)) {
        let size = self.size();
        if size.contains(viewer) {
            self.grid().light(None).look(viewer, |cell| visit(size.pos(cell)));
        }
    }
}
