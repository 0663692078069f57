//! The desktop host of the Nuggets server.

mod files;
mod quests;

pub use files::{plain, printable};
pub use quests::compile_quests;
