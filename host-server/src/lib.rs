//! The desktop host of the Nuggets server: sockets, files and logs around
//! [`nuggets_core::Server`].
//!
//! This crate is mainly the `nuggets-server` program. As a library it offers
//! [`compile_quests`], with which a build script can give firmware its quest book.

mod cli;
mod clock;
mod files;
mod game;
mod host;
mod log;
mod maps;
mod net;
mod program;
mod quests;
mod recording;
mod signals;

pub use quests::compile_quests;

/// What the two programs and their tests share. It is not public API, and changes freely.
#[doc(hidden)]
pub mod internal {
    pub use crate::cli::{exit_code, parse_args, parse_seed, random_bytes, random_seed};
    pub use crate::clock::Clock;
    pub use crate::files::{plain, printable};
    pub use crate::game::{Game, GameArgs};
    pub use crate::host::{Command, Host, Remote, Until};
    pub use crate::log::Log;
    pub use crate::maps::{generate, is_random, load_map};
    pub use crate::net::{Endpoint, grow_buffers};
    pub use crate::program::main;
    pub use crate::recording::{Entry, Recording, Stored, refuse_to_overwrite};
}
