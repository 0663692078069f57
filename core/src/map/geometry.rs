//! Positions on a grid, and the ways between them.

use crate::divide::divide;

/// A place on a map, counted from 0 at the top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pos {
    /// Counts down.
    pub row: u16,
    /// Counts to the right.
    pub column: u16,
}

impl Pos {
    /// The neighbour in `direction`. Off the top or left, that is a position outside every map.
    pub fn step(self, direction: Direction) -> Self {
        let (rows, columns) = direction.offset();
        Self {
            row: self.row.wrapping_add_signed(rows),
            column: self.column.wrapping_add_signed(columns),
        }
    }

    /// How many steps apart they would be with nothing between them.
    pub(crate) fn steps_to(self, other: Self) -> u16 {
        self.row.abs_diff(other.row).max(self.column.abs_diff(other.column))
    }

    /// Whether steps in this way come to `other`, with nothing in between.
    pub(crate) fn leads_to(self, other: Self, way: Direction) -> bool {
        (0..self.steps_to(other)).fold(self, |pos, _| pos.step(way)) == other
    }

    pub(crate) fn distance_squared(self, other: Self) -> u32 {
        let square = |length: u16| u32::from(length) * u32::from(length);
        square(self.row.abs_diff(other.row))
            .saturating_add(square(self.column.abs_diff(other.column)))
    }
}

/// One of the eight ways to step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Direction {
    Left,
    Right,
    Up,
    Down,
    UpLeft,
    DownRight,
    UpRight,
    DownLeft,
}

impl Direction {
    /// The four straight directions, then the diagonals.
    pub const ALL: [Self; 8] = [
        Self::Left,
        Self::Right,
        Self::Up,
        Self::Down,
        Self::UpLeft,
        Self::DownRight,
        Self::UpRight,
        Self::DownLeft,
    ];

    /// The change in row and in column.
    pub const fn offset(self) -> (i16, i16) {
        match self {
            Self::Left => (0, -1),
            Self::Right => (0, 1),
            Self::Up => (-1, 0),
            Self::Down => (1, 0),
            Self::UpLeft => (-1, -1),
            Self::DownRight => (1, 1),
            Self::UpRight => (-1, 1),
            Self::DownLeft => (1, -1),
        }
    }
}

/// The extent of a map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Size {
    /// Its height.
    pub rows: u16,
    /// Its width.
    pub columns: u16,
}

impl Size {
    /// Whether `pos` is on the map.
    pub fn contains(self, pos: Pos) -> bool {
        pos.row < self.rows && pos.column < self.columns
    }

    /// Every position, in reading order.
    pub fn positions(self) -> impl Iterator<Item = Pos> + Clone {
        (0..self.rows).flat_map(move |row| (0..self.columns).map(move |column| Pos { row, column }))
    }

    /// A *cell* is an offset into the text of a display, where each row ends in a newline.
    /// That column of newlines also keeps a step off one edge from landing on the other.
    pub(crate) fn cell(self, pos: Pos) -> usize {
        usize::from(pos.row) * self.stride() + usize::from(pos.column)
    }

    pub(crate) fn pos(self, cell: usize) -> Pos {
        let (row, column) = divide(cell as u32, self.stride() as u32).unwrap_or_default();
        Pos { row: row as u16, column: column as u16 }
    }

    pub(crate) const fn stride(self) -> usize {
        self.columns as usize + 1
    }

    pub(crate) const fn cells(self) -> usize {
        self.rows as usize * self.stride()
    }

    /// The map is cut into at most 64 *blocks* of `1 << block_shift` cells, 32 at least.
    pub(crate) fn block_shift(self) -> u32 {
        ((self.cells().saturating_sub(1) / 32) | 32).ilog2().min(10)
    }

    pub(crate) fn block(self, number: u8) -> core::ops::Range<usize> {
        let start = |block: usize| (block << self.block_shift()).min(self.cells());
        start(number.into())..start(usize::from(number) + 1)
    }
}
