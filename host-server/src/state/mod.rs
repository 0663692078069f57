//! The folder in which a lasting server keeps its rounds. `docs/hosting.md` specifies its files.

mod bans;
mod folder;
mod ladder;
mod merges;
mod recovery;
mod result;
mod results;
mod saved;
mod tools;

pub(crate) use bans::{BanEntry, Bans};
pub(crate) use folder::{CONTROL, State, expect_state, is_in_use};
pub(crate) use result::RoundResult;
pub(crate) use results::read_ladder;
pub(crate) use tools::{forget, list_rounds, merge};

/// The format version of every file in the folder except the recordings.
const VERSION: u32 = 1;
