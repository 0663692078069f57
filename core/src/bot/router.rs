//! Finds the fewest keys to a goal, on a map that is only partly known.
//!
//! A chip has no room for a queue, so the search keeps two bits for each cell and goes a whole
//! frontier at a time. That leaves no room for the way back either: one flood finds the nearest
//! goal, and a second, from that goal, finds the first key. Both go by cell numbers and by a bit for
//! each known spot, as asking the view for a tile would cost ten times as much.

use crate::bits;
use crate::buffer::Empty;
use crate::capacity::{Capacity, Desktop};
use crate::game::Move;
use crate::map::{Direction, Pos, Size};
use crate::view::Viewpoint;
use core::fmt;
use core::ops::Range;
use heapless::VecView;

/// Which keys a route may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Gait {
    /// Only steps.
    Steps,
    /// Sprints too.
    Sprints,
}

/// The start of a shortest way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Route {
    /// What to press now.
    pub key: Move,
    /// Where it leads.
    pub goal: Pos,
}

/// Scratch space for finding routes: two bits for each cell. A search takes one more bit for
/// each on the stack.
#[derive(Clone)]
pub struct Router<C: Capacity = Desktop> {
    words: C::Cells<[u32; 2]>,
}

impl<C: Capacity> Default for Router<C> {
    fn default() -> Self {
        const { Self::new() }
    }
}

impl<C: Capacity> Router<C> {
    /// It is all zeros, so a `static` one takes no flash.
    pub const fn new() -> Self {
        Self { words: Empty::EMPTY }
    }

    /// The way from `me` to the nearest other spot that `is_goal`. A sprint reaches every
    /// spot that it passes.
    pub fn nearest(
        &mut self,
        view: &impl Viewpoint,
        me: Pos,
        gait: Gait,
        is_goal: &dyn Fn(Pos) -> bool,
    ) -> Option<Route> {
        let (size, mut spots) = (view.size(), <C::Cells<u32>>::EMPTY);
        if !size.contains(me) {
            return None;
        }
        find_spots(view, &mut spots);
        let is_goal = |cell| is_goal(size.pos(cell));
        let goal = self.flood(size, &spots, me).find(gait, &is_goal)?;
        self.first_key(size, &spots, (me, size.pos(goal)), gait)
    }

    /// The way from `me` to one other spot.
    pub fn towards(
        &mut self,
        view: &impl Viewpoint,
        me: Pos,
        gait: Gait,
        goal: Pos,
    ) -> Option<Route> {
        if me == goal || !view.size().contains(me) || !view.tile(goal).is_spot() {
            return None;
        }
        let mut spots = <C::Cells<u32>>::EMPTY;
        find_spots(view, &mut spots);
        self.first_key(view.size(), &spots, (me, goal), gait)
    }

    fn first_key(
        &mut self,
        size: Size,
        spots: &[u32],
        (me, goal): (Pos, Pos),
        gait: Gait,
    ) -> Option<Route> {
        let (mut flood, from, to) = (self.flood(size, spots, goal), size.cell(me), size.cell(goal));
        if !flood.go_back_from(to, from, gait) {
            return None;
        }

        // All that is done is nearer to the goal than the player is.
        for is_sprint in [gait == Gait::Sprints, false] {
            for (way, step) in Direction::ALL.iter().zip(&flood.steps) {
                let mut end = from;
                while flood.is_spot(end.wrapping_add(*step)) {
                    end = end.wrapping_add(*step);
                    if end == to || !is_sprint {
                        break;
                    }
                }
                if flood.is_done(end) {
                    let key = if is_sprint { Move::Sprint(*way) } else { Move::Step(*way) };
                    return Some(Route { key, goal });
                }
            }
        }
        None
    }

    pub(super) fn blank(&mut self, size: Size) -> &mut [[u32; 2]] {
        self.words.clear();
        let _fits = self.words.resize(size.cells().div_ceil(32), [0; 2]);
        &mut self.words
    }

    fn flood<'a>(&'a mut self, size: Size, spots: &'a [u32], start: Pos) -> Flood<'a> {
        let (steps, words) = (steps(size), self.blank(size));
        let mut flood = Flood { steps, spots, words, side: 0, frontier: 0..0, next: NO_WORDS };
        flood.reach(size.cell(start));
        flood
    }
}

/// Fills `spots`, which is empty, with a bit for each cell.
pub(super) fn find_spots(view: &impl Viewpoint, spots: &mut VecView<u32, u16>) {
    let _fits = spots.resize(view.size().cells().div_ceil(32), 0);
    view.mark_spots(spots);
}

/// What a step in each of [`Direction::ALL`] adds to a cell, with wrapping. The column of newlines
/// keeps a step from changing sides.
pub(super) fn steps(size: Size) -> [usize; 8] {
    let (left, down) = (usize::MAX, size.stride());
    let up = down.wrapping_neg();
    [left, 1, up, down, up.wrapping_sub(1), down + 1, up.wrapping_add(1), down - 1]
}

