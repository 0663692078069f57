//! What a host tells a server, and what it hears back.

use crate::game::Letter;
use crate::round::{Input, Outcome};
use core::fmt;

/// Who a server lets in. These change no rule of the game.
#[derive(Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// Turn all classic clients away, and not only those that are [far](super::Distance::Far).
    /// Nobody is then sent more than they sent, until they have proved that they receive it.
    pub no_classic: bool,
    /// Turn spectators away.
    pub no_spectators: bool,
    /// Show spectators no piles, so that a player gains nothing by watching too.
    pub hide_piles: bool,
    /// Unguessable bytes, new for each game or each table, that session tokens derive from. Never
    /// take them from the seed. Without them, or without the `sync` feature, the server speaks only
    /// the classic protocol.
    pub secret: Option<[u8; 16]>,
    /// A sync client that is silent for this long has left, and at a table that
    /// [lasts](crate::table::Plan::is_lasting) so has a classic player. 120 by default.
    pub timeout_seconds: u16,
    /// Tell sync clients at the end that another round may follow at this address.
    pub has_next_round: bool,
    /// How often this game has been resumed. Raise it by one each time, keeping the secret.
    pub restarts: u32,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            no_classic: false,
            no_spectators: false,
            hide_piles: false,
            secret: None,
            timeout_seconds: 120,
            has_next_round: false,
            restarts: 0,
        }
    }
}

/// Leaves out the secret.
impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Options")
            .field("no_classic", &self.no_classic)
            .field("no_spectators", &self.no_spectators)
            .field("hide_piles", &self.hide_piles)
            .field("has_secret", &self.secret.is_some())
            .field("timeout_seconds", &self.timeout_seconds)
            .field("has_next_round", &self.has_next_round)
            .field("restarts", &self.restarts)
            .finish()
    }
}

/// A client's place at the server: all that is needed, beside the secret, to resume its session.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Seat<A> {
    /// A player's is the index of their letter. Spectators have 26 and up.
    pub number: u8,
    /// Where its datagrams go.
    pub address: A,
    /// Names a sync session; `None` for a classic one.
    pub ticket: Option<[u8; 8]>,
    /// In how many rounds in a row, before this one, a table's sync player pressed no key.
    pub idle_rounds: u8,
    /// Whether the host has sent the client away. A table keeps such a seat to know them again.
    pub is_kicked: bool,
}

impl<A> Seat<A> {
    /// Rebuilds a seat from its fields.
    pub const fn new(number: u8, address: A, ticket: Option<[u8; 8]>) -> Self {
        Self { number, address, ticket, idle_rounds: 0, is_kicked: false }
    }

    /// `None` for a spectator.
    pub const fn letter(&self) -> Option<Letter> {
        Letter::from_index(self.number as usize)
    }
}

/// Something that a host may log or record. It is reported before any client can hear of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event<'a, A> {
    /// A client took a seat. For a player, the [`Input::Join`] is reported next.
    Seated(Seat<A>),
    /// A sync client proved a new address.
    Moved(Seat<A>),
    /// A client gave up its seat, or lost it. For a player, the [`Input::Leave`] came just before.
    Unseated(Seat<A>, Departure),
    /// An input that a recording needs.
    Played(Input<'a>, Outcome),
    /// A line of chat. It is no part of the round.
    #[cfg(feature = "lobby")]
    Said(&'a crate::wire::lobby::ChatLine),
}

/// Why a seat is empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Departure {
    /// The client said so.
    Quit,
    /// The client fell silent.
    TimedOut,
    /// Another classic spectator came.
    Replaced,
    /// The host unseated it.
    Removed,
    /// The game was resumed with options that turn such a client away.
    NoLongerAdmitted,
    /// An idle player, who was only watching, has pressed a key, and is about to join again.
    Woke,
    /// The host banned it.
    #[cfg(feature = "lobby")]
    Banned,
}

/// A datagram to send, which is at the front of the host's buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Transmit<A> {
    /// Where to.
    pub to: A,
    /// How many bytes.
    pub len: usize,
}
