//! Why a map is refused.

use super::text::Character;
use crate::capacity::MAX_CELLS;
use core::fmt;

/// Why a map is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MapError {
    /// The file is over [`MAX_FILE_BYTES`](super::MAX_FILE_BYTES).
    FileTooLarge,
    /// A character that is no tile. Its place is left to the caller to print.
    BadCharacter(Character),
    /// Its `DISPLAY` wouldn't fit a datagram.
    TooLarge {
        /// Lines in the file.
        rows: u32,
        /// The length of the longest.
        columns: u32,
    },
    /// It doesn't fit the [`Capacity`](crate::Capacity) that the host chose.
    /// [`Round::shortfall`](crate::Round::shortfall) says which part, and how much is needed.
    OverCapacity,
    /// No two room spots can be walked between.
    TooFewSpots,
    /// The bytes aren't a [`Baked`](super::Baked) map that this release can read.
    Damaged,
    /// The [`Capacity`](crate::Capacity) asks for a sight table, and the map was baked without.
    NoSightTable,
}

impl fmt::Display for MapError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const TILES: &str = "a map has only spaces and - | + . #";
        match *self {
            Self::FileTooLarge => f.write_str("the file is over 1 MiB, which no map needs"),
            Self::BadCharacter(Character { symbol, .. }) => match symbol {
                '\t' => f.write_str("a tab is not a tile; replace it with spaces"),
                char::REPLACEMENT_CHARACTER => {
                    f.write_str("this is not UTF-8 text; save the map as plain text")
                }
                '!'..='~' => write!(f, "'{symbol}' is not a tile; remove it ({TILES})"),
                _ => write!(f, "U+{:04X} is not a tile; remove it ({TILES})", u32::from(symbol)),
            },
            Self::TooLarge { rows, columns } => write!(
                f,
                "a {rows}x{columns} map doesn't fit one datagram; \
                 rows x (columns + 1) can be at most {MAX_CELLS}"
            ),
            Self::OverCapacity => f.write_str("the map is larger than this build has room for"),
            Self::Damaged => {
                f.write_str("the baked map is damaged, or from another release; bake it again")
            }
            Self::NoSightTable => f.write_str("this build needs the map baked with a sight table"),
            Self::TooFewSpots => {
                f.write_str("the map needs two room spots ('.') that a player can walk between")
            }
        }
    }
}

impl core::error::Error for MapError {}
