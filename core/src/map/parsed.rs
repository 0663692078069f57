//! A map as it is kept after being read from text, and the capacity that a map needs.

use super::baked::Baked;
use super::error::MapError;
use super::geometry::{Pos, Size};
use super::rooms::{self, Run};
use super::strip::{self, Strip};
use super::text::{Character, MAX_FILE_BYTES, characters};
use super::tile::Tile;
use crate::buffer::Empty;
use crate::capacity::{Capacity, MAX_CELLS};
use crate::features::quests;

/// The same three lists that a [`Baked`] map has, in RAM.
#[derive(Clone)]
pub(super) struct Parsed<C: Capacity> {
    pub(super) strips: C::Cells<Strip>,
    /// The symbols of the tiles other than rock, in reading order. See `grid::IN_PLAY`.
    pub(super) symbols: C::Tiles<u8>,
    pub(super) runs: quests::Field<C::Runs<Run>>,
}

impl<C: Capacity> Empty for Parsed<C> {
    const EMPTY: Self =
        Self { strips: Empty::EMPTY, symbols: Empty::EMPTY, runs: quests::field(Empty::EMPTY) };
}

impl<C: Capacity> Parsed<C> {
    /// Takes in the tiles of a map file, and returns its size. After an error it is empty.
    pub(super) fn read(&mut self, file: &[u8]) -> Result<Size, MapError> {
        self.clear();
        let size = measure(file)?;
        let mut fits = self.strips.resize(size.cells().div_ceil(32), strip::EMPTY).is_ok();
        for Character { line, column, symbol } in characters(file) {
            let cell = size.cell(Pos { row: (line - 1) as u16, column: (column - 1) as u16 });
            if symbol != ' '
                && let Some(strip) = self.strips.get_mut(cell / 32)
            {
                strip::add_tile(strip, cell % 32, symbol == '.');
                fits &= self.symbols.push(symbol as u8).is_ok();
            }
        }
        strip::number_tiles(&mut self.strips);
        if let Some(runs) = quests::get_mut(&mut self.runs) {
            fits = fits && rooms::find(size, &self.strips, runs);
        }
        if !fits {
            self.clear();
            return Err(MapError::OverCapacity);
        }
        Ok(size)
    }

    fn clear(&mut self) {
        self.strips.clear();
        self.symbols.clear();
        if let Some(runs) = quests::get_mut(&mut self.runs) {
            runs.clear();
        }
    }
}

/// The capacity that a map takes.
pub struct Needs {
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
