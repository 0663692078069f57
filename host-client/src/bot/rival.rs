//! The core's built-in bot, with a router of its own.

use super::Bot;
use nuggets_core::Move;
use nuggets_core::bot::{self, Router};
use nuggets_core::view::View;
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
        Duration::from_millis(self.in_core().pace())
    }

    pub(crate) const fn in_core(self) -> bot::Skill {
        match self {
            Self::Easy => bot::Skill::Easy,
            Self::Normal => bot::Skill::Normal,
            Self::Hard => bot::Skill::Hard,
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
#[derive(Debug)]
pub struct Rival {
    rival: Box<bot::Rival>,
    router: Box<Router>,
}

impl Rival {
    /// The seed decides when it stumbles and when it sprints.
    pub fn new(skill: Skill, seed: u64) -> Self {
        Self { rival: Box::new(bot::Rival::new(skill.in_core(), seed)), router: Box::default() }
    }
}

impl Bot for Rival {
    fn key(&mut self, view: &View) -> Option<Move> {
        self.rival.key(view, &mut self.router)
    }
}
