//! Keeps up what each player sees and remembers.
//!
//! Sight is symmetric, so a mover's look around also settles who sees the mover.

use super::letter::{Letter, Letters};
use super::player::Player;
use super::state::{Game, Pile};
use crate::bits;
use crate::capacity::Capacity;
use crate::features::{quests, sync};
use crate::map::Pos;
use crate::sight::Light;

impl<C: Capacity> Game<C> {
    pub(crate) fn light(&self) -> Light<impl Fn(usize) -> bool> {
        self.map.grid().light(self.rules.sight_radius)
    }

    /// The bit of `memories` that stands for the first tile that `letter` could see.
    fn memory_start(&self, letter: Letter) -> usize {
        letter.index() * self.map.grid().tiles()
    }

    /// Whether `viewer` has seen each of the 32 tiles from `rank` on. Bits past the last tile mean
    /// nothing. With no viewer, the spectator, who has seen them all.
    pub(crate) fn memory(&self, viewer: Option<Letter>, rank: usize) -> u32 {
        viewer.map_or(u32::MAX, |letter| {
            bits::window(&self.memories, self.memory_start(letter) + rank)
        })
    }

    /// How many tiles other than rock `letter` has seen.
    pub(crate) fn count_known_tiles(&self, letter: Letter) -> u16 {
        let tiles = self.map.grid().tiles();
        let count = |word: usize| {
            let past_the_end = (32 * word + 32).saturating_sub(tiles);
            (self.memory(Some(letter), 32 * word) << past_the_end).count_ones() as u16
        };
        (0..tiles.div_ceil(32)).map(count).sum()
    }

    /// The tile that `viewer` knows to be at `cell`. With no viewer, the spectator's.
    pub(crate) fn known_tile(&self, viewer: Option<Letter>, cell: usize) -> crate::map::Tile {
        let grid = self.map.grid();
        let has_seen = |letter| {
            grid.rank(cell).is_some_and(|rank| {
                bits::contains(&self.memories, self.memory_start(letter) + rank)
            })
        };
        if viewer.is_none_or(has_seen) { grid.tile(cell) } else { crate::map::Tile::Rock }
    }

    /// The players that `viewer` sees, themselves included.
    pub(crate) fn players_seen(
        &self,
        viewer: Option<Letter>,
    ) -> impl Iterator<Item = (Letter, Pos)> {
        let is_seen = move |seen: &&Player<C>| {
            viewer.is_none_or(|viewer| seen.sees.with(seen.letter).contains(viewer))
        };
        self.on_map().filter(is_seen).map(|player| (player.letter, player.pos))
    }

    pub(crate) fn piles_seen(&self, viewer: Option<Letter>) -> impl Iterator<Item = Pos> {
        let is_seen = move |pile: &&Pile| viewer.is_none_or(|viewer| pile.seen_by.contains(viewer));
        self.piles.iter().filter(is_seen).map(|pile| pile.pos)
    }

    pub(super) fn look_around(&mut self, letter: Letter) {
        let (start, grid) = (self.memory_start(letter), self.map.grid());
        let light = grid.light(self.rules.sight_radius);
        let memories = &mut *self.memories;
        let Some(viewer) = self.players.get_mut(letter.index()) else { return };
        let from = viewer.pos;
        let reach = light.look(from, |cell| {
            if grid.rank(cell).is_some_and(|rank| bits::insert(memories, start + rank)) {
                if let Some(tiles_known) = quests::get_mut(&mut viewer.tiles_known) {
                    *tiles_known += 1;
                }
                if let Some(blocks) = sync::get_mut(&mut viewer.revealed_blocks) {
                    bits::insert(blocks, cell >> grid.size.block_shift());
                }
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
