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

/// Decodes a map file or a quest book: UTF-8 or UTF-16, with any line ends. Line ends are not given.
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
            (Encoding::Utf16Little, rest) => take_utf16(rest, u16::from_le_bytes),
            (Encoding::Utf16Big, rest) => take_utf16(rest, u16::from_be_bytes),
        };
        self.rest = rest;
        Some(decoded.unwrap_or(char::REPLACEMENT_CHARACTER))
    }
}

/// The first character, if it is sound, and the bytes after it.
fn take_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> (Option<char>, &[u8]) {
    let units = bytes.as_chunks().0.iter().map(|pair| unit(*pair));
    let first = char::decode_utf16(units).next().and_then(Result::ok);
    let len = 2 * first.map_or(1, char::len_utf16);
    (first, bytes.get(len..).unwrap_or_default())
}

impl Iterator for Characters<'_> {
    type Item = Character;

    fn next(&mut self) -> Option<Character> {
        let mut previous = ' ';
        loop {
            let decoded = self.decode()?;
            match decoded {
                '\n' if previous == '\r' => {}
                '\n' | '\r' => {
                    self.line = self.line.saturating_add(1);
                    self.column = 0;
                }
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
