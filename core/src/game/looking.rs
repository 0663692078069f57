//! Keeps up what each player sees and remembers.
//!
//! Sight is symmetric, so a mover's look around also settles who sees the mover.

use super::{Game, Letter, Letters};
use crate::bits;
use crate::capacity::Capacity;
use crate::map::{Grid, Pos};
use crate::sight::Light;
use core::ops::Range;

fn light(grid: Grid<'_>, radius: Option<u16>) -> Light<impl Fn(usize) -> bool> {
    Light { size: grid.size, is_clear: move |cell| grid.is_room(cell), radius }
}

impl<C: Capacity> Game<C> {
    pub(crate) fn light(&self) -> Light<impl Fn(usize) -> bool> {
        light(self.map.grid(), self.rules.sight_radius)
    }

    pub(super) fn memory_words(&self) -> usize {
        self.map.grid().tiles().div_ceil(32)
    }

    fn memory_range(&self, letter: Letter) -> Range<usize> {
        letter.index() * self.memory_words()..(letter.index() + 1) * self.memory_words()
    }

    /// The ranks of the tiles that `letter` has seen.
    pub(crate) fn memory(&self, letter: Letter) -> &[u32] {
        self.memories.get(self.memory_range(letter)).unwrap_or_default()
    }

    /// The tile that `viewer` knows to be at `cell`. With no viewer, the spectator's.
    pub(crate) fn known_tile(&self, viewer: Option<Letter>, cell: usize) -> crate::map::Tile {
        let grid = self.map.grid();
        let has_seen =
            |letter| grid.rank(cell).is_some_and(|rank| bits::contains(self.memory(letter), rank));
        if viewer.is_none_or(has_seen) { grid.tile(cell) } else { crate::map::Tile::Rock }
    }

    /// The players that `viewer` sees, themselves included.
    pub(crate) fn players_seen(
        &self,
        viewer: Option<Letter>,
    ) -> impl Iterator<Item = (Letter, Pos)> {
        let is_seen = move |seen: &&super::Player<C>| {
            viewer.is_none_or(|viewer| seen.sees.with(seen.letter).contains(viewer))
        };
        self.on_map().filter(is_seen).map(|player| (player.letter, player.pos))
    }

    pub(crate) fn piles_seen(&self, viewer: Option<Letter>) -> impl Iterator<Item = Pos> {
        let is_seen =
            move |pile: &&super::Pile| viewer.is_none_or(|viewer| pile.seen_by.contains(viewer));
        self.piles.iter().filter(is_seen).map(|pile| pile.pos)
    }

    pub(super) fn look_around(&mut self, letter: Letter) {
        let (range, grid) = (self.memory_range(letter), self.map.grid());
        let light = light(grid, self.rules.sight_radius);
        let memory = self.memories.get_mut(range).unwrap_or_default();
        let Some(viewer) = self.players.get_mut(letter.index()) else { return };
        let from = viewer.pos;
        let reach = light.look(from, |cell| {
            if grid.rank(cell).is_some_and(|rank| bits::insert(memory, rank)) {
                viewer.tiles_known += 1;
                #[cfg(feature = "sync")]
                bits::insert(&mut viewer.revealed_blocks, cell >> grid.size.block_shift());
            }
        });

        let is_in_sight = |pos| reach.covers(from, pos) && light.joins(from, pos);
        for pile in self.piles.iter_mut() {
            pile.seen_by.set(letter, is_in_sight(pile.pos));
        }
        let mut sees = Letters::NONE;
        for other in self.players.iter_mut().filter(|other| other.letter != letter) {
            let is_seen = self.playing.contains(other.letter) && is_in_sight(other.pos);
            other.sees.set(letter, is_seen);
            sees.set(other.letter, is_seen);
        }
        if let Some(viewer) = self.players.get_mut(letter.index()) {
            viewer.sees = sees;
        }
    }

    /// A player who has left sees nothing, and nobody sees them.
    pub(super) fn vanish(&mut self, letter: Letter) {
        for pile in self.piles.iter_mut() {
            pile.seen_by.set(letter, false);
        }
        for player in self.players.iter_mut() {
            player.sees.set(letter, false);
            if player.letter == letter {
                player.sees = Letters::NONE;
            }
        }
    }

    pub(super) fn watchers_of(&self, pos: Pos) -> Letters {
        let light = self.light();
        let watchers = self.on_map().filter(|player| light.joins(player.pos, pos));
        watchers.fold(Letters::NONE, |letters, player| letters.with(player.letter))
    }
}
