//! Why a datagram was refused, or had no effect.

use crate::wire::classic;
use core::fmt;

/// Why a server refused a datagram, or did nothing for it. Its text is meant for a log.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Objection {
    // From 1, which leaves 0 for `None`: a new server is all zeros.
    UnknownMessage = 1,
    UnknownKey,
    SpectatorKey,
    AlreadyJoined,
    Waiting,
    NoName,
    Full,
    NoSpectators,
    AlreadyOver,
    NoClassic,
    Stranger,
    Blocked,
    TooOften,
    NotPrivate,
    NoPassword,
    WrongPassword,
    Removed,
    Far,
    NextRound,
    Idle,
    SeatGone,
    Stale,
    #[cfg(feature = "lobby")]
    Banned,
}

impl Objection {
    /// The text of the `ERROR` or the `QUIT`, for those that get one.
    pub(super) fn classic_text(self) -> &'static str {
        match self {
            Self::UnknownKey => "unknown keystroke",
            Self::SpectatorKey => "a spectator's only key is Q",
            Self::AlreadyJoined => "already joined with another name or role",
            Self::Waiting => classic::NOT_STARTED,
            Self::NoName => classic::NO_NAME,
            Self::Full => classic::FULL,
            Self::NoSpectators => classic::NO_SPECTATORS,
            Self::AlreadyOver => classic::ALREADY_OVER,
            Self::NoClassic => "This server takes no classic clients.",
            Self::Far => "Classic clients must be nearby.",
            Self::NextRound => classic::NEXT_ROUND,
            Self::Removed => classic::REMOVED,
            #[cfg(feature = "lobby")]
            Self::Banned => classic::BANNED,
            _ => "unknown message",
        }
    }
}

impl fmt::Display for Objection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::UnknownMessage => {
                "it is not `PLAY name`, `SPECTATE` or `KEY k`, in capitals and with one space"
            }
            Self::UnknownKey => "`KEY` takes one character: one of hjklyubn, its capital, or Q",
            Self::SpectatorKey => "a spectator's only key is Q",
            Self::AlreadyJoined => "this address has joined already, with another name or role",
            Self::Waiting => "nobody may move yet",
            Self::NoName => "the name is blank",
            Self::Full => "no letter, spot or seat is left",
            Self::NoSpectators => "this server takes no spectators",
            Self::AlreadyOver => "the game is over",
            Self::NoClassic => "this server takes no classic clients",
            Self::Stranger => {
                "this address and port have no seat; send `PLAY name` first, from the same socket"
            }
            Self::Blocked => "there is no spot that way, so nothing is sent",
            Self::TooOften => "too many such requests have come from this host",
            Self::NotPrivate => "only a private session can show the password",
            Self::NoPassword => "the client has no password",
            Self::WrongPassword => "the password is wrong",
            Self::Removed => "the host has removed this player from the round",
            #[cfg(feature = "lobby")]
            Self::Banned => "the host has banned this credential, or guests at this address",
            Self::Far => "a classic client can't prove its address, and this one isn't nearby",
            Self::NextRound => "no letter is left, so the next round is brought forward",
            Self::SeatGone => "this session no longer has a seat",
            Self::Stale => "it repeats a datagram, or a later one has overtaken it",
            Self::Idle => "this player has been idle for two rounds, and has no seat to watch from",
        })
    }
}
