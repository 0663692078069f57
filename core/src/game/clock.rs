//! The clock of a timed game. It moves only when it is told the time, so a replay has it too.

use super::letter::Letters;
use super::state::Game;
use crate::capacity::Capacity;
use crate::features::heist;
use core::fmt;

/// The clock of a timed round. It prints the time left as minutes and seconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Clock {
    /// Until the bell, rounded up.
    pub seconds_left: u16,
    /// The length of the round.
    pub seconds: u16,
}

impl fmt::Display for Clock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seconds = self.seconds_left % 60;
        write!(f, "{}:{}{}", self.seconds_left / 60, seconds / 10, seconds % 10)
    }
}

impl<C: Capacity> Game<C> {
    /// Milliseconds of play.
    pub(crate) fn played(&self) -> u32 {
        heist::get(&self.played).map_or(0, |played| *played)
    }

    pub(crate) fn clock(&self) -> Option<Clock> {
        let seconds = self.rules.time_limit()?;
        Some(Clock { seconds_left: seconds.saturating_sub((self.played() / 1000) as u16), seconds })
    }

    pub(crate) fn is_clock_running(&self) -> bool {
        self.rules.time_limit().is_some()
            && !self.is_over()
            && !self.is_waiting()
            && self.playing != Letters::NONE
    }

    /// Moves the clock on to `millis` of play, which may ring the bell.
    pub(crate) fn set_clock(&mut self, millis: u32) {
        let Some(before) = self.clock() else { return };
        self.has_begun = true;
        let bell = u32::from(before.seconds) * 1000;
        self.played = heist::field(millis.min(bell));
        self.changes.clock = heist::field(self.clock() != Some(before));
        if millis >= bell {
            self.end();
        }
    }
}
