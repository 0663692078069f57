//! Bots. Each is an ordinary client, and knows only what its own screen has shown.
//!
//! ```no_run
//! use nuggets::bot::{Bot, Direction, Move, View, play};
//!
//! /// Sprints each way in turn.
//! struct Pinball(usize);
//!
//! impl Bot for Pinball {
//!     fn key(&mut self, view: &View) -> Option<Move> {
//!         self.0 += 3;
//!         let way = Direction::ALL[self.0 % 8];
//!         view.tile(view.me()?.step(way)).is_spot().then_some(Move::Sprint(way))
//!     }
//! }
//!
//! let pace = std::time::Duration::from_millis(100);
//! print!("{}", play(&mut Pinball(0), "localhost", 7777, "Pinball", pace)?);
//! # Ok::<(), anyhow::Error>(())
//! ```

mod driver;

pub(crate) use driver::{drive, pilot};
pub use nuggets_core::Move;
pub use nuggets_core::map::{Direction, Pos, Tile};
pub use nuggets_core::view::{Occupant, View};

use crate::connection::{Connection, Server};
use anyhow::{Context, Result};
use nuggets_core::Name;
use std::time::Duration;

/// A view in, a key out.
pub trait Bot {
    /// Called whenever it is the bot's turn. `None` passes the turn.
    fn key(&mut self, view: &View) -> Option<Move>;
}

/// Plays one game on any Nuggets server, and returns the summary or whatever else the server
/// ended it with.
///
/// The bot gets a turn about every `pace`, once the server has answered its last key. A classic
/// server doesn't answer a blocked key or repeat a lost screen, so after two keys without an
/// answer a random step is sent to draw one.
///
/// # Errors
/// If the name is blank, or the server can't be found or stops answering.
pub fn play(
    bot: &mut dyn Bot,
    host: &str,
    port: u16,
    name: &str,
    pace: Duration,
) -> Result<String> {
    let name = Name::new(name.as_bytes()).context("a name can't be blank")?;
    let mut connection = Connection::new(Server::find(host, port)?, Some(name), true, None)?;
    drive(&mut |view| bot.key(view), &mut connection, pilot(pace)?, &|| false)
}
