//! Steps, sprints and swaps.

use super::letter::Letter;
use super::looking::LookScope;
use super::lookout::Lookout;
use super::moves::Move;
use super::state::Game;
use crate::capacity::Capacity;
use crate::features::sync;
use crate::map::{Direction, Pos};

/// One step that happened.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub(crate) mover: Letter,
    pub(crate) swapped: Option<Letter>,
    pub(crate) took_pile: bool,
    /// How far the sprint has come with this step; 0 if it is no sprint.
    pub(crate) sprinted: u16,
}

/// Puts `mover` on the spot `to`, and whoever stood there on `from`. Returns who that was.
pub(crate) fn step_and_swap<'a>(
    places: impl Iterator<Item = (Letter, &'a mut Pos)>,
    mover: Letter,
    (from, to): (Pos, Pos),
) -> Option<Letter> {
    let mut swapped = None;
    for (letter, pos) in places {
        if letter == mover {
            *pos = to;
        } else if *pos == to {
            *pos = from;
            swapped = Some(letter);
        }
    }
    swapped
}

impl<C: Capacity> Game<C> {
    /// Makes a move, reporting each step when it is complete. Until the last step, who sees whom
    /// is out of date, but with `reports_meetings` it holds everyone that the mover has come to see.
    pub(crate) fn press(
        &mut self,
        mover: Letter,
        key: Move,
        reports_meetings: bool,
        mut report: impl FnMut(&mut Self, Step),
    ) {
        self.count_press(mover);
        let Some(player) = self.player_mut(mover) else { return };
        let (mut from, way) = (player.pos, key.direction());
        if self.is_waiting() || !self.has_spot_ahead(from, way) {
            return;
        }
        self.has_begun = true;
        let notice = if reports_meetings { LookScope::Meetings } else { LookScope::Tiles };
        let (mut lookout, mut sprinted) = (Lookout::new(notice, self.map.size().cells()), 0);
        self.note_seen(mover);
        loop {
            let to = from.step(way);
            sprinted += u16::from(key.is_sprint());
            let step = Step { sprinted, ..self.step(mover, from, to) };
            let goes_on = key.is_sprint() && !self.is_over() && self.has_spot_ahead(to, way);
            if goes_on {
                lookout.glance(self, mover, way);
            } else {
                self.look_around(mover, LookScope::Everything);
            }
            report(self, step);
            if !goes_on {
                // Those who only saw a sprinter go by have the same view as before.
                return self.note_seen(mover);
            }
            from = to;
        }
    }

    fn has_spot_ahead(&self, from: Pos, way: Direction) -> bool {
        self.map.grid().is_spot(from.step(way))
    }

    pub(crate) fn count_press(&mut self, mover: Letter) {
        if let Some(presses) = self.player_mut(mover).and_then(|p| sync::get_mut(&mut p.presses)) {
            *presses = presses.wrapping_add(1);
        }
    }

    /// All of a step but the mover's look.
    fn step(&mut self, mover: Letter, from: Pos, to: Pos) -> Step {
        let on_map = self.players.iter_mut().filter(|player| self.playing.contains(player.letter));
        let places = on_map.map(|player| (player.letter, &mut player.pos));
        let swapped = step_and_swap(places, mover, (from, to));
        if let Some(other) = swapped {
            self.note_seen(other);
            self.look_around(other, LookScope::Everything);
            self.note_seen(other);
            if self.rules.steal {
                self.steal(mover, other);
            }
        }
        Step { mover, swapped, took_pile: self.take_pile(mover, to), sprinted: 0 }
    }
}
