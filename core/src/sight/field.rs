//! Everything in sight from one spot, by shadowcasting with exact fractions.
//!
//! Each quarter of the circle is swept outwards a row at a time, as *wedges*: open ranges of slope
//! that nothing has blocked yet. Rows lie in memory as bits, so walls are found, and tiles that
//! the eye knows are passed over, a word at a time. The straight rays between the quarters are
//! walked on their own.

use super::light::{Bounds, Eye, Floor, Light};
use crate::bits;
use crate::divide::divide;
use crate::map::Pos;

/// The size of the stack of wedges. Overflow costs time, never exactness: see [`Sweep::defer`].
const WAITING_WEDGES: usize = if cfg!(target_os = "none") { 4 } else { 32 };

/// How many columns are searched at once. The word's 32nd bit holds the last column's neighbour.
const WINDOW: u32 = 31;

impl<F: Floor> Light<F> {
    /// Calls `visit` with the cell of every tile in sight from `viewer`, some more than once.
    pub(crate) fn look(&self, viewer: Pos, mut visit: impl FnMut(usize)) -> Bounds {
        self.look_with_eye(viewer, &mut visit)
    }

    /// Shows `eye` every tile in sight from `viewer` that it wants.
    pub(crate) fn look_with_eye(&self, viewer: Pos, eye: &mut impl Eye) -> Bounds {
        self.sweep::<WAITING_WEDGES>(viewer, eye)
    }

    pub(super) fn sweep<const N: usize>(&self, viewer: Pos, eye: &mut impl Eye) -> Bounds {
        let mut rows = self.axes(viewer.row, self.size.rows, self.size.stride());
        let mut columns = self.axes(viewer.column, self.size.columns, 1);
        let origin = self.size.cell(viewer);
        for down in &mut rows {
            for out in &mut columns {
                let waiting = heapless::Vec::new();
                Sweep::<_, _, N> { light: self, eye, origin, down, out, waiting }.run();
            }
        }
        let ([up, down], [left, right]) = (rows, columns);
        Bounds {
            top: u32::from(viewer.row) - up.seen,
            left: u32::from(viewer.column) - left.seen,
            rows: up.seen + down.seen,
            columns: left.seen + right.seen,
        }
    }

    /// The two directions from `at` along one axis: backwards, then forwards.
    fn axes(&self, at: u16, extent: u16, stride: usize) -> [Axis; 2] {
        let axis = |stride, tiles: u16| Axis {
            stride,
            tiles: tiles.min(self.radius.unwrap_or(u16::MAX)).into(),
            seen: 0,
        };
        [axis(stride.wrapping_neg(), at), axis(stride, extent.saturating_sub(at).saturating_sub(1))]
    }
}

struct Axis {
    /// Added with wrapping, so it may stand for a negative number.
    stride: usize,
    /// How far the map, or the light, goes this way.
    tiles: u32,
    /// How far anything has been seen this way.
    seen: u32,
}

impl Axis {
    fn is_backwards(&self) -> bool {
        self.stride.cast_signed() < 0
    }
}

/// `x / y`: columns for each row. Neither is much over a side of the map, so products fit 32 bits.
#[derive(Clone, Copy)]
struct Slope {
    x: u32,
    y: u32,
}

impl Slope {
    const UPRIGHT: Self = Self { x: 0, y: 1 };
    const LEVEL: Self = Self { x: 1, y: 0 };

    fn is_below(self, other: Self) -> bool {
        self.x * other.y < other.x * self.y
    }

    /// The last column of row `y` that isn't beyond this slope; with `is_strict`, nor on it.
    fn last_column(self, y: u32, is_strict: bool) -> u32 {
        let product = (self.x * y).wrapping_sub(is_strict.into());
        divide(product, self.y).map_or(u32::MAX, |(column, _)| column)
    }
}

