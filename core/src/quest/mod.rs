//! Quests: one immutable book for the whole game, and small records for each player.
//!
//! A [`Book`] holds every [`Quest`] and [`Task`] once, and says nothing of any player. What a
//! player has done is their [`Progress`], which names quests and tasks by number. Quests only
//! watch: they never change what happens on the map.

mod book;
mod definition;
mod descriptions;
#[cfg(test)]
mod tests;
mod tracker;
mod tree;

pub use crate::game::{Achievements, Progress, Status};
pub use book::{Book, BookError};
pub use definition::{Mission, Modes, Place, Quest, Reward, Task};
pub(crate) use tracker::Tracker;
pub use tree::TaskState;
