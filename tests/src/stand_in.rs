//! A model of a person at the keyboard, to set the bots' skills against.

use nuggets::bot::{Move, Pos, View};
use nuggets::internal::{Memory, route};
use nuggets_core::Millis;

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
    pub fn turn(&mut self, view: &View) -> (Option<Move>, Millis) {
        self.memory.observe(view);
        let memory = &self.memory;
        let kept = self.pile.filter(|pile| memory.has_gold(*pile));
        let to_gold =
            route(view, false, |pos| kept.map_or(memory.has_gold(pos), |pile| pile == pos));
        let pile = to_gold.map(|(_, pile)| pile);
        if std::mem::replace(&mut self.pile, pile) != pile {
            return (None, self.habits.thought_ms);
        }
        let way = to_gold.or_else(|| route(view, false, |pos| memory.is_unexplored(view, pos)));
        (way.map(|(key, _)| key), self.habits.step_ms)
    }
}
