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

mod admission;
mod drawn_maps;
#[cfg_attr(not(feature = "lobby"), path = "no_lobby.rs")]
mod lobby;
mod local;
mod pace_limit;
mod plan;
mod queue;
mod registry;
mod requests;
mod resume;
mod stages;
#[cfg(test)]
mod tests;

#[cfg(feature = "lobby")]
pub use lobby::{Ban, MOST_BANS, Visitor};
pub use plan::{Placing, Plan};

use crate::bot::{Crew, Router};
use crate::capacity::{Capacity, Desktop};
use crate::game::{Letter, Name};
use crate::map::MapSource;
use crate::round::{Input, Round, Setup, SetupError};
use crate::server::{Address, Event, Objection, Observer, Options, Server, Transmit};
use crate::time::Millis;
use crate::wire::BufferTooSmall;
use core::fmt;
use drawn_maps::DrawnMaps;
use lobby::Lobby;
use pace_limit::PaceLimit;
use queue::Queue;
use registry::Registry;
use stages::{GATHER_MS, Stage};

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
    pace: PaceLimit<C>,
    drawn_maps: DrawnMaps<C>,
    registry: Registry<C>,
    lobby: Lobby<A, C>,
    map_name: Option<Name>,
    /// Who is owed the status, and their nonces.
    inquirers: heapless::Deque<(A, [u8; 8]), 2>,
    plan: Plan,
    stage: Stage,
    rounds_started: u32,
    seed: u64,
    timeout_seconds: u16,
    is_held_by_host: bool,
    /// When a person last pressed a key, or else when the round was started.
    moved_at: Millis,
    /// Since when a newcomer has found every letter used, though some of their players have left.
    letter_wanted_since: Option<Millis>,
    objection: Option<Objection>,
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
            pace: PaceLimit::new(),
            drawn_maps: DrawnMaps::new(),
            registry: Registry::new(),
            lobby: Lobby::new(),
            map_name: None,
            inquirers: heapless::Deque::new(),
            plan: Plan::ZERO,
            stage: Stage::Empty,
            rounds_started: 0,
            seed: 0,
            timeout_seconds: 0,
            is_held_by_host: false,
            moved_at: 0,
            letter_wanted_since: None,
            objection: None,
        }
    }

    /// Takes on a plan, and so wants its first round.
    pub fn open(&mut self, plan: Plan) {
        self.plan = plan;
        self.stage = Stage::Empty;
        self.rounds_started = 0;
        self.queue.clear();
    }

    /// Whether it is time to [`start`](Self::start) a round.
    pub fn wants_round(&self, now: Millis) -> bool {
        self.next_round_at(now).is_some_and(|at| at <= now)
    }

    /// Deals the next round. The plan stands in for [`Options::has_next_round`]. Keep the secret the
    /// same from round to round, so that a client that is half way in needn't start again.
    ///
    /// # Errors
    /// As [`Server::start`]. The table then still wants a round.
    pub fn start(
        &mut self,
        now: Millis,
        setup: &Setup<'_, impl MapSource<C> + ?Sized>,
        mut options: Options,
    ) -> Result<(), SetupError> {
        options.no_classic |= self.plan.has_password;
        self.crew.clear();
        self.drawn_maps.clear();
        self.pace.start(self.plan.max_pace.map_or(0, Into::into));
        self.registry.clear();
        self.stage = Stage::Empty;
        self.server.start(setup, options)?;
        self.queue.drop_those_gone(now);
        self.rounds_started = self.rounds_started.saturating_add(1);
        self.seed = setup.seed;
        self.timeout_seconds = options.timeout_seconds;
        self.is_held_by_host = false;
        self.moved_at = now;
        self.letter_wanted_since = None;
        self.stage = Stage::Gathering { until: now.saturating_add(GATHER_MS) };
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
        let request = self.server.parse(from, datagram);
        self.objection = self.serve(now, from, &request, &mut observer).err();
        self.settle(now, &mut observer);
    }

    /// Why the datagram that was last handled was refused or had no effect, if that is so.
    pub fn objection(&self) -> Option<Objection> {
        self.objection
    }

    /// Lets go of silent clients, and plays each waiting key and one bot whose turn has come. If
    /// another's has too, [`Self::poll_at`] says so.
    pub fn handle_timeouts(
        &mut self,
        now: Millis,
        mut observer: impl FnMut(&Server<A, C>, Event<'_, A>),
    ) {
        self.server.handle_timeouts(now, &mut observer);
        self.time_out_classic_players(now, &mut observer);
        self.settle(now, &mut observer);
        self.play_waiting_keys(now, &mut observer);
        // On a vast map a bot can think for milliseconds, so datagrams get a turn before the next.
        if let Some((bot, key)) = self.crew.poll_move(now, self.server.round(), &mut self.router) {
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
        let schedule = self.schedule(now);
        let drawn_maps = &mut self.drawn_maps;
        let of_the_game = self.server.transmit(now, buffer, schedule, |game, viewer, text| {
            drawn_maps.draw_known(game, viewer, text)
        });
        of_the_game.or_else(|nothing| self.emit_lobby(now, buffer).ok_or(nothing))
    }

    /// When to look at the table again if no datagram comes first.
    pub fn poll_at(&self, now: Millis) -> Option<Millis> {
        let own = match self.stage {
            _ if !self.inquirers.is_empty() => Some(now),
            Stage::Gathering { .. } if !self.round().game.is_held => Some(now),
            Stage::Gathering { until } => Some(until),
            _ => self.next_round_at(now).or(self.closing_at(now)),
        };
        let timeout = self.server.seats().filter_map(|it| self.classic_time_left(now, it)).min();
        let timers = [
            self.or_lobby_timer(now, own),
            timeout.map(|left| now.saturating_add(left.into())),
            self.early_end_at(),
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

    /// Stops everyone from moving in this round, or lets them again. With the feature `lobby`, it
    /// also stops the wait for the next round.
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
        letter: Letter,
        experience: u32,
        mut observer: impl FnMut(&Server<A, C>, Event<'_, A>),
    ) {
        self.play(now, Input::Grant(letter, experience), &mut observer);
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

    /// Sends away the client or the bot in the seat of this [number](crate::server::Seat::number).
    /// Returns whether there was one. They are then kept out until the next round, under any name.
    pub fn unseat(
        &mut self,
        now: Millis,
        number: u8,
        mut observer: impl FnMut(&Server<A, C>, Event<'_, A>),
    ) -> bool {
        let on_map =
            Letter::from_index(number.into()).filter(|it| self.round().position(*it).is_some());
        if let Some(letter) = on_map {
            self.play(now, Input::Kick(letter), &mut observer);
        }
        self.leave_lobby(number);
        let had_client = self.server.unseat(now, number, &mut observer);
        if let (Some(bot), false) = (on_map, had_client) {
            self.server.play(now, Input::Leave(bot), &mut observer);
        }
        self.settle(now, &mut observer);
        had_client || on_map.is_some()
    }

    /// The addresses of those who have a seat, and of those who are expected in the next round.
    pub fn addresses(&self) -> impl Iterator<Item = A> {
        self.server.seats().map(|seat| seat.address).chain(self.queue.addresses())
    }

    /// The server, for its seats.
    pub fn server(&self) -> &Server<A, C> {
        &self.server
    }

    /// The round that is being played, or in an interval the last.
    pub fn round(&self) -> &Round<C> {
        self.server.round()
    }

    /// The number of that round, counted from [`Plan::first_round`].
    pub fn round_number(&self) -> u32 {
        self.plan.first_round.saturating_add(self.rounds_started).saturating_sub(1)
    }

    /// That round's standings, with each player's rank.
    pub fn results(&self) -> impl Iterator<Item = Placing<'_>> {
        let round = self.round();
        let is_played_out = round.end().is_some_and(|end| end.is_played_out());
        round.standings().map(move |standing| Placing {
            standing,
            rank: 1 + round.players().filter(|other| other.purse > standing.purse).count() as u8,
            is_win: is_played_out && standing.has_won(round.players()),
            identity: self.registry.identity(standing.letter).map(|identity| identity.player),
        })
    }

    /// Whether another round is to follow that one.
    pub fn has_rounds_left(&self) -> bool {
        self.plan.rounds.is_none_or(|rounds| self.rounds_started < rounds)
    }

    /// Plays an input that the registry must follow.
    fn play(&mut self, now: Millis, input: Input<'_>, observer: Observer<'_, A, C>) {
        let outcome = self.server.play(now, input, observer);
        self.registry.follow(input, outcome);
    }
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
