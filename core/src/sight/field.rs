//! Everything in sight from one spot, by shadowcasting with exact fractions.
//!
//! Each eighth of the circle is swept outwards a column at a time, as *wedges*: open ranges of
//! slope that nothing has blocked yet. The straight and diagonal rays between the eighths are
//! walked on their own.

use super::light::{Light, Reach};
use crate::map::{Direction, Pos};

/// How many wedges may wait their turn. More cost time, never exactness: see [`Sweep::defer`].
const WAITING_WEDGES: usize = 12;

impl<F: Fn(usize) -> bool> Light<F> {
    /// Calls `visit` with the cell of every tile in sight from `viewer`, some more than once.
    pub(crate) fn look(&self, viewer: Pos, visit: impl FnMut(usize)) -> Reach {
        self.look_with::<WAITING_WEDGES>(viewer, visit)
    }

    pub(super) fn look_with<const N: usize>(
        &self,
        viewer: Pos,
        mut visit: impl FnMut(usize),
    ) -> Reach {
        let origin = self.size.cell(viewer);
        let mut reach = Reach::default();
        visit(origin);
        for direction in Direction::ALL {
            let (down, right) = direction.offset();
            let rows = self.axis(down, viewer.row, self.size.rows, self.size.stride());
            let columns = self.axis(right, viewer.column, self.size.columns, 1);
            let length = self.walk_ray(origin, rows, columns, &mut visit);
            reach.stretch(length * rows.moves(), length * columns.moves());
            if down == 0 || right == 0 {
                continue;
            }
            for (out, across, is_steep) in [(columns, rows, false), (rows, columns, true)] {
                let waiting = heapless::Vec::<Wedge, N>::new();
                let (x, y) = Sweep { light: self, origin, out, across, waiting }.run(&mut visit);
                if is_steep { reach.stretch(x, y) } else { reach.stretch(y, x) }
            }
        }
        reach
    }

    fn axis(&self, sign: i16, at: u16, extent: u16, stride: usize) -> Axis {
        let (stride, tiles) = match sign {
            0 => (0, u16::MAX),
            1.. => (stride, extent.saturating_sub(at).saturating_sub(1)),
            _ => (stride.wrapping_neg(), at),
        };
        Axis { stride, tiles: tiles.min(self.radius.unwrap_or(u16::MAX)).into() }
    }

    /// Returns how many tiles along the ray are in sight.
    fn walk_ray(&self, origin: usize, a: Axis, b: Axis, visit: &mut impl FnMut(usize)) -> u32 {
        let (mut cell, mut length) = (origin, 0);
        while length < a.tiles.min(b.tiles)
            && self.is_in_range((length + 1) * a.moves(), (length + 1) * b.moves())
        {
            length += 1;
            cell = cell.wrapping_add(a.stride).wrapping_add(b.stride);
            visit(cell);
            if !(self.is_clear)(cell) {
                break;
            }
        }
        length
    }

    fn is_in_range(&self, x: u32, y: u32) -> bool {
        self.radius.is_none() || (x * x).saturating_add(y * y) <= self.range_squared()
    }
}

impl Reach {
    fn stretch(&mut self, rows: u32, columns: u32) {
        self.rows = self.rows.max(rows as usize);
        self.columns = self.columns.max(columns as usize);
    }
}

#[derive(Clone, Copy)]
struct Axis {
    /// Added with wrapping, so it may stand for a negative number.
    stride: usize,
    /// How far the map, or the light, goes this way.
    tiles: u32,
}

impl Axis {
    fn moves(self) -> u32 {
        (self.stride != 0).into()
    }
}

/// `y / x`. Both are at most a map's longer side, so products fit 32 bits.
#[derive(Clone, Copy)]
struct Slope {
    y: u16,
    x: u16,
}

impl Slope {
    const FLAT: Self = Self { y: 0, x: 1 };
    const DIAGONAL: Self = Self { y: 1, x: 1 };

    fn new(y: u32, x: u32) -> Self {
        Self { y: y as u16, x: x as u16 }
    }

    fn is_below(self, other: Self) -> bool {
        u32::from(self.y) * u32::from(other.x) < u32::from(other.y) * u32::from(self.x)
    }

    /// The last whole `y` in column `x` that isn't above this slope.
    fn floor_at(self, x: u32) -> u32 {
        (u32::from(self.y) * x).checked_div(self.x.into()).unwrap_or(0)
    }
}

