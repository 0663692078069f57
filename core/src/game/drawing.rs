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
        let (memories, start) =
            (&*self.memories, viewer.map_or(0, |letter| self.memory_start(letter)));
        let for_spectator = if viewer.is_none() { u32::MAX } else { 0 };
        grid.draw(text, |rank| bits::window(memories, start + rank) | for_spectator);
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