/// The slopes strictly between `low` and `high`, which are clear up to row `y`.
#[derive(Clone, Copy)]
struct Wedge {
    y: u32,
    /// Where the search for walls in that row begins. It is never inside the wedge, and no wall
    /// before it can shade the wedge.
    x: u32,
    low: Slope,
    high: Slope,
    /// A lone pillar hides a single slope. Splitting the wedge there would cost far more than
    /// checking each new tile beyond for a pillar exactly in line.
    has_pillars: bool,
}

impl Wedge {
    fn all_above(low: Slope) -> Self {
        Self { y: 1, x: 0, low, high: Slope::LEVEL, has_pillars: false }
    }

    fn is_open(&self) -> bool {
        self.low.is_below(self.high)
    }
}

/// Blocking tiles that touch: along a row from `start` to `end`, or one and the tile before it in
/// its column. Their shadow ends at the slope `top`.
struct Wall {
    start: u32,
    end: u32,
    top: Slope,
}

/// One quarter of the circle: `y` counts rows from the viewer, and `x` columns.
struct Sweep<'a, F, E, const N: usize> {
    light: &'a Light<F>,
    eye: &'a mut E,
    origin: usize,
    down: &'a mut Axis,
    out: &'a mut Axis,
    /// In falling order of slope.
    waiting: heapless::Vec<Wedge, N, u8>,
}

