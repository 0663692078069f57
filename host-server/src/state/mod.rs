//! The folder in which a lasting server keeps its rounds. `docs/hosting.md` specifies its files.

mod folder;
mod ladder;
mod merges;
mod recovery;
mod result;
mod results;
mod saved;

pub(crate) use folder::{CONTROL, State, expect_state, is_in_use};
pub(crate) use result::RoundResult;
pub(crate) use results::{merge, read_ladder};

/// The format version of every file in the folder except the recordings.
const VERSION: u32 = 1;
