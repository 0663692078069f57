//! What the tournament asks of a map, each as a share with the margin that chance allows.

use super::player::Strategy::{self, Camper, Cautious, Greedy, Robber};
use super::start::Start;
use super::tournament::Entrant::{self, Bot, Person};
use super::tournament::{Played, play};
use nuggets_core::bot::Skill::{self, Easy, Hard, Normal};
use std::ops::Range;

pub const STRATEGIES: [Strategy; 4] = [Greedy, Cautious, Robber, Camper];

/// In how many of so many trials something happened.
#[derive(Clone, Copy, Debug)]
pub struct Share {
    pub hits: usize,
    pub trials: usize,
}

impl Share {
    pub fn percent(self) -> f64 {
        100.0 * self.hits as f64 / self.trials as f64
    }

    /// Chance keeps it within so many points of a true share of `even`, 19 times in 20.
    pub fn margin(self, even: f64) -> f64 {
        1.96 * (even * (100.0 - even) / self.trials as f64).sqrt()
    }
}

impl FromIterator<bool> for Share {
    fn from_iter<I: IntoIterator<Item = bool>>(trials: I) -> Self {
        let trials = Vec::from_iter(trials);
        Self { hits: trials.iter().filter(|is_hit| **is_hit).count(), trials: trials.len() }
    }
}

/// The same players on the same map, once for each seed.
pub struct Series(Vec<Played>);

impl Series {
    fn play(map: &str, table: &[Entrant], seeds: Range<u64>) -> Self {
        Self(seeds.map(|seed| play(map, table, seed)).collect())
    }

    pub fn against_normal_bots(map: &str, model: Strategy, seeds: Range<u64>) -> Self {
        Self::play(map, &[Person(model), Bot(Normal), Bot(Normal), Bot(Normal)], seeds)
    }

    pub fn of_each_skill(map: &str, seeds: Range<u64>) -> Self {
        Self::play(map, &[Easy, Normal, Hard].map(Bot), seeds)
    }

    pub fn of_each_strategy(map: &str, seeds: Range<u64>) -> Self {
        Self::play(map, &STRATEGIES.map(Person), seeds)
    }

    /// Two against two.
    pub fn duel(map: &str, one: Strategy, other: Strategy, seeds: Range<u64>) -> Self {
        Self::play(map, &[one, one, other, other].map(Person), seeds)
    }

    /// Four normal bots, and then four greedy models, so that only the start tells players apart.
    pub fn among_equals(map: &str, seeds: Range<u64>) -> Self {
        let tables = [[Bot(Normal); 4], [Person(Greedy); 4]];
        Self(tables.iter().flat_map(|table| Self::play(map, table, seeds.clone()).0).collect())
    }

    /// Of the rounds that weren't tied.
    pub fn won_by(&self, model: Strategy) -> Share {
        let winners = self.0.iter().filter_map(|game| Some(game.entrants[game.winner()?]));
        winners.map(|winner| winner == Person(model)).collect()
    }

    /// How often one bot banked more than another.
    pub fn ahead(&self, one: Skill, other: Skill) -> Share {
        let banked = |game: &Played, skill| {
            game.entrants.iter().position(|it| *it == Bot(skill)).map(|seat| game.banked[seat])
        };
        self.0.iter().map(|game| banked(game, one) > banked(game, other)).collect()
    }

    pub fn late_leads(&self) -> Share {
        self.0.iter().map(|game| game.lead_changed_late).collect()
    }

    pub fn mean_robberies(&self) -> f64 {
        self.0.iter().map(|game| f64::from(game.robberies)).sum::<f64>() / self.0.len() as f64
    }

    /// How many of the players who had such a start won, in the rounds that weren't tied.
    pub fn won_from(&self, is_such: impl Fn(&Start) -> bool) -> Share {
        let decided = self.0.iter().filter_map(|game| Some((&game.starts, game.winner()?)));
        let theirs = decided.flat_map(|(starts, winner)| {
            starts.iter().filter(|start| is_such(start)).map(move |start| start.seat == winner)
        });
        theirs.collect()
    }
}
