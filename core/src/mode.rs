//! Which kind of round is played: the classic [race](crate::race), or a [`Heist`].
//!
//! The game moves players and says what happened. The mode decides where players land, which
//! moves are allowed, and what each step is worth.

use crate::capacity::Capacity;
use crate::features::heist;
use crate::game::{Game, Letter, Letters, Move, Step};
use crate::heist::Heist;
use crate::map::Pos;
use crate::maybe::Maybe;
use crate::race;

#[derive(Clone)]
pub(crate) struct Mode<C: Capacity> {
    /// `Nothing` in a race, which has no state of its own.
    heist: heist::Field<Maybe<Heist<C>>>,
}

impl<C: Capacity> Mode<C> {
    pub(crate) const RACE: Self = Self { heist: heist::field(Maybe::Nothing) };

    pub(crate) fn heist(&self) -> Option<&Heist<C>> {
        heist::get(&self.heist)?.as_ref()
    }

    pub(crate) fn heist_mut(&mut self) -> Option<&mut Heist<C>> {
        heist::get_mut(&mut self.heist)?.as_mut()
    }

    /// Becomes the mode that the rules of a newly dealt game ask for.
    pub(crate) fn start(&mut self, game: &mut Game<C>) {
        if game.rules.is_heist() {
            self.heist = heist::field(Maybe::Just(Heist::start(game)));
        } else {
            *self = Self::RACE;
        }
    }

    pub(crate) fn forget_changes(&mut self) {
        if let Some(heist) = self.heist_mut() {
            heist.forget_changes();
        }
    }

    /// Where a newcomer lands. `None` if no spot is free.
    pub(crate) fn landing_spot(&self, game: &mut Game<C>) -> Option<Pos> {
        match self.heist() {
            Some(heist) => heist.landing_spot(game),
            None => game.random_free_spot(),
        }
    }

    pub(crate) fn joined(&mut self, letter: Letter, pos: Pos) {
        if let Some(heist) = self.heist_mut() {
            heist.joined(letter, pos);
        }
    }

    pub(crate) fn left(&mut self, game: &mut Game<C>, letter: Letter) {
        match self.heist_mut() {
            Some(heist) => heist.drop_load(game, letter),
            None => race::drop_purse(game, letter),
        }
    }

    /// Someone else is about to take this letter.
    pub(crate) fn hand_over(&mut self, game: &mut Game<C>, letter: Letter) {
        if let Some(heist) = self.heist_mut() {
            heist.drop_load(game, letter);
        }
    }

    /// The move that is made for `key`, or `None` if the player may not move now.
    pub(crate) fn begin_move(&mut self, game: &Game<C>, mover: Letter, key: Move) -> Option<Move> {
        match self.heist_mut() {
            Some(heist) => heist.begin_move(game, mover, key),
            None => Some(key),
        }
    }

    /// Decides what a step is worth. Returns the players who banked gold in it.
    pub(crate) fn score(&mut self, game: &mut Game<C>, step: Step) -> Letters {
        if let Some(heist) = self.heist_mut() {
            return heist.score(game, step);
        }
        race::score(game, step);
        Letters::NONE
    }

    pub(crate) fn end_move(&mut self, game: &Game<C>, mover: Letter, steps: u16) {
        if let Some(heist) = self.heist_mut() {
            heist.end_move(game, mover, steps);
        }
    }

    /// The clock has just moved on from `before`.
    pub(crate) fn time_passed(&mut self, game: &mut Game<C>, before: u32) {
        if let Some(heist) = self.heist_mut() {
            heist.time_passed(game, before);
        }
    }

    /// The gold that a player holds outside their purse.
    pub(crate) fn carried(&self, letter: Letter) -> u16 {
        self.heist().map_or(0, |heist| heist.carried(letter))
    }
}
