//! Keeps up what each player sees and remembers.
//!
//! Sight is symmetric, so a mover's look around also settles who sees the mover.

use super::letter::{Letter, Letters};
use super::player::Player;
use super::state::{Game, Pile};
use crate::bits;
use crate::capacity::Capacity;
use crate::features::{quests, sync};
use crate::map::{Grid, Pos, Tile};
use crate::sight::{Eye, Sight};
use core::ops::Range;

/// How much a look updates. No view is sent in the middle of a sprint, so there less will do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LookScope {
    Tiles,
    /// Tiles, and players who come into sight. Players who go out of sight still count as seen.
    Meetings,
    Everything,
}

/// Records the tiles that a look finds in one player's memory.
struct Learner<'a, C: Capacity> {
    grid: &'a Grid<'a>,
    memories: &'a mut [u32],
    start: usize,
    player: &'a mut Player<C>,
}

impl<C: Capacity> Eye for Learner<'_, C> {
    #[inline]
    fn first_wanted(&mut self, cells: Range<usize>) -> Option<usize> {
        first_unknown(self.grid, self.memories, self.start, cells)
    }

    fn see(&mut self, cell: usize) {
        if self.grid.rank(cell).is_some_and(|rank| bits::insert(self.memories, self.start + rank)) {
            if let Some(tiles_known) = quests::get_mut(&mut self.player.tiles_known) {
                *tiles_known += 1;
            }
            if let Some(blocks) = sync::get_mut(&mut self.player.revealed_blocks) {
                bits::insert(blocks, cell >> self.grid.size.block_shift());
            }
        }
    }
}

/// Skips the tiles in `cells` that a player knows; their memory begins at bit `start`. Rock has no
/// bit, so with rock in the range the result may be before the first unknown tile, but never after.
#[inline]
pub(super) fn first_unknown(
    grid: &Grid<'_>,
    memories: &[u32],
    start: usize,
    cells: Range<usize>,
) -> Option<usize> {
    let first_bit = start + grid.tiles_before(cells.start)?;
    Some(cells.start + bits::first_absent(memories, first_bit, cells.len())?)
}

