//! Serves sync clients: the handshake's answers, and what those with a seat send.

use super::replicator::Replicator;
use super::sync_settings::{Schedule, SyncSettings};
use super::{Address, Departure, Event, Objection, Observer, Server};
use crate::bytes::Writer;
use crate::capacity::Capacity;
use crate::features::sync;
use crate::game::{Letter, Move};
use crate::round::Input;
use crate::time::{Millis, Recent};
use crate::wire::sync::{
    Cookie, Dismissal, Invite, NextRound, NoSession, Offer, Report, Ticket, ToClient, Topic,
};

/// How long the server waits, after the game, for the standings to be acknowledged.
const LINGER_MS: u32 = 10_000;

/// Each is no longer than the datagram that it answers, so it is safe to send to any address.
#[derive(Clone, Copy)]
pub(crate) enum HandshakeReply {
    Invite(Offer),
    Probe(Ticket, Purpose),
    Dismiss(Ticket, Dismissal),
    /// Ends a session, and tells its client to join again at once.
    JoinAgain(Ticket),
    NoSession(NoSession),
}

#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Join,
    /// After this many changes of address, so that each spends the cookies from before it.
    NewAddress(u8),
}

impl Purpose {
    pub(super) fn cookie(
        self,
        sync_settings: &SyncSettings,
        ticket: &Ticket,
        address: impl Address,
    ) -> Cookie {
        let (label, generation) = match self {
            Self::Join => (b'j', sync_settings.generation),
            Self::NewAddress(changes) => (b'm', changes.into()),
        };
        sync_settings.derive(label, ticket, (sync_settings.restarts, generation, address))
    }
}

impl HandshakeReply {
    pub(super) fn emit(
        self,
        sync_settings: &SyncSettings,
        schedule: Schedule,
        to: impl Address,
        out: &mut Writer<'_>,
    ) {
        let (ticket, message) = match self {
            Self::Invite(Offer { nonce }) => {
                let ticket = sync_settings.derive(b't', &nonce, (schedule.rounds_over, 0u32, to));
                let (token, cookie) = (
                    sync_settings.token(&ticket),
                    Purpose::Join.cookie(sync_settings, &ticket, to),
                );
                return Invite { nonce, ticket, token, cookie }.emit(out);
            }
            Self::NoSession(answer) => return answer.emit(out),
            Self::Probe(ticket, why) => {
                (ticket, ToClient::Probe(why.cookie(sync_settings, &ticket, to)))
            }
            Self::Dismiss(ticket, why) => {
                let may_wait = matches!(why, Dismissal::AlreadyOver | Dismissal::Full);
                (ticket, ToClient::Dismiss(why, if may_wait { schedule.next_round } else { None }))
            }
            Self::JoinAgain(ticket) => {
                (ticket, ToClient::Dismiss(Dismissal::AlreadyOver, Some(NextRound::InMillis(0))))
            }
        };
        message.emit(out);
        sync_settings.token(&ticket).seal(out);
    }
}

impl<A: Address, C: Capacity> Server<A, C> {
    /// `None` unless the server speaks the sync protocol.
    pub(super) fn sync_settings(&self) -> Option<&SyncSettings> {
        sync::get(&self.sync_settings).filter(|sync_settings| sync_settings.has_secret())
    }

    #[cfg(feature = "lobby")]
    pub(crate) fn token(&self, ticket: &Ticket) -> Option<crate::wire::sync::Key> {
        Some(self.sync_settings()?.token(ticket))
    }

    /// Differs for each secret, and each restart.
    #[cfg(feature = "lobby")]
    pub(crate) fn run(&self) -> u32 {
        let digest = self.sync_settings().map(|it| it.derive(b'r', &[0; 8], it.restarts));
        u64::from_le_bytes(digest.unwrap_or_default()) as u32
    }

    pub(super) fn answer_sync(&mut self, to: A, answer: HandshakeReply) {
        self.answer(to, super::OneOffReply::Sync(sync::field(answer)));
    }

    /// Spends every cookie for joining that has been given out.
    pub(super) fn forget_joins(&mut self) {
        if let Some(sync_settings) = sync::get_mut(&mut self.sync_settings) {
            sync_settings.generation = sync_settings.generation.wrapping_add(1);
        }
    }

    /// For after each change of seats. Sync clients are told how many are watching.
    pub(super) fn count_spectators(&mut self) {
        let Some(sync_settings) = sync::get_mut(&mut self.sync_settings) else { return };
        let watching = self.sessions.iter().filter(|it| it.is_seated() && it.letter().is_none());
        let spectators = watching.count() as u8;
        if sync_settings.spectators != spectators {
            sync_settings.spectators = spectators;
            for replicator in
                self.sessions.iter_mut().filter_map(|session| session.replicator_mut())
            {
                replicator.owe(Topic::Standings);
            }
        }
    }

    /// A join has no counter to tell it from a replay, so it counts only until the first report.
    pub(super) fn serve_join_again(
        &mut self,
        now: Millis,
        from: A,
        number: u8,
        cookie: Cookie,
        observer: Observer<'_, A, C>,
    ) -> Result<(), Objection> {
        self.check_seated(number, from)?;
        if self.sessions.replicator_mut(number)?.has_had_report() {
            return Err(Objection::Stale);
        }
        if self.follow_address(number, from, Some(cookie), observer) {
            self.sessions.replicator_mut(number)?.hear(now, true);
        }
        Ok(())
    }

    fn check_seated(&mut self, number: u8, from: A) -> Result<(), Objection> {
        if self.sessions.get(number).is_some_and(|session| session.is_seated()) {
            return Ok(());
        }
        self.explain_departure(number, from);
        Err(Objection::SeatGone)
    }

