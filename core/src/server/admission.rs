//! Who may have a seat, and how they are given it or turned away.
//!
//! A server alone decides in [`Server::admit`]. A table has more to weigh, so it makes the decision
//! itself, and calls the same steps.

use super::classic::Farewell;
use super::owed::Owed;
use super::rate_limit::Limited;
use super::replicator::Replicator;
use super::request::{Applicant, Protocol, Role};
use super::sessions::{CLASSIC_SPECTATOR, Link};
use super::sync::HandshakeReply;
use super::{Address, Departure, Distance, Event, Objection, Observer, OneOffReply, Server};
use crate::capacity::Capacity;
use crate::features::sync;
use crate::game::{Letter, Name};
use crate::round::{Input, Outcome};
use crate::time::Millis;
use crate::wire::sync::Dismissal;

/// Someone who is let in.
#[derive(Clone, Copy)]
pub(crate) struct Entrant<'a, A> {
    pub(crate) address: A,
    pub(crate) applicant: &'a Applicant<'a>,
    /// As [`Seat::idle_rounds`](super::Seat::idle_rounds).
    pub(crate) idle_rounds: u8,
}

impl<A: Address, C: Capacity> Server<A, C> {
    // Not inlined: its frame would otherwise lie on the stack under every move.
    #[cfg_attr(target_os = "none", inline(never))]
    pub(super) fn admit(
        &mut self,
        now: Millis,
        from: A,
        applicant: &Applicant<'_>,
        observer: Observer<'_, A, C>,
    ) -> Result<(), Objection> {
        let result = self.find_seat(now, from, applicant, observer);
        if let Err(why) = result
            && why != Objection::TooOften
            && self.may_answer(now, from)
        {
            self.refuse(from, applicant, why);
        }
        result
    }

    fn find_seat(
        &mut self,
        now: Millis,
        from: A,
        applicant: &Applicant<'_>,
        observer: Observer<'_, A, C>,
    ) -> Result<(), Objection> {
        let name = self.check_options(from, applicant)?;
        if name.is_some() && !self.round.game.has_letter_left() {
            return Err(Objection::Full);
        }
        self.limit_joins(now, from, applicant)?;
        let entrant = Entrant { address: from, applicant, idle_rounds: 0 };
        match name {
            Some(name) => self.seat_player(now, entrant, Input::Join(name), observer).map(drop),
            None => self.seat_spectator(now, entrant, observer),
        }
    }

