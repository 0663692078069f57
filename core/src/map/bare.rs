//! A whole map, and how it is loaded.

use super::baked::Baked;
use super::error::MapError;
use super::geometry::{Pos, Size};
use super::grid::Grid;
use super::parsed::{Needs, Parsed};
use super::reach;
use super::rooms;

use super::tile::Tile;
use crate::buffer::Empty;
use crate::capacity::{Capacity, Desktop};
use crate::form::{BakedForm, MapForm, Stored, TextForm};
use core::fmt;

/// A map's tiles, without gold or players.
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
    storage: <C::Form as MapForm>::Storage<Parsed<C>, Option<Baked>>,
}

impl<C: Capacity> fmt::Debug for Map<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Map")
            .field("size", &self.size())
            .field("room_spots", &self.room_spots())
            .finish_non_exhaustive()
    }
}

impl<C: Capacity> Default for Map<C> {
    fn default() -> Self {
        const { Self::new() }
    }
}

impl<C: Capacity<Form = TextForm>> Map<C> {
    /// Replaces the map with the one in the bytes of a map file.
    ///
    /// # Errors
    /// After [`MapError::TooFewSpots`] the tiles can still be read; any other leaves no tiles.
    pub fn load(&mut self, file: &[u8]) -> Result<(), MapError> {
        self.size = Size::default();
        self.room_spots = 0;
        self.size = self.storage.read(file)?;
        let Parsed { strips, symbols, .. } = &mut self.storage;
        self.room_spots = reach::mark_region_in_play(self.size, strips, symbols);
        if self.room_spots < 2 {
            return Err(MapError::TooFewSpots);
        }
        Ok(())
    }
}

impl<C: Capacity<Form = BakedForm>> Map<C> {
    pub(super) fn load_baked(&mut self, map: &Baked) -> Result<(), MapError> {
        *self = Self::new();
        let limits = C::LIMITS;
        if limits.sight_table && map.sight_table.is_empty() {
            return Err(MapError::NoSightTable);
        }
        let Needs { size, tiles, runs } = Needs::of_baked(map);
        if size.cells() > 32 * limits.strips() || tiles > limits.tiles() || runs > limits.runs() {
            return Err(MapError::OverCapacity);
        }
        *self = Self { size, room_spots: map.room_spots, storage: Some(*map) };
        Ok(())
    }
}

impl<C: Capacity> Map<C> {
    /// A map of no tiles.
    pub const fn new() -> Self {
        Self { size: Size { rows: 0, columns: 0 }, room_spots: 0, storage: Empty::EMPTY }
    }

    fn stored(&self) -> Stored<'_, Parsed<C>, Option<Baked>> {
        C::Form::stored(&self.storage)
    }

    /// Empty if there is none.
    pub(crate) fn sight_table(&self) -> &[u8] {
        match self.stored() {
            Stored::Baked(Some(map)) => map.sight_table,
            _ => &[],
        }
    }

    /// The rows and columns.
    pub const fn size(&self) -> Size {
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
        let (strips, symbols) = match self.stored() {
            Stored::Text(map) => (map.strips.as_slice(), map.symbols.as_slice()),
            Stored::Baked(Some(map)) => (map.strips, map.symbols),
            Stored::Baked(None) => Default::default(),
        };
        Grid { size: self.size, strips, symbols }
    }
}

#[cfg(feature = "quests")]
impl<C: Capacity> Map<C> {
    /// A number for the room at `pos`, the same for all its spots; `None` if it is no room spot.
    pub fn room_at(&self, pos: Pos) -> Option<u16> {
        if self.tile(pos) != Tile::Room {
            return None;
        }
        rooms::room_at(self.runs(), self.size.cell(pos))
    }

    /// How many rooms players can reach.
    pub fn rooms(&self) -> u16 {
        rooms::first_cells(self.runs()).filter(|cell| self.grid().is_in_play(*cell)).count() as u16
    }

    /// One more than the largest number that [`Self::room_at`] can give.
    pub(crate) fn room_numbers(&self) -> usize {
        self.runs().len()
    }

    fn runs(&self) -> &[rooms::Run] {
        match self.stored() {
            Stored::Text(map) => &map.runs,
            Stored::Baked(Some(map)) => map.runs,
            Stored::Baked(None) => &[],
        }
    }
}
