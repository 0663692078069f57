//! Brings a game and its clients back after a restart.

use super::owed::Owed;
use super::replicator::Replicator;
use super::sessions::Link;
use super::{Address, Departure, Distance, Observer, Seat, Server};
use crate::capacity::Capacity;
use crate::features::sync;
use crate::round::{Input, Outcome};
use crate::time::Millis;

impl<A: Address, C: Capacity> Server<A, C> {
    /// To resume a game: [`Self::start`] it as before, replay each input that was
    /// [`Event::Played`](super::Event::Played), then [`Self::reseat`] each of its [`Self::seats`].
    pub fn replay(&mut self, input: Input<'_>) -> Outcome {
        self.round.apply(input)
    }

    /// Gives a client of a resumed game its seat back, and owes it the state of the game. Returns
    /// whether it did: the seat of a player who isn't in the game is ignored, and so is that of a
    /// client whom today's options turn away.
    pub fn reseat(&mut self, now: Millis, seat: Seat<A>) -> bool {
        let is_in_game = match seat.letter() {
            Some(letter) => self.round.game.playing.contains(letter),
            None => !self.policy.no_spectators,
        };
        let may_connect = seat.ticket.is_some() || self.check_classic(seat.address).is_ok();
        is_in_game && may_connect && self.reopen(now, seat, None)
    }

    /// Remembers a client that the host sent away before the restart.
    pub(crate) fn reseat_as_kicked(&mut self, now: Millis, seat: Seat<A>) {
        self.reopen(now, seat, Some(Departure::Removed));
    }

    /// Says goodbye to a client that [`Self::reseat`] has turned away.
    pub(crate) fn turn_out(&mut self, now: Millis, seat: Seat<A>, observer: Observer<'_, A, C>) {
        let may_be_told = seat.ticket.is_some() || seat.address.distance() != Distance::Far;
        if may_be_told && self.reopen(now, seat, None) {
            self.dismiss(now, seat.number, Departure::NoLongerAdmitted, observer);
        }
    }

    fn reopen(&mut self, now: Millis, seat: Seat<A>, departure: Option<Departure>) -> bool {
        let link = match (seat.ticket, sync::get_mut(&mut self.sync_settings)) {
            (None, _) if departure.is_some() => Link::Classic(Owed::NOTHING),
            (None, _) => Link::Classic(Owed::resumed(self.round.is_over())),
            (Some(ticket), Some(sync_settings)) if sync_settings.has_secret() => {
                sync_settings.played_at = now;
                let replicator = Replicator::new(now, ticket, seat.idle_rounds, &self.round);
                Link::Sync(sync::field(replicator))
            }
            (Some(_), _) => return false,
        };
        let Some(session) = self.sessions.open(seat.number, seat.address, link) else {
            return false;
        };
        session.departure = departure;
        self.count_spectators();
        true
    }
}
