//! Who is in which seat.

use super::objection::Objection;
use super::options::{Departure, Seat};
use super::owed::Owed;
use super::replicator::Replicator;
use crate::buffer::Empty;
use crate::capacity::Capacity;
use crate::features::sync;
use crate::game::{Letter, MAX_PLAYERS};

/// Players' seats come before this one, and sync spectators' after it.
pub(super) const CLASSIC_SPECTATOR: u8 = MAX_PLAYERS as u8;

#[derive(Clone)]
pub(super) enum Link {
    Classic(Owed),
    Sync(sync::Field<Replicator>),
}

#[derive(Clone)]
pub(super) struct Session<A> {
    pub(super) number: u8,
    pub(super) address: A,
    /// A session outlives its seat, to say goodbye and to recognise late datagrams.
    pub(super) departure: Option<Departure>,
    pub(super) link: Link,
}

impl<A: Copy> Session<A> {
    pub(super) fn letter(&self) -> Option<Letter> {
        Letter::from_index(self.number.into())
    }

    pub(super) fn is_seated(&self) -> bool {
        self.departure.is_none()
    }

    pub(super) fn classic(&mut self) -> Option<&mut Owed> {
        match &mut self.link {
            Link::Classic(owed) => Some(owed),
            Link::Sync(_) => None,
        }
    }

    pub(super) fn replicator(&self) -> Option<&Replicator> {
        if let Link::Sync(replicator) = &self.link { sync::get(replicator) } else { None }
    }

    pub(super) fn replicator_mut(&mut self) -> Option<&mut Replicator> {
        if let Link::Sync(replicator) = &mut self.link { sync::get_mut(replicator) } else { None }
    }

    pub(super) fn seat(&self) -> Seat<A> {
        let mut seat = Seat::new(self.number, self.address, None);
        seat.is_kicked = self.departure == Some(Departure::Removed);
        if let Some(replicator) = self.replicator() {
            seat.ticket = Some(replicator.ticket);
            seat.idle_rounds = replicator.idle_rounds;
        }
        seat
    }
}

/// The seats of the players that the capacity has room for, and straight after them the spectators'.
pub(super) struct Sessions<A: Copy, C: Capacity>(C::Seats<Option<Session<A>>>);

impl<A: Copy, C: Capacity> Sessions<A, C> {
    pub(super) const fn new() -> Self {
        Self(Empty::EMPTY)
    }

    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    fn index(number: u8) -> Option<usize> {
        let (number, players) = (usize::from(number), C::LIMITS.players);
        match number.checked_sub(CLASSIC_SPECTATOR.into()) {
            Some(spectator) => Some(players + spectator),
            None => Some(number).filter(|number| *number < players),
        }
    }

    /// One more than the highest seat number in use.
    pub(super) fn numbers(&self) -> u8 {
        let absent =
            if self.0.len() > C::LIMITS.players { MAX_PLAYERS - C::LIMITS.players } else { 0 };
        (self.0.len() + absent) as u8
    }

    pub(super) fn get(&self, number: u8) -> Option<&Session<A>> {
        self.0.get(Self::index(number)?)?.as_ref()
    }

    pub(super) fn get_mut(&mut self, number: u8) -> Option<&mut Session<A>> {
        self.0.get_mut(Self::index(number)?)?.as_mut()
    }

    pub(super) fn replicator_mut(&mut self, number: u8) -> Result<&mut Replicator, Objection> {
        self.get_mut(number).and_then(Session::replicator_mut).ok_or(Objection::SeatGone)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Session<A>> {
        self.0.iter().filter_map(Option::as_ref)
    }

    pub(super) fn iter_mut(&mut self) -> impl Iterator<Item = &mut Session<A>> {
        self.0.iter_mut().filter_map(Option::as_mut)
    }

    /// Puts a new session in seat `number`, if the capacity has such a seat.
    pub(super) fn open(&mut self, number: u8, address: A, link: Link) -> Option<&mut Session<A>> {
        let index = Self::index(number)?;
        while self.0.len() <= index && self.0.push(None).is_ok() {}
        Some(self.0.get_mut(index)?.insert(Session { number, address, departure: None, link }))
    }

    /// A seat never used if there is one, so that departed sessions are remembered longest.
    pub(super) fn free_spectator_seat(&self) -> Option<u8> {
        let first = CLASSIC_SPECTATOR + 1;
        let mut seats = first..first + C::LIMITS.spectators as u8;
        let unused = seats.clone().find(|number| self.get(*number).is_none());
        unused.or_else(|| seats.find(|number| !self.get(*number).is_some_and(Session::is_seated)))
    }
}
