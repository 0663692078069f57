//! Takes a table through a round's stages, from gathering its players to the interval.

use super::Table;
use crate::bot::bot_name;
use crate::capacity::Capacity;
use crate::game::Letters;
use crate::round::{Input, Outcome};
use crate::server::{Address, Departure, Observer, Schedule, Seat};
use crate::time::Millis;
use crate::wire::sync::NextRound;

/// How long a new round waits for those who asked for a seat in it.
pub(super) const GATHER_MS: Millis = 3000;
/// How long someone who doesn't acknowledge the standings can put off the next round.
const GRACE_MS: Millis = 2000;
/// While a newcomer waits for a letter, the round ends once nobody has moved for this long.
const LULL_MS: Millis = 5000;
/// If people keep moving, it ends when the newcomer has waited for this long.
const LONGEST_WAIT_MS: Millis = 30_000;

/// The `repr` makes the first stage zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(super) enum Stage {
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

impl<A: Address, C: Capacity, const BOTS: usize> Table<A, C, BOTS> {
    /// Brings the stage, the bots and the hold into line with who is there.
    pub(super) fn settle(&mut self, now: Millis, observer: Observer<'_, A, C>) {
        if let Stage::Gathering { until } = self.stage {
            self.server.seats().for_each(|seat| self.queue.remove(seat.address));
            if self.has_gathered() || now >= until {
                self.stage = Stage::AwaitingPerson;
                self.seat_gathered(now, observer);
                self.queue.clear();
            }
        }
        let has_person = self.round().game.people() != Letters::NONE;
        if self.stage == Stage::AwaitingPerson && has_person {
            self.stage = Stage::Playing;
            while self.hire_bot(now, observer) {}
        }
        self.follow_bots();

        let has_only_bots = !has_person && self.round().game.playing != Letters::NONE;
        let is_abandoned = has_only_bots && !self.round().rules().keep_open;
        if is_abandoned || self.early_end_at().is_some_and(|at| at <= now) {
            self.server.play(now, Input::End, observer);
        }
        if self.round().is_over() && !matches!(self.stage, Stage::Empty | Stage::Over { .. }) {
            self.begin_interval(now);
        }
        self.tend_lobby(now);
        let game = &self.server.round().game;
        self.pace.follow(now, game.players.len(), game.is_waiting());
        let is_gathering = matches!(self.stage, Stage::Gathering { .. });
        let is_held =
            self.is_held_by_host || is_gathering || has_only_bots || self.is_held_for_lobby();
        if is_held != game.is_held {
            self.server.play(now, Input::Hold(is_held), observer);
        }
    }

    /// Returns whether one more was wanted, and there was room for it.
    pub(super) fn hire_bot(&mut self, now: Millis, observer: Observer<'_, A, C>) -> bool {
        let number = usize::from(self.registry.bots_hired);
        if number >= usize::from(self.plan.bots).min(BOTS) {
            return false;
        }
        let Some(name) = bot_name(number) else { return false };
        let Outcome::Joined(letter) = self.server.play(now, Input::Join(&name), observer) else {
            return false;
        };
        self.registry.begin(letter);
        self.play(now, Input::MarkBot(letter), observer);
        true
    }

    /// Has the crew play just those letters that the round says are bots'.
    fn follow_bots(&mut self) {
        let game = &self.server.round().game;
        let bots = game.bots.within(game.playing);
        self.crew.keep(|letter| bots.contains(letter));
        for letter in bots.iter() {
            if !self.crew.has(letter) {
                self.crew.take_on(letter, self.plan.skill, self.seed);
            }
        }
    }

    fn begin_interval(&mut self, now: Millis) {
        let next_at = self.plan.interval.map(|interval| now.saturating_add(interval));
        self.stage = Stage::Over { since: now, next_at };
        self.queue.clear();
        self.reopen_lobby(now);
        if !self.has_rounds_left() {
            return;
        }
        let round = self.server.round();
        let is_played_out = round.end().is_some_and(|end| end.is_played_out());
        for seat in self.server.seats().filter(|seat| seat.ticket.is_some()) {
            let idle_rounds = match seat.letter() {
                Some(letter) if round.presses(letter) > 0 => 0,
                Some(_) => seat.idle_rounds.saturating_add(is_played_out.into()),
                None if seat.idle_rounds > 0 => seat.idle_rounds,
                None => continue,
            };
            self.queue.note(now, seat.address, idle_rounds);
        }
    }

    /// When the round is to end early, so that a newcomer can have a letter in the next.
    pub(super) fn early_end_at(&self) -> Option<Millis> {
        let since = self.letter_wanted_since?;
        if self.round().is_over() {
            return None;
        }
        Some(since.saturating_add(LONGEST_WAIT_MS).min(self.moved_at.saturating_add(LULL_MS)))
    }

    /// How long until the classic player in this seat times out. `None` for any other seat.
    pub(super) fn classic_time_left(&self, now: Millis, seat: Seat<A>) -> Option<u32> {
        let is_idle_time = self.round().is_over() || self.is_everyone_kept_waiting();
        if seat.ticket.is_some() || !self.plan.lasts() || is_idle_time {
            return None;
        }
        let heard_at = self.registry.heard_at(seat.letter()?)?;
        Some(heard_at.wait(now, u32::from(self.timeout_seconds) * 1000))
    }

    pub(super) fn time_out_classic_players(&mut self, now: Millis, observer: Observer<'_, A, C>) {
        loop {
            let is_silent = |seat: &Seat<A>| self.classic_time_left(now, *seat) == Some(0);
            let Some(seat) = self.server.seats().find(is_silent) else { return };
            self.server.dismiss(now, seat.number, Departure::TimedOut, observer);
        }
    }

    /// A client that is counting down takes silence for a restart, so it must hear that it isn't.
    pub(super) fn closing_at(&self, now: Millis) -> Option<Millis> {
        let is_closing = !self.has_rounds_left() && self.plan.interval.is_some();
        if is_closing { self.queue.all_gone_at(now) } else { None }
    }

    pub(super) fn next_round_at(&self, now: Millis) -> Option<Millis> {
        let at = match self.stage {
            Stage::Empty => now,
            Stage::Over { next_at, .. } if self.server.is_finished(now) => next_at?,
            Stage::Over { since, next_at } => next_at?.max(since.saturating_add(GRACE_MS)),
            _ => return None,
        };
        self.has_rounds_left().then_some(at)
    }

    /// What clients are told of the next round.
    pub(super) fn schedule(&self, now: Millis) -> Schedule {
        let (rounds_over, next_at) = match self.stage {
            Stage::Over { next_at, .. } => (self.round_number(), next_at),
            _ => {
                let end_and_interval = self.early_end_at().zip(self.plan.interval);
                let next_at = end_and_interval.map(|(end, interval)| end.saturating_add(interval));
                (self.round_number().saturating_sub(1), next_at)
            }
        };
        let when = match next_at {
            Some(at) => NextRound::InMillis(at.saturating_sub(now).try_into().unwrap_or(u32::MAX)),
            None => NextRound::Untimed,
        };
        Schedule { rounds_over, next_round: self.has_rounds_left().then_some(when) }
    }
}
