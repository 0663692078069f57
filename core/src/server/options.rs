//! What a host tells a server, and what it hears back.

use crate::game::Letter;
use crate::round::{Input, Outcome};

/// Who a server lets in. These change no rule of the game.
#[derive(Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// Turn classic clients away. Nobody is then sent more than they sent, until they have proved
    /// that they receive it.
    pub no_classic: bool,
    /// Turn spectators away.
    pub no_spectators: bool,
    /// Unguessable bytes, new for each game, that session tokens derive from. Never take them from
    /// the seed. Without them the server speaks only the classic protocol.
    #[cfg(feature = "sync")]
    pub secret: Option<[u8; 16]>,
    /// A sync client that is silent for this long has left. 120 by default.
    #[cfg(feature = "sync")]
    pub timeout_seconds: u16,
    /// Tell sync clients at the end that another round may follow at this address.
    #[cfg(feature = "sync")]
    pub has_next_round: bool,
    /// How often this game has been resumed. Raise it by one each time, keeping the secret.
    #[cfg(feature = "sync")]
    pub restarts: u32,
}

impl Options {
    pub(super) const ZERO: Self = Self {
        no_classic: false,
        no_spectators: false,
        #[cfg(feature = "sync")]
        secret: None,
        #[cfg(feature = "sync")]
        timeout_seconds: 0,
        #[cfg(feature = "sync")]
        has_next_round: false,
        #[cfg(feature = "sync")]
        restarts: 0,
    };
}

#[cfg_attr(not(feature = "sync"), allow(clippy::derivable_impls))]
impl Default for Options {
    fn default() -> Self {
        Self {
            #[cfg(feature = "sync")]
            timeout_seconds: 120,
            ..Self::ZERO
        }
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
}

impl<A> Seat<A> {
    /// Rebuilds a seat from its fields.
    pub const fn new(number: u8, address: A, ticket: Option<[u8; 8]>) -> Self {
        Self { number, address, ticket }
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
}

/// Why a seat is empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Departure {
    /// The client said so.
    Quit,
    /// A sync client fell silent.
    TimedOut,
    /// Another classic spectator came.
    Replaced,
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

#[cfg(feature = "sync")]
impl Options {
    pub(super) fn derive(
        &self,
        label: u8,
        source: &[u8; 8],
        more: impl core::hash::Hash,
    ) -> [u8; 8] {
        let [a, b, c, d, e, f, g, h] = *source;
        crate::wire::sync::Key(self.secret.unwrap_or_default())
            .digest(&[label, a, b, c, d, e, f, g, h], more)
    }

    pub(super) fn token(&self, ticket: &[u8; 8]) -> crate::wire::sync::Key {
        let half = |label| u128::from(u64::from_le_bytes(self.derive(label, ticket, ())));
        crate::wire::sync::Key((half(b'k') << 64 | half(b'K')).to_le_bytes())
    }
}
