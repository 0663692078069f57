//! The heist in virtual time: models of people, and a tournament among them and the bots.

mod figures;
pub(crate) mod model;
mod player;
mod start;
mod tournament;

pub use figures::{STRATEGIES, Series, Share};
pub use player::Strategy;
pub use start::Start;
pub use tournament::achievements;
