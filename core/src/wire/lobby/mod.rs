//! What a table and its clients say to each other beside the game: who is there and ready, the next
//! round, chat, and the ladder. Unlike a seat, this link lasts from round to round.
//!
//! ```
//! use nuggets_core::{Client, Name, Setup, Table, server::Options, table::Plan};
//!
//! let (mut table, mut client) = <(Box<Table<u8>>, Box<Client>)>::default();
//! let (mut options, mut buffer) = (Options::default(), [0; 2048]);
//! options.secret = Some(*b"sixteen  random!");
//! table.open(Plan::default());
//! table.open_lobby(Some(60_000));
//! table.start(0, &Setup::new(b"|....|", 7), options)?;
//!
//! client.call_with_offer(0, Name::new(b"Ada"), *b"at whim!");
//! client.enter_lobby();
//! client.say("hello").unwrap();
//! while let Ok(len) = client.poll_transmit(0, &mut buffer) {
//!     table.handle(0, 1, &buffer[..len], |_, _| {});
//!     while let Ok(transmit) = table.poll_transmit(0, &mut buffer) {
//!         client.handle(0, &buffer[..transmit.len]);
//!     }
//! }
//! assert_eq!(client.starts_in(0), Some(60_000));
//! assert_eq!(client.poll_chat().unwrap().text(), "hello");
//! # Ok::<(), nuggets_core::SetupError>(())
//! ```

mod board;
mod chat;
mod datagrams;
mod ladder;
mod round_info;

pub use board::{Board, Presence, Row, Stage};
pub use chat::{ChatLine, Speaker};
pub(crate) use datagrams::{MemberId, Part, Report, Update};
pub use ladder::{LadderPage, MOST_RUNGS, Rung};
pub use round_info::RoundInfo;