    /// Holds an applicant to the server's [`Options`](super::Options). Gives a player's name.
    pub(crate) fn check_options<'a>(
        &self,
        from: A,
        applicant: &'a Applicant<'_>,
    ) -> Result<Option<&'a Name>, Objection> {
        if applicant.join().is_none() {
            self.check_classic(from)?;
        }
        match &applicant.role {
            _ if self.round.is_over() => Err(Objection::AlreadyOver),
            Role::Player(name) => Ok(Some(name)),
            Role::Nameless => Err(Objection::NoName),
            Role::Spectator if self.policy.no_spectators => Err(Objection::NoSpectators),
            Role::Spectator => Ok(None),
        }
    }

    /// A classic join can be forged, and would aim a stream of displays at whoever it names.
    pub(crate) fn check_classic(&self, from: A) -> Result<(), Objection> {
        if self.policy.no_classic {
            Err(Objection::NoClassic)
        } else if from.distance() == Distance::Far {
            Err(Objection::Far)
        } else {
            Ok(())
        }
    }

    pub(crate) fn limit_joins(
        &mut self,
        now: Millis,
        from: A,
        applicant: &Applicant<'_>,
    ) -> Result<(), Objection> {
        let kind = if applicant.join().is_some() { Limited::SyncJoin } else { Limited::Welcome };
        if self.limiter.allows(now, kind, from) { Ok(()) } else { Err(Objection::TooOften) }
    }

    /// Whether one more answer to someone without a seat is within their host's allowance.
    pub(crate) fn may_answer(&mut self, now: Millis, to: A) -> bool {
        self.limiter.allows(now, Limited::Refusal, to)
    }

    /// Tells an applicant why they have no seat.
    pub(crate) fn refuse(&mut self, to: A, applicant: &Applicant<'_>, why: Objection) {
        if let Protocol::Classic(len) = applicant.protocol {
            return self.answer(to, OneOffReply::Classic(Farewell::Refused(why, len)));
        }
        let Some(join) = applicant.join() else { return };
        let dismissal = match why {
            Objection::NoName => Dismissal::NoName,
            Objection::NoSpectators => Dismissal::NoSpectators,
            Objection::AlreadyOver | Objection::NextRound => Dismissal::AlreadyOver,
            Objection::NotPrivate => Dismissal::NotPrivate,
            Objection::NoPassword => Dismissal::NoPassword,
            Objection::WrongPassword => Dismissal::WrongPassword,
            Objection::Removed => Dismissal::Removed,
            #[cfg(feature = "lobby")]
            Objection::Banned => Dismissal::Banned,
            Objection::Idle => Dismissal::Idle,
            _ => Dismissal::Full,
        };
        // There may be room later, and a replay of this join mustn't take it.
        if matches!(why, Objection::Full | Objection::NextRound) {
            self.forget_joins();
        }
        self.answer_sync(to, HandshakeReply::Dismiss(join.ticket, dismissal));
    }

    #[cfg(feature = "lobby")]
    pub(crate) fn takes_spectators(&self) -> bool {
        !self.policy.no_spectators
    }

    pub(crate) fn has_spectator_seat(&self) -> bool {
        !self.policy.no_spectators && self.sessions.free_spectator_seat().is_some()
    }

    pub(crate) fn seat_spectator(
        &mut self,
        now: Millis,
        entrant: Entrant<'_, A>,
        observer: Observer<'_, A, C>,
    ) -> Result<(), Objection> {
        let number = if entrant.applicant.join().is_some() {
            self.sessions.free_spectator_seat().ok_or(Objection::Full)?
        } else {
            self.dismiss(now, CLASSIC_SPECTATOR, Departure::Replaced, observer);
            CLASSIC_SPECTATOR
        };
        self.seat(now, number, entrant, observer);
        Ok(())
    }

    /// Gives a player the letter that a `Join`, a `TakeOver` or a `Return` leads to.
    pub(crate) fn seat_player(
        &mut self,
        now: Millis,
        entrant: Entrant<'_, A>,
        input: Input<'_>,
        observer: Observer<'_, A, C>,
    ) -> Result<Letter, Objection> {
        // A client that crashed may be back before its player has left the map.
        if let Input::Return(letter) = input
            && self.round.game.playing.contains(letter)
        {
            self.seat(now, letter.index() as u8, entrant, observer);
            return Ok(letter);
        }
        let outcome = self.round.apply(input);
        let Outcome::Joined(letter) = outcome else { return Err(Objection::Full) };
        self.seat(now, letter.index() as u8, entrant, observer);
        self.announce_input(now, input, outcome, observer);
        Ok(letter)
    }

    fn seat(
        &mut self,
        now: Millis,
        number: u8,
        Entrant { address, applicant, idle_rounds }: Entrant<'_, A>,
        observer: Observer<'_, A, C>,
    ) {
        // The seat's last session is about to be forgotten, so a replay of its join must be no good.
        if self.sessions.get(number).is_some_and(|session| session.replicator().is_some()) {
            self.forget_joins();
        }
        let link = if let Some(join) = applicant.join() {
            let replicator = Replicator::new(now, join.ticket, idle_rounds, &self.round);
            Link::Sync(sync::field(replicator))
        } else {
            // A goodbye that is still owed to this address would now end the wrong session.
            for session in self.sessions.iter_mut().filter(|session| session.address == address) {
                if let Some(owed) = session.classic() {
                    *owed = Owed::NOTHING;
                }
            }
            Link::Classic(Owed::welcome(number < CLASSIC_SPECTATOR))
        };
        if let Some(session) = self.sessions.open(number, address, link) {
            let seat = session.seat();
            self.count_spectators();
            self.serve_first(number);
            observer(self, Event::Seated(seat));
        }
    }
}
