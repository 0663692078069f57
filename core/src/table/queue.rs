//! Who has asked for a seat in the next round.

use crate::buffer::Empty;
use crate::capacity::Capacity;
use crate::time::{Millis, Recent};

/// After so many rounds in a row without a key, a player only watches.
pub(super) const IDLE_ROUNDS: u8 = 2;
/// A client that waits asks at least every two seconds, so one silent for longer has gone.
const GONE_MS: u32 = 3000;

#[derive(Clone, Copy)]
struct Waiting<A> {
    address: A,
    asked_at: Recent,
    idle_rounds: u8,
}

pub(super) struct Queue<A: Copy, C: Capacity>(C::Seats<Waiting<A>>);

impl<A: Copy + Eq, C: Capacity> Queue<A, C> {
    pub(super) const fn new() -> Self {
        Self(Empty::EMPTY)
    }

    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    #[cfg(not(feature = "lobby"))]
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// First come, first served: with more than there are letters, the last get none kept.
    pub(super) fn note(&mut self, now: Millis, address: A, idle_rounds: u8) {
        self.drop_those_gone(now);
        self.remove(address);
        if idle_rounds >= IDLE_ROUNDS || self.players_other_than(address) < C::LIMITS.players {
            let _has_room =
                self.0.push(Waiting { address, asked_at: Recent::new(now), idle_rounds });
        }
    }

    pub(super) fn addresses(&self) -> impl Iterator<Item = A> {
        self.0.iter().map(|waiting| waiting.address)
    }

    pub(super) fn has(&self, address: A) -> bool {
        self.0.iter().any(|waiting| waiting.address == address)
    }

    /// In how many rounds in a row the client at this address has pressed no key.
    pub(super) fn idle(&self, address: A) -> u8 {
        let waiting = self.0.iter().find(|waiting| waiting.address == address);
        waiting.map_or(0, |waiting| waiting.idle_rounds)
    }

    pub(super) fn remove(&mut self, address: A) {
        self.0.retain(|waiting| waiting.address != address);
    }

    pub(super) fn drop_those_gone(&mut self, now: Millis) {
        self.0.retain(|waiting| waiting.asked_at.age(now) < GONE_MS);
    }

    /// `None` if they are already.
    pub(super) fn all_gone_at(&self, now: Millis) -> Option<Millis> {
        let left = self.0.iter().map(|waiting| waiting.asked_at.wait(now, GONE_MS)).max();
        left.filter(|left| *left > 0).map(|left| now.saturating_add(left.into()))
    }

    /// How many letters are kept for others. Those who will only watch need none.
    pub(super) fn players_other_than(&self, address: A) -> usize {
        let others = self.0.iter().filter(|waiting| waiting.address != address);
        others.filter(|waiting| waiting.idle_rounds < IDLE_ROUNDS).count()
    }
}
