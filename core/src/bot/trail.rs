//! Weighs every goal in one search, and keeps the first steps to the best.
//!
//! In a heist there are many kinds of goal and many steps a second, so one search has to serve
//! for both. Each cell holds its distance modulo 3, which is enough to find the way back.

use super::memory::Memory;
use super::router::{self, Router, find_spots};
use crate::bits;
use crate::buffer::Empty;
use crate::capacity::Capacity;
use crate::least::least;
use crate::map::{Direction, Pos};
use crate::view::Viewpoint;

/// Three bits each fill a `u64`.
const MOST_STEPS: u16 = 21;
/// The search stops widening where its frontier would pass this, as only a vast hall makes it.
const FRONTIER: usize = 256;

/// The first steps of a way.
#[derive(Clone, Copy, Debug)]
pub(super) struct Trail {
    from: Pos,
    /// The next is in the lowest bits.
    ways: u64,
    len: u16,
    pub(super) goal: Pos,
    /// What the goal was found to cost.
    pub(super) cost: u32,
}

impl Trail {
    pub(super) fn ways(self) -> impl Iterator<Item = Direction> {
        let way = move |step| Direction::ALL.get((self.ways >> (3 * step) & 7) as usize).copied();
        (0..self.len).filter_map(way)
    }

    /// What is left of it, if `me` is on it and short of its end.
    pub(super) fn onward(mut self, me: Pos) -> Option<Self> {
        while self.from != me {
            self.from = self.from.step(self.ways().next()?);
            self.ways >>= 3;
            self.len -= 1;
        }
        (self.len > 0).then_some(self)
    }
}

/// A spot that the search has come to.
#[derive(Clone, Copy)]
pub(super) struct Reached {
    pub(super) pos: Pos,
    pub(super) steps: u32,
    /// Whether the search goes no further from here for lack of room.
    is_at_limit: bool,
}

impl Reached {
    /// The steps that are still to go from here to `target`: none if this is it, and a guess if
    /// the unknown begins here.
    pub(super) fn steps_on_to<C: Capacity>(
        self,
        target: Pos,
        view: &impl Viewpoint,
        memory: &Memory<C>,
    ) -> Option<u32> {
        match self.pos.steps_to(target) {
            0 => Some(0),
            steps => (self.is_at_limit || memory.is_frontier(view, self.pos))
                .then_some(4 + 2 * u32::from(steps)),
        }
    }
}

/// 0 for a cell that is unreached, and otherwise 1 more than its distance modulo 3.
struct Marks<'a>(&'a mut [[u32; 2]]);

impl Marks<'_> {
    #[inline(always)]
    fn get(&self, cell: usize) -> u32 {
        let Some([low, high]) = self.0.get(cell / 32) else { return 0 };
        (low >> (cell % 32) & 1) | (high >> (cell % 32) & 1) << 1
    }

    fn set(&mut self, cell: usize, mark: u32) {
        if let Some([low, high]) = self.0.get_mut(cell / 32) {
            *low |= (mark & 1) << (cell % 32);
            *high |= (mark >> 1) << (cell % 32);
        }
    }
}

const fn mark_for(steps: u32) -> u32 {
    1 + steps % 3
}

impl<C: Capacity> Router<C> {
    /// The way to the other spot whose steps and `handicap` together are least. A spot with no
    /// handicap is no goal.
    pub(super) fn best(
        &mut self,
        view: &impl Viewpoint,
        me: Pos,
        mut handicap: impl FnMut(Reached) -> Option<u32>,
    ) -> Option<Trail> {
        let (size, mut spots) = (view.size(), <C::Cells<u32>>::EMPTY);
        find_spots(view, &mut spots);
        let (mut marks, offsets) = (Marks(self.blank(size)), router::steps(size));
        let mut frontier = heapless::Deque::<u16, FRONTIER>::new();
        let (mut best, mut steps, mut is_at_limit) = (None::<(Reached, u32)>, 0, false);
        marks.set(size.cell(me), mark_for(0));
        frontier.push_back(size.cell(me) as u16).ok()?;
        while let Some(cell) = frontier.pop_front().map(usize::from) {
            steps += u32::from(marks.get(cell) != mark_for(steps));
            let least = best.map_or(u32::MAX, |(_, cost)| cost);
            if steps >= least {
                break;
            }
            is_at_limit |= frontier.len() + Direction::ALL.len() > FRONTIER;
            let reached = Reached { pos: size.pos(cell), steps, is_at_limit };
            let cost = if steps == 0 { None } else { handicap(reached) };
            let cost = cost.map(|handicap| handicap.saturating_add(steps));
            best = cost.filter(|cost| *cost < least).map(|cost| (reached, cost)).or(best);
            for next in offsets.iter().map(|offset| cell.wrapping_add(*offset)) {
                if !is_at_limit && bits::contains(&spots, next) && marks.get(next) == 0 {
                    marks.set(next, mark_for(steps + 1));
                    frontier.push_back(next as u16).ok()?;
                }
            }
        }

        let (Reached { pos: goal, steps, .. }, cost) = best?;
        let (mut from, mut ways, mut way) = (goal, 0u64, 0);
        for nearer in (0..steps).rev() {
            let behind = |way: usize| {
                // Each direction's opposite is its neighbour in the list.
                let back = from.step(*Direction::ALL.get(way ^ 1)?);
                (size.contains(back) && marks.get(size.cell(back)) == mark_for(nearer))
                    .then_some((way, back))
            };
            // Long straight runs can be sprinted.
            (way, from) = behind(way).or_else(|| (0..Direction::ALL.len()).find_map(behind))?;
            ways = ways << 3 | way as u64;
        }
        Some(Trail { from, ways, len: steps.min(MOST_STEPS.into()) as u16, goal, cost })
    }

    /// The way to the nearest of `targets`, through the unknown if that looks shorter.
    pub(super) fn heading_for(
        &mut self,
        view: &impl Viewpoint,
        memory: &Memory<C>,
        targets: impl Iterator<Item = Pos> + Clone,
    ) -> Option<Trail> {
        self.best(view, view.me()?, |reached| {
            let nearest = least(targets.clone(), |target| reached.pos.steps_to(*target).into())?;
            reached.steps_on_to(nearest, view, memory)
        })
    }
}
