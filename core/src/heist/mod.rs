//! The heist: gold counts only at a camp, and on the way there it can be taken.
//!
//! This is a [mode](crate::mode) of a round. A player's purse is what they have banked, and their
//! *load* is what they still carry. `docs/heist.md` has the rules in full.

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
