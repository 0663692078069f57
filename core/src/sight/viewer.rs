//! Sight on a game's own map: from its table if the capacity is for one, and else worked out.

use super::light::{Bounds, Eye, Light};
use super::table::TableRow;
use crate::capacity::Capacity;
use crate::map::{Grid, Map, Pos};
use core::marker::PhantomData;

/// Sight from one spot.
pub(crate) struct Sight<'a, C> {
    light: Light<Grid<'a>>,
    viewer: Pos,
    table_row: Option<TableRow<'a>>,
    capacity: PhantomData<C>,
}

impl<C: Capacity> Map<C> {
    pub(crate) fn sight(&self, viewer: Pos, radius: Option<u16>) -> Sight<'_, C> {
        let (light, cell) = (self.grid().light(radius), self.size().cell(viewer));
        let find = || TableRow::find(self.sight_table(), &light.floor, cell);
        let table_row = C::LIMITS.sight_table.then(find).flatten();
        Sight { light, viewer, table_row, capacity: PhantomData }
    }
}

impl<'a, C: Capacity> Sight<'a, C> {
    pub(crate) fn grid(&self) -> &Grid<'a> {
        &self.light.floor
    }

    /// Calls `visit` with the cell of every tile in sight, some more than once.
    pub(crate) fn look(&self, mut visit: impl FnMut(usize)) {
        self.show(&mut visit);
    }

    /// Shows `eye` every tile in sight that it wants.
    pub(crate) fn show(&self, eye: &mut impl Eye) -> Bounds {
        if !C::LIMITS.sight_table {
            return self.light.look_with_eye(self.viewer, eye);
        }
        let Some(table_row) = &self.table_row else { return Bounds::default() };
        let is_unlimited = self.light.radius.is_none();
        table_row.show(eye, |cell| is_unlimited || self.is_in_range(self.light.size.pos(cell)));
        table_row.reach
    }

    /// Whether `target`, which is on the map, is in sight.
    pub(crate) fn reaches(&self, target: Pos) -> bool {
        if !C::LIMITS.sight_table {
            return self.light.joins(self.viewer, target);
        }
        self.table_row
            .as_ref()
            .is_some_and(|table_row| table_row.contains(self.light.size.cell(target)))
            && self.is_in_range(target)
    }

    fn is_in_range(&self, target: Pos) -> bool {
        self.viewer.distance_squared(target) <= self.light.range_squared()
    }
}
