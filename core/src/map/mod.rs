//! Positions, tiles, the grid, and reading map text.

mod error;
mod geometry;
mod grid;
mod reach;
#[cfg(feature = "quests")]
mod rooms;
#[cfg(test)]
mod tests;
mod text;

pub use crate::capacity::MAX_CELLS;
pub use error::MapError;
pub use geometry::{Direction, Pos, Size};
pub(crate) use grid::Grid;
pub use text::{Character, characters};

use crate::capacity::{Capacity, Desktop, List};
use grid::Strip;

/// The largest map file, in bytes.
pub const MAX_FILE_BYTES: usize = 1 << 20;

/// What a map has at one position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Tile {
    /// A space. Clients show unseen tiles as rock, too.
    Rock,
    /// `.`
    Room,
    /// `#`
    Passage,
    /// `-`
    HorizontalWall,
    /// `|`
    VerticalWall,
    /// `+`
    Corner,
}

impl Tile {
    pub(crate) const ALL: [Self; 6] = [
        Self::Rock,
        Self::Room,
        Self::Passage,
        Self::HorizontalWall,
        Self::VerticalWall,
        Self::Corner,
    ];

    /// The tile that a map file means by `symbol`.
    pub fn from_symbol(symbol: char) -> Option<Self> {
        Self::ALL.iter().copied().find(|tile| tile.symbol() == symbol)
    }

    /// The tile's character.
    pub const fn symbol(self) -> char {
        match self {
            Self::Rock => ' ',
            Self::Room => '.',
            Self::Passage => '#',
            Self::HorizontalWall => '-',
            Self::VerticalWall => '|',
            Self::Corner => '+',
        }
    }

    /// Whether a player can stand here.
    pub const fn is_spot(self) -> bool {
        matches!(self, Self::Room | Self::Passage)
    }
}

/// A bare map.
///
/// ```
/// use nuggets_core::map::{Map, Pos, Tile};
///
/// let mut map: Box<Map> = Box::default();
/// map.load(b"+---+\r\n|...#\r\n+---+")?;
/// assert_eq!((map.size().rows, map.size().columns), (3, 5));
/// assert_eq!(map.tile(Pos { row: 1, column: 4 }), Tile::Passage);
/// # Ok::<(), nuggets_core::map::MapError>(())
/// ```
#[derive(Clone)]
pub struct Map<C: Capacity = Desktop> {
    size: Size,
    room_spots: u16,
    strips: C::Strips<Strip>,
    /// The symbols of the tiles other than rock, in reading order. See [`grid::IN_PLAY`].
    symbols: C::Tiles<u8>,
    #[cfg(feature = "quests")]
    runs: C::Runs<rooms::Run>,
}

impl<C: Capacity> Default for Map<C> {
    fn default() -> Self {
        const { Self::new() }
    }
}

impl<C: Capacity> Map<C> {
    /// A map of no tiles.
    pub const fn new() -> Self {
        Self {
            size: Size { rows: 0, columns: 0 },
            room_spots: 0,
            strips: List::EMPTY,
            symbols: List::EMPTY,
            #[cfg(feature = "quests")]
            runs: List::EMPTY,
        }
    }

    /// Replaces the map with the one in the bytes of a map file.
    ///
    /// # Errors
    /// After [`MapError::TooFewSpots`] the tiles can still be read; any other leaves no tiles.
    pub fn load(&mut self, file: &[u8]) -> Result<(), MapError> {
        self.clear();
        self.store(file).inspect_err(|_| self.clear())?;
        self.room_spots = reach::mark_region_in_play(self.size, &self.strips, &mut self.symbols);
        if self.room_spots < 2 {
            return Err(MapError::TooFewSpots);
        }
        Ok(())
    }

    fn clear(&mut self) {
        self.size = Size::default();
        self.room_spots = 0;
        self.strips.clear();
        self.symbols.clear();
        #[cfg(feature = "quests")]
        self.runs.clear();
    }

    fn store(&mut self, file: &[u8]) -> Result<(), MapError> {
        let size = text::measure(file)?;
        self.size = size;
        let mut fits = self.strips.add_copies(size.cells().div_ceil(32), Strip::EMPTY);
        for Character { line, column, symbol } in characters(file) {
            let cell = size.cell(Pos { row: (line - 1) as u16, column: (column - 1) as u16 });
            if let Some(strip) = self.strips.get_mut(cell / 32).filter(|_| symbol != ' ') {
                strip.draw(cell % 32, symbol == '.');
                fits &= self.symbols.add(symbol as u8);
            }
        }
        Strip::number_tiles(&mut self.strips);
        #[cfg(feature = "quests")]
        let fits = fits && self.find_rooms();
        if fits { Ok(()) } else { Err(MapError::OverCapacity) }
    }

    /// The rows and columns.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The tile at `pos`; rock outside the grid.
    pub fn tile(&self, pos: Pos) -> Tile {
        if self.size.contains(pos) { self.grid().tile(self.size.cell(pos)) } else { Tile::Rock }
    }

    /// How many room spots the game uses: those of the walkable region that has the most.
    pub fn room_spots(&self) -> u16 {
        self.room_spots
    }

    /// Whether `pos` is a room spot that the game doesn't use, as nobody could walk to it.
    pub fn is_cut_off(&self, pos: Pos) -> bool {
        self.tile(pos) == Tile::Room && !self.grid().is_in_play(self.size.cell(pos))
    }

    pub(crate) fn grid(&self) -> Grid<'_> {
        Grid { size: self.size, strips: &self.strips, symbols: &self.symbols }
    }
}
