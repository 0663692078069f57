//! Walks for a person: to a spot, to gold, or into the unknown. It only takes ordinary steps.

use super::memory::Memory;
use super::router::{Gait, Router};
use super::trail::Trail;
use crate::capacity::Capacity;
use crate::features::heist;
use crate::game::Move;
use crate::heist::{Briefing, Deed};
use crate::least::least;
use crate::map::Pos;
use crate::view::{Occupant, Viewpoint};

/// What a [`Walk`] is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Errand {
    /// To reach a spot.
    To(Pos),
    /// To take the nearest pile, in sight or last seen.
    Gold,
    /// To explore until new gold comes into sight. In a heist, it goes on to the rumours.
    Explore,
    /// In a heist, to reach the nearest camp.
    Camp,
    /// In a heist, to follow the nearest rumour until new gold comes into sight.
    Rumour,
    /// In a heist, to rob the nearest player in sight who can be robbed, or else to follow a noise.
    Chase,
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
    NoRumour,
    NoPrey,
    /// Several steps in a row had no effect.
    Stuck,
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
            Self::NoRumour => "no fresh rumour; o explores",
            Self::NoPrey => "nobody to rob is near",
            Self::Explored => "nothing left to explore",
            Self::Stuck => "can't get any further",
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
    trail: heist::Field<Option<Trail>>,
    /// The player's latest deed when a chase began.
    deed: heist::Field<Option<Option<(u8, Deed)>>>,
}

impl Walk {
    /// About the time between the repeats of a held key, and so a fair pace for a walk.
    pub const STEP_MS: u64 = 40;

    /// A walk that has yet to take its first step.
    pub const fn new(errand: Errand) -> Self {
        Self {
            errand,
            pile: None,
            piles_noticed: None,
            trail: heist::field(None),
            deed: heist::field(None),
        }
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
        let heist = if heist::IS_ON { view.heist() } else { None };
        let route = match (self.errand, self.pile) {
            (Errand::Rumour, _) if has_found_gold => Err(Halt::FoundGold),
            (Errand::Camp | Errand::Rumour | Errand::Chase, _) => {
                return self.step_in_heist(view, &heist.ok_or(Halt::NoWay)?, memory, router);
            }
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
        if route == Err(Halt::Explored) && heist.is_some() {
            self.errand = Errand::Rumour;
            return self.step(view, memory, router).map_err(|_| Halt::Explored);
        }
        route.map(|route| route.key)
    }

    fn step_in_heist<C: Capacity>(
        &mut self,
        view: &impl Viewpoint,
        heist: &Briefing,
        memory: &Memory<C>,
        router: &mut Router<C>,
    ) -> Result<Move, Halt> {
        let me = view.me().ok_or(Halt::Arrived)?;
        let kept = heist::get(&self.trail).and_then(|trail| trail.as_ref()?.onward(me));
        let mut head_for = |targets: &[Pos]| {
            if targets.contains(&me) {
                return Err(Halt::Arrived);
            }
            let is_good = |trail: &Trail| {
                targets.contains(&trail.goal)
                    || (self.errand != Errand::Chase && memory.is_frontier(view, trail.goal))
            };
            let fresh = || router.heading_for(view, memory, targets.iter().copied());
            kept.filter(is_good).or_else(fresh).ok_or(Halt::NoWay)
        };
        let trail = match self.errand {
            Errand::Camp => head_for(&heist.camps)?,
            Errand::Rumour => {
                let mut centres = heapless::Vec::<Pos, 8>::new();
                heist.rumours.iter().for_each(|(centre, _)| _ = centres.push(*centre));
                centres.first().ok_or(Halt::NoRumour)?;
                head_for(&centres)?
            }
            _ => {
                let before =
                    heist::get_mut(&mut self.deed).map(|deed| *deed.get_or_insert(heist.deed));
                if before != Some(heist.deed) && matches!(heist.deed, Some((_, Deed::Robbed(..)))) {
                    return Err(Halt::Arrived);
                }
                let prey = view.occupants().filter(|(_, occupant)| {
                    matches!(occupant, Occupant::Player(letter) if heist.robbable_load(*letter) > 0)
                });
                let seen = least(prey.map(|(pos, _)| pos), |pos| me.steps_to(*pos).into());
                let heard = heist.noises.iter().copied().find(|pos| *pos != me);
                // Once they are out of sight, it goes on to where they were last seen.
                match (seen, kept, heard) {
                    (None, Some(kept), _) => kept,
                    (Some(pos), ..) | (_, _, Some(pos)) => head_for(&[pos])?,
                    _ => return Err(Halt::NoPrey),
                }
            }
        };
        self.trail = heist::field(Some(trail));
        trail.ways().next().map(Move::Step).ok_or(Halt::Arrived)
    }
}