impl<C: Capacity> Game<C> {
    /// Sight from a spot.
    pub(crate) fn sight(&self, viewer: Pos) -> Sight<'_, C> {
        self.map.sight(viewer, self.rules.sight_radius)
    }

    /// The bit of `memories` at which the memory of `letter` begins.
    pub(super) fn memory_start(&self, letter: Letter) -> usize {
        letter.index() * self.map.grid().tiles()
    }

    /// How many tiles other than rock `letter` has seen.
    pub(crate) fn count_known_tiles(&self, letter: Letter) -> u16 {
        if let Some(count) = self.player(letter).and_then(|it| quests::get(&it.tiles_known)) {
            return *count;
        }
        let tiles = self.map.grid().tiles();
        let count = |word: usize| {
            let past_the_end = (32 * word + 32).saturating_sub(tiles);
            (bits::window(&self.memories, self.memory_start(letter) + 32 * word) << past_the_end)
                .count_ones() as u16
        };
        (0..tiles.div_ceil(32)).map(count).sum()
    }

    /// The tile that `viewer` knows to be at `cell`. With no viewer, the spectator's.
    pub(crate) fn known_tile(&self, viewer: Option<Letter>, cell: usize) -> Tile {
        let grid = self.map.grid();
        let has_seen =
            |letter, rank| bits::contains(&self.memories, self.memory_start(letter) + rank);
        let rank =
            grid.rank(cell).filter(|rank| viewer.is_none_or(|letter| has_seen(letter, *rank)));
        rank.map_or(Tile::Rock, |rank| grid.tile_of_rank(rank))
    }

    /// Sets the bit of each cell that `viewer` knows to be a spot.
    pub(crate) fn mark_known_spots(&self, viewer: Option<Letter>, cells: &mut [u32]) {
        let start = viewer.map(|letter| self.memory_start(letter));
        let memories = self.memories.as_slice();
        self.map
            .grid()
            .mark_spots(cells, |rank| start.map_or(!0, |it| bits::window(memories, it + rank)));
    }

    /// Whether there is a tile at `cell` that `letter` hasn't seen.
    pub(super) fn has_yet_to_see(&self, letter: Letter, cell: usize) -> bool {
        let rank = self.map.grid().rank(cell);
        rank.is_some_and(|rank| !bits::contains(&self.memories, self.memory_start(letter) + rank))
    }

    pub(super) fn learn(&mut self, letter: Letter, cell: usize) {
        let (grid, start) = (&self.map.grid(), self.memory_start(letter));
        if let Some(player) = self.players.get_mut(letter.index()) {
            Learner { grid, memories: &mut self.memories, start, player }.see(cell);
        }
    }

    /// The positions of the players whom `letter` doesn't see. Empty unless `scope` is `Meetings`.
    pub(super) fn strangers(&self, letter: Letter, scope: LookScope) -> impl Iterator<Item = Pos> {
        let met = self.player(letter).map_or(Letters::NONE, |own| own.sees.with(letter));
        let is_stranger =
            move |other: &&Player<C>| scope == LookScope::Meetings && !met.contains(other.letter);
        self.on_map().filter(is_stranger).map(|other| other.pos)
    }

    /// Has `letter` and whoever else stands at `pos` see each other.
    pub(super) fn meet(&mut self, letter: Letter, pos: Pos) {
        let Some(other) = self.player_at(pos).filter(|other| *other != letter) else { return };
        for (viewer, seen) in [(letter, other), (other, letter)] {
            if let Some(viewer) = self.player_mut(viewer) {
                viewer.sees.set(seen, true);
            }
        }
    }

    /// The players that `viewer` sees, themselves included.
    pub(crate) fn players_seen(
        &self,
        viewer: Option<Letter>,
    ) -> impl Iterator<Item = (Letter, Pos)> {
        let own = viewer.and_then(|letter| self.player(letter));
        let seen = own.map_or(Letters::NONE, |own| own.sees.with(own.letter));
        let seen = if viewer.is_some() { seen.within(self.playing) } else { self.playing };
        seen.iter().filter_map(|letter| Some((letter, self.player(letter)?.pos)))
    }

    pub(crate) fn piles_seen(&self, viewer: Option<Letter>) -> impl Iterator<Item = Pos> {
        let is_seen = move |pile: &&Pile| viewer.is_none_or(|viewer| pile.seen_by.contains(viewer));
        self.piles.iter().filter(is_seen).map(|pile| pile.pos)
    }

    /// Updates what `letter` sees and remembers, and returns a rough cost of the look. A player who
    /// has left sees nobody and no gold.
    pub(super) fn look_around(&mut self, letter: Letter, scope: LookScope) -> usize {
        let start = self.memory_start(letter);
        let Some(player) = self.players.get_mut(letter.index()) else { return 0 };
        let (sight, mut sees) = (self.map.sight(player.pos, self.rules.sight_radius), player.sees);
        let (grid, memories) = (sight.grid(), &mut *self.memories);
        let reach = sight.show(&mut Learner { grid, memories, start, player });

        let is_playing = self.playing.contains(letter);
        let is_in_sight = |pos| reach.covers(pos) && is_playing && sight.reaches(pos);
        match scope {
            LookScope::Tiles => return reach.cost(),
            LookScope::Meetings => {}
            LookScope::Everything => {
                sees = Letters::NONE;
                for pile in self.piles.iter_mut() {
                    pile.seen_by.set(letter, is_in_sight(pile.pos));
                }
            }
        }
        for other in self.players.iter_mut().filter(|other| other.letter != letter) {
            let is_seen = sees.contains(other.letter)
                || (self.playing.contains(other.letter) && is_in_sight(other.pos));
            other.sees.set(letter, is_seen);
            sees.set(other.letter, is_seen);
        }
        if let Some(viewer) = self.players.get_mut(letter.index()) {
            viewer.sees = sees;
        }
        reach.cost()
    }

    pub(crate) fn watchers_of(&self, pos: Pos) -> Letters {
        let sight = self.sight(pos);
        let watchers = self.on_map().filter(|player| sight.reaches(player.pos));
        watchers.fold(Letters::NONE, |letters, player| letters.with(player.letter))
    }
}
