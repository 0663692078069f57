//! A model of a person at the keyboard, to set the bots' skills against.

use nuggets_core::bot::{Gait, Memory, Router};
use nuggets_core::map::Pos;
use nuggets_core::view::Viewpoint;
use nuggets_core::{Millis, Move};

/// It takes the shortest way and never sprints. It stops to think whenever its errand changes.
#[derive(Clone, Copy, Debug)]
pub struct Habits {
    pub step_ms: Millis,
    pub thought_ms: Millis,
}

/// Taps the arrow keys.
pub const NEWCOMER: Habits = Habits { step_ms: 200, thought_ms: 1000 };
/// Has found `g` and `o`.
pub const LEARNER: Habits = Habits { step_ms: 40, thought_ms: 1000 };
/// Uses `g` and `o` as fast as they can react.
pub const EXPERT: Habits = Habits { step_ms: 40, thought_ms: 350 };

pub struct StandIn {
    habits: Habits,
    memory: Memory,
    /// The pile that it is walking to; `None` while it explores.
    pile: Option<Pos>,
}

impl StandIn {
    pub fn new(habits: Habits) -> Self {
        Self { habits, memory: Memory::default(), pile: None }
    }

    /// A key, if any, and the time until its next turn.
    pub fn turn(&mut self, view: &impl Viewpoint, router: &mut Router) -> (Option<Move>, Millis) {
        self.memory.observe(view);
        let (memory, me) = (&self.memory, view.me().expect("it never leaves"));
        let kept = self.pile.filter(|pile| memory.piles().contains(pile));
        let to_gold = match kept {
            Some(pile) => router.towards(view, me, Gait::Steps, pile),
            None => router.nearest(view, me, Gait::Steps, &|pos| memory.piles().contains(&pos)),
        };
        let pile = to_gold.map(|route| route.goal);
        if std::mem::replace(&mut self.pile, pile) != pile {
            return (None, self.habits.thought_ms);
        }
        let way = to_gold.or_else(|| {
            router.nearest(view, me, Gait::Steps, &|pos| memory.is_unexplored(view, pos))
        });
        (way.map(|route| route.key), self.habits.step_ms)
    }
}
