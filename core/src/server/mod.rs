//! Who is at which address, and what each is owed.
//!
//! Output is pulled. The server notes in a few bits what each client should hear, and writes the
//! message only when the host has a buffer for it, so there is no queue to overflow.

mod address;
mod admission;
mod classic;
mod objection;
mod options;
mod owed;
mod rate_limit;
mod replicator;
mod request;
mod resume;
mod seating;
mod sessions;
mod sight_answer;
mod stopwatch;
mod sync;
mod sync_settings;
#[cfg(test)]
mod tests;
mod update;

pub use address::{Address, Caller, Distance, PasswordCheck};
pub(crate) use admission::Entrant;
pub use objection::Objection;
pub use options::{Departure, Event, Options, Seat, Transmit};
pub use rate_limit::RateLimit;
pub(crate) use request::{Applicant, Command, Request, Role};
pub(crate) use sync_settings::Schedule;
#[cfg(feature = "lobby")]
pub(crate) use {address::is_same_caller, request::Protocol};

use crate::buffer::take_first;
use crate::bytes::Writer;
use crate::capacity::{Capacity, Desktop, MAX_CELLS, larger, smaller};
use crate::features::heist;
use crate::features::sync::{self as feature, Field};
use crate::game::{DrawKnown, Game};
use crate::map::MapSource;
use crate::round::{Input, Round, Setup, SetupError};
use crate::time::Millis;
use crate::wire::screens::{display_len, longest_summary};
use crate::wire::status::longest_status;
use crate::wire::sync::NextRound;
use crate::wire::{self, BufferTooSmall};
use core::fmt;
use rate_limit::Limiter;
use sessions::{Link, Session, Sessions};
use stopwatch::Stopwatch;
use sync_settings::SyncSettings;
use update::Setting;

pub(crate) type Observer<'a, A, C> = &'a mut dyn FnMut(&Server<A, C>, Event<'_, A>);

const fn longest_datagram<C: Capacity>(cells: usize, speaks_sync: bool) -> usize {
    let classic = larger(display_len(cells), larger(longest_summary::<C>(), longest_status::<C>()));
    if speaks_sync { larger(classic, wire::sync::MAX_DATAGRAM) } else { classic }
}

/// A one-off answer to someone who has no seat.
#[derive(Clone, Copy)]
enum OneOffReply {
    Classic(classic::Farewell),
    Sync(Field<sync::HandshakeReply>),
}

/// The [`Options`] that both protocols go by.
struct Policy {
    no_classic: bool,
    no_spectators: bool,
    hide_piles: bool,
}

/// Which seat is served next. It goes round, so that a slow link starves nobody.
struct RoundRobin {
    seat: u8,
    /// What that seat has been sent in this turn.
    sent: u8,
    /// Whether the host may have left anything unsent. If not, any seat can go first.
    is_under_way: bool,
}

/// The server's end of both protocols, around one [`Round`]. The crate page shows its run loop.
pub struct Server<A: Address, C: Capacity = Desktop> {
    round: Round<C>,
    policy: Policy,
    sync_settings: Field<SyncSettings>,
    sessions: Sessions<A, C>,
    /// May drop, but only if the host keeps handling datagrams without sending any.
    answers: heapless::Vec<(A, OneOffReply), 4, u8>,
    limiter: Limiter,
    turn: RoundRobin,
    stopwatch: heist::Field<Stopwatch>,
    objection: Option<Objection>,
}

impl<A: Address + fmt::Debug, C: Capacity> fmt::Debug for Server<A, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seats = || self.seats().map(|seat| (seat.number, seat.address));
        let seats = fmt::from_fn(|f| f.debug_map().entries(seats()).finish());
        f.debug_struct("Server")
            .field("round", &self.round)
            .field("seats", &seats)
            .finish_non_exhaustive()
    }
}

impl<A: Address, C: Capacity> Default for Server<A, C> {
    fn default() -> Self {
        // A constant, so that `Box::default` builds it in place and not on the stack.
        const { Self::new() }
    }
}

impl<A: Address, C: Capacity> Server<A, C> {
    /// A length of buffer that is enough for any game that the capacity holds, also at a table.
    /// To answer a [status](crate::status), a table's host must also be able to receive 1,200 bytes.
    pub const MAX_DATAGRAM: usize =
        longest_datagram::<C>(smaller(32 * C::LIMITS.strips(), MAX_CELLS), feature::IS_ON);

