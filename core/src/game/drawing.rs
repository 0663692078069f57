//! What a player or the spectator is shown.

use super::letter::Letter;
use super::state::Game;
use crate::bits;
use crate::capacity::Capacity;
use crate::map::Pos;

/// [`Game::draw_known`], or a quicker way to the same.
pub(crate) trait DrawKnown<C: Capacity>: FnMut(&Game<C>, Option<Letter>, &mut [u8]) {}

impl<C: Capacity, F: FnMut(&Game<C>, Option<Letter>, &mut [u8])> DrawKnown<C> for F {}

impl<C: Capacity> Game<C> {
    /// Writes the bare tiles that `viewer` knows into `text`, one byte a cell.
    pub(crate) fn draw_known(&self, viewer: Option<Letter>, text: &mut [u8]) {
        let grid = self.map.grid();
        let (memories, tiles) = (&*self.memories, grid.tiles());
        let start = viewer.map(|letter| self.memory_start(letter));
        grid.draw(text, |rank| {
            let Some(start) = start else { return rank..tiles };
            let run = bits::run_from(memories, start + rank, start + tiles);
            run.start - start..run.end - start
        });
    }

    /// Adds the gold and the players that they see.
    pub(crate) fn draw_occupants(
        &self,
        viewer: Option<Letter>,
        shows_piles: bool,
        text: &mut [u8],
    ) {
        if shows_piles {
            for pos in self.piles_seen(viewer) {
                self.place(text, pos, b'*');
            }
        }
        for (letter, pos) in self.players_seen(viewer) {
            self.place(
                text,
                pos,
                if Some(letter) == viewer { b'@' } else { letter.to_char() as u8 },
            );
        }
    }

    fn place(&self, text: &mut [u8], pos: Pos, symbol: u8) {
        if let Some(cell) = text.get_mut(self.map.size().cell(pos)) {
            *cell = symbol;
        }
    }
}
