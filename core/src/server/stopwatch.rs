//! Turns the host's time into the time of play, and tells it to a timed round.

use super::{Address, Observer, Server};
use crate::capacity::Capacity;
use crate::features::heist;
use crate::round::Input;
use crate::time::{Millis, Recent};

/// A move in a heist takes time, so it is played on a clock that is behind by less than this.
const GRAIN_MS: u32 = 100;

/// While it runs, when play would have begun if it had never been held.
pub(super) struct Stopwatch(Option<Recent>);

impl Stopwatch {
    pub(super) const STOPPED: Self = Self(None);
}

impl<A: Address, C: Capacity> Server<A, C> {
    /// Starts or stops the stopwatch, as the round now needs.
    pub(super) fn follow_clock(&mut self, now: Millis) {
        if let Some(Stopwatch(origin)) = heist::get_mut(&mut self.stopwatch) {
            let game = &self.round.game;
            let fresh = Recent::new(now.wrapping_sub(game.played().into()));
            *origin = game.is_clock_running().then(|| origin.unwrap_or(fresh));
        }
    }

    /// Plays the time, if the round needs it now or for the input that comes `next`. Each is a
    /// record in a recording, so it is told no more finely than matters.
    pub(super) fn tell_time(
        &mut self,
        now: Millis,
        next: Option<Input<'_>>,
        observer: Observer<'_, A, C>,
    ) {
        self.follow_clock(now);
        let Some(Stopwatch(Some(origin))) = heist::get(&self.stopwatch) else { return };
        let (played, told) = (origin.age(now), self.round.game.played());
        let is_due = match next {
            Some(Input::Time(_)) => return,
            // These may stop the clock.
            Some(Input::Hold(_) | Input::Leave(_)) => played > told,
            Some(Input::Move(..)) if self.round.heist().is_some() => played >= told + GRAIN_MS,
            _ => false,
        } || played / 1000 > told / 1000;
        if is_due {
            self.play(now, Input::Time(played), observer);
        }
    }

    /// How long until the next second. A resumed game has yet to start its stopwatch.
    pub(super) fn clock_wait(&self, now: Millis) -> Option<u32> {
        let game = &self.round.game;
        if !game.is_clock_running() {
            return None;
        }
        let Stopwatch(origin) = heist::get(&self.stopwatch)?;
        Some(origin.map_or(0, |origin| origin.wait(now, (game.played() / 1000 + 1) * 1000)))
    }
}