    /// A server with no game yet. It is all zeros, so a `static` one takes no flash.
    pub const fn new() -> Self {
        Self {
            round: Round::new(),
            policy: Policy { no_classic: false, no_spectators: false, hide_piles: false },
            sync_settings: feature::field(SyncSettings::NONE),
            sessions: Sessions::new(),
            answers: heapless::Vec::new(),
            limiter: Limiter::UNUSED,
            turn: RoundRobin { seat: 0, sent: 0, is_under_way: false },
            stopwatch: heist::field(Stopwatch::STOPPED),
            objection: None,
        }
    }

    /// Starts a new game in place of any before it, and forgets every client.
    ///
    /// # Errors
    /// If the map, the rules or the book is refused, or the options let nobody in.
    pub fn start(
        &mut self,
        setup: &Setup<'_, impl MapSource<C> + ?Sized>,
        options: Options,
    ) -> Result<(), SetupError> {
        let Options { no_classic, no_spectators, hide_piles, .. } = options;
        self.policy = Policy { no_classic, no_spectators, hide_piles };
        if let Some(sync_settings) = feature::get_mut(&mut self.sync_settings) {
            sync_settings.start(&options);
        }
        self.sessions.clear();
        self.stopwatch = heist::field(Stopwatch::STOPPED);
        self.answers.clear();
        if no_classic && self.sync_settings().is_none() {
            self.round.game.end();
            return Err(SetupError::NoProtocol);
        }
        self.round.start(setup)
    }

    /// The game.
    pub fn round(&self) -> &Round<C> {
        &self.round
    }

    /// The length of buffer that [`Self::poll_transmit`] needs for this game.
    pub const fn max_datagram(&self) -> usize {
        if self.policy.no_classic {
            return wire::sync::MAX_DATAGRAM;
        }
        let speaks_sync = matches!(feature::get(&self.sync_settings), Some(it) if it.has_secret());
        longest_datagram::<C>(self.round.map().size().cells(), speaks_sync)
    }

