//! Steps, sprints and swaps.

use super::letter::Letter;
use super::looking::LookScope;
use super::moves::Move;
use super::sprint_sight::SprintSight;
use super::state::Game;
use crate::capacity::Capacity;
use crate::features::sync;
use crate::map::{Direction, Pos};

/// What happened in one step. The round's mode decides what that is worth.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub(crate) mover: Letter,
    pub(crate) swapped: Option<Letter>,
    /// The nuggets of the pile that the step took off the map, or 0.
    pub(crate) found: u16,
    /// How far the sprint has come with this step; 0 if it is no sprint.
    pub(crate) sprinted: u16,
}

/// What the round's mode made of a step, for one of the players in it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Takings {
    pub(crate) banked: u16,
    /// The load that they now have.
    pub(crate) carried: u16,
    pub(crate) has_robbed: bool,
}

/// For the mover, and then for whoever was swapped with.
pub(crate) type Score = [Takings; 2];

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
    /// Makes a move, and returns how many steps it took: 0 if it is blocked.
    ///
    /// Each step is given to `score`, which may end the game. Then the mover looks around, and
    /// `report` gets the step and what `score` returned. Mid-sprint, `Player::sees` is stale.
    /// With `reports_meetings` it at least includes everyone that the mover has seen so far.
    pub(crate) fn make_move(
        &mut self,
        mover: Letter,
        key: Move,
        reports_meetings: bool,
        mut score: impl FnMut(&mut Self, Step) -> Score,
        mut report: impl FnMut(&mut Self, Step, Score),
    ) -> u16 {
        let Some(player) = self.player(mover) else { return 0 };
        let (mut from, way) = (player.pos, key.direction());
        if !self.has_spot_ahead(from, way) {
            return 0;
        }
        self.has_begun = true;
        let scope = if reports_meetings { LookScope::Meetings } else { LookScope::Tiles };
        let mut sprint_sight = SprintSight::new(scope, self.map.size().cells());
        let mut steps = 0;
        self.mark_views_changed(mover);
        loop {
            let to = from.step(way);
            steps += 1;
            let sprinted = if key.is_sprint() { steps } else { 0 };
            let step = Step { sprinted, ..self.step(mover, from, to) };
            let scored = score(self, step);
            let goes_on = key.is_sprint() && !self.is_over() && self.has_spot_ahead(to, way);
            if goes_on {
                sprint_sight.look_in_passing(self, mover, way);
            } else {
                self.look_around(mover, LookScope::Everything);
            }
            report(self, step, scored);
            if !goes_on {
                // Those who only saw a sprinter go by have the same view as before.
                self.mark_views_changed(mover);
                return steps;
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

    /// Makes one step, with any swap and pick-up. The caller does the mover's look.
    fn step(&mut self, mover: Letter, from: Pos, to: Pos) -> Step {
        let on_map = self.players.iter_mut().filter(|player| self.playing.contains(player.letter));
        let places = on_map.map(|player| (player.letter, &mut player.pos));
        let swapped = step_and_swap(places, mover, (from, to));
        if let Some(other) = swapped {
            self.mark_views_changed(other);
            self.look_around(other, LookScope::Everything);
            self.mark_views_changed(other);
        }
        Step { mover, swapped, found: self.take_pile(to), sprinted: 0 }
    }
}
