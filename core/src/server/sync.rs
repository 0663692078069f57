//! Serves sync clients: admits them, and takes in what they send.

use super::allowance::Limited;
use super::ledger::Ledger;
use super::sessions::{Link, Session};
use super::terms::Terms;
use super::{Address, Departure, Event, Objection, Observer, Server};
use crate::bytes::Writer;
use crate::capacity::Capacity;
use crate::features::sync;
use crate::game::{Letter, Move, Name};
use crate::round::Input;
use crate::time::{Millis, Recent};
use crate::wire::classic::{self, Request};
use crate::wire::sync::{
    Cookie, Dismissal, Invite, Join, NoSession, Offer, Report, Ticket, ToClient, ToServer,
};

/// How long the server waits, after the game, for the standings to be acknowledged.
const LINGER_MS: u32 = 10_000;

/// Each is no longer than the datagram that it answers, so it is safe to send to any address.
#[derive(Clone, Copy)]
pub(super) enum Answer {
    Invite(Offer),
    Probe(Ticket, Purpose),
    Dismiss(Ticket, Dismissal),
    NoSession(NoSession),
}

#[derive(Clone, Copy)]
pub(super) enum Purpose {
    Join,
    /// After this many changes of address, so that each spends the cookies from before it.
    NewAddress(u8),
}

impl Purpose {
    pub(super) fn cookie(self, terms: &Terms, ticket: &Ticket, address: impl Address) -> Cookie {
        let (label, generation) = match self {
            Self::Join => (b'j', terms.generation),
            Self::NewAddress(changes) => (b'm', changes.into()),
        };
        terms.derive(label, ticket, (terms.restarts, generation, address))
    }
}

impl Answer {
    pub(super) fn emit(self, now: Millis, terms: &Terms, to: impl Address, out: &mut Writer<'_>) {
        let (ticket, message) = match self {
            Self::Invite(Offer { version, nonce }) => {
                let ticket = terms.derive(b't', &nonce, (terms.rounds_over, 0u32, to));
                let (token, cookie) =
                    (terms.token(&ticket), Purpose::Join.cookie(terms, &ticket, to));
                let house = terms.derive(b'h', &[0; 8], ());
                return Invite { version, nonce, ticket, token, cookie, house }.emit(out);
            }
            Self::NoSession(answer) => return answer.emit(out),
            Self::Probe(ticket, why) => (ticket, ToClient::Probe(why.cookie(terms, &ticket, to))),
            Self::Dismiss(ticket, why) => {
                let next_round = terms.next_round(now).filter(|_| why == Dismissal::AlreadyOver);
                (ticket, ToClient::Dismiss(why, next_round))
            }
        };
        message.emit(out);
        terms.token(&ticket).seal(out);
    }
}

impl<A: Address, C: Capacity> Server<A, C> {
    /// `None` unless the server speaks the sync protocol.
    pub(super) fn terms(&self) -> Option<&Terms> {
        sync::get(&self.terms).filter(|terms| terms.has_secret())
    }

    pub(super) fn answer_sync(&mut self, to: A, answer: Answer) {
        self.answer(to, super::Answer::Sync(sync::field(answer)));
    }

    /// `None` if the datagram is neither an offer nor rightly sealed.
    pub(super) fn handle_sync(
        &mut self,
        now: Millis,
        from: A,
        datagram: &[u8],
        observer: Observer<'_, A, C>,
    ) -> Option<()> {
        let terms = self.terms()?;
        match ToServer::parse(datagram) {
            Some(ToServer::Join(join)) => {
                terms.token(&join.ticket).has_sealed(datagram).then_some(())?;
                self.serve_join(now, from, &join, observer);
            }
            Some(ToServer::Report(report)) => {
                let ledger = self.sessions.get(report.seat).and_then(Session::ledger);
                if ledger.is_some_and(|ledger| terms.token(&ledger.ticket).has_sealed(datagram)) {
                    self.serve_report(now, from, &report, observer);
                } else {
                    (report.is_ping && self.classic_seat(from).is_none()).then_some(())?;
                    self.answer_sync(from, Answer::NoSession(NoSession::answering(datagram)));
                }
            }
            None => {
                let (message, extension) = classic::split(datagram);
                let offer = Offer::parse(extension)?;
                let is_join =
                    matches!(Request::parse(message)?, Request::Play(_) | Request::Spectate);
                (is_join && self.classic_seat(from).is_none()).then_some(())?;
                self.answer_sync(from, Answer::Invite(offer));
            }
        }
        Some(())
    }

