//! What a sprinter on a large map has yet to see, laid out so that looking for it is cheap.
//!
//! A look scans rows a word at a time, so a tall map is transposed. Unknown tiles and strangers
//! (players that the sprinter doesn't see) share one bit set, so one sweep finds both.

use super::letter::Letter;
use super::looking::LookScope;
use super::state::Game;
use crate::bits;
use crate::buffer::Empty;
use crate::capacity::Capacity;
use crate::map::{Pos, Size};
use crate::sight::{Eye, Floor, Light};
use core::ops::Range;

/// A bit for each cell of the map as it is laid out here.
pub(super) struct UnseenTiles<C: Capacity> {
    is_room: C::Cells<u32>,
    /// Cells with nothing to find: rock, and known tiles on which no stranger stands.
    is_settled: C::Cells<u32>,
}

/// The map's size, and its mapping to a grid that is never taller than wide.
#[derive(Clone, Copy)]
struct Layout(Size);

impl Layout {
    fn is_turned(self) -> bool {
        self.0.rows > self.0.columns
    }

    fn size(self) -> Size {
        let Size { rows, columns } = self.0;
        Size { rows: rows.min(columns), columns: rows.max(columns) }
    }

    /// Converts a position from the map to this layout, or back.
    fn turn(self, pos: Pos) -> Pos {
        if self.is_turned() { Pos { row: pos.column, column: pos.row } } else { pos }
    }

    fn cell(self, on_map: Pos) -> usize {
        self.size().cell(self.turn(on_map))
    }
}

impl<C: Capacity> UnseenTiles<C> {
    pub(super) const UNBUILT: Self = Self { is_room: Empty::EMPTY, is_settled: Empty::EMPTY };

    /// Builds the bit sets, once a sprint: only players whom the sprinter meets can move meanwhile.
    fn build(&mut self, game: &Game<C>, mover: Letter, scope: LookScope) {
        let (grid, layout) = (game.map.grid(), Layout(game.map.size()));
        let words = layout.size().cells().div_ceil(32);
        let _fits = self.is_room.resize(words, 0);
        let _fits = self.is_settled.resize(words, !0);
        let (is_room, is_settled) = (&mut *self.is_room, &mut *self.is_settled);
        let (memories, start) = (&*game.memories, game.memory_start(mover));
        grid.for_each_tile(|rank, pos, is_room_spot| {
            let cell = layout.cell(pos);
            if is_room_spot {
                bits::insert(is_room, cell);
            }
            if !bits::contains(memories, start + rank) {
                bits::remove(is_settled, cell);
            }
        });
        for stranger in game.strangers(mover, scope) {
            bits::remove(is_settled, layout.cell(stranger));
        }
    }

    /// Does what [`Game::look_around`] does between the first step and the last.
    pub(super) fn look(&mut self, game: &mut Game<C>, mover: Letter, scope: LookScope) -> usize {
        if self.is_room.is_empty() {
            self.build(game, mover, scope);
        }
        let Some(pos) = game.player(mover).map(|player| player.pos) else { return 0 };
        let (layout, radius) = (Layout(game.map.size()), game.rules.sight_radius);
        let light = Light { size: layout.size(), floor: Rooms(&self.is_room), radius };
        let mut eye = Seeker {
            is_settled: &mut self.is_settled,
            found: |cell| {
                let pos = layout.turn(layout.size().pos(cell));
                game.learn(mover, layout.0.cell(pos));
                if scope == LookScope::Meetings {
                    game.meet(mover, pos);
                }
            },
        };
        light.look_with_eye(layout.turn(pos), &mut eye).cost()
    }
}

struct Rooms<'a>(&'a [u32]);

impl Floor for Rooms<'_> {
    fn is_clear(&self, cell: usize) -> bool {
        bits::contains(self.0, cell)
    }

    fn clear_bits(&self, first: usize, _: Range<usize>) -> u32 {
        let word = |cell: usize| self.0.get(cell / 32).copied().unwrap_or(0);
        bits::funnel(word(first), word(first.wrapping_add(32)), first)
    }
}

struct Seeker<'a, F> {
    is_settled: &'a mut [u32],
    found: F,
}

impl<F: FnMut(usize)> Eye for Seeker<'_, F> {
    fn first_wanted(&mut self, cells: Range<usize>) -> Option<usize> {
        Some(cells.start + bits::first_absent(self.is_settled, cells.start, cells.len())?)
    }

    fn see(&mut self, cell: usize) {
        bits::insert(self.is_settled, cell);
        (self.found)(cell);
    }
}
