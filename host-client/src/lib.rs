//! The Nuggets client: the terminal, the solo game, replays and bots, around
//! [`nuggets_core::Client`].
//!
//! This crate is mainly the `nuggets` program. As a library it offers [`bot`], for writing a bot
//! of your own.

mod app;
pub mod bot;
mod career;
mod connection;
mod console;
mod credential;
mod find;
mod keys;
mod play;
mod program;
mod remote;
mod replay;
mod saving;
mod scores;
mod screen;
mod solo;
mod status;
mod terminal;
#[cfg(test)]
mod testing;
#[cfg(feature = "web")]
mod web;

#[doc(hidden)]
pub use program::main;
