//! What all the sync sessions of a game share.

use super::options::Options;
use crate::time::Millis;
use crate::wire::sync::{Key, NextRound, Ticket};
use core::hash::Hash;

/// Where the game stands among the rounds at this address. Only a table knows of other rounds.
#[derive(Clone, Copy)]
pub(crate) struct Schedule {
    /// Part of every ticket, so that a datagram from one round is no good in another.
    pub(crate) rounds_over: u32,
    /// `None` if this round is the last.
    pub(crate) next_round: Option<NextRound>,
}

pub(super) struct SyncSettings {
    secret: Option<[u8; 16]>,
    pub(super) timeout_seconds: u16,
    pub(super) has_next_round: bool,
    pub(super) restarts: u32,
    /// When the latest input was played. Once the game is over, that is when it ended.
    pub(super) played_at: Millis,
    /// Part of every cookie for joining. It rises when the server forgets that it has seen a
    /// join, so that a replay of that join can't take a seat.
    pub(super) generation: u32,
    pub(super) spectators: u8,
}

impl SyncSettings {
    pub(super) const NONE: Self = Self {
        secret: None,
        timeout_seconds: 0,
        has_next_round: false,
        restarts: 0,
        played_at: 0,
        generation: 0,
        spectators: 0,
    };

    pub(super) fn start(&mut self, options: &Options) {
        let Options { secret, timeout_seconds, has_next_round, restarts, .. } = *options;
        // A table keeps its secret, and a join from its last round must be no good in this one.
        let generation = if secret == self.secret { self.generation.wrapping_add(1) } else { 0 };
        *self =
            Self { secret, timeout_seconds, has_next_round, restarts, generation, ..Self::NONE };
    }

    pub(super) const fn has_secret(&self) -> bool {
        self.secret.is_some()
    }

    pub(super) fn derive(&self, label: u8, source: &[u8; 8], more: impl Hash) -> [u8; 8] {
        let [a, b, c, d, e, f, g, h] = *source;
        Key(self.secret.unwrap_or_default()).digest(&[label, a, b, c, d, e, f, g, h], more)
    }

    pub(super) fn token(&self, ticket: &Ticket) -> Key {
        let half = |label| u128::from(u64::from_le_bytes(self.derive(label, ticket, ())));
        Key((half(b'k') << 64 | half(b'K')).to_le_bytes())
    }
}
