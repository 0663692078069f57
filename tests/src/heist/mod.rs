//! The heist in virtual time: models of people, and a tournament among them and the bots.

pub(crate) mod model;
mod player;
mod tournament;

pub use player::Strategy;
pub use tournament::{Entrant, Played, play, wins};
