//! What lasts from one round to the next, and what a front end tells of itself.

use super::chat::Chat;
use super::heist::HeistLesson;
use super::own_game::OwnGame;
use crate::screen::Screen;

/// Who is at the front end.
#[derive(Clone, Copy)]
pub(crate) struct Audience {
    /// Whether a person gives the keys, rather than a script.
    pub(crate) is_typing: bool,
    /// Whether a person sees the frames, rather than a script.
    pub(crate) is_looking: bool,
    pub(crate) is_spectator: bool,
    /// Whether they have taps and buttons in place of keys.
    pub(crate) is_touch: bool,
}

/// What only the carrier of the datagrams knows.
#[derive(Default)]
pub(crate) struct LinkStatus {
    pub(crate) server_name: String,
    /// Why no datagram gets through, if the system has said.
    pub(crate) trouble: Option<String>,
    pub(crate) is_private: bool,
}

pub(super) struct Shared {
    pub(super) audience: Audience,
    pub(super) screen: Screen,
    pub(super) own_game: Option<OwnGame>,
    /// Whether the player has yet to make a move.
    pub(super) is_newcomer: bool,
    pub(super) heist_lesson: HeistLesson,
    pub(super) chat: Chat,
    pub(super) warnings: Vec<String>,
}

impl Shared {
    /// The command that friends join with, if this is the host of an open game.
    pub(super) fn invitation(&self) -> Option<&str> {
        self.own_game.as_ref()?.invitation.as_deref()
    }
}
