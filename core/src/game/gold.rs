//! Dealing piles, and taking them off the map or adding more.

use super::letter::Letters;
use super::state::{Game, Pile};
use crate::capacity::Capacity;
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
                let _has_room =
                    self.piles.push(Pile { pos, nuggets: share, seen_by: Letters::NONE });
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

    /// Takes any pile at `pos` off the map, and returns its nuggets.
    pub(super) fn take_pile(&mut self, pos: Pos) -> u16 {
        let Some(&pile) = self.piles.iter().find(|pile| pile.pos == pos) else { return 0 };
        self.piles.retain(|pile| pile.pos != pos);
        self.changes.views.add(pile.seen_by);
        pile.nuggets
    }

    /// Puts a new pile on a free spot in the middle of a game.
    pub(crate) fn lay_pile(&mut self, pos: Pos, nuggets: u16) {
        let seen_by = self.watchers_of(pos);
        let _has_room = self.piles.push(Pile { pos, nuggets, seen_by });
        self.changes.views.add(seen_by);
        self.changes.board = true;
        self.changes.gold = true;
    }

    pub(crate) fn add_to_nearest_pile(&mut self, from: Pos, nuggets: u16) {
        if let Some(pile) = least(self.piles.iter_mut(), |pile| pile.pos.distance_squared(from)) {
            pile.nuggets += nuggets;
        }
        self.changes.gold = true;
    }
}
