//! When a round begins: once everyone is ready, at the end of a countdown, or when the host says.
//!
//! Between rounds, the lobby is the interval. Where no interval led to a round, as for the first, the
//! round is dealt and held.

use crate::capacity::Capacity;
use crate::game::Letters;
use crate::maybe::Maybe;
use crate::server::{Address, Event, Server};
use crate::table::Table;
use crate::table::queue::IDLE_ROUNDS;
use crate::table::stages::Stage;
use crate::time::Millis;

pub(super) struct Countdown {
    /// Whether anyone is asked if they are ready.
    pub(super) is_on: bool,
    length: Maybe<Millis>,
    /// When it began to run. `Nothing` while it is stopped.
    since: Maybe<Millis>,
    /// Whether the round that is dealt has yet to be let go.
    pub(super) holds_round: bool,
    /// For the round that is held.
    ends_at: Maybe<Millis>,
    was_kept_waiting: bool,
}

impl Countdown {
    pub(super) const NONE: Self = Self {
        is_on: false,
        length: Maybe::Nothing,
        since: Maybe::Nothing,
        holds_round: false,
        ends_at: Maybe::Nothing,
        was_kept_waiting: false,
    };
}

impl<A: Address, C: Capacity, const BOTS: usize> Table<A, C, BOTS> {
    /// Has each round wait until the players who are in the lobby are ready, but no longer than
    /// `countdown`. With none of them there, the plan's interval holds.
    pub fn open_lobby(&mut self, countdown: Option<Millis>) {
        self.lobby.countdown.is_on = true;
        self.lobby.countdown.length = countdown.into();
        self.lobby.countdown.holds_round = self.stage == Stage::AwaitingPerson;
    }

    /// Ends the lobby or the interval, and any pause in it. Returns whether there was one.
    pub fn begin_now(
        &mut self,
        now: Millis,
        mut observer: impl FnMut(&Server<A, C>, Event<'_, A>),
    ) -> bool {
        let (is_held, has_rounds_left) = (self.is_held_for_lobby(), self.has_rounds_left());
        match &mut self.stage {
            Stage::Over { next_at, .. } if has_rounds_left => *next_at = Some(now),
            _ if is_held => self.lobby.countdown.holds_round = false,
            _ => return false,
        }
        self.is_held_by_host = false;
        self.settle(now, &mut observer);
        true
    }

    /// Whether nobody has joined the round that is dealt, or it is still in its lobby.
    pub fn has_yet_to_begin(&self) -> bool {
        self.stage == Stage::AwaitingPerson || self.is_held_for_lobby()
    }

    /// Ends a round that [has yet to begin](Self::has_yet_to_begin), so that another can be dealt in
    /// its place. It isn't counted among the plan's rounds. Returns whether there was one.
    pub fn call_off(
        &mut self,
        now: Millis,
        mut observer: impl FnMut(&Server<A, C>, Event<'_, A>),
    ) -> bool {
        if !self.has_yet_to_begin() {
            return false;
        }
        let (is_empty, is_paused) = (self.stage == Stage::AwaitingPerson, self.is_held_by_host);
        self.plan.rounds = self.plan.rounds.map(|rounds| rounds.saturating_add(1));
        self.skip(now, &mut observer);
        if is_empty {
            self.begin_now(now, &mut observer);
        } else {
            self.hold(now, is_paused, &mut observer);
        }
        true
    }

    /// Whether players are being asked if they are ready.
    pub fn is_lobby_open(&self) -> bool {
        let is_interval = matches!(self.stage, Stage::Over { .. }) && self.has_rounds_left();
        self.is_held_for_lobby() || (is_interval && self.lobby.countdown.is_on)
    }

    /// Whether the host [holds](Self::hold) the round or the lobby.
    pub fn is_paused(&self) -> bool {
        self.is_held_by_host
    }

    pub(in crate::table) fn is_held_for_lobby(&self) -> bool {
        self.lobby.countdown.holds_round && self.stage == Stage::Playing
    }

    /// A classic player then has no reason to send anything.
    pub(in crate::table) fn is_everyone_kept_waiting(&self) -> bool {
        self.lobby.countdown.was_kept_waiting
    }

    /// The round that is on, or that the interval leads to.
    pub(super) fn round_in_view(&self) -> u32 {
        self.round_number().saturating_add(matches!(self.stage, Stage::Over { .. }).into())
    }

    /// When the countdown ends, if one is running.
    pub(super) fn countdown_ends_at(&self) -> Option<Millis> {
        match self.stage {
            Stage::Over { next_at, .. } if self.has_rounds_left() => next_at,
            _ if self.is_held_for_lobby() => self.lobby.countdown.ends_at.get(),
            _ => None,
        }
    }

    /// A round has just ended.
    pub(in crate::table) fn reopen_lobby(&mut self, now: Millis) {
        self.add_to_totals(now);
        self.lobby.countdown.holds_round = false;
        self.lobby.countdown.since = Maybe::Nothing;
        self.is_held_by_host = false;
    }

    pub(in crate::table) fn tend_lobby(&mut self, now: Millis) {
        match self.stage {
            Stage::Over { since, next_at } if next_at.is_none_or(|at| at > now) => {
                let next_at = self.time_to_begin(now, self.plan.interval);
                self.stage = Stage::Over { since, next_at };
            }
            Stage::Playing if self.is_held_for_lobby() => {
                let ends_at = self.time_to_begin(now, Some(0));
                self.lobby.countdown.ends_at = ends_at.into();
                self.lobby.countdown.holds_round = ends_at.is_none_or(|at| at > now);
            }
            Stage::Over { .. } => {}
            _ => self.lobby.countdown.since = Maybe::Nothing,
        }

        let is_kept_waiting = self.is_held_by_host || self.is_held_for_lobby();
        if core::mem::replace(&mut self.lobby.countdown.was_kept_waiting, is_kept_waiting) {
            for letter in self.round().game.people().iter() {
                self.registry.hear(now, letter);
            }
        }
        self.note_any_change(now);
    }

    /// `unattended` is how long to wait if there is nobody to ask.
    fn time_to_begin(&mut self, now: Millis, unattended: Option<Millis>) -> Option<Millis> {
        let game = &self.round().game;
        let lacks_players =
            !game.is_over() && (game.players_awaited() > 0 || game.people() == Letters::NONE);
        if self.is_held_by_host || lacks_players {
            self.lobby.countdown.since = Maybe::Nothing;
            return None;
        }
        let (round, countdown) = (self.round_in_view(), &mut self.lobby.countdown);
        let since = countdown.since.get().unwrap_or(now);
        countdown.since = Maybe::Just(since);
        let (mut is_anyone_asked, mut is_everyone_ready) = (false, true);
        for member in self.lobby.members.iter().filter(|it| it.is_here(now) && it.name().is_some())
        {
            if countdown.is_on && self.queue.idle(member.address) < IDLE_ROUNDS {
                is_anyone_asked = true;
                is_everyone_ready &= member.ready_for == round;
            }
        }
        let wait = match (is_anyone_asked, is_everyone_ready) {
            (false, _) => unattended?,
            (true, true) => 0,
            (true, false) => countdown.length.get()?,
        };
        Some(since.saturating_add(wait).max(now))
    }
}
