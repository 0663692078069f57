//! The desktop host of the Nuggets server: sockets, files and logs around
//! [`nuggets_core::Server`].
//!
//! This crate is mainly the `nuggets-server` program. As a library it offers
//! [`compile_quests`], with which a build script can give firmware its quest book.

mod cli;
mod clock;
mod game;
mod host;
mod log;
mod net;
mod program;
mod recording;
mod signals;
mod tools;

use nuggets_map_tools::files;

/// Compiles the quest book in `file` for `map`. It is [`nuggets_map_tools::compile_quests`], which
/// a build script can use without this crate's sockets.
///
/// # Errors
/// One line, which starts with `file_name` and the line of the fault.
pub fn compile_quests(
    file_name: &str,
    file: &[u8],
    map: &nuggets_core::map::Map,
) -> anyhow::Result<Vec<u8>> {
    nuggets_map_tools::compile_quests(file_name, file, map)
}

/// What the two programs and their tests share. It is not public API, and changes freely.
#[doc(hidden)]
pub mod internal {
    pub use crate::cli::{exit_code, parse_args, parse_seed, random_bytes, random_seed};
    pub use crate::clock::Clock;
    pub use crate::files::{plain, printable};
    pub use crate::game::{Game, GameArgs};
    pub use crate::host::{Command, Host, Remote, Until};
    pub use crate::log::Log;
    pub use crate::net::{Endpoint, grow_buffers};
    pub use crate::program::main;
    pub use crate::recording::{Entry, Recording, Stored, refuse_to_overwrite};
    pub use nuggets_map_tools::is_random;
}
