//! Speeds up a long sprint by skipping the looks that can show nothing new.
//!
//! A line of sight runs over adjacent room spots, so an unknown tile can be seen only if unknown
//! room spots join it to a known one. If such tiles are few, a *survey* looks from each of them:
//! sight is symmetric, so that finds the first step ahead that would show any.

use super::letter::Letter;
use super::looking::{LookScope, first_unknown};
use super::state::Game;
use super::unseen_tiles::UnseenTiles;
use crate::capacity::Capacity;
use crate::map::{Direction, Pos, Tile};
use crate::sight::Eye;
use core::ops::Range;

/// Up to this capacity even the worst sprint is cheap, so a chip's build leaves this code out.
const SMALL_MAP_TILES: usize = 4096;

/// The cells that a sprinter has yet to see. With more than these, every step looks around.
type Targets = heapless::Vec<u16, 96, u8>;

/// Decides, for one sprint, which steps need a look.
pub(super) struct SprintSight<C: Capacity> {
    /// What a look in the middle of the sprint must update.
    scope: LookScope,
    /// How many more steps are known to show nothing.
    quiet_steps: usize,
    /// The cost of the looks since the last survey. The next survey waits until this reaches `due`,
    /// so useless surveys stay a small share of the total.
    spent: usize,
    due: usize,
    /// Only looks after a survey use `UnseenTiles`, so a short sprint never builds it.
    has_surveyed: bool,
    unseen: UnseenTiles<C>,
}

impl<C: Capacity> SprintSight<C> {
    pub(super) fn new(scope: LookScope, cells: usize) -> Self {
        Self {
            scope,
            quiet_steps: 0,
            spent: 0,
            due: 2 * cells,
            has_surveyed: false,
            unseen: UnseenTiles::UNBUILT,
        }
    }

    /// Looks around after a step that isn't the last, unless that can show nothing.
    pub(super) fn look_in_passing(&mut self, game: &mut Game<C>, mover: Letter, way: Direction) {
        if C::LIMITS.tiles() <= SMALL_MAP_TILES {
            game.look_around(mover, self.scope);
        } else if let Some(fewer) = self.quiet_steps.checked_sub(1) {
            self.quiet_steps = fewer;
        } else {
            self.spent += if self.has_surveyed {
                self.unseen.look(game, mover, self.scope)
            } else {
                game.look_around(mover, self.scope)
            };
            if self.spent >= self.due {
                self.spent = 0;
                self.due = self.due.saturating_mul(2);
                self.has_surveyed = true;
                self.quiet_steps = game.quiet_steps(mover, way, self.scope).unwrap_or(0);
            }
        }
    }
}

impl<C: Capacity> Game<C> {
    /// The survey: how many of the next steps surely show nothing new. `None` if finding out would
    /// cost too much.
    pub(super) fn quiet_steps(
        &self,
        mover: Letter,
        way: Direction,
        scope: LookScope,
    ) -> Option<usize> {
        let (player, size) = (self.player(mover)?, self.map.size());
        // From a passage, a player may come to see room spots that no known one leads to.
        let ahead = core::iter::successors(Some(player.pos), |pos| Some(pos.step(way)));
        let room_spots = ahead.take_while(|pos| self.map.tile(*pos) == Tile::Room).count();
        let steps = room_spots.checked_sub(1).filter(|steps| *steps > 0)?;

        let mut targets = self.tiles_unseen(mover)?;
        for stranger in self.strangers(mover, scope) {
            targets.push(size.cell(stranger) as u16).ok()?;
        }
        if targets.len() > steps {
            return None;
        }
        let mut track =
            Track { from: size.cell(player.pos), next: size.cell(player.pos.step(way)), steps };
        for target in targets {
            self.map
                .grid()
                .light(self.rules.sight_radius)
                .look_with_eye(size.pos(target.into()), &mut track);
        }
        Some(track.steps)
    }

    /// The unknown tiles next to a known room spot, or joined to one by unknown room spots. `None`
    /// if there are too many.
    fn tiles_unseen(&self, letter: Letter) -> Option<Targets> {
        let (grid, start) = (self.map.grid(), self.memory_start(letter));
        let is_unknown = |cell| self.has_yet_to_see(letter, cell);
        let neighbours = |cell| {
            let around = Direction::ALL.map(|way| grid.size.pos(cell).step(way)).into_iter();
            around.filter(|pos: &Pos| grid.size.contains(*pos)).map(|pos| grid.size.cell(pos))
        };
        let (mut found, mut cells) = (Targets::new(), 0..grid.size.cells());
        while let Some(cell) = first_unknown(&grid, &self.memories, start, cells.clone()) {
            if is_unknown(cell)
                && neighbours(cell).any(|near| grid.is_room(near) && !is_unknown(near))
            {
                found.push(cell as u16).ok()?;
            }
            cells.start = cell + 1;
        }
        let mut done = 0;
        while let Some(cell) = found.get(done).map(|cell| usize::from(*cell)) {
            for near in neighbours(cell).filter(|near| grid.is_room(cell) && is_unknown(*near)) {
                if !found.contains(&(near as u16)) {
                    found.push(near as u16).ok()?;
                }
            }
            done += 1;
        }
        Some(found)
    }
}

/// The cells ahead of a sprinter. As an `Eye`, it cuts `steps` to end before any cell that is seen.
struct Track {
    from: usize,
    /// The cell after one step.
    next: usize,
    steps: usize,
}

impl Track {
    fn stride(&self) -> usize {
        self.next.abs_diff(self.from).max(1)
    }
}

impl Eye for Track {
    fn first_wanted(&mut self, cells: Range<usize>) -> Option<usize> {
        let length = self.stride() * self.steps;
        let lowest = if self.next > self.from { self.next } else { self.from - length };
        let offset = cells.start.saturating_sub(lowest).div_ceil(self.stride()) * self.stride();
        Some(lowest + offset).filter(|cell| offset < length && *cell < cells.end)
    }

    fn see(&mut self, cell: usize) {
        self.steps = (cell.abs_diff(self.from) / self.stride()).saturating_sub(1);
    }
}
