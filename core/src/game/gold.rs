//! Dealing, taking and dropping gold.

use super::letter::{Letter, Letters};
use super::state::{Game, Pile};
use crate::capacity::{Capacity, List};
use crate::divide::divide;
use crate::least::least;
use crate::map::Pos;
use core::ops::RangeInclusive;

/// Each pile's share of the gold is drawn from 1 to this.
const LARGEST_SHARE: u16 = 12;

impl<C: Capacity> Game<C> {
    pub(crate) fn unclaimed(&self) -> u16 {
        self.piles.iter().map(|pile| pile.nuggets).sum()
    }

    pub(super) fn deal(&mut self, piles: RangeInclusive<u16>) {
        let count = piles.start() + self.dice.below(piles.end() - piles.start() + 1);
        for _ in 0..count {
            if let Some(pos) = self.random_free_spot() {
                let share = 1 + self.dice.below(LARGEST_SHARE);
                self.piles.add(Pile { pos, nuggets: share, seen_by: Letters::NONE });
            }
        }
        // One nugget each, and the rest by share. The last pile takes what rounding left.
        let mut shares = u32::from(self.unclaimed());
        let mut rest = u32::from(self.rules.gold - count);
        for pile in self.piles.iter_mut() {
            let (extra, _) = divide(rest * u32::from(pile.nuggets), shares).unwrap_or_default();
            shares -= u32::from(pile.nuggets);
            rest -= extra;
            pile.nuggets = 1 + extra as u16;
        }
    }

    pub(crate) fn spots_in_play(&self) -> impl Iterator<Item = Pos> {
        self.map.grid().spots_in_play()
    }

    pub(crate) fn is_free(&self, pos: Pos) -> bool {
        self.player_at(pos).is_none() && self.piles.iter().all(|pile| pile.pos != pos)
    }

    pub(crate) fn has_free_spot(&self) -> bool {
        self.spots_in_play().any(|pos| self.is_free(pos))
    }

    pub(crate) fn random_free_spot(&mut self) -> Option<Pos> {
        if !self.has_free_spot() {
            return None;
        }
        loop {
            let index = self.dice.below(self.map.room_spots());
            let pos = self.spots_in_play().nth(index.into())?;
            if self.is_free(pos) {
                return Some(pos);
            }
        }
    }

    /// Moves any pile at `pos` to the purse of `letter`, and returns whether there was one.
    pub(super) fn take_pile(&mut self, letter: Letter, pos: Pos) -> bool {
        let Some(&pile) = self.piles.iter().find(|pile| pile.pos == pos) else { return false };
        self.piles.keep(|pile| pile.pos != pos);
        self.changes.views.add(pile.seen_by);
        self.collect(letter, pile.nuggets);
        if self.piles.is_empty() && !self.rules.is_heist() {
            self.end();
        }
        true
    }

    pub(super) fn steal(&mut self, thief: Letter, victim: Letter) {
        let Some(victim) = self.player_mut(victim).filter(|victim| victim.purse > 0) else {
            return;
        };
        let loot = victim.purse.div_ceil(4);
        victim.purse -= loot;
        self.collect(thief, loot);
    }

    fn collect(&mut self, letter: Letter, nuggets: u16) {
        if let Some(player) = self.player_mut(letter) {
            player.purse += nuggets;
        }
        self.changes.collected += nuggets;
        self.changes.gold = true;
        self.changes.note_standings();
    }

    /// Nearest is as the crow flies, and the first in reading order in a tie.
    pub(super) fn drop_purse(&mut self, letter: Letter) {
        let Some(leaver) = self.player_mut(letter).filter(|player| player.purse > 0) else {
            return;
        };
        let (from, nuggets) = (leaver.pos, core::mem::take(&mut leaver.purse));
        let free_spots = self.spots_in_play().filter(|pos| self.is_free(*pos));
        // Someone who returns can leave, and drop a purse, more than once.
        let has_room = self.piles.len() < C::Piles::<Pile>::CAPACITY;
        let nearest = least(free_spots, |pos| pos.distance_squared(from));
        if has_room && let Some(pos) = nearest {
            let seen_by = self.watchers_of(pos);
            self.piles.add(Pile { pos, nuggets, seen_by });
            self.changes.views.add(seen_by);
        } else {
            self.add_to_nearest_pile(from, nuggets);
        }
        self.changes.gold = true;
    }

    pub(crate) fn add_to_nearest_pile(&mut self, from: Pos, nuggets: u16) {
        if let Some(pile) = least(self.piles.iter_mut(), |pile| pile.pos.distance_squared(from)) {
            pile.nuggets += nuggets;
        }
    }
}
