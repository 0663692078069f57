//! Writes out the part of a map that someone knows. This is most of the work for classic clients.
//!
//! Known tiles come in runs, so the cost is one blanking of the text plus one copy for each run.
//! Unknown tiles are never read.

use super::finder::Finder;
use super::grid::{Grid, IN_PLAY};
use core::ops::Range;

impl Grid<'_> {
    /// Writes the bare map into `text`, one byte a cell, leaving blank the tiles that aren't known.
    /// `known_from(rank)` gives the first known ranks from that one on, or none if there are none.
    pub(crate) fn draw(&self, text: &mut [u8], known_from: impl Fn(usize) -> Range<usize>) {
        blank(text);
        let (mut finder, mut rank) = (Finder::new(self), 0);
        while let known = known_from(rank)
            && known.start < self.tiles()
            && let Some((cell, adjacent)) = finder.find(known.start)
        {
            let count = adjacent.min(known.end - known.start);
            rank = known.start + count;
            if let Some(cells) = text.get_mut(cell..cell + count)
                && let Some(symbols) = self.symbols.get(known.start..rank)
            {
                copy_run(cells, symbols);
            }
        }
        let mut end = usize::from(self.size.columns);
        while let Some(cell) = text.get_mut(end) {
            *cell = b'\n';
            end += self.size.stride();
        }
    }
}

/// Fills `text` with spaces, tuned for speed. A chip's `memset` takes three instructions a word;
/// from the Cortex-M3 up this takes under half that. `black_box` stops it becoming `memset`.
fn blank(mut text: &mut [u8]) {
    if cfg!(all(target_os = "none", target_has_atomic = "8")) {
        let blanks = core::hint::black_box(u128::from_ne_bytes([b' '; 16]));
        let (strips, rest) = text.as_chunks_mut::<32>();
        for strip in strips {
            if let [first, second] = strip.as_chunks_mut().0 {
                *first = blanks.to_ne_bytes();
                *second = blanks.to_ne_bytes();
            }
        }
        text = rest;
    }
    text.fill(b' ');
}

#[inline]
fn copy_run(cells: &mut [u8], symbols: &[u8]) {
    let bare = |four| (u32::from_ne_bytes(four) & u32::from_ne_bytes([!IN_PLAY; 4])).to_ne_bytes();
    // A Cortex-M0 has no unaligned loads, so it copies a byte at a time.
    if let Some((to, from)) = cells.last_chunk_mut().zip(symbols.last_chunk())
        && cfg!(target_has_atomic = "8")
    {
        // The last four overlap the others, which spares a loop for the remainder.
        *to = bare(*from);
        let fours = cells.as_chunks_mut().0.iter_mut().zip(symbols.as_chunks().0);
        fours.for_each(|(to, from)| *to = bare(*from));
    } else {
        cells.iter_mut().zip(symbols).for_each(|(to, from)| *to = from & !IN_PLAY);
    }
}
