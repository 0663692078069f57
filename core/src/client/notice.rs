//! What a client tells its host besides the view.

/// A line of text from the server, safe to print, cut to 120 bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line(pub(super) heapless::String<120, u8>);

impl Line {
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
    Robbed(u32),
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
}

/// Where a client is in its life.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Phase {
    /// Asking to join, with no answer yet. It keeps asking until the host gives up.
    Calling,
    /// A sync server has answered, but hasn't given a seat yet.
    Joining,
    /// In the game.
    Playing,
    /// Waiting, for three seconds at most, to hear that it has left.
    Leaving,
    /// [`Client::explanation`](super::Client::explanation) says more.
    Ended(Ending),
}

/// How a client's game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// The standings came.
    GameOver {
        /// Whether the host may start another round at the same address.
        has_next_round: bool,
    },
    /// It asked to leave.
    Left,
    /// The game was over before it could join.
    TooLate,
    /// Any other `QUIT`: the game is full, say.
    SentAway,
    /// A sync session was silent for longer than the server allows.
    LostContact,
}
