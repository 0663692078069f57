//! Reads map files however an editor saved them.

use super::{MAX_CELLS, MAX_FILE_BYTES, MapError, Size, Tile};
use crate::text::take_char;

/// A character of a map file, and where an editor shows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Character {
    /// Counted from 1.
    pub line: u32,
    /// Counted from 1.
    pub column: u32,
    /// A no-break space is given as a space, and anything undecodable as U+FFFD.
    pub symbol: char,
}

/// Decodes a map file: UTF-8 or UTF-16, with any line ends. Line ends are not given.
#[cfg_attr(target_os = "none", inline(never))]
pub fn characters(file: &[u8]) -> impl Iterator<Item = Character> {
    let (encoding, rest) = match file {
        [0xef, 0xbb, 0xbf, rest @ ..] => (Encoding::Utf8, rest),
        [0xff, 0xfe, rest @ ..] => (Encoding::Utf16Little, rest),
        [0xfe, 0xff, rest @ ..] => (Encoding::Utf16Big, rest),
        [1..=255, 0, _, 0, ..] => (Encoding::Utf16Little, file),
        [0, 1..=255, 0, _, ..] => (Encoding::Utf16Big, file),
        _ => (Encoding::Utf8, file),
    };
    Characters { encoding, rest, line: 1, column: 0 }
}

/// The size of the map in `file`, if it holds nothing but tiles and fits a datagram.
pub(super) fn measure(file: &[u8]) -> Result<Size, MapError> {
    if file.len() > MAX_FILE_BYTES {
        return Err(MapError::FileTooLarge);
    }
    let (mut rows, mut columns) = (0, 0);
    for character in characters(file) {
        Tile::from_symbol(character.symbol).ok_or(MapError::BadCharacter(character))?;
        (rows, columns) = (character.line, columns.max(character.column));
    }
    if rows.saturating_mul(columns + 1) > MAX_CELLS as u32 {
        return Err(MapError::TooLarge { rows, columns });
    }
    Ok(Size { rows: rows as u16, columns: columns as u16 })
}

#[derive(Clone, Copy)]
enum Encoding {
    Utf8,
    Utf16Little,
    Utf16Big,
}

struct Characters<'a> {
    encoding: Encoding,
    rest: &'a [u8],
    line: u32,
    column: u32,
}

impl Characters<'_> {
    fn decode(&mut self) -> Option<char> {
        let (decoded, rest) = match (self.encoding, self.rest) {
            (_, []) => return None,
            // A lone 0xA0 is a no-break space as Windows-1252 saves it.
            (Encoding::Utf8, [byte @ (..0x80 | 0xa0), rest @ ..]) => (Some((*byte).into()), rest),
            (Encoding::Utf8, mut rest) => (take_char(&mut rest), rest),
            (Encoding::Utf16Little, [low, high, rest @ ..])
            | (Encoding::Utf16Big, [high, low, rest @ ..]) => {
                (char::from_u32(u16::from_le_bytes([*low, *high]).into()), rest)
            }
            (_, [_]) => (None, &[][..]),
        };
        self.rest = rest;
        Some(decoded.unwrap_or(char::REPLACEMENT_CHARACTER))
    }
}

impl Iterator for Characters<'_> {
    type Item = Character;

    fn next(&mut self) -> Option<Character> {
        let mut previous = ' ';
        loop {
            let decoded = self.decode()?;
            match decoded {
                '\n' if previous == '\r' => {}
                '\n' | '\r' => (self.line, self.column) = (self.line.saturating_add(1), 0),
                _ => {
                    let is_space = matches!(decoded, '\u{a0}' | '\u{2007}' | '\u{202f}');
                    let symbol = if is_space { ' ' } else { decoded };
                    self.column = self.column.saturating_add(1);
                    return Some(Character { line: self.line, column: self.column, symbol });
                }
            }
            previous = decoded;
        }
    }
}
