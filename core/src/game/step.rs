//! Steps, sprints and swaps.

use super::letter::Letter;
use super::moves::Move;
use super::state::Game;
use crate::capacity::Capacity;
use crate::features::sync;
use crate::map::Direction;

/// One step that happened.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub(crate) mover: Letter,
    pub(crate) swapped: Option<Letter>,
    pub(crate) took_pile: bool,
    /// How far the sprint has come with this step; 0 if it is no sprint.
    pub(crate) sprinted: u16,
}

impl<C: Capacity> Game<C> {
    /// Makes a move, reporting each step when it is complete.
    pub(crate) fn press(
        &mut self,
        mover: Letter,
        key: Move,
        mut report: impl FnMut(&mut Self, Step),
    ) {
        if let Some(presses) = self.player_mut(mover).and_then(|p| sync::get_mut(&mut p.presses)) {
            *presses = presses.wrapping_add(1);
        }
        let mut steps = 0;
        while !self.is_over() && !self.is_waiting() && (steps == 0 || key.is_sprint()) {
            let Some(step) = self.step(mover, key.direction(), steps == 0) else { break };
            steps += 1;
            report(self, Step { sprinted: if key.is_sprint() { steps } else { 0 }, ..step });
        }
        // Those who only saw a sprinter go by have the same view as before.
        if steps > 0 {
            self.note_seen(mover);
        }
    }

    fn step(&mut self, mover: Letter, direction: Direction, is_first: bool) -> Option<Step> {
        let from = self.player(mover)?.pos;
        let to = Some(from.step(direction)).filter(|to| self.map.tile(*to).is_spot())?;
        if is_first {
            self.note_seen(mover);
        }
        let swapped = self.player_at(to);
        self.player_mut(mover)?.pos = to;
        if let Some(other) = swapped {
            self.note_seen(other);
            self.player_mut(other)?.pos = from;
            self.look_around(other);
            self.note_seen(other);
            if self.rules.steal {
                self.steal(mover, other);
            }
        }
        let took_pile = self.take_pile(mover, to);
        self.look_around(mover);
        Some(Step { mover, swapped, took_pile, sprinted: 0 })
    }
}
