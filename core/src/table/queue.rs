//! Who has asked for a seat in the next round.

use crate::capacity::{Capacity, List};
use crate::time::{Millis, Recent};

/// A client that waits asks at least every two seconds, so one silent for longer has gone.
const GONE_MS: u32 = 3000;

pub(super) struct Queue<A: Copy, C: Capacity>(C::Players<(A, Recent)>);

impl<A: Copy + Eq, C: Capacity> Queue<A, C> {
    pub(super) const fn new() -> Self {
        Self(List::EMPTY)
    }

    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// First come, first served: with more than there are letters, the last get none kept.
    pub(super) fn note(&mut self, now: Millis, address: A) {
        self.drop_those_gone(now);
        self.remove(address);
        self.0.add((address, Recent::new(now)));
    }

    pub(super) fn has(&self, address: A) -> bool {
        self.0.iter().any(|(waiting, _)| *waiting == address)
    }

    pub(super) fn remove(&mut self, address: A) {
        self.0.keep(|(waiting, _)| *waiting != address);
    }

    pub(super) fn drop_those_gone(&mut self, now: Millis) {
        self.0.keep(|(_, asked_at)| asked_at.age(now) < GONE_MS);
    }

    /// `None` if they are already.
    pub(super) fn all_gone_at(&self, now: Millis) -> Option<Millis> {
        let left = self.0.iter().map(|(_, asked_at)| asked_at.wait(now, GONE_MS)).max();
        left.filter(|left| *left > 0).map(|left| now.saturating_add(left.into()))
    }

    pub(super) fn others_than(&self, address: A) -> u8 {
        self.0.iter().filter(|(waiting, _)| *waiting != address).count() as u8
    }
}
