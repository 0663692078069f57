//! Plumbing that the Nuggets programs share on a desktop. It holds no rule of the game.

#[cfg(feature = "program")]
pub mod cli;
#[cfg(feature = "program")]
mod clock;
mod error_list;
pub mod files;
#[cfg(feature = "program")]
mod manual;
#[cfg(feature = "program")]
pub mod names;
#[cfg(feature = "program")]
pub mod private;
#[cfg(feature = "program")]
pub mod random;
#[cfg(feature = "program")]
pub mod signals;
#[cfg(feature = "program")]
mod socket;
mod text;
#[cfg(feature = "program")]
mod usage;

pub use error_list::ErrorList;
pub use text::printable;
#[cfg(feature = "program")]
pub use {clock::Clock, socket::grow_buffers};
