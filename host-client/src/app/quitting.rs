//! Asks before the host's `Q` ends a game that friends are in.

use super::shared::Shared;
use crate::keys::Action;
use nuggets_core::view::View;

#[derive(Default)]
pub(super) struct Quitting {
    /// How many friends it has asked about, until the next key.
    asked: Option<usize>,
}

impl Quitting {
    /// Takes in every key. Returns whether this one is held back, to ask first.
    pub(super) fn holds_back(&mut self, action: Action, view: &View, shared: &Shared) -> bool {
        let others = view.standings().filter(|row| Some(row.letter) != view.letter());
        let friends = others.filter(|row| row.is_playing && !row.is_bot).count();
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
