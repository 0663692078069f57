//! Recordings as files. The core has the format, and `docs/recording.md` specifies it.

mod reader;
mod recorder;
mod resume;
mod secrets;
#[cfg(test)]
mod tests;
mod timeline;
mod transcript;

pub use reader::Recording;
pub(crate) use recorder::{Recorder, free_name, refuse_to_overwrite, remove};
pub(crate) use resume::Interrupted;
pub(crate) use secrets::Secrets;
pub use timeline::Timeline;
pub(crate) use transcript::Transcript;

/// About 22 million moves. Recording stops there, and a longer file isn't read.
const MAX_BYTES: u64 = 256 << 20;
