//! A map that a build script has prepared, so that it can be read in place from flash.

use super::error::MapError;
use super::geometry::Size;
use super::grid::IN_PLAY;
use super::rooms::Run;
use super::strip::{self, Strip};
use crate::capacity::{Limits, MAX_CELLS, default_piles};
use core::fmt;

const VERSION: u8 = 1;

/// A map that `nuggets_map_tools::bake` has turned into the core's own form. A game reads it in
/// place, so it takes no RAM, and the code that reads map text stays out of the program.
///
/// With `MAP` made by [`baked!`](crate::baked), `capacity!(Fitted for MAP {})` fits it exactly, and
/// [`Setup::baked`](crate::Setup::baked) starts a game on it. docs/firmware.md has the format.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Baked {
    pub(super) size: Size,
    pub(super) room_spots: u16,
    pub(super) strips: &'static [Strip],
    pub(super) symbols: &'static [u8],
    pub(super) runs: &'static [Run],
    /// Empty if there is none.
    pub(super) sight_table: &'static [u8],
}

/// Makes a [`Baked`](crate::map::Baked) map of constant bytes. They are checked by the compiler, so
/// the check costs a chip nothing, and a damaged map fails the build.
///
/// ```compile_fail
/// const MAP: nuggets_core::map::Baked = nuggets_core::baked!(b"not a baked map");
/// ```
#[macro_export]
macro_rules! baked {
    ($bytes:expr) => {
        const {
            match $crate::map::Baked::from_bytes($bytes) {
                Ok(map) => map,
                Err(_) => {
                    panic!("the baked map is damaged, or from another release; bake it again")
                }
            }
        }
    };
}

/// `?` for a `const fn`.
macro_rules! or_damaged {
    ($option:expr) => {
        match $option {
            Some(value) => value,
            None => return Err(MapError::Damaged),
        }
    };
}

impl Baked {
    /// Checks a baked map.
    ///
    /// # Errors
    /// [`MapError::Damaged`], also if it is in another version of the format.
    pub const fn from_bytes(bytes: &'static [u8]) -> Result<Self, MapError> {
        let (body, sum) = or_damaged!(bytes.split_last_chunk());
        let ([b'N', b'M', VERSION, rest @ ..], true) =
            (body, checksum(body) == u32::from_le_bytes(*sum))
        else {
            return Err(MapError::Damaged);
        };
        let (&[a, b, c, d, e, f, g, h, i, j], rest) = or_damaged!(rest.split_first_chunk());
        let size = Size { rows: u16::from_le_bytes([a, b]), columns: u16::from_le_bytes([c, d]) };
        let (room_spots, tiles) = (u16::from_le_bytes([e, f]), u16::from_le_bytes([g, h]));
        let runs = u16::from_le_bytes([i, j]);
        if size.cells() > MAX_CELLS {
            return Err(MapError::Damaged);
        }
        let strips = size.cells().div_ceil(32) * size_of::<Strip>();
        let (strips, rest) = or_damaged!(rest.split_at_checked(strips));
        let (symbols, rest) = or_damaged!(rest.split_at_checked(tiles as usize));
        let (runs, sight_table) =
            or_damaged!(rest.split_at_checked(runs as usize * size_of::<Run>()));
        let (strips, runs) = (strips.as_chunks().0, runs.as_chunks().0);
        let map = Self { size, room_spots, strips, symbols, runs, sight_table };
        if map.is_sound() { Ok(map) } else { Err(MapError::Damaged) }
    }

    /// Whether the strips, the symbols and the count of room spots agree. With a wrong count, a
    /// game could search for ever for a free spot.
    const fn is_sound(&self) -> bool {
        let (mut strips, mut symbols, mut cell, mut in_play) = (self.strips, self.symbols, 0, 0);
        while let [strip, later @ ..] = strips {
            let (mut non_rock, room) = (strip::non_rock(strip), strip::room(strip));
            if strip::first_rank(strip) + symbols.len() != self.symbols.len()
                || room & !non_rock != 0
            {
                return false;
            }
            while non_rock != 0 {
                let (bit, [symbol, rest @ ..]) = (non_rock.trailing_zeros(), symbols) else {
                    return false;
                };
                let (place, is_room) = (cell + bit as usize, room >> bit & 1 != 0);
                let is_tile = matches!(
                    (*symbol & !IN_PLAY, is_room),
                    (b'.', true) | (b'#' | b'-' | b'|' | b'+', false)
                );
                if !is_tile
                    || place >= self.size.cells()
                    || (place + 1).is_multiple_of(self.size.stride())
                {
                    return false;
                }
                in_play += (*symbol == b'.' | IN_PLAY) as usize;
                non_rock = non_rock & (non_rock - 1);
                symbols = rest;
            }
            strips = later;
            cell += 32;
        }
        symbols.is_empty() && in_play == self.room_spots as usize && in_play >= 2
    }

    /// What `capacity!` starts from, for this map.
    #[doc(hidden)]
    pub const fn limits(&self) -> Limits {
        Limits {
            rows: self.size.rows as usize,
            columns: self.size.columns as usize,
            tiles: self.symbols.len(),
            runs: self.runs.len(),
            piles: default_piles(self.room_spots),
            baked: true,
            sight_table: !self.sight_table.is_empty(),
            ..Limits::DEFAULT
        }
    }
}

impl fmt::Debug for Baked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Baked")
            .field("size", &self.size)
            .field("has_sight_table", &!self.sight_table.is_empty())
            .finish_non_exhaustive()
    }
}

/// FNV-1a, which notices any one changed byte.
const fn checksum(mut bytes: &[u8]) -> u32 {
    let mut sum = 0x811c_9dc5_u32;
    while let [byte, rest @ ..] = bytes {
        sum = (sum ^ *byte as u32).wrapping_mul(0x0100_0193);
        bytes = rest;
    }
    sum
}
