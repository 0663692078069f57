//! Keeps people's letters from round to round. Letters are given out in order, so those who were
//! expected wait until all have come, and are then seated in the order of the letters that they had.

use crate::capacity::{Capacity, MAX_PLAYERS};
use crate::game::{Letter, Letters, Name};
use crate::least::least;
use crate::round::Identity;
use crate::server::{Address, Applicant, Observer, Protocol, Role};
use crate::table::Table;
use crate::table::stages::Stage;
use crate::time::Millis;
use crate::wire::sync::Join;

#[derive(Clone)]
pub(super) struct Arrival<A> {
    address: A,
    name: Name,
    /// But for its name.
    join: Join<'static>,
    last_letter: Option<Letter>,
}

impl<A: Address, C: Capacity, const BOTS: usize> Table<A, C, BOTS> {
    /// Returns whether the applicant is to wait for the others.
    pub(in crate::table) fn put_off_seating(
        &mut self,
        address: A,
        applicant: &Applicant<'_>,
        name: &Name,
        identity: Option<Identity>,
    ) -> bool {
        let Some(&Join { ticket, cookie, member, .. }) = applicant.join() else { return false };
        if !self.lobby.countdown.is_on || !matches!(self.stage, Stage::Gathering { .. }) {
            return false;
        }
        let total = self.lobby.totals.of(name, identity.map(|identity| identity.player), false);
        let arrival = Arrival {
            address,
            name: name.clone(),
            join: Join { ticket, cookie, name: None, member },
            last_letter: total.and_then(|total| total.letter),
        };
        self.lobby.arrivals.retain(|earlier| earlier.address != address);
        self.lobby.arrivals.push(arrival).is_ok()
    }

    pub(in crate::table) fn has_gathered(&self) -> bool {
        self.queue
            .addresses()
            .all(|address| self.lobby.arrivals.iter().any(|it| it.address == address))
    }

    pub(in crate::table) fn seat_gathered(&mut self, now: Millis, observer: Observer<'_, A, C>) {
        while let Some(Arrival { address, name, join, .. }) = self.next_arrival(now, observer) {
            self.lobby.arrivals.retain(|arrival| arrival.address != address);
            // A repeat of their join may have been seated meanwhile, and must keep its session.
            if self.server.seats().any(|seat| seat.ticket == Some(join.ticket)) {
                continue;
            }
            let applicant = Applicant { role: Role::Player(name), protocol: Protocol::Sync(join) };
            let _told_if_refused = self.admit(now, address, &applicant, observer);
        }
        let is_empty = self.round().game.people() == Letters::NONE;
        self.lobby.countdown.holds_round = self.lobby.countdown.is_on && is_empty;
    }

    /// A letter that nobody had goes to a bot, or else to a newcomer.
    fn next_arrival(&mut self, now: Millis, observer: Observer<'_, A, C>) -> Option<Arrival<A>> {
        let place = |arrival: &Arrival<A>| arrival.last_letter.map_or(MAX_PLAYERS, Letter::index);
        let first = least(self.lobby.arrivals.iter(), |arrival| place(arrival) as u32)?.clone();
        while first.last_letter.is_some() && place(&first) > self.round().game.players.len() {
            if !self.hire_bot(now, observer) {
                let newcomer = self.lobby.arrivals.iter().find(|it| it.last_letter.is_none());
                return Some(newcomer.cloned().unwrap_or(first));
            }
        }
        Some(first)
    }
}
