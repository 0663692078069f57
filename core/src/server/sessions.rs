//! Who is in which seat.

use super::ledger::Ledger;
use super::options::{Departure, Seat};
use super::owed::Owed;
use crate::capacity::{Capacity, List};
use crate::features::sync;
use crate::game::{Letter, MAX_PLAYERS};

/// Players' seats come before this one, and sync spectators' after it.
pub(super) const CLASSIC_SPECTATOR: u8 = MAX_PLAYERS as u8;

#[derive(Clone)]
pub(super) enum Link {
    Classic(Owed),
    Sync(sync::Field<Ledger>),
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

    pub(super) fn ledger(&self) -> Option<&Ledger> {
        if let Link::Sync(ledger) = &self.link { sync::get(ledger) } else { None }
    }

    pub(super) fn ledger_mut(&mut self) -> Option<&mut Ledger> {
        if let Link::Sync(ledger) = &mut self.link { sync::get_mut(ledger) } else { None }
    }

    pub(super) fn seat(&self) -> Seat<A> {
        let (ticket, version) = self.ledger().map(|l| (l.ticket, l.version)).unzip();
        Seat { number: self.number, address: self.address, ticket, version: version.unwrap_or(1) }
    }
}

pub(super) struct Sessions<A: Copy, C: Capacity> {
    players: C::Players<Option<Session<A>>>,
    classic_spectator: heapless::Vec<Option<Session<A>>, 1, u8>,
    sync_spectators: sync::Field<C::Spectators<Option<Session<A>>>>,
}

impl<A: Copy, C: Capacity> Sessions<A, C> {
    pub(super) const fn new() -> Self {
        Self {
            players: List::EMPTY,
            classic_spectator: List::EMPTY,
            sync_spectators: sync::field(List::EMPTY),
        }
    }

    pub(super) fn clear(&mut self) {
        self.players.clear();
        self.classic_spectator.clear();
        sync::get_mut(&mut self.sync_spectators).into_iter().for_each(List::clear);
    }

    /// One more than the highest seat number in use.
    pub(super) fn numbers(&self) -> u8 {
        CLASSIC_SPECTATOR + 1 + sync::get(&self.sync_spectators).map_or(0, |all| all.len() as u8)
    }

    pub(super) fn get(&self, number: u8) -> Option<&Session<A>> {
        match usize::from(number).checked_sub(CLASSIC_SPECTATOR.into()) {
            None => self.players.get(usize::from(number)),
            Some(index @ 1..) => sync::get(&self.sync_spectators)?.get(index - 1),
            Some(index) => self.classic_spectator.get(index),
        }?
        .as_ref()
    }

    #[cfg_attr(target_os = "none", inline(never))]
    fn slot(&mut self, number: u8) -> Option<&mut Option<Session<A>>> {
        match usize::from(number).checked_sub(CLASSIC_SPECTATOR.into()) {
            None => self.players.get_mut(usize::from(number)),
            Some(index @ 1..) => sync::get_mut(&mut self.sync_spectators)?.get_mut(index - 1),
            Some(index) => self.classic_spectator.get_mut(index),
        }
    }

    pub(super) fn get_mut(&mut self, number: u8) -> Option<&mut Session<A>> {
        self.slot(number)?.as_mut()
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Session<A>> {
        (0..self.numbers()).filter_map(|number| self.get(number))
    }

    /// Puts a new session in seat `number`, if the capacity has such a seat.
    pub(super) fn open(&mut self, number: u8, address: A, link: Link) -> Option<&mut Session<A>> {
        while self.slot(number).is_none() {
            match number {
                ..CLASSIC_SPECTATOR => self.players.add(None),
                CLASSIC_SPECTATOR => self.classic_spectator.add(None),
                _ => sync::get_mut(&mut self.sync_spectators)?.add(None),
            }
            .then_some(())?;
        }
        Some(self.slot(number)?.insert(Session { number, address, departure: None, link }))
    }

    /// A seat never used if there is one, so that departed sessions are remembered longest.
    pub(super) fn free_spectator_seat(&self) -> Option<u8> {
        let first = CLASSIC_SPECTATOR + 1;
        let mut seats = first..first + C::Spectators::<u8>::CAPACITY as u8;
        let unused = seats.clone().find(|number| self.get(*number).is_none());
        unused.or_else(|| seats.find(|number| !self.get(*number).is_some_and(Session::is_seated)))
    }
}
