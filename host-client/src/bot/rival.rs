//! The built-in bot.

use super::Bot;
use crate::explore::{Memory, route};
use nuggets_core::Move;
use nuggets_core::client::View;
use nuggets_core::map::{Direction, Pos};
use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro128StarStar;
use std::time::Duration;

/// How well a [`Rival`] plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
pub enum Skill {
    /// Slow, often stumbles, seldom sprints
    Easy,
    /// Steady, and sprints now and then
    Normal,
    /// Quick, and always takes the fewest keys
    Hard,
}

impl Skill {
    /// The time between its keys, which a person can match.
    pub const fn pace(self) -> Duration {
        Duration::from_millis(match self {
            Self::Easy => 700,
            Self::Normal => 480,
            Self::Hard => 320,
        })
    }

    /// The chances, at each key, that it stumbles, and that it thinks of sprinting.
    fn habits(self) -> (f64, f64) {
        match self {
            Self::Easy => (0.15, 0.05),
            Self::Normal => (0.05, 0.2),
            Self::Hard => (0.0, 1.0),
        }
    }
}

/// The built-in bot: it explores, remembers the gold that it saw, and sprints.
///
/// ```
/// use nuggets::bot::{Bot, Rival, Skill, View};
///
/// let view = Box::<View>::default();
/// assert_eq!(Rival::new(Skill::Hard, 1).key(&view), None, "it isn't on a map yet");
/// ```
pub struct Rival {
    skill: Skill,
    dice: Xoshiro128StarStar,
    memory: Memory,
    /// It keeps to a goal, so that it can't dither between two.
    goal: Option<Pos>,
}

impl Rival {
    /// The seed decides when it stumbles and when it sprints.
    pub fn new(skill: Skill, seed: u64) -> Self {
        Self {
            skill,
            dice: SeedableRng::seed_from_u64(seed),
            memory: Memory::default(),
            goal: None,
        }
    }

    fn plan(&self, view: &View, may_sprint: bool) -> Option<(Move, Pos)> {
        let memory = &self.memory;
        let nearest = |is_wanted: &dyn Fn(Pos) -> bool| {
            let kept = self.goal.filter(|goal| self.skill != Skill::Hard && is_wanted(*goal));
            let towards_kept = kept.and_then(|goal| route(view, may_sprint, |pos| pos == goal));
            towards_kept.or_else(|| route(view, may_sprint, is_wanted))
        };
        let knows_gold = view.size().positions().any(|pos| memory.has_gold(pos));
        // With all explored, gold can still lie where a classic screen didn't show it.
        (knows_gold.then(|| nearest(&|pos| memory.has_gold(pos))).flatten())
            .or_else(|| nearest(&|pos| memory.is_unexplored(view, pos)))
            .or_else(|| nearest(&|pos| !memory.is_trodden(pos)))
    }
}

impl Bot for Rival {
    fn key(&mut self, view: &View) -> Option<Move> {
        self.memory.observe(view);
        let (me, (stumbles, sprints)) = (view.me()?, self.skill.habits());
        let may_sprint = self.dice.random_bool(sprints);
        if !self.dice.random_bool(stumbles) {
            if let Some((key, goal)) = self.plan(view, may_sprint) {
                self.goal = Some(goal);
                return Some(key);
            }
            self.memory.forget();
        }
        let ways = Direction::ALL.into_iter().filter(|way| view.tile(me.step(*way)).is_spot());
        ways.choose(&mut self.dice).map(Move::Step)
    }
}
