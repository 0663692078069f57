//! One round after another: who is carried over, bots in empty seats, the interval and the result.
//!
//! A [`Table`] is driven as a [`Server`] is, and has one more question for its host: whenever it
//! [wants a round](Table::wants_round), the host picks a map and a seed.
//!
//! ```
//! use nuggets_core::table::{Plan, Table};
//! use nuggets_core::{Setup, server::Options};
//!
//! nuggets_core::capacity!(Small { rows: 1, columns: 20, players: 4, piles: 10 });
//! let (mut table, mut plan) = (Table::<u8, Small, 3>::new(), Plan::default());
//! (plan.rounds, plan.bots) = (Some(2), 3);
//! table.open(plan);
//!
//! let (mut now, mut buffer) = (0, [0; 2048]);
//! while !table.is_finished(now) {
//!     if table.wants_round(now) {
//!         table.start(now, &Setup::new(b"|.......####.......|", now), Options::default())?;
//!         table.handle(now, 1, b"PLAY Ada", |_, _| {}); // Ada leaves it all to the bots.
//!     }
//!     table.handle_timeouts(now, |_, _| {});
//!     while let Ok(_transmit) = table.poll_transmit(now, &mut buffer) {}
//!     now = table.poll_at(now).unwrap_or(now);
//! }
//! assert_eq!((table.round_number(), table.results().count()), (2, 4));
//! # Ok::<(), nuggets_core::SetupError>(())
//! ```

mod charts;
mod door;
mod pace;
mod plan;
mod queue;
#[cfg(test)]
mod tests;

pub use plan::{Placing, Plan};

use crate::bot::{Crew, Router};
use crate::capacity::{Capacity, Desktop, List};
use crate::features::sync;
use crate::game::{Letter, Letters, Name};
use crate::round::{Input, Outcome, Round, Setup, SetupError};
use crate::server::{Address, Event, Observer, Options, Seat, Server, Transmit};
use crate::time::Millis;
use crate::wire::{BufferTooSmall, MaxDatagram};
use charts::Charts;
use core::fmt;
use pace::Pace;
use queue::Queue;

/// How long a new round waits for those who asked for a seat in it.
const GATHER_MS: Millis = 3000;
/// How long someone who doesn't acknowledge the standings can put off the next round.
const GRACE_MS: Millis = 2000;

/// The `repr` makes the first stage zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
enum Stage {
    /// No round has been started.
    Empty,
    Gathering {
        until: Millis,
    },
    /// Bots come after the first person, who so is sure of a spot.
    AwaitingPerson,
    Playing,
    Over {
        since: Millis,
        /// `None` until the host says.
        next_at: Option<Millis>,
    },
}

/// A [`Server`] that lasts for many rounds, and seats up to `BOTS` bots in each.
///
/// Sync clients that ask during the interval are waited for, and have letters kept for them. Bots
/// join only when a person has, stop when the last has left, and give up a letter to any newcomer
/// who would find the game full. With nobody there, the table has no timers.
pub struct Table<A: Address, C: Capacity = Desktop, const BOTS: usize = 25> {
    server: Server<A, C>,
    crew: Crew<C, BOTS>,
    router: Router<C>,
    queue: Queue<A, C>,
    pace: Pace<C>,
    charts: Charts<C>,
    /// Who has shown a credential for which letter.
    identities: C::Players<(Letter, [u8; 8])>,
    /// Those whom the host has sent away, and who can't return in this round.
    removed: Letters,
    map_name: Option<Name>,
    /// Who is owed the status, and their nonces.
    inquirers: heapless::Deque<(A, [u8; 8]), 2>,
    plan: Plan,
    stage: Stage,
    rounds_started: u32,
    seed: u64,
    is_held_by_host: bool,
}

impl<A: Address, C: Capacity, const BOTS: usize> Default for Table<A, C, BOTS> {
    fn default() -> Self {
        const { Self::new() }
    }
}

impl<A: Address, C: Capacity, const BOTS: usize> Table<A, C, BOTS> {
    /// A table that is not open yet. It is all zeros, so a `static` one takes no flash.
    pub const fn new() -> Self {
        Self {
            server: Server::new(),
            crew: Crew::new(),
            router: Router::new(),
            queue: Queue::new(),
            pace: Pace::new(),
            charts: Charts::new(),
            identities: List::EMPTY,
            removed: Letters::NONE,
            map_name: None,
            inquirers: heapless::Deque::new(),
            plan: Plan::ZERO,
            stage: Stage::Empty,
            rounds_started: 0,
            seed: 0,
            is_held_by_host: false,
        }
    }

