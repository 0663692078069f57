//! Holds each player to so many keys a second, and keeps the classic keys that come early.

use crate::buffer::{Empty, take_first};
use crate::capacity::Capacity;
use crate::game::Letter;
use crate::server::Command;
use crate::time::Millis;

/// What a key costs. Time is multiplied by the pace, so that no division rounds.
const KEY: u64 = 1000;
const SAVINGS_MS: u64 = 2000;
/// A player begins with this much, so that a script gains little from the start.
const OPENING_MS: u64 = 250;

#[derive(Clone)]
struct Meter<C: Capacity> {
    /// How far the player has spent their time.
    spent: u64,
    waiting: C::Keys<Command>,
}

pub(super) struct PaceLimit<C: Capacity> {
    /// 0 for no limit.
    keys_a_second: u64,
    meters: C::Players<Meter<C>>,
}

impl<C: Capacity> PaceLimit<C> {
    pub(super) const fn new() -> Self {
        Self { keys_a_second: 0, meters: Empty::EMPTY }
    }

    pub(super) fn start(&mut self, keys_a_second: u16) {
        self.keys_a_second = keys_a_second.into();
        self.meters.clear();
    }

    /// Offset, so that savings can reach back before time 0.
    fn earned(&self, now: Millis) -> u64 {
        now.saturating_add(SAVINGS_MS).saturating_mul(self.keys_a_second)
    }

    /// Gives newcomers a meter. While nobody may move, nobody saves.
    pub(super) fn follow(&mut self, now: Millis, players: usize, is_waiting: bool) {
        let spent = self.earned(now).saturating_sub((OPENING_MS * self.keys_a_second).max(KEY));
        while self.keys_a_second > 0
            && self.meters.len() < players
            && self.meters.push(Meter { spent, waiting: Empty::EMPTY }).is_ok()
        {}
        if is_waiting {
            self.meters.iter_mut().for_each(|meter| meter.spent = meter.spent.max(spent));
        }
    }

    /// How many keys may be played now; `None` for any number.
    pub(super) fn allowed(&mut self, now: Millis, letter: Letter) -> Option<u8> {
        let (earned, savings) = (self.earned(now), SAVINGS_MS * self.keys_a_second);
        let meter = self.meters.get_mut(letter.index())?;
        meter.spent = meter.spent.max(earned.saturating_sub(savings));
        Some((earned.saturating_sub(meter.spent) / KEY).try_into().unwrap_or(u8::MAX))
    }

    pub(super) fn charge(&mut self, letter: Letter) {
        if let Some(meter) = self.meters.get_mut(letter.index()) {
            meter.spent = meter.spent.saturating_add(KEY);
        }
    }

    /// `None` if the key may be played now. Otherwise, whether there was room for it to wait.
    pub(super) fn put_off(&mut self, now: Millis, letter: Letter, key: Command) -> Option<bool> {
        let is_early = self.allowed(now, letter)? == 0 && key != Command::Quit;
        let waiting = &mut self.meters.get_mut(letter.index())?.waiting;
        if !is_early && waiting.is_empty() {
            return None;
        }
        let was_kept = waiting.push(key).is_ok();
        // Leaving mustn't be lost, so it goes ahead of keys that leave no room for it.
        if !was_kept && key == Command::Quit { None } else { Some(was_kept) }
    }

    /// For a letter that someone new has taken.
    pub(super) fn forget_keys(&mut self, letter: Letter) {
        if let Some(meter) = self.meters.get_mut(letter.index()) {
            meter.waiting.clear();
        }
    }

    pub(super) fn next_due(&mut self, now: Millis) -> Option<(Letter, Command)> {
        let mut letters = (0..self.meters.len()).filter_map(Letter::from_index);
        letters.find_map(|letter| {
            let has_key = !self.meters.get(letter.index())?.waiting.is_empty();
            if !has_key || self.allowed(now, letter)? == 0 {
                return None;
            }
            Some((letter, take_first(&mut self.meters.get_mut(letter.index())?.waiting)?))
        })
    }

    pub(super) fn poll_at(&self) -> Option<Millis> {
        let waiting = self.meters.iter().filter(|meter| !meter.waiting.is_empty());
        let earned = waiting.map(|meter| meter.spent.saturating_add(KEY)).min()?;
        Some(earned.div_ceil(self.keys_a_second.max(1)).saturating_sub(SAVINGS_MS))
    }
}
