//! The folder in which a lasting server keeps its rounds. `docs/hosting.md` specifies its files.

mod folder;
mod ladder;
mod results;

pub(crate) use folder::{State, expect_state, is_in_use};
pub(crate) use results::{Result as RoundResult, read_ladder};
