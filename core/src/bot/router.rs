//! Finds the fewest keys to a goal, on a map that is only partly known.
//!
//! A chip has no room for a queue, so the search keeps two bits for each cell and goes a whole
//! frontier at a time. That leaves no room for the way back either: one flood finds the nearest
//! goal, and a second, from that goal, finds the first key.

use crate::buffer::Empty;
use crate::capacity::{Capacity, Desktop};
use crate::game::Move;
use crate::map::{Direction, Pos, Size};
use crate::view::Viewpoint;
use core::fmt;
use core::ops::Range;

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

fn behind(pos: Pos, way: Direction) -> Pos {
    let (rows, columns) = way.offset();
    Pos {
        row: pos.row.wrapping_add_signed(-rows),
        column: pos.column.wrapping_add_signed(-columns),
    }
}

/// Scratch space for finding routes: two bits for each cell. The work is bounded by the number of
/// spots that the player knows.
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
        let mut flood = self.flood(view.size(), me);
        while flood.advance() {
            while let Some(from) = flood.next_of_frontier() {
                for way in Direction::ALL {
                    // A sprint from a spot already done has been this way, to the same end.
                    let sprints = gait == Gait::Sprints && !flood.is_done(behind(from, way));
                    let first = from.step(way);
                    if flood.is_reached(first) && !sprints {
                        continue;
                    }
                    let key = if sprints { Move::Sprint(way) } else { Move::Step(way) };
                    let mut end = None;
                    for spot in view.track(from, key) {
                        if !flood.is_reached(spot) && is_goal(spot) {
                            return self.towards(view, me, gait, spot);
                        } else if flood.is_done(spot) {
                            end = None;
                            break;
                        } else if end.replace(spot).is_none() {
                            flood.reach(spot);
                        }
                    }
                    if let Some(end) = end {
                        flood.reach(end);
                    }
                }
            }
        }
        None
    }

    /// The way from `me` to one other spot.
    pub fn towards(
        &mut self,
        view: &impl Viewpoint,
        me: Pos,
        gait: Gait,
        goal: Pos,
    ) -> Option<Route> {
        if me == goal || !view.tile(goal).is_spot() {
            return None;
        }
        let mut flood = self.flood(view.size(), goal);
        while !flood.is_reached(me) {
            if !flood.advance() {
                return None;
            }
            while let Some(to) = flood.next_of_frontier() {
                for way in Direction::ALL {
                    let may_sprint_here = gait == Gait::Sprints
                        && (to == goal || !view.tile(behind(to, way)).is_spot());
                    if may_sprint_here || !flood.is_reached(to.step(way)) {
                        let back =
                            if may_sprint_here { Move::Sprint(way) } else { Move::Step(way) };
                        view.track(to, back).for_each(|from| flood.reach(from));
                    }
                }
            }
        }
        // All that is done is nearer to the goal than the player is.
        let leads_nearer = |key: &Move| {
            view.track(me, *key).any(|spot| spot == goal)
                || flood.is_done(view.track(me, *key).last().unwrap_or(me))
        };
        let sprints = if gait == Gait::Sprints { &Direction::ALL[..] } else { &[] };
        let steps = Direction::ALL.iter().map(|way| Move::Step(*way));
        let key = sprints.iter().map(|way| Move::Sprint(*way)).chain(steps).find(leads_nearer)?;
        Some(Route { key, goal })
    }

    pub(super) fn blank(&mut self, size: Size) -> &mut [[u32; 2]] {
        self.words.clear();
        let _fits = self.words.resize(size.cells().div_ceil(32), [0; 2]);
        &mut self.words
    }

    fn flood(&mut self, size: Size, start: Pos) -> Flood<'_> {
        let mut flood =
            Flood { size, words: self.blank(size), frontier: 0..0, next: None, side: 0 };
        flood.reach(start);
        flood
    }
}

impl<C: Capacity> fmt::Debug for Router<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Router").finish_non_exhaustive()
    }
}

/// A cell with neither bit is unreached, and one with both is done. One with only the bit of `side`
/// is in the frontier, and one with only the other is in the next frontier.
struct Flood<'a> {
    size: Size,
    words: &'a mut [[u32; 2]],
    side: usize,
    /// The words that may hold some of the frontier, and of the next.
    frontier: Range<usize>,
    next: Option<Range<usize>>,
}

impl Flood<'_> {
    fn bits(&self, pos: Pos) -> [bool; 2] {
        if !self.size.contains(pos) {
            return [false; 2];
        }
        let cell = self.size.cell(pos);
        let words = self.words.get(cell / 32);
        words.map_or([false; 2], |words| words.map(|word| word >> (cell % 32) & 1 != 0))
    }

    fn is_reached(&self, pos: Pos) -> bool {
        self.bits(pos) != [false; 2]
    }

    fn is_done(&self, pos: Pos) -> bool {
        self.bits(pos) == [true; 2]
    }

    fn reach(&mut self, pos: Pos) {
        let (cell, is_new) = (self.size.cell(pos), !self.is_reached(pos));
        let index = cell / 32;
        if is_new && let Some(words) = self.words.get_mut(index) {
            *sides(words, self.side).1 |= 1 << (cell % 32);
            let next = self.next.take().unwrap_or(index..index);
            self.next = Some(next.start.min(index)..next.end.max(index + 1));
        }
    }

    /// Makes the next frontier the present one, if there is any.
    fn advance(&mut self) -> bool {
        self.side ^= 1;
        let Some(next) = self.next.take() else { return false };
        self.frontier = next;
        true
    }

    /// It counts as done from now on.
    fn next_of_frontier(&mut self) -> Option<Pos> {
        while !self.frontier.is_empty() {
            let (present, next) = sides(self.words.get_mut(self.frontier.start)?, self.side);
            let waiting = *present & !*next;
            if waiting != 0 {
                *next |= waiting & waiting.wrapping_neg();
                let cell = 32 * self.frontier.start + waiting.trailing_zeros() as usize;
                return Some(self.size.pos(cell));
            }
            self.frontier.start += 1;
        }
        None
    }
}

fn sides([even, odd]: &mut [u32; 2], side: usize) -> (&mut u32, &mut u32) {
    if side == 0 { (even, odd) } else { (odd, even) }
}
