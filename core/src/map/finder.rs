//! Finds a tile's cell from its *rank*: its index among the tiles that aren't rock.

use super::geometry::Pos;
use super::grid::{Grid, IN_PLAY};
use super::strip::{self, Strip};
use crate::bits;
use core::ops::Range;

/// A cursor that only moves forwards, so ranks must be asked for in rising order.
pub(super) struct Finder<'a> {
    strips: &'a [Strip],
    /// Where the first of those strips begins.
    cell: usize,
}

impl<'a> Finder<'a> {
    pub(super) fn new(grid: &Grid<'a>) -> Self {
        Self { strips: grid.strips, cell: 0 }
    }

    /// The tile's cell, and how many tiles lie side by side from there on within its strip.
    #[cfg_attr(target_has_atomic = "8", inline(always))]
    pub(super) fn find(&mut self, rank: usize) -> Option<(usize, usize)> {
        while let [_, later @ ..] = self.strips
            && later.first().is_some_and(|next| strip::first_rank(next) <= rank)
        {
            self.strips = later;
            self.cell += 32;
        }
        let strip = self.strips.first()?;
        let (mut non_rock, mut before) = (strip::non_rock(strip), rank - strip::first_rank(strip));
        while non_rock != 0 {
            let Range { start, end } = bits::lowest_run(non_rock);
            if start + before < end {
                return Some((self.cell + start + before, end - start - before));
            }
            non_rock = non_rock & non_rock.wrapping_add(1 << start);
            before -= end - start;
        }
        None
    }
}

/// The room spots that players can reach, in reading order.
pub(crate) struct Spots<'a> {
    grid: Grid<'a>,
    finder: Finder<'a>,
    rank: usize,
}

impl<'a> Grid<'a> {
    pub(crate) fn spots_in_play(self) -> Spots<'a> {
        Spots { grid: self, finder: Finder::new(&self), rank: 0 }
    }
}

impl Iterator for Spots<'_> {
    type Item = Pos;

    fn next(&mut self) -> Option<Pos> {
        self.nth(0)
    }

    /// Quicker than the default, as it doesn't work out the positions of the spots that it skips.
    fn nth(&mut self, skipped: usize) -> Option<Pos> {
        let symbols = (self.rank..).zip(self.grid.symbols.get(self.rank..)?);
        let (rank, _) = symbols.filter(|(_, symbol)| **symbol == b'.' | IN_PLAY).nth(skipped)?;
        self.rank = rank + 1;
        Some(self.grid.size.pos(self.finder.find(rank)?.0))
    }
}
