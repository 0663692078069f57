//! What a client tells its host besides the view.

use crate::text;

/// A line of text from the server, safe to print, cut to 120 bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line(heapless::String<120, u8>);

impl Line {
    pub(super) fn new(bytes: &[u8]) -> Self {
        let mut line = heapless::String::new();
        text::fill(&mut line, text::clean(bytes, b""));
        Self(line)
    }

    /// The text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// Something that just happened.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notice {
    /// The purse grew by this much.
    Gold(u32),
    /// Someone took this much from the purse.
    GoldLost(u32),
    /// A classic server's `ERROR`.
    Error(Line),
    /// A quest has a new status.
    #[cfg(feature = "quests")]
    Quest(u8, crate::quest::Status),
    /// A task is completed.
    #[cfg(feature = "quests")]
    Task(u8),
    /// A new level.
    #[cfg(feature = "quests")]
    Level(u8),
    /// A classic server sent a kind of message that isn't in the protocol. This is its first line.
    Unknown(Line),
    /// A classic server sent a message with the wrong fields. This is its first line.
    Malformed(Line),
    /// In a heist, something happened to the load. It comes in place of `Gold` and `GoldLost`.
    Deed(crate::view::Deed),
    /// In a heist, there is a rumour of a new vein with this many nuggets.
    Vein(crate::map::Pos, u16),
}

/// Where a client is in its life.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
// With this, and `Ended(Left)` first, a new client is all zeros.
#[repr(u8)]
pub enum Phase {
    /// [`Client::explanation`](super::Client::explanation) says more.
    Ended(Ending),
    /// Asking to join, with no answer yet. It keeps asking, until any time that
    /// [`Client::stop_calling_at`](super::Client::stop_calling_at) has set.
    Calling,
    /// A sync server has answered, but hasn't given a seat yet.
    Joining,
    /// In the game.
    Playing,
    /// Waiting, for three seconds at most, to hear that it has left.
    Leaving,
    /// Asking for a seat in the next round, after [`Client::stay`](super::Client::stay). The view
    /// and the explanation are still those of the last.
    Interval,
}

/// How a client's game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[repr(u8)]
pub enum Ending {
    /// It asked to leave.
    Left,
    /// The standings came.
    GameOver {
        /// Whether the host may start another round at the same address.
        has_next_round: bool,
    },
    /// The game was over before it could join.
    TooLate,
    /// Any other `QUIT`: the game is full, say.
    SentAway,
    /// The server has been silent for too long.
    LostContact,
    /// Nothing answered its call in time.
    NoAnswer,
    /// It left, as it can't play this game: the map is too large for it, or it lacks the password.
    GaveUp,
}
