//! What only a table asks of its server. A program with no table has none of this code.

use super::allowance::Limited;
use super::ledger::Ledger;
use super::sessions::Link;
use super::sync::{Answer, Purpose};
use super::{Address, Objection, Observer, Server};
use crate::capacity::Capacity;
use crate::features::sync;
use crate::game::{Letter, Name};
use crate::round::{Input, Outcome};
use crate::time::Millis;
use crate::wire::sync::{Dismissal, Join};

impl<A: Address, C: Capacity> Server<A, C> {
    pub(crate) fn seat_bot(
        &mut self,
        now: Millis,
        name: &Name,
        observer: Observer<'_, A, C>,
    ) -> Outcome {
        let outcome = self.play(now, Input::Join(name), observer);
        if let Outcome::Joined(letter) = outcome {
            self.door.bots.set(letter, true);
        }
        outcome
    }

    pub(crate) fn take_over_from_bot(&mut self, name: &Name) -> Option<Letter> {
        let letter = self.door.bots.first()?;
        self.door.bots.set(letter, false);
        self.round.apply(Input::TakeOver(letter, name));
        Some(letter)
    }

    pub(crate) fn is_sealed(&self, join: &Join<'_>, datagram: &[u8]) -> bool {
        self.terms().is_some_and(|terms| terms.token(&join.ticket).has_sealed(datagram))
    }

    /// Whether a sealed join is one that [`Self::handle`] would find a seat for, or refuse.
    pub(crate) fn is_newcomer(&self, join: &Join<'_>, from: A) -> bool {
        let cookie = self.terms().map(|terms| Purpose::Join.cookie(terms, &join.ticket, from));
        cookie == Some(join.cookie)
            && self.sessions.iter().all(|s| s.seat().ticket != Some(join.ticket))
    }

    pub(crate) fn object(&mut self, objection: Option<Objection>) {
        self.objection = objection;
    }

    /// Whether a question from someone without a seat is within their allowance.
    pub(crate) fn may_answer(&mut self, now: Millis, from: A) -> bool {
        self.limiter.allows(now, Limited::Refusal, from)
    }

    pub(crate) fn turn_away(
        &mut self,
        now: Millis,
        from: A,
        join: &Join<'_>,
        objection: Objection,
    ) {
        let why = match objection {
            Objection::Password => Dismissal::Password,
            Objection::Removed => Dismissal::Removed,
            _ => Dismissal::Full,
        };
        self.object(Some(objection));
        if self.may_answer(now, from) {
            self.answer_sync(from, Answer::Dismiss(join.ticket, why.in_version(join.version)));
        }
    }

    pub(crate) fn grant(
        &mut self,
        now: Millis,
        (letter, experience): (Letter, u32),
        observer: Observer<'_, A, C>,
    ) {
        let input = Input::Grant(letter, experience);
        if self.round.apply(input) == Outcome::Done {
            self.spread(now, input, Outcome::Done, observer);
        }
    }

    /// Gives `letter` to a new session of the player who had it, in place of any that has it still.
    pub(crate) fn give_back(
        &mut self,
        now: Millis,
        letter: Letter,
        (from, join): (A, &Join<'_>),
        observer: Observer<'_, A, C>,
    ) {
        if !self.limiter.allows(now, Limited::SyncJoin, from) {
            return self.object(Some(Objection::TooOften));
        }
        let outcome = self.round.apply(Input::Return(letter));
        // The session that had the seat is forgotten, so a replay of its join must be no good.
        sync::get_mut(&mut self.terms).into_iter().for_each(|terms| terms.forget_joins());
        if outcome == Outcome::Full {
            return self.turn_away(now, from, join, Objection::Full);
        }
        self.object(None);
        let ledger = Ledger::new(now, join.ticket, join.version, &self.round);
        self.seat(letter.index() as u8, from, Link::Sync(sync::field(ledger)), observer);
        if outcome != Outcome::Refused {
            self.spread(now, Input::Return(letter), outcome, observer);
        }
    }
}
