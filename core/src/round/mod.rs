//! One game from deal to summary, as a function of its set-up and its inputs.

mod fingerprint;
mod inputs;
mod play;
mod setup;
mod shortfall;
#[cfg(test)]
mod tests;
mod tracker;

pub use play::{Identity, Input, Outcome, Round, RoundEnd, Standing};
pub use setup::{Setup, SetupError};
pub use shortfall::Shortfall;
