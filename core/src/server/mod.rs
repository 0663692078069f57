//! Who is at which address, and what each is owed.
//!
//! Output is pulled. The server notes in a few bits what each client should hear, and writes the
//! message only when the host has a buffer for it, so there is no queue to overflow.

mod address;
pub(crate) mod allowance;
mod classic;
#[cfg(feature = "sync")]
mod ledger;
mod options;
mod owed;
mod sessions;
#[cfg(feature = "sync")]
mod sync;
#[cfg(test)]
mod tests;
#[cfg(feature = "sync")]
mod update;

pub use address::Address;
pub use options::{Departure, Event, Options, Seat, Transmit};

use crate::bytes::Writer;
use crate::capacity::{Capacity, Desktop};
use crate::game::Name;
use crate::round::{Input, Outcome, Round, Setup, SetupError};
use crate::time::Millis;
use crate::wire::{self, BufferTooSmall};
use allowance::Limiter;
use sessions::{Link, Sessions};

type Observer<'a, A, C> = &'a mut dyn FnMut(&Server<A, C>, Event<'_, A>);

/// A one-off answer to someone who has no seat.
#[derive(Clone, Copy)]
enum Answer {
    Classic(owed::Refusal),
    #[cfg(feature = "sync")]
    Sync(sync::Answer),
}

/// The server's end of both protocols, around one [`Round`]. The crate page shows its run loop.
pub struct Server<A: Address, C: Capacity = Desktop> {
    pub(crate) round: Round<C>,
    options: Options,
    sessions: Sessions<A, C>,
    /// May drop, but only if the host keeps handling datagrams without sending any.
    answers: heapless::Deque<(A, Answer), 4>,
    limiter: Limiter,
    /// The seat to serve next. It goes round, so that a slow link starves nobody.
    turn: u8,
    #[cfg(feature = "sync")]
    sync: sync::Shared,
}

impl<A: Address, C: Capacity> Default for Server<A, C> {
    fn default() -> Self {
        // A constant, so that `Box::default` builds it in place and not on the stack.
        const { Self::new() }
    }
}

impl<A: Address, C: Capacity> Server<A, C> {
    /// A server with no game yet. It is all zeros, so a `static` one takes no flash.
    pub const fn new() -> Self {
        Self {
            round: Round::new(),
            options: Options::ZERO,
            sessions: Sessions::new(),
            answers: heapless::Deque::new(),
            limiter: Limiter::UNUSED,
            turn: 0,
            #[cfg(feature = "sync")]
            sync: sync::Shared::NEW,
        }
    }

    /// Starts a new game in place of any before it, and forgets every client.
    ///
    /// # Errors
    /// If the map, the rules or the book is refused.
    pub fn start(&mut self, setup: &Setup<'_>, options: Options) -> Result<(), SetupError> {
        self.options = options;
        self.sessions.clear();
        while self.answers.pop_front().is_some() {}
        self.round.start(setup)
    }

    /// The game.
    pub fn round(&self) -> &Round<C> {
        &self.round
    }

    /// The length of buffer that [`Self::poll_transmit`] needs for this game.
    pub fn max_datagram(&self) -> usize {
        self.round.display_len().max(wire::screens::LONGEST_SUMMARY)
    }

    /// Takes in one datagram, of any size or content.
    pub fn handle(
        &mut self,
        now: Millis,
        from: A,
        datagram: &[u8],
        mut observer: impl FnMut(&Self, Event<'_, A>),
    ) {
        #[cfg(feature = "sync")]
        if self.handle_sync(now, from, datagram, &mut observer).is_some() {
            return;
        }
        self.handle_classic(now, from, datagram, &mut observer);
    }

    /// Lets go of the sync clients that have been silent for too long.
    #[cfg_attr(not(feature = "sync"), allow(unused_mut, unused_variables))]
    pub fn handle_timeouts(&mut self, now: Millis, mut observer: impl FnMut(&Self, Event<'_, A>)) {
        #[cfg(feature = "sync")]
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

    /// Writes the next datagram that is due into `buffer`. Call it until `WouldBlock` after each
    /// datagram handled, and clients hear of every move. If the link is too busy for that, call
    /// it later: they then get only the latest state.
    ///
    /// # Errors
    /// `WouldBlock` if nothing is due. `Other` if `buffer` is shorter than [`Self::max_datagram`].
    #[cfg_attr(not(feature = "sync"), allow(unused_variables))]
    pub fn poll_transmit(
        &mut self,
        now: Millis,
        buffer: &mut [u8],
    ) -> nb::Result<Transmit<A>, BufferTooSmall> {
        BufferTooSmall::check(buffer, self.max_datagram())?;
        let mut out = Writer::new(buffer);
        if let Some((to, answer)) = self.answers.pop_front() {
            match answer {
                Answer::Classic(refusal) => refusal.emit(&mut out),
                #[cfg(feature = "sync")]
                Answer::Sync(answer) => self.emit_answer(to, answer, &mut out),
            }
            return Ok(Transmit { to, len: out.len() });
        }
        let seats = self.sessions.numbers();
        for _ in 0..seats {
            if let Some(session) = self.sessions.get_mut(self.turn) {
                let letter = session.letter();
                match &mut session.link {
                    Link::Classic(owed) => owed.emit_next(&self.round, letter, &mut out),
                    #[cfg(feature = "sync")]
                    Link::Sync(ledger) if session.departure.is_none() => {
                        ledger.emit_due(now, &self.round, &self.options, session.number, &mut out);
                    }
                    #[cfg(feature = "sync")]
                    Link::Sync(_) => {}
                }
                if out.len() > 0 {
                    return Ok(Transmit { to: session.address, len: out.len() });
                }
            }
            self.turn = if self.turn + 1 < seats { self.turn + 1 } else { 0 };
        }
        Err(nb::Error::WouldBlock)
    }

    /// When to call [`Self::handle_timeouts`] and [`Self::poll_transmit`] if no datagram comes
    /// first. `None` means that only a datagram can give the server anything to do.
    pub fn poll_at(&self, now: Millis) -> Option<Millis> {
        if self.owes_classic() {
            return Some(now);
        }
        #[cfg(feature = "sync")]
        return self.sync_wait(now).map(|wait| now.saturating_add(wait.into()));
        #[cfg(not(feature = "sync"))]
        return None;
    }

    /// Whether the game is over and everyone has been told. Sync clients get up to ten seconds to
    /// acknowledge the standings.
    pub fn is_finished(&self, now: Millis) -> bool {
        self.round.is_over() && self.poll_at(now).is_none()
    }

    /// The seats that are taken.
    pub fn seats(&self) -> impl Iterator<Item = Seat<A>> {
        self.sessions.iter().filter(|session| session.is_seated()).map(sessions::Session::seat)
    }

    /// To resume a game: [`Self::start`] it as before, replay each input that was
    /// [`Event::Played`], then [`Self::reseat`] each of its [`Self::seats`].
    pub fn replay(&mut self, input: Input<'_>) -> Outcome {
        self.round.apply(input)
    }

    /// Gives a client of a resumed game its seat back, and owes it the state of the game. Returns
    /// whether it did: the seat of a player who isn't in the game is ignored.
    #[cfg_attr(not(feature = "sync"), allow(unused_variables))]
    pub fn reseat(&mut self, now: Millis, seat: Seat<A>) -> bool {
        if seat.letter().is_some_and(|letter| !self.round.game.playing.contains(letter)) {
            return false;
        }
        let link = match seat.ticket {
            None => Link::Classic(owed::Owed::resumed(self.round.is_over())),
            #[cfg(feature = "sync")]
            Some(ticket) => {
                self.sync.note_play(now);
                Link::Sync(ledger::Ledger::new(now, ticket, &self.round))
            }
            #[cfg(not(feature = "sync"))]
            Some(_) => return false,
        };
        self.sessions.open(seat.number, seat.address, link).is_some()
    }

    fn owes_classic(&self) -> bool {
        let is_owed = |session: &sessions::Session<A>| matches!(&session.link, Link::Classic(owed) if !owed.is_nothing());
        !self.answers.is_empty() || self.sessions.iter().any(is_owed)
    }

    #[cfg_attr(target_os = "none", inline(never))]
    fn answer(&mut self, to: A, answer: Answer) {
        let _dropped = self.answers.push_back((to, answer));
    }

    /// Plays any input but a join.
    fn play(&mut self, now: Millis, input: Input<'_>, observer: Observer<'_, A, C>) -> Outcome {
        let outcome = self.round.apply(input);
        if outcome != Outcome::Refused {
            observer(self, Event::Played(input, outcome));
            self.spread(now, input);
        }
        outcome
    }

    /// Gives a player the next letter. Returns whether there was room.
    fn admit(
        &mut self,
        now: Millis,
        name: &Name,
        address: A,
        link: Link,
        observer: Observer<'_, A, C>,
    ) -> bool {
        let outcome @ Outcome::Joined(letter) = self.round.apply(Input::Join(name)) else {
            return false;
        };
        self.seat(letter.index() as u8, address, link, observer);
        observer(self, Event::Played(Input::Join(name), outcome));
        self.spread(now, Input::Join(name));
        true
    }

    fn seat(&mut self, number: u8, address: A, link: Link, observer: Observer<'_, A, C>) {
        if let Some(seat) = self.sessions.open(number, address, link).map(|session| session.seat())
        {
            self.turn = number;
            observer(self, Event::Seated(seat));
        }
    }

    fn unseat(&mut self, now: Millis, number: u8, why: Departure, observer: Observer<'_, A, C>) {
        let Some(session) = self.sessions.get_mut(number) else { return };
        session.departure = Some(why);
        let seat = session.seat();
        self.turn = number;
        if let Some(letter) = seat.letter() {
            self.play(now, Input::Leave(letter), observer);
        }
        observer(self, Event::Unseated(seat, why));
    }

    /// Notes what each client is owed after an input.
    #[cfg_attr(not(feature = "sync"), allow(unused_variables))]
    fn spread(&mut self, now: Millis, input: Input<'_>) {
        let mover = if let Input::Move(letter, _) = input { Some(letter) } else { None };
        for number in 0..self.sessions.numbers() {
            let Some(session) = self.sessions.get_mut(number).filter(|s| s.is_seated()) else {
                continue;
            };
            let letter = session.letter();
            match &mut session.link {
                Link::Classic(owed) => owed.note(&self.round, mover.is_some() && mover == letter),
                #[cfg(feature = "sync")]
                Link::Sync(ledger) => ledger.note(now, &self.round, letter, input),
            }
        }
        if let Some(mover) = mover {
            self.turn = mover.index() as u8;
        }
        #[cfg(feature = "sync")]
        self.sync.note_play(now);
    }
}
