//! Every rule of Nuggets and both ends of its protocols, with no `std`, no heap, no `unsafe` and
//! no panics. A host gives it bytes, time and randomness, and carries away bytes.
//!
//! Three types matter: a [`Server`] runs one game, a [`Table`] runs one after another, with bots,
//! and a [`Client`] plays in them. All work the same way.
//! Give each datagram to `handle`, send what `poll_transmit` writes until it would block,
//! and sleep until the next datagram or until `poll_at`.
//!
//! ```
//! use nuggets_core::{Client, Name, Server, Setup, client::Phase, nb, server::Options};
//!
//! // Buffers are sized at compile time. The address is any small value: here, a serial line.
//! nuggets_core::capacity!(Small { rows: 3, columns: 8, players: 4, piles: 4 });
//! let mut server = Server::<u8, Small>::new();
//! server.start(&Setup::new(b"+------+\n|......|\n+------+\n", 7), Options::default())?;
//!
//! let mut client = Client::<27>::new();
//! let (mut buffer, now, line) = ([0; 2048], 0, 3);
//! client.call(now, Name::new(b"Ada"));
//!
//! while let Ok(len) = client.poll_transmit(now, &mut buffer) {
//!     server.handle(now, line, &buffer[..len], |_server, event| println!("{event:?}"));
//!     server.handle_timeouts(now, |_, _| {});
//!     loop {
//!         match server.poll_transmit(now, &mut buffer) {
//!             Ok(transmit) => client.handle(now, &buffer[..transmit.len]),
//!             Err(nb::Error::WouldBlock) => break,
//!             Err(nb::Error::Other(too_small)) => return Err(too_small.into()),
//!         }
//!     }
//! }
//! assert_eq!(client.phase(), Phase::Playing);
//! assert_eq!(server.poll_at(now), None);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Round`] is the game alone, without a network, and [`capacity!`] sizes its buffers.
//!
//! | Cargo feature | adds |
//! |---|---|
//! | `sync` | the protocol for bad networks, beside the classic one |
//! | `quests` | the `quest` module |
//! | `heist` | rounds with a clock, and the heist |
//! | `lobby` | a table's lobby, chat, bans and ladder; it turns `sync` and `heist` on |
//! | `defmt` | `defmt::Format` for events, errors and small values |

#![no_std]
#![forbid(unsafe_code)]
// What only one feature uses needs no switch of its own. The full build still finds dead code.
#![cfg_attr(
    not(all(feature = "lobby", feature = "quests")),
    allow(dead_code, unreachable_pub, unused_imports)
)]
#![deny(
    clippy::expect_used,
    clippy::indexing_slicing,
    clippy::panic,
    clippy::unreachable,
    clippy::unwrap_used
)]

#[cfg(test)]
#[macro_use]
extern crate std;

mod bits;
pub mod bot;
mod buffer;
mod bytes;
mod capacity;
pub mod client;
mod divide;
mod features;
mod form;
mod game;
mod heist;
mod least;
#[cfg(feature = "defmt")]
mod logging;
pub mod map;
mod maybe;
mod mode;
#[cfg(feature = "quests")]
pub mod quest;
mod race;
mod round;
pub mod server;
mod sight;
pub mod table;
#[cfg(test)]
mod testing;
mod text;
mod time;
pub mod view;
mod wire;

pub use capacity::{Capacity, Desktop};
pub use client::Client;
pub use game::{Clock, Letter, MAX_PLAYERS, Move, Name, Rules, RulesError};
pub use nb;
pub use round::{
    Identity, Input, Outcome, Round, RoundEnd, Setup, SetupError, Shortfall, Standing,
};
pub use server::Server;
pub use table::Table;
pub use time::Millis;
#[cfg(feature = "lobby")]
pub use wire::lobby;
pub use wire::{BufferTooSmall, recording, status};

/// The largest UDP payload, and so the largest message.
pub const MAX_DATAGRAM: usize = 65_507;

/// What [`capacity!`] expands to. It is not part of the public API.
#[doc(hidden)]
pub mod __private {
    pub use crate::buffer::{FixedString, FixedVec};
    pub use crate::capacity::Limits;
    pub use crate::form::Form;
}