    fn serve_join(
        &mut self,
        now: Millis,
        from: A,
        join: &Join<'_>,
        observer: Observer<'_, A, C>,
    ) -> Option<()> {
        let has_ticket = |session: &&Session<A>| session.seat().ticket == Some(join.ticket);
        let seat = self.sessions.iter().find(has_ticket).map(|session| session.number);
        if let Some(number) = seat {
            self.serve_join_again(now, from, number, join.cookie, observer);
        } else if join.cookie != Purpose::Join.cookie(self.terms()?, &join.ticket, from) {
            self.answer_sync(from, Answer::Probe(join.ticket, Purpose::Join));
        } else if sync::get(&self.door.is_expected) != Some(&true)
            && !self.limiter.allows(now, Limited::SyncJoin, from)
        {
            self.objection = Some(Objection::TooOften);
        } else if let Err(objection) = self.admit_sync(now, from, join, observer) {
            let why = match objection {
                Objection::NoName => Dismissal::NoName,
                Objection::NoSpectators => Dismissal::NoSpectators,
                Objection::AlreadyOver => Dismissal::AlreadyOver,
                _ => Dismissal::Full,
            };
            let may_clear = join.name.is_none() || self.round.game.has_letter_left();
            if why == Dismissal::Full && may_clear {
                sync::get_mut(&mut self.terms)?.forget_joins();
            }
            self.objection = Some(objection);
            self.answer_sync(from, Answer::Dismiss(join.ticket, why));
        }
        Some(())
    }

    fn admit_sync(
        &mut self,
        now: Millis,
        from: A,
        join: &Join<'_>,
        observer: Observer<'_, A, C>,
    ) -> Result<(), Objection> {
        if self.round.is_over() {
            return Err(Objection::AlreadyOver);
        }
        let link =
            Link::Sync(sync::field(Ledger::new(now, join.ticket, join.version, &self.round)));
        if let Some(typed) = join.name {
            let name = Name::new(typed).ok_or(Objection::NoName)?;
            return self.admit(now, &name, from, link, observer);
        }
        if self.door.no_spectators {
            return Err(Objection::NoSpectators);
        }
        let number = self.sessions.free_spectator_seat().ok_or(Objection::Full)?;
        if let (Some(_), Some(terms)) = (self.sessions.get(number), sync::get_mut(&mut self.terms))
        {
            terms.forget_joins();
        }
        self.seat(number, from, link, observer);
        Ok(())
    }

    /// A join has no counter to tell it from a replay, so it counts only until the first report.
    fn serve_join_again(
        &mut self,
        now: Millis,
        from: A,
        number: u8,
        cookie: Cookie,
        observer: Observer<'_, A, C>,
    ) -> Option<()> {
        self.still_seated(number, from)?;
        self.sessions.get(number)?.ledger().filter(|ledger| !ledger.has_had_report())?;
        if self.follow_address(number, from, Some(cookie), observer)? {
            self.sessions.get_mut(number)?.ledger_mut()?.hear(now, true);
        }
        Some(())
    }

    /// Tells someone whose seat is gone why it is, and then gives `None`.
    fn still_seated(&mut self, number: u8, from: A) -> Option<()> {
        let session = self.sessions.get(number)?;
        let Some(departure) = session.departure else { return Some(()) };
        let why = match departure {
            Departure::TimedOut => Dismissal::TimedOut,
            Departure::Removed => Dismissal::Removed,
            Departure::Quit | Departure::Replaced => Dismissal::Left,
        };
        let &Ledger { ticket, version, .. } = session.ledger()?;
        self.answer_sync(from, Answer::Dismiss(ticket, why.in_version(version)));
        None
    }