    /// Takes in one datagram, of any size or content. Transmit before handling the next: only four
    /// one-off answers, such as refusals and the steps of a join, can wait to be sent.
    pub fn handle(
        &mut self,
        now: Millis,
        from: A,
        datagram: &[u8],
        mut observer: impl FnMut(&Self, Event<'_, A>),
    ) {
        let result = match self.parse(from, datagram) {
            Request::Seat(ref applicant) => self.admit(now, from, applicant, &mut observer),
            Request::Classic(seat, command) => {
                self.serve_classic(now, from, (seat, command), &mut observer)
            }
            Request::Report(ref report) if feature::IS_ON => {
                self.serve_report(now, from, report, None, &mut observer)
            }
            ref request => self.serve_handshake(now, from, request, &mut observer),
        };
        self.objection = result.err();
    }

    /// Serves a request that is neither for a seat nor about the game.
    pub(crate) fn serve_handshake(
        &mut self,
        now: Millis,
        from: A,
        request: &Request<'_>,
        observer: Observer<'_, A, C>,
    ) -> Result<(), Objection> {
        match *request {
            Request::JoinAgain(seat, cookie) if feature::IS_ON => {
                self.serve_join_again(now, from, seat, cookie, observer)?;
            }
            Request::Handshake(answer) if feature::IS_ON => self.answer_sync(from, answer),
            Request::Ignored(why) => return Err(why),
            _ => return Err(Objection::UnknownMessage),
        }
        Ok(())
    }

    /// Why the datagram that was last handled was refused or had no effect, if that is so.
    pub fn objection(&self) -> Option<Objection> {
        self.objection
    }

    /// Lets go of the sync clients that have been silent for too long, and keeps the clock of a
    /// timed round.
    pub fn handle_timeouts(&mut self, now: Millis, mut observer: impl FnMut(&Self, Event<'_, A>)) {
        self.tell_time(now, None, &mut observer);
        self.time_out(now, &mut observer);
    }

    /// Stops everyone from moving, or lets them again.
    pub fn hold(&mut self, now: Millis, held: bool, mut observer: impl FnMut(&Self, Event<'_, A>)) {
        self.play(now, Input::Hold(held), &mut observer);
    }

    /// Ends the game now. Everyone is owed the summary.
    pub fn end(&mut self, now: Millis, mut observer: impl FnMut(&Self, Event<'_, A>)) {
        self.play(now, Input::End, &mut observer);
    }

    /// Sends away the client in the seat of this [number](Seat::number), and tells it so. Returns
    /// whether there was one.
    pub fn unseat(
        &mut self,
        now: Millis,
        number: u8,
        mut observer: impl FnMut(&Self, Event<'_, A>),
    ) -> bool {
        self.dismiss(now, number, Departure::Removed, &mut observer)
    }

    /// Writes the next datagram that is due into `buffer`. Call it until `WouldBlock` after each
    /// datagram handled, and clients hear of every move. If the link is too busy for that, call
    /// it later: each client in turn then gets only the latest state.
    ///
    /// # Errors
    /// `WouldBlock` if nothing is due. `Other` if `buffer` is shorter than [`Self::max_datagram`].
    pub fn poll_transmit(
        &mut self,
        now: Millis,
        buffer: &mut [u8],
    ) -> nb::Result<Transmit<A>, BufferTooSmall> {
        let has_next_round =
            self.sync_settings().is_some_and(|sync_settings| sync_settings.has_next_round);
        let next_round = has_next_round.then_some(NextRound::Untimed);
        self.transmit(now, buffer, Schedule { rounds_over: 0, next_round }, Game::draw_known)
    }

    pub(crate) fn transmit(
        &mut self,
        now: Millis,
        buffer: &mut [u8],
        schedule: Schedule,
        mut draw_known: impl DrawKnown<C>,
    ) -> nb::Result<Transmit<A>, BufferTooSmall> {
        BufferTooSmall::check(buffer, self.max_datagram())?;
        let (mut out, sync_settings) = (Writer::new(buffer), feature::get(&self.sync_settings));
        if let Some((to, answer)) = take_first(&mut self.answers) {
            match &answer {
                OneOffReply::Classic(farewell) => farewell.emit(&mut out),
                OneOffReply::Sync(answer) => {
                    if let Some((answer, sync_settings)) = feature::get(answer).zip(sync_settings) {
                        answer.emit(sync_settings, schedule, to, &mut out);
                    }
                }
            }
            return Ok(Transmit { to, len: out.len() });
        }
        let (seats, turn) = (self.sessions.numbers(), &mut self.turn);
        // The first seat may be at the end of its turn, so it is looked at again last.
        for _ in 0..=seats {
            if let Some(session) = self.sessions.get_mut(turn.seat) {
                let who = (session.letter(), session.departure);
                let shows_piles = session.letter().is_some() || !self.policy.hide_piles;
                if let Some(owed) = session.classic() {
                    owed.emit_next(
                        &mut turn.sent,
                        &self.round,
                        who,
                        shows_piles,
                        &mut out,
                        &mut draw_known,
                    );
                } else if session.is_seated()
                    && core::mem::replace(&mut turn.sent, 1) == 0
                    && let Some((replicator, sync_settings)) =
                        session.replicator_mut().zip(sync_settings)
                {
                    let setting = Setting { sync_settings, schedule, seat: turn.seat, shows_piles };
                    replicator.emit_due(now, &self.round, setting, &mut out);
                }
                if out.len() > 0 {
                    turn.is_under_way = true;
                    return Ok(Transmit { to: session.address, len: out.len() });
                }
            }
            turn.seat = if turn.seat + 1 < seats { turn.seat + 1 } else { 0 };
            turn.sent = 0;
        }
        turn.is_under_way = false;
        Err(nb::Error::WouldBlock)
    }

    /// When to call [`Self::handle_timeouts`] and [`Self::poll_transmit`] if no datagram comes
    /// first. `None` means that only a datagram can give the server anything to do.
    pub fn poll_at(&self, now: Millis) -> Option<Millis> {
        let is_owed = |session: &Session<A>| matches!(&session.link, Link::Classic(owed) if !owed.is_nothing());
        if !self.answers.is_empty() || self.sessions.iter().any(is_owed) {
            return Some(now);
        }
        let wait = match (self.sync_wait(now), self.clock_wait(now)) {
            (Some(sync), Some(clock)) => Some(sync.min(clock)),
            (sync, clock) => sync.or(clock),
        };
        wait.map(|wait| now.saturating_add(wait.into()))
    }

    /// Whether the game is over and everyone has been told. Sync clients get up to ten seconds to
    /// acknowledge the standings.
    pub fn is_finished(&self, now: Millis) -> bool {
        self.round.is_over() && self.poll_at(now).is_none()
    }

    /// The seats that are taken.
    pub fn seats(&self) -> impl Iterator<Item = Seat<A>> {
        self.sessions.iter().filter(|session| session.is_seated()).map(Session::seat)
    }

    /// The seats of those whom the host has sent away in this game.
    pub(crate) fn kicked_seats(&self) -> impl Iterator<Item = Seat<A>> {
        self.sessions.iter().map(Session::seat).filter(|seat| seat.is_kicked)
    }

    fn answer(&mut self, to: A, answer: OneOffReply) {
        let _dropped = self.answers.push((to, answer));
    }
}
