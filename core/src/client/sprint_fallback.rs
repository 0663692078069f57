//! Walks a bot's sprints step by step, on a classic server that plays none.

use super::LastKey;
use crate::game::Move;
use crate::map::Direction;
use crate::view::{Storage, View};

/// So many in a row are unlikely to have been lost, and walking only makes the bot slower.
const IGNORED_SPRINTS: u8 = 8;

#[derive(Clone, Default)]
pub(super) struct SprintFallback {
    /// Whether the last key was a sprint that had a spot to go to.
    has_tried: bool,
    /// Such sprints in a row that moved nobody.
    ignored: u8,
    /// The sprint that is being walked. The bot isn't asked on the way, or it might turn back.
    walking: Option<Direction>,
}

impl SprintFallback {
    /// Call it at the start of each turn.
    pub(super) fn note(&mut self, last_key: LastKey) {
        let has_moved = last_key == LastKey::Answered;
        if core::mem::take(&mut self.has_tried) {
            self.ignored = if has_moved { 0 } else { self.ignored.saturating_add(1) };
        }
        if !has_moved {
            self.walking = None;
        }
    }

    /// The next step of the sprint that is being walked, or else what to press for `bot`.
    pub(super) fn key<const CELLS: usize, S: Storage>(
        &mut self,
        view: &View<CELLS, S>,
        bot: impl FnOnce(&View<CELLS, S>) -> Option<Move>,
    ) -> Option<Move> {
        let is_open = |way| view.me().is_some_and(|me| view.tile(me.step(way)).is_spot());
        if let Some(way) = self.walking
            && is_open(way)
        {
            return Some(Move::Step(way));
        }
        self.walking = None;
        let key = bot(view)?;
        if key.is_sprint() && self.ignored >= IGNORED_SPRINTS {
            self.walking = Some(key.direction());
            return Some(Move::Step(key.direction()));
        }
        self.has_tried = key.is_sprint() && is_open(key.direction());
        Some(key)
    }
}
