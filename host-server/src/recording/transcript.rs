//! A recording in memory, for a player who decides only afterwards whether to keep it.

use crate::game::Game;
use nuggets_core::recording::Journal;
use nuggets_core::{Input, Millis, Name, Round};

/// Over a million moves. A longer round is not kept.
const MOST_BYTES: usize = 16 << 20;

pub(crate) struct Transcript {
    journal: Journal,
    bytes: Vec<u8>,
}

impl Transcript {
    pub(crate) fn begin(now: Millis, game: &Game, round: &Round) -> Self {
        let (mut bytes, name) = (Vec::new(), Name::new(game.name.as_bytes()));
        let write = |more: &[u8]| bytes.extend(more);
        Self { journal: Journal::begin_named(now, game.seed, round, name.as_ref(), write), bytes }
    }

    pub(crate) fn played(&mut self, now: Millis, input: Input<'_>, round: &Round) {
        if self.bytes.len() < MOST_BYTES {
            self.journal.played(now, input, round, |more| self.bytes.extend(more));
        }
    }

    pub(crate) fn finish(&self, round: &Round) -> Option<Vec<u8>> {
        if self.bytes.len() >= MOST_BYTES {
            return None;
        }
        let mut bytes = self.bytes.clone();
        self.journal.clone().finish(round, |more| bytes.extend(more));
        Some(bytes)
    }
}
