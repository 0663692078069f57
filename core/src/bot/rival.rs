//! The built-in bot.

use super::heist_tactics::{HeistSkill, HeistTactics};
use super::memory::Memory;
use super::pacer::heist_pace;
use super::router::{Gait, Route, Router};
use crate::capacity::{Capacity, Desktop};
use crate::features::heist;
use crate::game::Move;
use crate::game::dice::Dice;
use crate::map::{Direction, Pos};
use crate::time::Millis;
use crate::view::Viewpoint;
use core::fmt;

/// On a map with a longer side than this, a bot only steps. One sprint there can take the game a
/// fifth of a second, in which everyone else would wait.
const LONGEST_SIDE_FOR_SPRINTS: u16 = 1000;

/// How well a [`Rival`] plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Skill {
    /// Slow, often stumbles, seldom sprints.
    Easy,
    /// Steady, and sprints now and then.
    Normal,
    /// Quick, and always takes the fewest keys.
    Hard,
}

impl Skill {
    /// `easy`, `normal` or `hard`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Easy => "easy",
            Self::Normal => "normal",
            Self::Hard => "hard",
        }
    }

    /// The skill of that [name](Self::name).
    pub fn named(name: &str) -> Option<Self> {
        [Self::Easy, Self::Normal, Self::Hard].into_iter().find(|skill| skill.name() == name)
    }

    /// The mean time between its keys, which a person can match.
    pub const fn pace(self) -> Millis {
        match self {
            Self::Easy => 700,
            Self::Normal => 480,
            Self::Hard => 320,
        }
    }

    /// In how many keys of a hundred it stumbles, and in how many it thinks of sprinting.
    fn habits(self) -> (u16, u16) {
        match self {
            Self::Easy => (15, 5),
            Self::Normal => (5, 20),
            Self::Hard => (0, 100),
        }
    }

    fn in_heist(self) -> HeistSkill {
        let (full_load, nuggets_a_step, earshot, sprints) = match self {
            Self::Easy => (40, 12, 0, 10),
            Self::Normal => (60, 5, 0, 50),
            Self::Hard => (60, 4, 20, 100),
        };
        HeistSkill {
            full_load,
            nuggets_a_step,
            earshot,
            sprints,
            step_ms: heist_pace(self.pace()) as u32,
        }
    }
}

/// The built-in bot: it explores, remembers the gold that it saw, and sprints. In a heist it
/// also follows rumours, robs, and is home by the bell.
#[derive(Clone)]
pub struct Rival<C: Capacity = Desktop> {
    pub(super) skill: Skill,
    pub(super) dice: Dice,
    memory: Memory<C>,
    /// It keeps to a goal, so that it can't dither between two.
    goal: Option<Pos>,
    tactics: heist::Field<HeistTactics>,
}

impl<C: Capacity> Rival<C> {
    /// A bot for one round. The seed decides when it stumbles and when it sprints.
    pub fn new(skill: Skill, seed: u64) -> Self {
        Self {
            skill,
            dice: Dice::seeded(seed),
            memory: Memory::new(),
            goal: None,
            tactics: heist::field(HeistTactics::NEW),
        }
    }

    /// Its next key; `None` if it isn't on the map, or is walled in.
    pub fn key(&mut self, view: &impl Viewpoint, router: &mut Router<C>) -> Option<Move> {
        self.memory.observe(view);
        let (me, (stumbles, sprints)) = (view.me()?, self.skill.habits());
        let is_vast = view.size().rows.max(view.size().columns) > LONGEST_SIDE_FOR_SPRINTS;
        let gait =
            if self.dice.below(100) < sprints && !is_vast { Gait::Sprints } else { Gait::Steps };
        let is_steady = self.dice.below(100) >= stumbles;
        if let Some((tactics, heist)) = heist::get_mut(&mut self.tactics).zip(view.heist()) {
            let skill = self.skill.in_heist();
            let may_sprint = self.dice.below(100) < skill.sprints && !is_vast;
            if is_steady
                && let Some(key) =
                    tactics.key((view, &heist), (&self.memory, router), skill, may_sprint)
            {
                return Some(key);
            }
        } else if is_steady {
            if let Some(Route { key, goal }) = self.plan(view, router, gait) {
                self.goal = Some(goal);
                return Some(key);
            }
            self.memory.search_again(view);
        }
        let mut ways = Direction::ALL.iter().filter(|way| view.tile(me.step(**way)).is_spot());
        let chosen = self.dice.below(ways.clone().count() as u16);
        ways.nth(chosen.into()).map(|way| Move::Step(*way))
    }

    fn plan(&self, view: &impl Viewpoint, router: &mut Router<C>, gait: Gait) -> Option<Route> {
        let me = view.me()?;
        let mut nearest = |is_wanted: &dyn Fn(Pos) -> bool| {
            let kept = self.goal.filter(|goal| self.skill != Skill::Hard && is_wanted(*goal));
            let towards_kept = kept.and_then(|goal| router.towards(view, me, gait, goal));
            towards_kept.or_else(|| router.nearest(view, me, gait, is_wanted))
        };
        let piles = self.memory.piles();
        let to_gold = if piles.is_empty() { None } else { nearest(&|pos| piles.contains(&pos)) };
        to_gold.or_else(|| nearest(&|pos| self.memory.is_unexplored(view, pos)))
    }
}

impl<C: Capacity> fmt::Debug for Rival<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rival")
            .field("skill", &self.skill)
            .field("goal", &self.goal)
            .finish_non_exhaustive()
    }
}
