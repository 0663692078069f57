//! Stands in for `lobby/` in a build without that feature.

use super::Table;
use crate::capacity::Capacity;
use crate::game::Name;
use crate::round::Identity;
use crate::server::{Address, Applicant, Objection, Observer, Transmit};
use crate::time::Millis;
use core::marker::PhantomData;

pub(super) struct Lobby<A, C>(PhantomData<(A, C)>);

impl<A, C> Lobby<A, C> {
    pub(super) const fn new() -> Self {
        Self(PhantomData)
    }
}

impl<A: Address, C: Capacity, const BOTS: usize> Table<A, C, BOTS> {
    pub(super) fn check_bans(&self, _: A, _: &Applicant<'_>) -> Result<(), Objection> {
        Ok(())
    }

    pub(super) fn put_off_seating(
        &mut self,
        _: A,
        _: &Applicant<'_>,
        _: &Name,
        _: Option<Identity>,
    ) -> bool {
        false
    }

    pub(super) fn has_gathered(&self) -> bool {
        self.queue.is_empty()
    }

    pub(super) fn seat_gathered(&mut self, _: Millis, _: Observer<'_, A, C>) {}

    pub(super) fn enter_lobby(
        &mut self,
        _: Millis,
        _: A,
        _: &Applicant<'_>,
        _: Option<Identity>,
        _: Result<(), Objection>,
    ) {
    }

    pub(super) fn leave_lobby(&mut self, _: u8) {}

    pub(super) fn tend_lobby(&mut self, _: Millis) {}

    pub(super) fn is_held_for_lobby(&self) -> bool {
        false
    }

    pub(super) fn is_everyone_kept_waiting(&self) -> bool {
        false
    }

    pub(super) fn reopen_lobby(&mut self, _: Millis) {}

    pub(super) fn emit_lobby(&mut self, _: Millis, _: &mut [u8]) -> Option<Transmit<A>> {
        None
    }

    pub(super) fn or_lobby_timer(&self, _: Millis, other: Option<Millis>) -> Option<Millis> {
        other
    }
}
