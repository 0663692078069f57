//! What a player or the spectator is shown.

use super::letter::Letter;
use super::state::Game;
use crate::capacity::Capacity;

impl<C: Capacity> Game<C> {
    /// Writes the screen of `viewer` into `text`, one byte a cell.
    pub(crate) fn draw(&self, viewer: Option<Letter>, text: &mut [u8]) {
        let grid = self.map.grid();
        grid.draw(text, |rank| self.memory(viewer, rank));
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
