//! Models of people. Each has one simple idea, and plays it with the client's five walking keys.

use super::model::SHELTER;
use super::start::steps;
use nuggets_core::bot::{Errand, Memory, Router, Walk};
use nuggets_core::map::Pos;
use nuggets_core::view::{Briefing, Occupant, Viewpoint};
use nuggets_core::{Letter, Millis, Move};

/// From the end of one walk to the key for the next.
const REACTION_MS: Millis = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    /// Presses `o` and `g` in turn.
    Masher,
    /// The same, but presses `c` when heavy and before the bell.
    HomingMasher,
    /// Follows gold and rumours, and goes home only with 70 nuggets.
    Greedy,
    /// The same, but goes home with 30.
    Cautious,
    /// Chases whoever it sees with 10 nuggets or hears, and otherwise gathers up to 60.
    Robber,
    /// Stays at a camp, takes the gold that it has seen, and chases whoever comes into sight.
    Camper,
}

pub(super) struct Person {
    strategy: Strategy,
    letter: Letter,
    memory: Box<Memory>,
    walk: Option<Walk>,
    mashed: Errand,
}

impl Person {
    pub(super) fn new(strategy: Strategy, letter: Letter) -> Self {
        Self { strategy, letter, memory: Box::default(), walk: None, mashed: Errand::Gold }
    }

    /// A key, if any, and the least time until the next turn.
    pub(super) fn turn(
        &mut self,
        view: &impl Viewpoint,
        router: &mut Router,
    ) -> (Option<Move>, Millis) {
        self.memory.observe(view);
        let heist = view.heist().expect("it is a heist");
        let hunts = self.hunts(view, &heist);
        self.walk.take_if(|walk| walk.errand() == Errand::Chase && !hunts);
        let errand = self.walk.map(|walk| walk.errand());
        if let Some(urgent) = self.urgent(view, &heist).filter(|urgent| Some(*urgent) != errand) {
            self.walk = Some(Walk::new(urgent));
        }
        let mut walk = self.walk.take().unwrap_or_else(|| Walk::new(self.routine(&heist)));
        match walk.step(view, &self.memory, router) {
            Ok(key) => {
                self.walk = Some(walk);
                (Some(key), 0)
            }
            Err(_) => (None, REACTION_MS),
        }
    }

    /// What it breaks off a walk for.
    fn urgent(&self, view: &impl Viewpoint, heist: &Briefing) -> Option<Errand> {
        use Strategy::*;
        let (me, carried) = (view.me()?, heist.carried(self.letter));
        let full_load = match self.strategy {
            Masher => return None,
            HomingMasher => Briefing::HEAVY,
            Greedy => 70,
            Cautious => 30,
            Robber => 60,
            Camper => 30,
        };
        // It allows two steps for each tile as the crow flies, and a heavy step for each.
        let seconds_home = steps_home(me, heist) / 2 + 5;
        let seconds_left = view.clock()?.seconds_left;
        let is_going_home = self.walk.is_some_and(|walk| walk.errand() == Errand::Camp);
        if carried >= full_load || (carried > 0 && (seconds_left <= seconds_home || is_going_home))
        {
            return Some(Errand::Camp);
        }
        let is_prey = |(_, occupant)| matches!(occupant, Occupant::Player(other) if heist.carried(other) >= 10 && !heist.is_safe(other));
        let hears = self.strategy == Robber && heist.noises().iter().any(|noise| *noise != me);
        let has_prey = hears || view.occupants().any(is_prey);
        (has_prey && self.hunts(view, heist)).then_some(Errand::Chase)
    }

    /// Whoever is safe can't rob, but a camper has only to step out from its camp.
    fn hunts(&self, view: &impl Viewpoint, heist: &Briefing) -> bool {
        let is_at_home = view.me().is_some_and(|me| steps_home(me, heist) <= SHELTER);
        match self.strategy {
            Strategy::Robber => !heist.is_safe(self.letter),
            Strategy::Camper => !heist.is_safe(self.letter) || is_at_home,
            _ => false,
        }
    }

    fn routine(&mut self, heist: &Briefing) -> Errand {
        match self.strategy {
            Strategy::Masher | Strategy::HomingMasher => {
                self.mashed =
                    if self.mashed == Errand::Gold { Errand::Explore } else { Errand::Gold };
                self.mashed
            }
            _ if !self.memory.piles().is_empty() => Errand::Gold,
            Strategy::Camper => Errand::Camp,
            _ if !heist.rumours().is_empty() => Errand::Rumour,
            _ => Errand::Explore,
        }
    }
}

fn steps_home(me: Pos, heist: &Briefing) -> u16 {
    heist.camps().iter().map(|camp| steps(me, *camp)).min().expect("there are camps")
}
