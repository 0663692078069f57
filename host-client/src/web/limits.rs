//! All that the gateway limits. docs/web.md states the same.

use nuggets_core::Millis;
use nuggets_core::server::RateLimit;
use std::time::Duration;

/// Spectators count too.
pub(super) const PLAYERS: u8 = 64;
pub(super) const PLAYERS_AT_AN_ADDRESS: u8 = 8;
/// Each player has one, and a page that loads opens a few more.
pub(super) const CONNECTIONS: usize = 256;
pub(super) const SPARE_CONNECTIONS_AT_AN_ADDRESS: usize = 24;
/// For one address.
pub(super) type Joins = RateLimit<64, 1000>;

pub(super) const REQUEST_BYTES: usize = 8192;
/// For a request and its answer, or for a WebSocket's request and first message.
pub(super) const REQUEST_TIME: Duration = Duration::from_secs(5);
pub(super) const MESSAGE_BYTES: usize = 2048;
/// Twice as fast as any key repeats.
pub(super) type Messages = RateLimit<200, 10>;
pub(super) const COLUMNS: u16 = 200;
pub(super) const ROWS: u16 = 80;

/// A socket that answers no ping for so long is dropped.
pub(super) const SILENCE_MS: Millis = 15_000;
/// A player whose browser is away for so long leaves the game.
pub(super) const ABSENCE_MS: Millis = 120_000;
