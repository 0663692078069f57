//! The packed grid: two bits for every cell, and a byte for every tile that isn't rock.

use super::geometry::{Pos, Size};
use super::strip::{self, Strip};
use super::tile::Tile;
use crate::bits;

/// Set in the symbol of each spot of the region that the game uses.
pub(super) const IN_PLAY: u8 = 0x80;

/// A borrowed view of a map's tiles, which isn't generic over the capacity.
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

    /// Whether each of the 32 cells from `first` on is a room spot, as bits. `first` may have
    /// wrapped below 0.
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

    /// Calls `visit` with each tile's rank and position, and whether it is a room spot.
    pub(crate) fn for_each_tile(&self, mut visit: impl FnMut(usize, Pos, bool)) {
        let mut rank = 0;
        for (index, strip) in self.strips.iter().enumerate() {
            for bit in bits::members([strip::non_rock(strip)]) {
                visit(rank, self.size.pos(32 * index + bit), strip::room(strip) >> bit & 1 != 0);
                rank += 1;
            }
        }
    }

    /// Sets the bit of each cell that is a known spot. `known` tells of the 32 tiles from a rank on.
    pub(crate) fn mark_spots(&self, cells: &mut [u32], known: impl Fn(usize) -> u32) {
        for (word, strip) in cells.iter_mut().zip(self.strips) {
            let (mut tiles, rank) = (strip::non_rock(strip), strip::first_rank(strip));
            let mut known = known(rank);
            for symbol in self.symbols.get(rank..).unwrap_or_default() {
                if tiles == 0 || known == 0 {
                    break;
                }
                let later = tiles & (tiles - 1);
                if known & 1 != 0 && matches!(symbol & !IN_PLAY, b'.' | b'#') {
                    *word |= tiles ^ later;
                }
                tiles = later;
                known >>= 1;
            }
        }
    }

    /// Whether this is a room spot that players can reach.
    pub(crate) fn is_in_play(&self, cell: usize) -> bool {
        self.is_room(cell) && self.symbol(cell) & IN_PLAY != 0
    }
}
