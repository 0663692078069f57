//! Serves sync clients: admits them, and takes in what they send.

use super::allowance::Limited;
use super::ledger::Ledger;
use super::sessions::Link;
use super::{Address, Departure, Event, Observer, Server};
use crate::bytes::Writer;
use crate::capacity::Capacity;
use crate::game::{Letter, Move, Name};
use crate::round;
use crate::time::{Millis, Recent};
use crate::wire::classic::{self, Request};
use crate::wire::sync::{
    self, Cookie, Dismissal, Invite, Nonce, Report, Ticket, ToClient, ToServer,
};

/// How long the server waits, after the game, for the standings to be acknowledged.
const LINGER_MS: u32 = 10_000;

pub(super) struct Shared {
    /// When the latest input was played. Once the game is over, that is when it ended.
    played_at: Millis,
    /// Part of every cookie for joining. It rises when the server forgets that it has seen a
    /// join, so that a replay of that join can't take a seat.
    generation: u32,
}

impl Shared {
    pub(super) const NEW: Self = Self { played_at: 0, generation: 0 };

    pub(super) fn note_play(&mut self, now: Millis) {
        self.played_at = now;
    }
}

/// Each is no longer than the datagram that it answers, so it is safe to send to any address.
#[derive(Clone, Copy)]
pub(super) enum Answer {
    Invite(Nonce),
    Probe(Ticket, Purpose),
    Dismiss(Ticket, Dismissal),
}

#[derive(Clone, Copy)]
pub(super) enum Purpose {
    Join,
    /// After this many changes of address, so that each spends the cookies from before it.
    NewAddress(u8),
}

impl<A: Address, C: Capacity> Server<A, C> {
    fn cookie(&self, ticket: &Ticket, address: A, purpose: Purpose) -> Cookie {
        let (label, generation) = match purpose {
            Purpose::Join => (b'j', self.sync.generation),
            Purpose::NewAddress(address_changes) => (b'm', address_changes.into()),
        };
        self.options.derive(label, ticket, (self.options.restarts, generation, address))
    }

    pub(super) fn emit_answer(&self, to: A, answer: Answer, out: &mut Writer<'_>) {
        let (ticket, message) = match answer {
            Answer::Invite(nonce) => {
                let ticket = self.options.derive(b't', &nonce, (0u32, 0u32, to));
                let cookie = self.cookie(&ticket, to, Purpose::Join);
                return Invite { nonce, ticket, token: self.options.token(&ticket), cookie }
                    .emit(out);
            }
            Answer::Probe(ticket, why) => (ticket, ToClient::Probe(self.cookie(&ticket, to, why))),
            Answer::Dismiss(ticket, why) => (ticket, ToClient::Dismiss(why)),
        };
        message.emit(out);
        self.options.token(&ticket).seal(out);
    }

    fn answer_sync(&mut self, to: A, answer: Answer) {
        self.answer(to, super::Answer::Sync(answer));
    }

    /// `None` if the datagram is neither an offer nor rightly sealed.
    pub(super) fn handle_sync(
        &mut self,
        now: Millis,
        from: A,
        datagram: &[u8],
        observer: Observer<'_, A, C>,
    ) -> Option<()> {
        self.options.secret?;
        match ToServer::parse(datagram) {
            Some(ToServer::Join { ticket, cookie, name }) => {
                self.options.token(&ticket).has_sealed(datagram).then_some(())?;
                self.serve_join(now, from, (ticket, cookie), name, observer);
            }
            Some(ToServer::Report(report)) => {
                let ticket = self.sessions.get(report.seat)?.ledger()?.ticket;
                self.options.token(&ticket).has_sealed(datagram).then_some(())?;
                self.serve_report(now, from, ticket, &report, observer);
            }
            None => {
                let (message, extension) = classic::split(datagram);
                let nonce = sync::parse_offer(extension)?;
                let is_join =
                    matches!(Request::parse(message)?, Request::Play(_) | Request::Spectate);
                (is_join && self.classic_seat(from).is_none()).then_some(())?;
                self.answer_sync(from, Answer::Invite(nonce));
            }
        }
        Some(())
    }

