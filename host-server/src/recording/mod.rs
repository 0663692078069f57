//! Recordings: a game's set-up and its timed inputs. `docs/recording.md` specifies the format,
//! which every later release must be able to read.

mod frames;
mod reader;
mod recorder;
mod records;
mod resume;
mod secrets;
#[cfg(test)]
mod tests;

pub use reader::{Entry, Recording};
pub(crate) use recorder::Recorder;
pub use recorder::refuse_to_overwrite;
pub use records::Stored;
pub(crate) use resume::Interrupted;

/// About 22 million moves. Recording stops there, and a longer file isn't read.
const MAX_BYTES: u64 = 256 << 20;
