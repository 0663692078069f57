//! Reads map files however an editor saved them.

use crate::text::take_char;

/// The largest map file, in bytes.
pub const MAX_FILE_BYTES: usize = 1 << 20;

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
///
/// [`Map::load`](super::Map::load) stops at the first fault. This lets a tool show them all.
///
/// ```
/// let last = nuggets_core::map::characters(b"..\r\n.?").last().unwrap();
/// assert_eq!((last.line, last.column, last.symbol), (2, 2, '?'));
/// ```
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