impl<C: Capacity> fmt::Debug for Router<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Router").finish_non_exhaustive()
    }
}

/// A cell with neither bit is unreached, and one with both is done. One with only the bit of `side`
/// is in the frontier, and one with only the other is in the next frontier.
struct Flood<'a> {
    steps: [usize; 8],
    spots: &'a [u32],
    words: &'a mut [[u32; 2]],
    side: usize,
    /// The words that may hold some of the frontier, and of the next.
    frontier: Range<usize>,
    next: Range<usize>,
}

/// An empty range that any word extends to just itself.
const NO_WORDS: Range<usize> = Range { start: usize::MAX, end: 0 };

impl Flood<'_> {
    /// The first cell that the flood comes to which `is_goal`.
    // Not inlined: its frame would otherwise lie on the stack under the second flood.
    #[cfg_attr(not(target_has_atomic = "8"), inline(never))]
    fn find(&mut self, gait: Gait, is_goal: &impl Fn(usize) -> bool) -> Option<usize> {
        while self.advance() {
            while let Some(from) = self.next_of_frontier() {
                for step in self.steps {
                    let first = from.wrapping_add(step);
                    if !self.is_spot(first) {
                        continue;
                    }
                    if !self.is_reached(first) {
                        if is_goal(first) {
                            return Some(first);
                        }
                        self.reach(first);
                    }
                    // A sprint from a spot already done has been this way, to the same end.
                    if gait == Gait::Sprints
                        && !self.is_done(from.wrapping_sub(step))
                        && let Some(goal) = self.sprint_on(first, step, is_goal)
                    {
                        return Some(goal);
                    }
                }
            }
        }
        None
    }

    /// Reaches the end of a sprint that has come to `cell`, unless it passes a goal first.
    fn sprint_on(
        &mut self,
        mut cell: usize,
        step: usize,
        is_goal: &impl Fn(usize) -> bool,
    ) -> Option<usize> {
        while !self.is_done(cell) {
            let ahead = cell.wrapping_add(step);
            if !self.is_spot(ahead) {
                self.reach(cell);
                break;
            } else if !self.is_reached(ahead) && is_goal(ahead) {
                return Some(ahead);
            }
            cell = ahead;
        }
        None
    }

    /// Floods backwards along keys, from `goal` until it reaches `me`. Returns whether it has.
    fn go_back_from(&mut self, goal: usize, me: usize, gait: Gait) -> bool {
        while self.advance() {
            while let Some(to) = self.next_of_frontier() {
                for step in self.steps {
                    let mut from = to.wrapping_add(step);
                    if !self.is_spot(from) {
                        continue;
                    }
                    self.reach(from);
                    // A sprint ends only at a wall, but it may pass the goal.
                    if gait == Gait::Sprints && (to == goal || !self.is_spot(to.wrapping_sub(step)))
                    {
                        while self.is_spot(from.wrapping_add(step)) {
                            from = from.wrapping_add(step);
                            self.reach(from);
                        }
                    }
                }
                if self.is_reached(me) {
                    return true;
                }
            }
        }
        false
    }

    #[inline(always)]
    fn is_spot(&self, cell: usize) -> bool {
        bits::contains(self.spots, cell)
    }

    #[inline(always)]
    fn is_reached(&self, cell: usize) -> bool {
        self.words.get(cell / 32).is_some_and(|[even, odd]| (even | odd) >> (cell % 32) & 1 != 0)
    }

    #[inline(always)]
    fn is_done(&self, cell: usize) -> bool {
        self.words.get(cell / 32).is_some_and(|[even, odd]| (even & odd) >> (cell % 32) & 1 != 0)
    }

    #[inline(always)]
    fn reach(&mut self, cell: usize) {
        if !self.is_reached(cell) {
            self.add_to_next(cell);
        }
    }

    fn add_to_next(&mut self, cell: usize) {
        let index = cell / 32;
        if let Some(words) = self.words.get_mut(index) {
            *sides(words, self.side).1 |= 1 << (cell % 32);
            self.next = self.next.start.min(index)..self.next.end.max(index + 1);
        }
    }

    /// Makes the next frontier the present one, if there is any.
    fn advance(&mut self) -> bool {
        self.side ^= 1;
        self.frontier = core::mem::replace(&mut self.next, NO_WORDS);
        !self.frontier.is_empty()
    }

    /// It counts as done from now on.
    fn next_of_frontier(&mut self) -> Option<usize> {
        while !self.frontier.is_empty() {
            let (present, next) = sides(self.words.get_mut(self.frontier.start)?, self.side);
            let waiting = *present & !*next;
            if waiting != 0 {
                *next |= waiting & waiting.wrapping_neg();
                return Some(32 * self.frontier.start + bits::lowest(waiting) as usize);
            }
            self.frontier.start += 1;
        }
        None
    }
}

fn sides([even, odd]: &mut [u32; 2], side: usize) -> (&mut u32, &mut u32) {
    if side == 0 { (even, odd) } else { (odd, even) }
}