/// The slopes strictly between `low` and `high`, which are clear up to column `x`.
#[derive(Clone, Copy)]
struct Wedge {
    x: u16,
    low: Slope,
    high: Slope,
    /// A lone pillar hides a single slope. Splitting the wedge there would cost far more than
    /// checking each tile beyond for a pillar exactly in line.
    has_pillars: bool,
}

/// One eighth of the circle: `x` counts along `out`, and `y` along `across`, with `0 < y < x`.
struct Sweep<'a, F, const N: usize> {
    light: &'a Light<F>,
    origin: usize,
    out: Axis,
    across: Axis,
    /// In rising order of slope.
    waiting: heapless::Vec<Wedge, N>,
}

impl<F: Fn(usize) -> bool, const N: usize> Sweep<'_, F, N> {
    /// Returns bounds on the `x` and `y` of the tiles visited.
    fn run(&mut self, visit: &mut impl FnMut(usize)) -> (u32, u32) {
        let mut furthest = (0, 0);
        self.defer(Wedge { x: 1, low: Slope::FLAT, high: Slope::DIAGONAL, has_pillars: false });
        while let Some(wedge) = self.waiting.pop() {
            if u32::from(wedge.x) <= self.out.tiles {
                let y = self.scan_column(wedge, visit);
                furthest = (furthest.0.max(wedge.x.into()), furthest.1.max(y));
            }
        }
        furthest
    }

    fn cell(&self, x: u32, y: u32) -> usize {
        let along = |axis: Axis, tiles: u32| axis.stride.wrapping_mul(tiles as usize);
        self.origin.wrapping_add(along(self.out, x)).wrapping_add(along(self.across, y))
    }

    fn blocks(&self, x: u32, y: u32) -> bool {
        y > self.across.tiles || !(self.light.is_clear)(self.cell(x, y))
    }

    /// Visits the wedge's tiles in its column, and defers what passes. Returns the last `y` tried.
    fn scan_column(&mut self, wedge: Wedge, visit: &mut impl FnMut(usize)) -> u32 {
        let x = u32::from(wedge.x);
        let mut passing = Wedge { x: wedge.x.saturating_add(1), ..wedge };
        let mut y = wedge.low.floor_at(x);
        let mut is_blocking = self.blocks(x, y);
        loop {
            let slope = Slope::new(y, x);
            let is_under_high = slope.is_below(wedge.high);
            let is_inside = is_under_high && wedge.low.is_below(slope);
            if is_inside
                && y <= self.across.tiles
                && self.light.is_in_range(x, y)
                && !(wedge.has_pillars && self.is_behind_pillar(x, y))
            {
                visit(self.cell(x, y));
            }
            if !is_under_high {
                break;
            }
            let next_is_blocking = self.blocks(x, y + 1);
            if is_blocking {
                if next_is_blocking {
                    self.shade(&mut passing, slope, Slope::new(y + 1, x));
                } else if y > 0 && self.blocks(x - 1, y) {
                    self.shade(&mut passing, slope, Slope::new(y, x - 1));
                } else {
                    passing.has_pillars |= is_inside;
                }
            }
            (y, is_blocking) = (y + 1, next_is_blocking);
        }
        if passing.low.is_below(passing.high) {
            self.defer(passing);
        }
        y
    }

    /// Cuts the slopes from `bottom` to `top` out of `passing`, deferring the part below them.
    fn shade(&mut self, passing: &mut Wedge, bottom: Slope, top: Slope) {
        if passing.low.is_below(bottom) {
            self.defer(Wedge { high: bottom, ..*passing });
        }
        if passing.low.is_below(top) {
            passing.low = top;
        }
    }

    /// The only tile centres on the line to `(x, y)` are the multiples of its smallest step.
    #[cfg_attr(target_os = "none", inline(never))]
    fn is_behind_pillar(&self, x: u32, y: u32) -> bool {
        let (mut steps, mut rest) = (x, y);
        while let Some(remainder) = steps.checked_rem(rest) {
            (steps, rest) = (rest, remainder);
        }
        let (dx, dy) = (x / steps.max(1), y / steps.max(1));
        (1..steps).any(|step| self.blocks(dx * step, dy * step))
    }

    /// When the stack is full, all that waits becomes one wedge that starts again at the viewer.
    /// That repeats work, but the steepest wedge always goes on, so the sweep ends.
    fn defer(&mut self, wedge: Wedge) {
        if let Some(&Wedge { high, .. }) = self.waiting.last().filter(|_| self.waiting.is_full()) {
            self.waiting.clear();
            let _ = self.waiting.push(Wedge { x: 1, low: Slope::FLAT, high, has_pillars: false });
        }
        let _ = self.waiting.push(wedge);
    }
}