    /// Tells a client why its seat is gone.
    fn explain_departure(&mut self, number: u8, to: A) {
        let Some(session) = self.sessions.get(number) else { return };
        let (Some(departure), Some(ticket)) = (session.departure, session.seat().ticket) else {
            return;
        };
        let dismiss = |why: Dismissal| HandshakeReply::Dismiss(ticket, why);
        let answer = match departure {
            Departure::TimedOut => dismiss(Dismissal::TimedOut),
            Departure::Removed => dismiss(Dismissal::Removed),
            Departure::NoLongerAdmitted
                if self.policy.no_spectators && session.letter().is_none() =>
            {
                dismiss(Dismissal::NoSpectators)
            }
            Departure::NoLongerAdmitted => dismiss(Dismissal::NotPrivate),
            #[cfg(feature = "lobby")]
            Departure::Banned => dismiss(Dismissal::Banned),
            Departure::Woke => HandshakeReply::JoinAgain(ticket),
            Departure::Quit | Departure::Replaced => dismiss(Dismissal::Left),
        };
        self.answer_sync(to, answer);
    }

    /// Moves a session to `from` once that has proved it receives. Returns whether it is there.
    fn follow_address(
        &mut self,
        number: u8,
        from: A,
        cookie: Option<Cookie>,
        observer: Observer<'_, A, C>,
    ) -> bool {
        let Some(settings) = sync::get(&self.sync_settings) else { return false };
        let Some(session) = self.sessions.get_mut(number) else { return false };
        if session.address == from {
            // An equal address may still differ in what the host needs, such as a new session.
            session.address = from;
            return true;
        }
        let Some(replicator) = session.replicator_mut() else { return false };
        let (ticket, purpose) =
            (replicator.ticket, Purpose::NewAddress(replicator.address_changes));
        if cookie != Some(purpose.cookie(settings, &ticket, from)) {
            self.answer_sync(from, HandshakeReply::Probe(ticket, purpose));
            return false;
        }
        replicator.address_changes = replicator.address_changes.wrapping_add(1);
        session.address = from;
        let seat = session.seat();
        observer(self, Event::Moved(seat));
        true
    }

    /// Plays at most `key_limit` of the report's new keys. The client sends the rest again.
    pub(crate) fn serve_report(
        &mut self,
        now: Millis,
        from: A,
        report: &Report<'_>,
        key_limit: Option<u8>,
        observer: Observer<'_, A, C>,
    ) -> Result<(), Objection> {
        self.check_seated(report.seat, from)?;
        let restarts = self.sync_settings().map_or(0, |settings| settings.restarts);
        let replicator = self.sessions.replicator_mut(report.seat)?;
        replicator.take_in(now, report, &self.round, restarts)?;
        let player = Letter::from_index(report.seat.into());
        let is_idle_watcher = player.is_none() && replicator.idle_rounds > 0;
        let mut has_keys_left = false;
        if let Some(letter) = player {
            let applied = self.round.presses(letter);
            let new_keys = report.keys.iter().skip(applied.wrapping_sub(report.first_key) as usize);
            let mut new_keys = new_keys.map_while(|key| Move::from_key((*key).into()));
            for key in new_keys.by_ref().take(key_limit.unwrap_or(u8::MAX).into()) {
                self.play(now, Input::Move(letter, key), observer);
            }
            has_keys_left = key_limit.is_some() && new_keys.next().is_some();
        }
        self.sessions.replicator_mut(report.seat)?.take_question(report, &self.round);
        // Someone whose last key ended the game gets the standings instead of a goodbye.
        if report.is_leaving && !has_keys_left && !self.round.is_over() {
            self.dismiss(now, report.seat, Departure::Quit, observer);
            self.explain_departure(report.seat, from);
        } else if is_idle_watcher && !report.keys.is_empty() && !self.round.is_over() {
            self.dismiss(now, report.seat, Departure::Woke, observer);
            self.explain_departure(report.seat, from);
        } else {
            self.follow_address(report.seat, from, report.cookie, observer);
        }
        Ok(())
    }

    fn timeout_ms(&self) -> u32 {
        self.sync_settings()
            .map_or(0, |sync_settings| u32::from(sync_settings.timeout_seconds) * 1000)
    }

    fn replicators(&self) -> impl Iterator<Item = &Replicator> {
        self.sessions.iter().filter(|session| session.is_seated()).filter_map(|s| s.replicator())
    }

    pub(super) fn time_out(&mut self, now: Millis, observer: Observer<'_, A, C>) {
        if !sync::IS_ON {
            return;
        }
        for number in 0..self.sessions.numbers() {
            let seated = self.sessions.get(number).filter(|session| session.is_seated());
            let heard_at = seated.and_then(|session| Some(session.replicator()?.heard_at));
            let is_silent = |heard_at: Recent| heard_at.age(now) >= self.timeout_ms();
            if heard_at.is_some_and(is_silent) && !self.round.is_over() {
                self.dismiss(now, number, Departure::TimedOut, observer);
            }
        }
    }

    /// How long until there is something to do for a sync client.
    pub(super) fn sync_wait(&self, now: Millis) -> Option<u32> {
        let since_play =
            now.saturating_sub(self.sync_settings()?.played_at).try_into().unwrap_or(u32::MAX);
        let wait = |replicator: &Replicator| {
            let deadline = if self.round.is_over() {
                LINGER_MS
                    .checked_sub(since_play)
                    .filter(|left| *left > 0 && !replicator.is_done())?
            } else {
                replicator.heard_at.wait(now, self.timeout_ms())
            };
            Some(replicator.wait(now).map_or(deadline, |wait| wait.min(deadline)))
        };
        self.replicators().filter_map(wait).min()
    }
}
