//! Walks for a person: to a spot, to gold, or into the unknown. It only takes ordinary steps.

use super::memory::Memory;
use super::router::{Gait, Router};
use crate::capacity::Capacity;
use crate::game::Move;
use crate::map::Pos;
use crate::view::Viewpoint;

/// What a [`Walk`] is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Errand {
    /// To reach a spot.
    To(Pos),
    /// To take the nearest pile, in sight or last seen.
    Gold,
    /// To explore until new gold comes into sight.
    Explore,
}

/// Why a [`Walk`] has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Halt {
    Arrived,
    NoWay,
    NoGold,
    GoldGone,
    FoundGold,
    Explored,
}

impl Halt {
    /// What to tell the player; nothing, if they are where they wanted to be.
    pub const fn reason(self) -> Option<&'static str> {
        Some(match self {
            Self::Arrived => return None,
            Self::NoWay => "no known way there",
            Self::NoGold => "no gold seen; o explores",
            Self::GoldGone => "that gold is gone",
            Self::FoundGold => "gold! g walks to it",
            Self::Explored => "nothing left to explore",
        })
    }
}

/// One errand under way.
#[derive(Clone, Copy, Debug)]
pub struct Walk {
    errand: Errand,
    /// The pile that a walk to gold has settled on.
    pile: Option<Pos>,
    piles_noticed: Option<u8>,
}

impl Walk {
    /// About the time between the repeats of a held key, and so a fair pace for a walk.
    pub const STEP_MS: u64 = 40;

    /// A walk that has yet to take its first step.
    pub const fn new(errand: Errand) -> Self {
        Self { errand, pile: None, piles_noticed: None }
    }

    /// What it is for.
    pub const fn errand(&self) -> Errand {
        self.errand
    }

    /// The next step. `memory` must have observed `view`.
    ///
    /// # Errors
    /// When the walk is over.
    pub fn step<C: Capacity>(
        &mut self,
        view: &impl Viewpoint,
        memory: &Memory<C>,
        router: &mut Router<C>,
    ) -> Result<Move, Halt> {
        let (me, piles) = (view.me().ok_or(Halt::Arrived)?, memory.piles());
        let has_found_gold =
            *self.piles_noticed.get_or_insert(memory.piles_noticed) != memory.piles_noticed;
        let route = match (self.errand, self.pile) {
            (Errand::To(goal), _) | (_, Some(goal)) if goal == me => Err(Halt::Arrived),
            (_, Some(pile)) if !piles.contains(&pile) => Err(Halt::GoldGone),
            (Errand::To(goal), _) | (_, Some(goal)) => {
                router.towards(view, me, Gait::Steps, goal).ok_or(Halt::NoWay)
            }
            (Errand::Gold, None) if piles.is_empty() => Err(Halt::NoGold),
            (Errand::Gold, None) => {
                let route = router.nearest(view, me, Gait::Steps, &|pos| piles.contains(&pos));
                route.inspect(|route| self.pile = Some(route.goal)).ok_or(Halt::NoWay)
            }
            (Errand::Explore, None) if has_found_gold => Err(Halt::FoundGold),
            (Errand::Explore, None) => router
                .nearest(view, me, Gait::Steps, &|pos| memory.is_unexplored(view, pos))
                .ok_or(if piles.is_empty() { Halt::Explored } else { Halt::FoundGold }),
        };
        route.map(|route| route.key)
    }
}
