//! The packed grid: two bits for every cell, and a byte for every tile that isn't rock.

use super::geometry::{Pos, Size};
use super::strip::{self, Strip};
use super::tile::Tile;
use crate::bits;

/// Set in the symbol of each spot of the region that the game uses.
pub(super) const IN_PLAY: u8 = 0x80;

/// A map without its capacity.
#[derive(Clone, Copy)]
pub(crate) struct Grid<'a> {
    pub(crate) size: Size,
    pub(super) strips: &'a [Strip],
    pub(super) symbols: &'a [u8],
}

impl Grid<'_> {
    /// How many tiles aren't rock.
    pub(crate) fn tiles(&self) -> usize {
        self.symbols.len()
    }

    #[inline]
    pub(crate) fn rank(&self, cell: usize) -> Option<usize> {
        strip::rank(self.strips, cell)
    }

    #[inline]
    pub(crate) fn is_room(&self, cell: usize) -> bool {
        strip::is_room(self.strips, cell)
    }

    /// A bit for each of the 32 cells from `first` on, which wraps: whether it is a room spot.
    #[inline]
    pub(crate) fn room_bits(&self, first: usize) -> u32 {
        let word = |cell: usize| self.strips.get(cell / 32).map_or(0, strip::room);
        bits::funnel(word(first), word(first.wrapping_add(32)), first)
    }

    /// How many tiles other than rock come before `cell`.
    #[inline]
    pub(crate) fn tiles_before(&self, cell: usize) -> Option<usize> {
        strip::tiles_before(self.strips, cell).map(|(tiles, _)| tiles)
    }

    #[cfg_attr(target_os = "none", inline(never))]
    fn symbol(&self, cell: usize) -> u8 {
        self.rank(cell).and_then(|rank| self.symbols.get(rank)).map_or(b' ', |symbol| *symbol)
    }

    pub(crate) fn tile(&self, cell: usize) -> Tile {
        self.rank(cell).map_or(Tile::Rock, |rank| self.tile_of_rank(rank))
    }

    #[inline]
    pub(crate) fn tile_of_rank(&self, rank: usize) -> Tile {
        let tile = |symbol: &u8| Tile::from_symbol((symbol & !IN_PLAY).into());
        self.symbols.get(rank).and_then(tile).unwrap_or(Tile::Rock)
    }

    pub(crate) fn is_spot(&self, pos: Pos) -> bool {
        self.size.contains(pos)
            && matches!(self.symbol(self.size.cell(pos)) & !IN_PLAY, b'.' | b'#')
    }

    /// Whether this is a room spot that players can reach.
    pub(crate) fn is_in_play(&self, cell: usize) -> bool {
        self.is_room(cell) && self.symbol(cell) & IN_PLAY != 0
    }

    /// Writes the bare map into `text`, one byte a cell. `known(rank)` gives a bit for each of the
    /// 32 tiles from that rank on, and those whose bit is clear are left blank.
    pub(crate) fn draw(&self, text: &mut [u8], known: impl Fn(usize) -> u32) {
        text.fill(b' ');
        for (index, strip) in self.strips.iter().enumerate() {
            let known = known(strip::first_rank(strip));
            if known != 0 {
                self.draw_strip(text.get_mut(32 * index..).unwrap_or_default(), strip, known);
            }
        }
        let mut end = usize::from(self.size.columns);
        while let Some(cell) = text.get_mut(end) {
            (*cell, end) = (b'\n', end + self.size.stride());
        }
    }

    #[cfg_attr(target_os = "none", inline(never))]
    fn draw_strip(&self, text: &mut [u8], strip: &Strip, mut known: u32) {
        let (mut drawn, mut rank) = (strip::drawn(strip), strip::first_rank(strip));
        while known != 0 && drawn != 0 {
            let start = bits::lowest(drawn);
            let cells = text.get_mut(start as usize..).unwrap_or_default();
            let symbols = self.symbols.get(rank..).unwrap_or_default();
            let count = draw_some(cells, symbols, drawn >> start, known);
            // Shifted in two parts, as `count` may be 32.
            drawn &= !1 << (start + count - 1);
            (known, rank) = (known >> 1 >> (count - 1), rank + count as usize);
        }
    }
}

/// Draws at least the first of some tiles, as far as they are adjacent, and returns how many. It
/// may blank the cells after them. Drawing is most of the core's work for classic clients.
#[inline]
fn draw_some(cells: &mut [u8], symbols: &[u8], drawn: u32, known: u32) -> u32 {
    const EACH_BYTE: u64 = u64::from_le_bytes([1; 8]);
    // A desktop pays for each branch that it guesses wrong, so it does eight tiles with none.
    if let (Some(cells), Some(symbols)) = (cells.first_chunk_mut(), symbols.first_chunk())
        && cfg!(not(target_os = "none"))
    {
        let count = drawn.trailing_ones().min(8);
        let bit_in_each =
            (u64::from(known & ((1 << count) - 1)) * EACH_BYTE) & 0x8040_2010_0804_0201;
        let is_known = ((bit_in_each + 0x7f * EACH_BYTE) >> 7) & EACH_BYTE;
        let shown = u64::from_le_bytes(*symbols) & (is_known * u64::from(!IN_PLAY));
        *cells = (shown | ((is_known ^ EACH_BYTE) * u64::from(b' '))).to_le_bytes();
        return count;
    }
    // A Cortex-M3 takes a whole run of tiles that are all known, or all unknown.
    if cfg!(target_has_atomic = "8") {
        let is_known = known & 1 != 0;
        let count = (drawn & if is_known { known } else { !known }).trailing_ones();
        if is_known {
            copy_run(cells, symbols, count as usize);
        }
        return count;
    }
    if let ([cell, ..], [symbol, ..], 1) = (cells, symbols, known & 1) {
        *cell = symbol & !IN_PLAY;
    }
    1
}

#[inline]
pub(super) fn copy_run(cells: &mut [u8], symbols: &[u8], count: usize) -> Option<()> {
    let (cells, symbols) = (cells.get_mut(..count)?, symbols.get(..count)?);
    let bare = |four| (u32::from_ne_bytes(four) & u32::from_ne_bytes([!IN_PLAY; 4])).to_ne_bytes();
    // The last four overlap the others, which spares a loop for the remainder.
    if let Some((to, from)) = cells.last_chunk_mut().zip(symbols.last_chunk()) {
        *to = bare(*from);
        let fours = cells.as_chunks_mut().0.iter_mut().zip(symbols.as_chunks().0);
        fours.for_each(|(to, from)| *to = bare(*from));
    } else {
        cells.iter_mut().zip(symbols).for_each(|(to, from)| *to = from & !IN_PLAY);
    }
    Some(())
}
