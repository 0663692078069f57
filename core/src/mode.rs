//! Which kind of round is played: the classic [race](crate::race), or a [`Heist`].
//!
//! The game moves players and says what happened. The mode decides where players land, which
//! moves are allowed, and what each step is worth.

use crate::capacity::Capacity;
use crate::features::heist;
use crate::game::{Game, Letter, Move, Score, Step};
use crate::heist::Heist;
use crate::map::Pos;
use crate::maybe::Maybe;
use crate::race;

/// The heist's rules are reached only through these. So a program that has the feature but never
/// starts a heist links none of them, which saves 5,172 bytes of flash on a Cortex-M0.
#[derive(Clone)]
struct HeistRules<C: Capacity> {
    landing_spot: fn(&Heist<C>, &mut Game<C>) -> Option<Pos>,
    joined: fn(&mut Heist<C>, Letter, Pos),
    drop_load: fn(&mut Heist<C>, &mut Game<C>, Letter),
    begin_move: fn(&mut Heist<C>, &Game<C>, Letter, Move) -> Option<Move>,
    score: fn(&mut Heist<C>, &mut Game<C>, Step) -> Score,
    end_move: fn(&mut Heist<C>, &Game<C>, Letter, u16),
    time_passed: fn(&mut Heist<C>, &mut Game<C>, u32),
}

#[derive(Clone)]
pub(crate) struct Mode<C: Capacity> {
    /// `Nothing` in a race, which has no state of its own.
    heist: heist::Field<Maybe<(Heist<C>, HeistRules<C>)>>,
}

impl<C: Capacity> Mode<C> {
    pub(crate) const RACE: Self = Self { heist: heist::field(Maybe::Nothing) };

    pub(crate) fn heist(&self) -> Option<&Heist<C>> {
        heist::get(&self.heist)?.as_ref().map(|(heist, _)| heist)
    }

    pub(crate) fn heist_mut(&mut self) -> Option<&mut Heist<C>> {
        self.heist_and_rules().map(|(heist, _)| heist)
    }

    fn heist_and_rules(&mut self) -> Option<&mut (Heist<C>, HeistRules<C>)> {
        heist::get_mut(&mut self.heist)?.as_mut()
    }

    /// Makes a heist of a game that has just been dealt.
    pub(crate) fn start_heist(&mut self, game: &mut Game<C>) {
        self.become_heist();
        if let Some(heist) = self.heist_mut() {
            heist.start(game);
        }
    }

    // Not inlined: its copy of the state would otherwise lie on the stack under every move.
    #[cfg_attr(target_os = "none", inline(never))]
    fn become_heist(&mut self) {
        let rules = HeistRules {
            landing_spot: Heist::landing_spot,
            joined: Heist::joined,
            drop_load: Heist::drop_load,
            begin_move: Heist::begin_move,
            score: Heist::score,
            end_move: Heist::end_move,
            time_passed: Heist::time_passed,
        };
        self.heist = heist::field(Maybe::Just((Heist::new(), rules)));
    }

    pub(crate) fn forget_changes(&mut self) {
        if let Some(heist) = self.heist_mut() {
            heist.forget_changes();
        }
    }

    /// Where a newcomer lands. `None` if no spot is free.
    pub(crate) fn landing_spot(&mut self, game: &mut Game<C>) -> Option<Pos> {
        match self.heist_and_rules() {
            Some((heist, rules)) => (rules.landing_spot)(heist, game),
            None => game.random_free_spot(),
        }
    }

    pub(crate) fn joined(&mut self, letter: Letter, pos: Pos) {
        if let Some((heist, rules)) = self.heist_and_rules() {
            (rules.joined)(heist, letter, pos);
        }
    }

    pub(crate) fn left(&mut self, game: &mut Game<C>, letter: Letter) {
        match self.heist_and_rules() {
            Some((heist, rules)) => (rules.drop_load)(heist, game, letter),
            None => race::drop_purse(game, letter),
        }
    }

    /// Someone else is about to take this letter.
    pub(crate) fn hand_over(&mut self, game: &mut Game<C>, letter: Letter) {
        if let Some((heist, rules)) = self.heist_and_rules() {
            (rules.drop_load)(heist, game, letter);
        }
    }

    /// The move that is made for `key`, or `None` if the player may not move now.
    pub(crate) fn begin_move(&mut self, game: &Game<C>, mover: Letter, key: Move) -> Option<Move> {
        match self.heist_and_rules() {
            Some((heist, rules)) => (rules.begin_move)(heist, game, mover, key),
            None => Some(key),
        }
    }

    /// Decides what a step is worth.
    pub(crate) fn score(&mut self, game: &mut Game<C>, step: Step) -> Score {
        if let Some((heist, rules)) = self.heist_and_rules() {
            return (rules.score)(heist, game, step);
        }
        race::score(game, step)
    }

    pub(crate) fn end_move(&mut self, game: &Game<C>, mover: Letter, steps: u16) {
        if let Some((heist, rules)) = self.heist_and_rules() {
            (rules.end_move)(heist, game, mover, steps);
        }
    }

    /// The clock has just moved on from `before`.
    pub(crate) fn time_passed(&mut self, game: &mut Game<C>, before: u32) {
        if let Some((heist, rules)) = self.heist_and_rules() {
            (rules.time_passed)(heist, game, before);
        }
    }

    /// The gold that a player holds outside their purse.
    pub(crate) fn carried(&self, letter: Letter) -> u16 {
        self.heist().map_or(0, |heist| heist.carried(letter))
    }
}
