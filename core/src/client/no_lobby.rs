//! Stands in for `lobby.rs` in a build without that feature.

use super::Client;
use crate::bytes::Writer;
use crate::time::Millis;
use crate::view::Storage;

pub(super) struct LobbyLink;

impl LobbyLink {
    pub(super) const fn new() -> Self {
        Self
    }
}

impl<const CELLS: usize, S: Storage> Client<CELLS, S> {
    pub(super) fn handle_lobby(&mut self, _: Millis, _: &[u8]) -> bool {
        false
    }

    pub(super) fn leave_lobby(&mut self) {}

    pub(super) fn emit_lobby(&mut self, _: Millis, _: &mut Writer<'_>) {}

    pub(super) fn or_lobby_timer(&self, other: Option<Millis>) -> Option<Millis> {
        other
    }
}
