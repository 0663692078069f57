//! Keeps the map as each classic client knows it, ready drawn.
//!
//! Every move owes every classic client a display, but few of them have learnt a tile by it. Nobody
//! forgets a tile, so a drawn map is up to date for as long as the count of their tiles is.

use crate::buffer::Empty;
use crate::capacity::Capacity;
use crate::game::{Game, Letter};

/// For the spectator and then each letter, as far as there is room: one more than that count, in
/// two bytes, and a byte for each cell.
pub(super) struct DrawnMaps<C: Capacity>(C::DrawnMaps<u8>);

impl<C: Capacity> DrawnMaps<C> {
    pub(super) const fn new() -> Self {
        Self(Empty::EMPTY)
    }

    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    /// Does what [`Game::draw_known`] does.
    pub(super) fn draw_known(&mut self, game: &Game<C>, viewer: Option<Letter>, text: &mut [u8]) {
        let Some((stamp, drawn)) = self.drawn(viewer, text.len()) else {
            return game.draw_known(viewer, text);
        };
        let tiles = viewer.map_or(0, |letter| game.count_known_tiles(letter));
        let due = tiles.wrapping_add(1).to_le_bytes();
        if core::mem::replace(stamp, due) != due {
            game.draw_known(viewer, drawn);
        }
        text.iter_mut().zip(drawn).for_each(|(to, from)| *to = *from);
    }

    fn drawn(&mut self, viewer: Option<Letter>, cells: usize) -> Option<(&mut [u8; 2], &mut [u8])> {
        let start = viewer.map_or(0, |letter| 1 + letter.index()) * (2 + cells);
        let end = start + 2 + cells;
        if end > self.0.len() {
            self.0.resize(end, 0).ok()?;
        }
        self.0.get_mut(start..end)?.split_first_chunk_mut()
    }
}
