//! What one seat knows.
//!
//! A [`View`] is a copy, such as a client keeps. A [`Vantage`] reads the same straight from a
//! round, and copies nothing. Both are [`Viewpoint`]s, so a bot or a screen is written once.

mod lighting;
mod picture;
#[cfg_attr(not(feature = "quests"), path = "no_quest_log.rs")]
mod quest_log;
mod roster;
mod square;
mod storage;
mod vantage;
mod viewpoint;

pub use crate::heist::{Briefing, Deed};
pub use picture::View;
pub(crate) use square::Square;
pub use storage::{Compact, Roomy, Storage};
pub use vantage::Vantage;
pub use viewpoint::{Occupant, Viewpoint, Wait};