    /// Moves a session to `from` once that has proved it receives. Returns whether it is there.
    fn follow_address(
        &mut self,
        number: u8,
        from: A,
        cookie: Option<Cookie>,
        observer: Observer<'_, A, C>,
    ) -> Option<bool> {
        let session = self.sessions.get(number)?;
        let &Ledger { ticket, address_changes, .. } = session.ledger()?;
        let purpose = Purpose::NewAddress(address_changes);
        if session.address == from {
            return Some(true);
        } else if cookie != Some(purpose.cookie(self.terms()?, &ticket, from)) {
            self.answer_sync(from, Answer::Probe(ticket, purpose));
            return Some(false);
        }
        let session = self.sessions.get_mut(number)?;
        (session.address, session.ledger_mut()?.address_changes) =
            (from, address_changes.wrapping_add(1));
        let seat = session.seat();
        observer(self, Event::Moved(seat));
        Some(true)
    }

    fn serve_report(
        &mut self,
        now: Millis,
        from: A,
        report: &Report<'_>,
        observer: Observer<'_, A, C>,
    ) -> Option<()> {
        self.still_seated(report.seat, from)?;
        let restarts = self.terms()?.restarts;
        let ledger = self.sessions.get_mut(report.seat)?.ledger_mut()?;
        ledger.take_in(now, report, &self.round, restarts)?;
        let mut has_keys_left = false;
        if let Some(letter) = Letter::from_index(report.seat.into()) {
            let applied = self.round.presses(letter);
            let new_keys = report.keys.iter().skip(applied.wrapping_sub(report.first_key) as usize);
            let mut new_keys = new_keys.map_while(|key| Move::from_key((*key).into()));
            let key_limit = sync::get(&self.door.key_limit).copied().flatten();
            for key in new_keys.by_ref().take(key_limit.unwrap_or(u8::MAX).into()) {
                self.play(now, Input::Move(letter, key), observer);
            }
            has_keys_left = key_limit.is_some() && new_keys.next().is_some();
        }
        if let Some(ledger) = self.sessions.get_mut(report.seat).and_then(|s| s.ledger_mut()) {
            ledger.take_question(report, &self.round);
        }
        // Someone whose last key ended the game gets the standings instead of a goodbye.
        if report.is_leaving && !has_keys_left && !self.round.is_over() {
            self.dismiss(now, report.seat, Departure::Quit, observer);
            self.still_seated(report.seat, from);
        } else {
            self.follow_address(report.seat, from, report.cookie, observer);
        }
        Some(())
    }

    fn timeout_ms(&self) -> u32 {
        self.terms().map_or(0, |terms| u32::from(terms.timeout_seconds) * 1000)
    }

    fn ledgers(&self) -> impl Iterator<Item = &Ledger> {
        self.sessions.iter().filter(|session| session.is_seated()).filter_map(|s| s.ledger())
    }

    pub(super) fn time_out(&mut self, now: Millis, observer: Observer<'_, A, C>) {
        for number in (0..self.sessions.numbers()).filter(|_| sync::IS_ON) {
            let seated = self.sessions.get(number).filter(|session| session.is_seated());
            let heard_at = seated.and_then(|session| Some(session.ledger()?.heard_at));
            let is_silent = |heard_at: Recent| heard_at.age(now) >= self.timeout_ms();
            if heard_at.is_some_and(is_silent) && !self.round.is_over() {
                self.dismiss(now, number, Departure::TimedOut, observer);
            }
        }
    }

    /// How long until there is something to do for a sync client.
    pub(super) fn sync_wait(&self, now: Millis) -> Option<u32> {
        let since_play = now.saturating_sub(self.terms()?.played_at).try_into().unwrap_or(u32::MAX);
        let wait = |ledger: &Ledger| {
            let deadline = if self.round.is_over() {
                LINGER_MS.checked_sub(since_play).filter(|left| *left > 0 && !ledger.is_done())?
            } else {
                ledger.heard_at.wait(now, self.timeout_ms())
            };
            Some(ledger.wait(now).map_or(deadline, |wait| wait.min(deadline)))
        };
        self.ledgers().filter_map(wait).min()
    }
}
