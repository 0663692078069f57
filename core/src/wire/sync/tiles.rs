//! Packs a block of tiles: a byte holds a run of one tile, or any two tiles.

use crate::bytes::Writer;
use crate::map::Tile;

const LONGEST_RUN: u8 = 32;
const PAIR: u8 = 0xc0;
/// Ends a block. All that is left of it is rock.
pub(super) const END: u8 = 0xff;

/// Takes at most a byte for every two tiles, and two more.
pub(crate) fn emit(tiles: impl Iterator<Item = Tile>, out: &mut Writer<'_>) {
    let mut tiles = tiles.peekable();
    let mut last_drawn = out.len();
    while let Some(tile) = tiles.next() {
        let mut run = 1;
        while run < LONGEST_RUN && tiles.next_if_eq(&tile).is_some() {
            run += 1;
        }
        let second = tiles.next_if(|_| run == 1);
        out.u8(match second {
            Some(second) => PAIR | (tile as u8) << 3 | second as u8,
            None => (tile as u8) << 5 | (run - 1),
        });
        if tile != Tile::Rock || second.is_some() {
            last_drawn = out.len();
        }
    }
    out.seek(last_drawn);
    out.u8(END);
}

/// A code that names no tile gives rock, which adds nothing to what a client knows.
pub(crate) fn parse(codes: &[u8]) -> impl Iterator<Item = Tile> {
    let tile = |code: u8| Tile::ALL.get(usize::from(code & 7)).copied().unwrap_or(Tile::Rock);
    codes.iter().flat_map(move |&code| {
        let is_pair = code & PAIR == PAIR;
        let (first, run) =
            if is_pair { (code >> 3, 1) } else { (code >> 5, code % LONGEST_RUN + 1) };
        core::iter::repeat_n(tile(first), run.into()).chain(is_pair.then(|| tile(code)))
    })
}
