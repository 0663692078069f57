//! Lays the picture of a `DISPLAY` on the map, whatever its shape, and says if that can be trusted.

use crate::map::{Grid, Map, Pos, ROCK};
use crate::plain::{self, quoted};
use std::rc::Rc;

/// Stands for a tile that the picture doesn't reach.
pub(super) const MISSING: u8 = 0;

#[derive(Clone, Copy, Default)]
enum Junk {
    #[default]
    None,
    /// Bytes that no picture has.
    Foreign,
    AfterEachTile,
    /// After each newline too.
    AfterEachByte,
}

/// One way in which a picture may be out of shape. The default is the protocol's own.
#[derive(Clone, Copy, Default)]
pub(super) struct Layout {
    junk: Junk,
    lines_above: usize,
    indent: usize,
    is_double_spaced: bool,
}

impl Layout {
    fn all() -> Vec<Self> {
        let mut all = Vec::new();
        for junk in [Junk::None, Junk::Foreign, Junk::AfterEachTile, Junk::AfterEachByte] {
            for is_double_spaced in [false, true] {
                for (lines_above, indent) in [(0, 0), (1, 0), (2, 0), (0, 1), (1, 1)] {
                    all.push(Self { junk, lines_above, indent, is_double_spaced });
                }
            }
        }
        all
    }

    fn apply(self, map: &Map, picture: &[u8]) -> Grid<u8> {
        let is_native = |byte: &u8| b" -|+.#*@\n".contains(byte) || byte.is_ascii_uppercase();
        let mut bytes: Vec<u8> = match self.junk {
            Junk::None | Junk::AfterEachTile => picture.into(),
            Junk::Foreign => picture.iter().copied().filter(is_native).collect(),
            Junk::AfterEachByte => picture.iter().copied().step_by(2).collect(),
        };
        let stride = if matches!(self.junk, Junk::AfterEachTile) { 2 } else { 1 };
        bytes.pop_if(|last| *last == b'\n');
        let mut lines: Vec<_> = if bytes.contains(&b'\n') {
            let lines = bytes.split(|byte| *byte == b'\n');
            lines.map(|line| line.strip_suffix(b"\r").unwrap_or(line)).collect()
        } else {
            let width = bytes.len() / map.tiles.rows as usize;
            bytes.chunks(width.max(map.tiles.columns as usize)).collect()
        };
        if self.is_double_spaced {
            lines.retain(|line| !line.is_empty());
        }
        map.tiles.same_size(|pos| {
            let line = lines.get(pos.row as usize + self.lines_above);
            let symbol = line.and_then(|line| line.get(pos.column as usize * stride + self.indent));
            symbol.copied().unwrap_or(MISSING)
        })
    }
}

/// How many of the shown tiles agree with the map, and how many can't be right in any game.
fn fit(map: &Map, tiles: &Grid<u8>) -> (i32, i32) {
    let (mut fits, mut misfits) = (0, 0);
    for pos in tiles.positions().filter(|pos| ![ROCK, MISSING].contains(&tiles[*pos])) {
        let is_occupant = b"*@".contains(&tiles[pos]) || tiles[pos].is_ascii_alphabetic();
        if tiles[pos] == map.tile(pos) || is_occupant && map.is_spot(pos) {
            fits += 1;
        } else {
            misfits += 1;
        }
    }
    (fits, misfits)
}

/// What is wrong with its shape, for a grid of this size.
pub(super) fn wrong_shape(picture: &[u8], (rows, columns): (i64, i64)) -> Option<String> {
    let lines: Vec<_> = picture.split_inclusive(|byte| *byte == b'\n').collect();
    let width = |line: &[u8]| line.strip_suffix(b"\n").unwrap_or(line).len() as i64;
    if picture.starts_with(b"\n") {
        Some("It has a blank line after the word DISPLAY.".into())
    } else if lines.len() as i64 != rows {
        let lines = plain::count(lines.len(), "line");
        Some(format!("Its picture has {lines}, and the map has {rows}."))
    } else if let Some(row) = lines.iter().position(|line| width(line) != columns) {
        let (width, text) = (width(lines[row]), quoted(lines[row]));
        Some(format!("Row {row} has {width} characters, and the map has {columns}: {text}"))
    } else if !picture.ends_with(b"\n") {
        Some("Its last row has no newline.".into())
    } else {
        None
    }
}

#[derive(Clone)]
pub(super) struct Reading {
    pub(super) tiles: Rc<Grid<u8>>,
    /// Whether it is recognisably this map. If not, nothing in it means anything.
    pub(super) is_legible: bool,
    pub(super) is_in_shape: bool,
}

impl Reading {
    /// `layout` is the one that has served so far. It is kept unless another fits better, as the
    /// few tiles of a dark passage fit many.
    pub(super) fn new(map: &Map, picture: &[u8], layout: &mut Layout) -> Self {
        let is_in_shape = wrong_shape(picture, map.size()).is_none();
        let mut tiles = if is_in_shape { Layout::default() } else { *layout }.apply(map, picture);
        let (mut fits, mut misfits) = fit(map, &tiles);
        if !is_in_shape && (misfits > 0 || fits == 0) {
            for other in Layout::all() {
                let other_tiles = other.apply(map, picture);
                let (other_fits, other_misfits) = fit(map, &other_tiles);
                if other_fits - other_misfits > fits - misfits {
                    *layout = other;
                    tiles = other_tiles;
                    (fits, misfits) = (other_fits, other_misfits);
                }
            }
        }
        // In a picture of the right shape, wrong tiles are just wrong. In another they may mean
        // that it has been misread.
        let tolerated = if is_in_shape { 2 + fits / 4 } else { 1 + fits / 25 };
        Self { tiles: tiles.into(), is_legible: misfits <= tolerated, is_in_shape }
    }

    /// Where it has a player who sees it. A server that shows their letter can still be followed.
    pub(super) fn own_places(&self, letter: u8) -> Vec<Pos> {
        let places = self.places_of(b'@');
        if places.is_empty() { self.places_of(letter) } else { places }
    }

    pub(super) fn places_of(&self, symbol: u8) -> Vec<Pos> {
        self.tiles
            .positions()
            .filter(|pos| self.tiles[*pos].eq_ignore_ascii_case(&symbol))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plain_slip_in_the_shape_is_read_past_and_noise_is_not() {
        let map = Map::pillars();
        let text = String::from_utf8(map.tiles.text()).unwrap();
        let after_each = |junk: &str| -> String {
            text.chars().map(|c| if c == '\n' { c.into() } else { format!("{c}{junk}") }).collect()
        };
        for picture in [
            format!("\n{text}"),
            format!("a title\n\n{text}"),
            text.replace('\n', ""),
            text.replace('\n', "\r\n"),
            text.replace('\n', "\n\n"),
            after_each("U"),
            after_each("\x01\x7f"),
            text.chars().flat_map(|c| [c, '.']).collect(),
        ] {
            let reading = Reading::new(&map, picture.as_bytes(), &mut Layout::default());
            assert!(reading.is_legible && !reading.is_in_shape, "{picture}");
            assert_eq!(*reading.tiles, map.tiles, "{picture}");
        }
        let backwards: Vec<u8> = text.bytes().rev().collect();
        assert!(!Reading::new(&map, &backwards, &mut Layout::default()).is_legible);
    }
}
