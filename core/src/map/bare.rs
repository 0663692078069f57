//! A whole map, and how it is loaded.

use super::baked::Baked;
use super::error::MapError;
use super::geometry::{Pos, Size};
use super::grid::Grid;
use super::reach;
use super::rooms;
use super::strip::{self, Strip};
use super::text::{Character, MAX_FILE_BYTES, characters};
use super::tile::Tile;
use crate::buffer::Empty;
use crate::capacity::{Capacity, Desktop, MAX_CELLS};
use crate::features::quests;
use core::fmt;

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
    /// The symbols of the tiles other than rock, in reading order. See `grid::IN_PLAY`.
    symbols: C::Tiles<u8>,
    runs: quests::Field<C::Runs<rooms::Run>>,
    /// A capacity has room for this, or for the three lists above.
    baked: C::Baked<Baked>,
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

impl<C: Capacity> Map<C> {
    /// A map of no tiles.
    pub const fn new() -> Self {
        Self {
            size: Size { rows: 0, columns: 0 },
            room_spots: 0,
            strips: Empty::EMPTY,
            symbols: Empty::EMPTY,
            runs: quests::field(Empty::EMPTY),
            baked: Empty::EMPTY,
        }
    }

    /// Replaces the map with the one in the bytes of a map file.
    ///
    /// # Errors
    /// After [`MapError::TooFewSpots`] the tiles can still be read; any other leaves no tiles.
    pub fn load(&mut self, file: &[u8]) -> Result<(), MapError> {
        self.clear();
        if C::LIMITS.baked {
            return Err(MapError::WrongForm);
        }
        self.store(file).inspect_err(|_| self.clear())?;
        self.room_spots = reach::mark_region_in_play(self.size, &self.strips, &mut self.symbols);
        if self.room_spots < 2 {
            return Err(MapError::TooFewSpots);
        }
        Ok(())
    }

    pub(crate) fn load_baked(&mut self, map: &Baked) -> Result<(), MapError> {
        self.clear();
        let limits = C::LIMITS;
        if !limits.baked || (limits.sight_table && map.sight_table.is_empty()) {
            return Err(MapError::WrongForm);
        }
        let Needs { size, tiles, runs } = Needs::of_baked(map);
        if size.cells() > 32 * limits.strips() || tiles > limits.tiles() || runs > limits.runs() {
            return Err(MapError::OverCapacity);
        }
        self.size = size;
        self.room_spots = map.room_spots;
        let _has_room = self.baked.push(*map);
        Ok(())
    }

    fn baked(&self) -> Option<&Baked> {
        if C::LIMITS.baked { self.baked.first() } else { None }
    }

    /// Empty if there is none.
    pub(crate) fn sight_table(&self) -> &[u8] {
        self.baked().map_or(&[], |map| map.sight_table)
    }

    fn clear(&mut self) {
        self.baked.clear();
        self.size = Size::default();
        self.room_spots = 0;
        self.strips.clear();
        self.symbols.clear();
        if let Some(runs) = quests::get_mut(&mut self.runs) {
            runs.clear();
        }
    }

    fn store(&mut self, file: &[u8]) -> Result<(), MapError> {
        let size = measure(file)?;
        self.size = size;
        let mut fits = self.strips.resize(size.cells().div_ceil(32), strip::EMPTY).is_ok();
        for Character { line, column, symbol } in characters(file) {
            let cell = size.cell(Pos { row: (line - 1) as u16, column: (column - 1) as u16 });
            if symbol != ' '
                && let Some(strip) = self.strips.get_mut(cell / 32)
            {
                strip::draw(strip, cell % 32, symbol == '.');
                fits &= self.symbols.push(symbol as u8).is_ok();
            }
        }
        strip::number_tiles(&mut self.strips);
        if let Some(runs) = quests::get_mut(&mut self.runs) {
            fits = fits && rooms::find(size, &self.strips, runs);
        }
        if fits { Ok(()) } else { Err(MapError::OverCapacity) }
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
        let (strips, symbols) = match self.baked() {
            Some(map) => (map.strips, map.symbols),
            None if C::LIMITS.baked => Default::default(),
            None => (self.strips.as_slice(), self.symbols.as_slice()),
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
        self.baked().map_or(&self.runs, |map| map.runs)
    }
}

/// The capacity that a map takes.
pub(crate) struct Needs {
    pub(crate) size: Size,
    pub(crate) tiles: usize,
    /// 0 in a build without quests, which keeps none.
    pub(crate) runs: usize,
}

impl Needs {
    pub(crate) fn of_baked(map: &Baked) -> Self {
        let runs = if quests::IS_ON { map.runs.len() } else { 0 };
        Self { size: map.size, tiles: map.symbols.len(), runs }
    }

    pub(crate) fn of(file: &[u8]) -> Result<Self, MapError> {
        let (mut needs, mut previous) = (Self { size: measure(file)?, tiles: 0, runs: 0 }, ' ');
        for Character { column, symbol, .. } in characters(file) {
            let starts_run = symbol == '.' && (column == 1 || previous != '.');
            needs.tiles += usize::from(symbol != ' ');
            needs.runs += usize::from(starts_run && quests::IS_ON);
            previous = symbol;
        }
        Ok(needs)
    }
}

/// The size of the map in `file`, if it holds nothing but tiles and fits a datagram.
fn measure(file: &[u8]) -> Result<Size, MapError> {
    if file.len() > MAX_FILE_BYTES {
        return Err(MapError::FileTooLarge);
    }
    let (mut rows, mut columns) = (0, 0);
    for character in characters(file) {
        Tile::from_symbol(character.symbol).ok_or(MapError::BadCharacter(character))?;
        rows = character.line;
        columns = columns.max(character.column);
    }
    if rows.saturating_mul(columns + 1) > MAX_CELLS as u32 {
        return Err(MapError::TooLarge { rows, columns });
    }
    Ok(Size { rows: rows as u16, columns: columns as u16 })
}