impl<F: Floor, E: Eye, const N: usize> Sweep<'_, F, E, N> {
    fn cell(&self, y: u32, x: u32) -> usize {
        let along = |axis: &Axis, tiles: u32| axis.stride.wrapping_mul(tiles as usize);
        self.origin.wrapping_add(along(self.down, y)).wrapping_add(along(self.out, x))
    }

    fn blocks(&self, y: u32, x: u32) -> bool {
        !self.light.floor.is_clear(self.cell(y, x))
    }

    /// Whether each of the 32 tiles from `x` outwards in row `y` blocks sight, as bits. Only the
    /// first `count` are reliable: later blockers may be missed.
    fn blockers(&self, y: u32, x: u32, count: usize) -> u32 {
        let (back, needed) =
            if self.out.is_backwards() { (31, 32 - count..32) } else { (0, 0..count) };
        let clear = self.light.floor.clear_bits(self.cell(y, x).wrapping_sub(back), needed);
        !if self.out.is_backwards() { clear.reverse_bits() } else { clear }
    }

    fn walk_row(&mut self) {
        let mut x = 1;
        while x < self.out.tiles {
            let clear = bits::lowest(self.blockers(0, x, 32));
            x += clear;
            if clear < 32 {
                break;
            }
        }
        self.show(0, 0, x.min(self.out.tiles), false);
    }

    fn walk_column(&mut self) {
        for y in 1..self.down.tiles + 1 {
            self.show(y, 0, 0, false);
            if self.blocks(y, 0) {
                break;
            }
        }
    }

    fn run(&mut self) {
        // Each ray borders two quarters, and is walked with one of them.
        if self.down.is_backwards() == self.out.is_backwards() {
            self.walk_row()
        } else {
            self.walk_column()
        }
        let mut wedge = Wedge::all_above(Slope::UPRIGHT);
        loop {
            if !self.scan(&mut wedge) {
                let Some(next) = self.waiting.pop() else { return };
                wedge = next;
            }
        }
    }

    /// Shows the wedge's tiles in its row up to the first wall. The wedge then becomes the part
    /// that passes before the wall, or else the part after it. Returns whether any of it is left.
    fn scan(&mut self, wedge: &mut Wedge) -> bool {
        let Wedge { y, low, has_pillars, .. } = *wedge;
        let before = low.last_column(y, false);
        if y > self.down.tiles || before >= self.out.tiles {
            return false;
        }
        let last = wedge.high.last_column(y, true).min(self.out.tiles);
        let mut adds_pillars = false;
        let wall = self.first_wall(wedge, last, &mut adds_pillars);
        let end = wall.as_ref().map_or(last, |wall| wall.end.min(last));
        if end > before {
            self.show(y, before + 1, end, has_pillars);
        }
        if let Some(Wall { start, end, top }) = wall {
            let bottom = Slope { x: start, y };
            let rest = Wedge { x: end, low: if low.is_below(top) { top } else { low }, ..*wedge };
            if !low.is_below(bottom) {
                *wedge = rest;
                return rest.is_open();
            }
            if rest.is_open() {
                self.defer(rest);
            }
            wedge.high = bottom;
        }
        wedge.y = y + 1;
        wedge.x = before;
        wedge.has_pillars = has_pillars | adds_pillars;
        true
    }

    /// The first wall that starts at or before column `last`. Notes any pillar before it.
    fn first_wall(&self, wedge: &Wedge, last: u32, has_pillars: &mut bool) -> Option<Wall> {
        let (y, mut x) = (wedge.y, wedge.x);
        while x <= last {
            let count = (last - x + 1).min(WINDOW) as usize;
            let (here, searched) = (self.blockers(y, x, count + 1), !0 >> (32 - count));
            if here & searched != 0 {
                // The first tile is outside the wedge, and its vertical shadow may be too.
                let outside = u32::from(x == wedge.x);
                let spent = u32::from(!wedge.low.is_below(Slope { x, y: y - 1 }));
                let upright = here & self.blockers(y - 1, x, count + 1) & !spent;
                let level = here & here >> 1 & !upright;
                let walls = (upright | level) & searched;
                let before_walls = !walls & walls.wrapping_sub(1);
                *has_pillars |= here & searched & before_walls & !outside != 0;
                if walls != 0 {
                    let offset = bits::lowest(walls);
                    let (start, length) = (x + offset, bits::lowest(!(level >> offset)));
                    let top = Slope { x: start + length, y: y - u32::from(length == 0) };
                    return Some(Wall { start, end: start + length, top });
                }
            }
            x += WINDOW;
        }
        None
    }

    /// Shows the eye the tiles of row `y` from column `first` to `last`.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn show(&mut self, y: u32, first: u32, last: u32, has_pillars: bool) {
        self.down.seen = self.down.seen.max(y);
        self.out.seen = self.out.seen.max(last);
        let row = self.cell(y, 0);
        let mut start =
            if self.out.is_backwards() { row - last as usize } else { row + first as usize };
        let end = start + (last - first) as usize + 1;
        while let Some(cell) = self.eye.first_wanted(start..end) {
            let x = cell.abs_diff(row) as u32;
            // A map's area is so small that this fits 32 bits.
            let is_in_range = x * x + y * y <= self.light.range_squared();
            if is_in_range && !(has_pillars && self.is_behind_pillar(y, x)) {
                self.eye.see(cell);
            }
            start = cell + 1;
        }
    }

    /// The line to `(y, x)` meets tile centres only at multiples of `(y, x) / gcd(y, x)`.
    fn is_behind_pillar(&self, y: u32, x: u32) -> bool {
        let (mut steps, mut rest) = (x, y);
        while let Some((_, remainder)) = divide(steps, rest) {
            steps = rest;
            rest = remainder;
        }
        if steps <= 1 {
            return false;
        }
        let part = |whole| divide(whole, steps).unwrap_or_default().0;
        let (dy, dx) = (part(y), part(x));
        (1..steps).any(|step| self.blocks(dy * step, dx * step))
    }

    /// Pushes a wedge for later. A full stack is merged into one wedge that restarts at the viewer.
    /// That repeats work, but the lowest wedge always advances, so the sweep ends.
    fn defer(&mut self, mut wedge: Wedge) {
        if self.waiting.is_full() {
            self.waiting.clear();
            wedge = Wedge::all_above(wedge.low);
        }
        let _ = self.waiting.push(wedge);
    }
}