    /// Takes on a plan, and so wants its first round.
    pub fn open(&mut self, plan: Plan) {
        (self.plan, self.stage, self.rounds_started) = (plan, Stage::Empty, 0);
        self.queue.clear();
    }

    /// Whether it is time to [`start`](Self::start) a round.
    pub fn wants_round(&self, now: Millis) -> bool {
        self.next_round_at(now).is_some_and(|at| at <= now)
    }

    /// Deals the next round. The table sets [`Options::has_next_round`]. Keep the secret the same
    /// from round to round, so that a client that is half way in needn't start again.
    ///
    /// # Errors
    /// As [`Server::start`]. The table then still wants a round.
    pub fn start(
        &mut self,
        now: Millis,
        setup: &Setup<'_>,
        mut options: Options,
    ) -> Result<(), SetupError> {
        let number = self.rounds_started.saturating_add(1);
        options.has_next_round = self.plan.rounds.is_none_or(|rounds| number < rounds);
        options.no_classic |= self.plan.password.is_some();
        self.crew.clear();
        self.charts.clear();
        self.pace.start(self.plan.max_pace.map_or(0, Into::into));
        self.identities.clear();
        self.removed = Letters::NONE;
        self.stage = Stage::Empty;
        self.server.start(setup, options)?;
        self.server.make_room = Some(Server::take_over_from_bot);
        self.queue.drop_those_gone(now);
        (self.rounds_started, self.seed, self.is_held_by_host) = (number, setup.seed, false);
        self.stage = Stage::Gathering { until: now.saturating_add(GATHER_MS) };
        let rounds_over = self.round_number().saturating_sub(1);
        if let Some(terms) = sync::get_mut(&mut self.server.terms) {
            terms.rounds_over = rounds_over;
        }
        Ok(())
    }

    /// Sets what a [`Status`](crate::status::Status) calls the map.
    pub fn name_map(&mut self, name: Option<Name>) {
        self.map_name = name;
    }

