//! The heist: gold counts only at a camp, and on the way there it can be taken.
//!
//! A round hands its inputs to a [`Heist`], which plays them on the classic game and then applies
//! its own rules. A player's purse is what they have banked. `docs/heist.md` has the rules in full.

mod briefing;
mod moving;
mod rules;
mod state;
#[cfg(test)]
#[cfg(feature = "heist")]
mod tests;
mod veins;

pub(crate) use briefing::Load;
pub use briefing::{Briefing, Deed};
pub(crate) use rules::rest_after;
pub(crate) use state::Heist;
