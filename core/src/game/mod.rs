//! Players, gold, steps and standings.

mod clock;
pub(crate) mod dice;
mod drawing;
mod gold;
mod joining;
mod letter;
mod looking;
mod moves;
mod name;
mod player;
mod progress;
mod rules;
#[cfg(test)]
mod scene;
mod sprint_sight;
mod state;
mod step;
#[cfg(test)]
mod tests;
mod unseen_tiles;

pub use crate::capacity::MAX_PLAYERS;
pub use clock::Clock;
pub(crate) use drawing::DrawKnown;
pub use letter::Letter;
pub(crate) use letter::Letters;
pub use moves::Move;
pub use name::Name;
pub use progress::{Achievements, Progress, Status};
pub(crate) use progress::{QuestRecord, TaskRecord, experience_for};
pub use rules::{Rules, RulesError};
pub(crate) use state::Game;
#[cfg(test)]
pub(crate) use state::Pile;
pub(crate) use step::{Score, Step, Takings, step_and_swap};
