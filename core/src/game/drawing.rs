//! What a player or the spectator is shown.

use super::letter::Letter;
use super::state::Game;
use crate::bits;
use crate::capacity::Capacity;

impl<C: Capacity> Game<C> {
    /// Writes the screen of `viewer` into `text`, one byte a cell.
    #[cfg_attr(target_os = "none", inline(never))]
    pub(crate) fn draw(&self, viewer: Option<Letter>, text: &mut [u8]) {
        let grid = self.map.grid();
        let (memories, tiles) = (&*self.memories, grid.tiles());
        let start = viewer.map(|letter| self.memory_start(letter));
        grid.draw(text, |rank| {
            let Some(start) = start else { return rank..tiles };
            let run = bits::run_from(memories, start + rank, start + tiles);
            run.start - start..run.end - start
        });
        let mut place = |pos, symbol| {
            if let Some(cell) = text.get_mut(grid.size.cell(pos)) {
                *cell = symbol;
            }
        };
        for pos in self.piles_seen(viewer) {
            place(pos, b'*');
        }
        for (letter, pos) in self.players_seen(viewer) {
            place(pos, if Some(letter) == viewer { b'@' } else { letter.to_char() as u8 });
        }
    }
}
