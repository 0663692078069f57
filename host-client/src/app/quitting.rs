//! Asks before the host's `Q` ends a game that friends are in.

use super::shared::Shared;
use crate::keys::Action;
use nuggets_core::Client;
use nuggets_core::lobby::{Board, Presence};

#[derive(Default)]
pub(super) struct Quitting {
    /// How many friends it has asked about, until the next key.
    asked: Option<usize>,
}

impl Quitting {
    /// Takes in every key. Returns whether this one is held back, to ask first.
    pub(super) fn holds_back(&mut self, action: Action, client: &Client, shared: &Shared) -> bool {
        let rows = client.board().map_or(&[][..], Board::rows).iter();
        let friends =
            rows.filter(|it| !it.is_me && !it.is_bot && it.presence != Presence::Away).count();
        let must_ask = action == Action::Quit && shared.invitation().is_some() && friends > 0;
        self.asked = if must_ask && self.asked.is_none() { Some(friends) } else { None };
        self.asked.is_some()
    }

    pub(super) fn question(&self) -> Option<String> {
        let whom = match self.asked? {
            1 => "your friend".into(),
            friends => format!("{friends} friends"),
        };
        Some(format!("End the game for {whom} too? Q: yes   Esc: no"))
    }
}