    /// Takes in one datagram, as [`Server::handle`] does. Transmit before handling the next.
    pub fn handle(
        &mut self,
        now: Millis,
        from: A,
        datagram: &[u8],
        mut observer: impl FnMut(&Server<A, C>, Event<'_, A>),
    ) {
        self.settle(now, &mut observer);
        self.take_in(now, from, datagram, &mut observer);
        self.settle(now, &mut observer);
    }

    /// Lets go of silent clients, and plays each bot and each waiting key whose turn has come.
    pub fn handle_timeouts(
        &mut self,
        now: Millis,
        mut observer: impl FnMut(&Server<A, C>, Event<'_, A>),
    ) {
        self.server.handle_timeouts(now, &mut observer);
        self.settle(now, &mut observer);
        self.play_waiting_keys(now, &mut observer);
        while let Some((bot, key)) = self.crew.poll_move(now, &self.server.round, &mut self.router)
        {
            self.server.play(now, Input::Move(bot, key), &mut observer);
        }
        self.settle(now, &mut observer);
    }

    /// As [`Server::poll_transmit`].
    ///
    /// # Errors
    /// `WouldBlock` if nothing is due. `Other` if `buffer` is too short.
    pub fn poll_transmit(
        &mut self,
        now: Millis,
        buffer: &mut [u8],
    ) -> nb::Result<Transmit<A>, BufferTooSmall> {
        BufferTooSmall::check(buffer, self.server.max_datagram())?;
        if let Some(status) = self.emit_status(buffer) {
            return Ok(status);
        }
        let charts = &mut self.charts;
        self.server
            .transmit(now, buffer, |game, viewer, text| charts.draw_known(game, viewer, text))
    }

    /// When to look at the table again if no datagram comes first.
    pub fn poll_at(&self, now: Millis) -> Option<Millis> {
        let own = match self.stage {
            _ if !self.inquirers.is_empty() => Some(now),
            Stage::Gathering { .. } if !self.round().game.is_held => Some(now),
            Stage::Gathering { until } => Some(until),
            _ => self.next_round_at(now).or(self.closing_at(now)),
        };
        let timers = [
            own,
            self.pace.poll_at(),
            self.server.poll_at(now),
            self.crew.poll_at(now, self.round()),
        ];
        timers.into_iter().flatten().min().map(|at| at.max(now))
    }

    /// Whether the last round is over, and everyone has been told, also any who waited for the next.
    pub fn is_finished(&self, now: Millis) -> bool {
        !self.has_rounds_left() && self.server.is_finished(now) && self.closing_at(now).is_none()
    }

    /// Stops everyone from moving in this round, or lets them again.
    pub fn hold(
        &mut self,
        now: Millis,
        is_held: bool,
        mut observer: impl FnMut(&Server<A, C>, Event<'_, A>),
    ) {
        self.is_held_by_host = is_held;
        self.settle(now, &mut observer);
    }

    /// Gives a player experience, such as what they earned in earlier rounds. It does nothing in
    /// a round without quests.
    pub fn grant(
        &mut self,
        now: Millis,
        letter: crate::game::Letter,
        experience: u32,
        mut observer: impl FnMut(&Server<A, C>, Event<'_, A>),
    ) {
        self.server.grant(now, (letter, experience), &mut observer);
    }

    /// Ends the round, or if it has ended, the interval.
    pub fn skip(&mut self, now: Millis, mut observer: impl FnMut(&Server<A, C>, Event<'_, A>)) {
        if let Stage::Over { next_at, .. } = &mut self.stage {
            *next_at = Some(now);
        }
        self.server.end(now, &mut observer);
        self.settle(now, &mut observer);
    }

    /// Ends the round, and makes it the last.
    pub fn close(&mut self, now: Millis, observer: impl FnMut(&Server<A, C>, Event<'_, A>)) {
        self.plan.rounds = Some(self.rounds_started);
        self.skip(now, observer);
    }

    /// Sends away the client or the bot in the seat of this [number](Seat::number). Returns whether
    /// there was one. Its credential is then refused until the next round.
    pub fn unseat(
        &mut self,
        now: Millis,
        number: u8,
        mut observer: impl FnMut(&Server<A, C>, Event<'_, A>),
    ) -> bool {
        let was_there = match self.server.door.bots.iter().find(|bot| bot.index() == number.into())
        {
            Some(bot) => self.server.play(now, Input::Leave(bot), &mut observer) == Outcome::Done,
            None => self.server.unseat(now, number, &mut observer),
        };
        if let Some(letter) = Letter::from_index(number.into()).filter(|_| was_there) {
            self.removed.set(letter, true);
        }
        self.settle(now, &mut observer);
        was_there
    }

    /// To resume a round: [`Self::start`] it as before, replay each input that was played, and then
    /// [`Self::reseat`] its clients.
    pub fn replay(&mut self, input: Input<'_>) -> Outcome {
        self.server.replay(input)
    }

    /// Gives each client of a resumed round its seat back, and each bot its letter. Returns whether
    /// every player on the map is accounted for.
    pub fn reseat(&mut self, now: Millis, seats: impl IntoIterator<Item = Seat<A>>) -> bool {
        let mut missing = self.round().game.playing;
        for seat in seats {
            if let (true, Some(letter)) = (self.server.reseat(now, seat), seat.letter()) {
                missing.set(letter, false);
            }
        }
        missing.iter().all(|letter| {
            self.server.door.bots.set(letter, true);
            self.crew.take_back(letter, &self.server.round, self.plan.skill, self.seed)
        })
    }

    /// Gives a player of a resumed round their [`Placing::identity`] back, if they had joined it.
    pub fn identify(&mut self, letter: Letter, identity: [u8; 8]) {
        if self.round().players().any(|player| player.letter == letter) {
            self.identities.keep(|(other, _)| *other != letter);
            self.identities.add((letter, identity));
        }
    }

    /// The server, for its seats and its last objection.
    pub fn server(&self) -> &Server<A, C> {
        &self.server
    }

    /// The round that is being played, or in an interval the last.
    pub fn round(&self) -> &Round<C> {
        &self.server.round
    }

    /// The number of that round, counted from [`Plan::first_round`].
    pub fn round_number(&self) -> u32 {
        self.plan.first_round.saturating_add(self.rounds_started).saturating_sub(1)
    }

    /// That round's standings, with each player's rank.
    pub fn results(&self) -> impl Iterator<Item = Placing<'_>> {
        self.round().standings().map(|standing| {
            let richer = self.round().players().filter(|other| other.purse > standing.purse);
            let is_bot = self.crew.has(standing.letter);
            let known = self.identities.iter().find(|(letter, _)| *letter == standing.letter);
            let identity = known.map(|(_, identity)| *identity);
            Placing { standing, rank: 1 + richer.count() as u8, is_bot, identity }
        })
    }

    /// Whether another round is to follow that one.
    pub fn has_rounds_left(&self) -> bool {
        self.plan.rounds.is_none_or(|rounds| self.rounds_started < rounds)
    }

    /// A client that is counting down takes silence for a restart, so it must hear that it isn't.
    fn closing_at(&self, now: Millis) -> Option<Millis> {
        let is_closing = !self.has_rounds_left() && self.plan.interval.is_some();
        self.queue.all_gone_at(now).filter(|_| is_closing)
    }

    fn next_round_at(&self, now: Millis) -> Option<Millis> {
        let at = match self.stage {
            Stage::Empty => now,
            Stage::Over { next_at, .. } if self.server.is_finished(now) => next_at?,
            Stage::Over { since, next_at } => next_at?.max(since.saturating_add(GRACE_MS)),
            _ => return None,
        };
        self.has_rounds_left().then_some(at)
    }

    /// Brings the stage, the bots and the hold into line with who is there.
    fn settle(&mut self, now: Millis, observer: Observer<'_, A, C>) {
        let (server, plan) = (&mut self.server, self.plan);
        // A bot is gone once it has left the map, or a person has taken its letter.
        self.crew
            .keep(|bot| server.door.bots.contains(bot) || !server.round.game.playing.contains(bot));
        server.door.bots = server.door.bots.within(server.round.game.playing);
        let has_person = server.round.game.playing != server.door.bots;
        if let Stage::Gathering { until } = self.stage {
            server.seats().for_each(|seat| self.queue.remove(seat.address));
            if self.queue.is_empty() || now >= until {
                self.queue.clear();
                self.stage = Stage::AwaitingPerson;
            }
        }
        if self.stage == Stage::AwaitingPerson && has_person {
            self.stage = Stage::Playing;
            for _ in self.crew.len()..plan.bots.into() {
                self.crew.hire(plan.skill, self.seed, |name| server.seat_bot(now, name, observer));
            }
        }
        let has_only_bots = !has_person && server.door.bots != Letters::NONE;
        if has_only_bots && !server.round.rules().keep_open {
            server.play(now, Input::End, observer);
        }
        let is_gathering = matches!(self.stage, Stage::Gathering { .. });
        let is_held = self.is_held_by_host || is_gathering || has_only_bots;
        self.pace.follow(now, server.round.game.players.len(), server.round.game.is_waiting());
        if is_held != server.round.game.is_held {
            server.play(now, Input::Hold(is_held), observer);
        }
        if server.round.is_over() {
            self.settle_interval(now);
        }
    }

    fn settle_interval(&mut self, now: Millis) {
        if !matches!(self.stage, Stage::Empty | Stage::Over { .. }) {
            let next_at = self.plan.interval.map(|interval| now.saturating_add(interval));
            self.stage = Stage::Over { since: now, next_at };
            self.queue.clear();
            let players =
                self.server.seats().filter(|seat| seat.letter().and(seat.ticket).is_some());
            if self.has_rounds_left() {
                players.for_each(|seat| self.queue.note(now, seat.address));
            }
        }
        let (has_next_round, rounds_over) = (self.has_rounds_left(), self.round_number());
        if let (Stage::Over { next_at, .. }, Some(terms)) =
            (self.stage, sync::get_mut(&mut self.server.terms))
        {
            (terms.has_next_round, terms.next_round_at) = (has_next_round, next_at);
            terms.rounds_over = rounds_over;
        }
    }
}

impl<A: Address, C: Capacity, const BOTS: usize> MaxDatagram for Table<A, C, BOTS> {
    const MAX_DATAGRAM: usize = Server::<A, C>::MAX_DATAGRAM;
}

impl<A: Address + fmt::Debug, C: Capacity, const BOTS: usize> fmt::Debug for Table<A, C, BOTS> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table")
            .field("plan", &self.plan)
            .field("rounds_started", &self.rounds_started)
            .field("stage", &self.stage)
            .field("server", &self.server)
            .field("crew", &self.crew)
            .finish_non_exhaustive()
    }
}