    fn serve_join(
        &mut self,
        now: Millis,
        from: A,
        (ticket, cookie): (Ticket, Cookie),
        name: Option<&[u8]>,
        observer: Observer<'_, A, C>,
    ) {
        let has_ticket =
            |session: &&super::sessions::Session<A>| session.seat().ticket == Some(ticket);
        let seat = self.sessions.iter().find(has_ticket).map(|session| session.number);
        if let Some(number) = seat {
            self.serve_join_again(now, from, number, cookie, observer);
        } else if cookie != self.cookie(&ticket, from, Purpose::Join) {
            self.answer_sync(from, Answer::Probe(ticket, Purpose::Join));
        } else if self.limiter.allows(now, Limited::SyncJoin, from)
            && let Err(why) = self.admit_sync(now, from, ticket, name, observer)
        {
            let may_clear = name.is_none() || self.round.game.has_letter_left();
            if why == Dismissal::Full && may_clear {
                self.sync.generation = self.sync.generation.wrapping_add(1);
            }
            self.answer_sync(from, Answer::Dismiss(ticket, why));
        }
    }

    fn admit_sync(
        &mut self,
        now: Millis,
        from: A,
        ticket: Ticket,
        name: Option<&[u8]>,
        observer: Observer<'_, A, C>,
    ) -> Result<(), Dismissal> {
        if self.round.is_over() {
            return Err(Dismissal::AlreadyOver);
        }
        let link = Link::Sync(Ledger::new(now, ticket, &self.round));
        if let Some(typed) = name {
            let name = Name::new(typed).ok_or(Dismissal::NoName)?;
            return self
                .admit(now, &name, from, link, observer)
                .then_some(())
                .ok_or(Dismissal::Full);
        }
        if self.options.no_spectators {
            return Err(Dismissal::NoSpectators);
        }
        let number = self.sessions.free_spectator_seat().ok_or(Dismissal::Full)?;
        if self.sessions.get(number).is_some() {
            self.sync.generation = self.sync.generation.wrapping_add(1);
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
        let why = if departure == Departure::Quit { Dismissal::Left } else { Dismissal::TimedOut };
        self.answer_sync(from, Answer::Dismiss(session.ledger()?.ticket, why));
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
        if session.address == from {
            return Some(true);
        } else if cookie != Some(self.cookie(&ticket, from, Purpose::NewAddress(address_changes))) {
            self.answer_sync(from, Answer::Probe(ticket, Purpose::NewAddress(address_changes)));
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
        ticket: Ticket,
        report: &Report<'_>,
        observer: Observer<'_, A, C>,
    ) -> Option<()> {
        self.still_seated(report.seat, from)?;
        let ledger = self.sessions.get_mut(report.seat)?.ledger_mut()?;
        ledger.take_in(now, report, &self.round, self.options.restarts)?;
        if let Some(letter) = Letter::from_index(report.seat.into()) {
            let applied = self.round.game.player(letter)?.presses;
            let new_keys = report.keys.iter().skip(applied.wrapping_sub(report.first_key) as usize);
            for key in new_keys.map_while(|key| Move::from_key((*key).into())) {
                self.play(now, round::Input::Move(letter, key), observer);
            }
        }
        // Someone whose last key ended the game gets the standings instead of a goodbye.
        if report.is_leaving && !self.round.is_over() {
            self.unseat(now, report.seat, Departure::Quit, observer);
            self.answer_sync(from, Answer::Dismiss(ticket, Dismissal::Left));
        } else {
            self.follow_address(report.seat, from, report.cookie, observer);
        }
        Some(())
    }

    fn timeout_ms(&self) -> u32 {
        u32::from(self.options.timeout_seconds) * 1000
    }

    fn ledgers(&self) -> impl Iterator<Item = &Ledger> {
        self.sessions.iter().filter(|session| session.is_seated()).filter_map(|s| s.ledger())
    }

    pub(super) fn time_out(&mut self, now: Millis, observer: Observer<'_, A, C>) {
        for number in 0..self.sessions.numbers() {
            let seated = self.sessions.get(number).filter(|session| session.is_seated());
            let heard_at = seated.and_then(|session| Some(session.ledger()?.heard_at));
            let is_silent = |heard_at: Recent| heard_at.age(now) >= self.timeout_ms();
            if heard_at.is_some_and(is_silent) && !self.round.is_over() {
                self.unseat(now, number, Departure::TimedOut, observer);
            }
        }
    }

    /// How long until there is something to do for a sync client.
    pub(super) fn sync_wait(&self, now: Millis) -> Option<u32> {
        let since_play = now.saturating_sub(self.sync.played_at).try_into().unwrap_or(u32::MAX);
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
