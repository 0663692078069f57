//! Lets tests place things by hand rather than at random.

use super::letter::{Letter, Letters};
use super::name::Name;
use super::state::{Game, Pile};
use crate::capacity::Desktop;
use crate::map::Pos;

impl Game<Desktop> {
    /// Replaces the piles that were dealt. Do it before anyone joins.
    pub(crate) fn lay_piles(&mut self, piles: impl Iterator<Item = (Pos, u16)>) {
        self.piles.clear();
        for (pos, nuggets) in piles {
            let _has_room = self.piles.push(Pile { pos, nuggets, seen_by: Letters::NONE });
        }
    }

    pub(crate) fn join_at(&mut self, name: &Name, pos: Pos) -> Letter {
        let letter = Letter::from_index(self.players.len()).unwrap();
        self.land(letter, name, pos);
        letter
    }
}
