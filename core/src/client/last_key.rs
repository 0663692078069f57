//! What became of the last key. A classic server doesn't say, so it is inferred from the displays.

use super::Client;
use crate::game::Move;
use crate::map::{Direction, Pos};
use crate::maybe::Maybe;
use crate::time::Millis;
use crate::view::{Storage, View};

const LONGEST_PATIENCE_MS: Millis = 500;
/// A sprint that stands short of a wall for this long is over, or its last display was lost.
const NEXT_SPRINT_STEP_MS: Millis = 500;

/// What became of the last key that was pressed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LastKey {
    /// The player has moved since, or has pressed none.
    Answered,
    /// It is on its way, or is a sprint that hasn't reached its end. With a time, the wait is over
    /// then; with none, the server will say.
    Awaited(Option<Millis>),
    /// This many keys in a row have moved nobody. They were blocked, or on a classic server lost.
    Fruitless(u32),
}

/// Some classic servers send a display for each step of a sprint, so the first doesn't answer it.
#[derive(Clone, Copy)]
struct Sprint {
    way: Direction,
    reached: Pos,
    /// Until when its next step is expected. It is 0 until the first has been shown.
    awaited_until: Millis,
}

#[derive(Clone, Copy)]
pub(super) struct KeyTracker {
    /// Keys in a row that were pressed with the player at `from`.
    keys: u32,
    from: Option<Pos>,
    /// When the first of them was sent to a classic server, and the last, until a display answers.
    sent_at: Option<(Millis, Millis)>,
    /// The last key, if it is a sprint that hasn't been shown to end.
    sprint: Maybe<Sprint>,
    /// A slowly fading maximum.
    round_trip: Millis,
    /// A classic server has said that the game has not started, and nobody has moved since.
    pub(super) is_held: bool,
    /// Whether a classic server has said that this is a heist, where early keys do nothing.
    pub(super) is_heist: bool,
}

impl KeyTracker {
    pub(super) const NEW: Self = Self {
        keys: 0,
        from: None,
        sent_at: None,
        sprint: Maybe::Nothing,
        round_trip: 0,
        is_held: false,
        is_heist: false,
    };

    pub(super) fn pressed(&mut self, key: Move, me: Option<Pos>) {
        let before = if me == self.from { self.keys } else { 0 };
        self.keys = before.saturating_add(1);
        self.from = me;
        self.sprint = match (key, me) {
            // In a heist, a heavy load cuts a sprint short.
            (Move::Sprint(way), Some(reached)) if !self.is_heist => {
                Maybe::Just(Sprint { way, reached, awaited_until: 0 })
            }
            _ => Maybe::Nothing,
        };
    }

    pub(super) fn sent(&mut self, now: Millis) {
        self.sent_at = Some((self.sent_at.map_or(now, |(first, _)| first), now));
    }

    pub(super) fn shown<const CELLS: usize, S: Storage>(
        &mut self,
        now: Millis,
        view: &View<CELLS, S>,
    ) {
        let me = view.me();
        if me != self.from
            && let Some((_, last)) = self.sent_at.take()
        {
            self.round_trip = now.saturating_sub(last).max(self.round_trip - self.round_trip / 8);
            self.keys = 0;
            self.is_held = false;
        }
        let (Some(sprint), Some(me)) = (self.sprint.as_mut(), me) else { return };
        if me == sprint.reached {
            return;
        }
        // Only steps in its own way prolong it, so no stream of displays can do so for ever.
        if sprint.reached.leads_to(me, sprint.way) && view.tile(me.step(sprint.way)).is_spot() {
            sprint.reached = me;
            sprint.awaited_until = now.saturating_add(NEXT_SPRINT_STEP_MS);
        } else {
            self.sprint = Maybe::Nothing;
        }
    }

    /// Since when a classic server has answered no key.
    pub(super) fn unanswered_since(&self) -> Option<Millis> {
        self.sent_at.map(|(first, _)| first)
    }

    /// It grows as keys go unanswered, in case the link is only slower than it was.
    fn patience(&self) -> Millis {
        let patience = 2 * self.round_trip.min(LONGEST_PATIENCE_MS) + 20;
        (patience << (self.keys / 4).min(8)).min(LONGEST_PATIENCE_MS)
    }
}

impl<const CELLS: usize, S: Storage> Client<CELLS, S> {
    /// What became of the last key. Whatever presses keys by itself waits for this, so that a slow
    /// link can't make it overshoot.
    pub fn last_key(&self, now: Millis) -> LastKey {
        let key_tracker = &self.key_tracker;
        let lost_at =
            key_tracker.sent_at.map(|(_, last)| last.saturating_add(key_tracker.patience()));
        let sprinting_until = key_tracker.sprint.get().map_or(0, |sprint| sprint.awaited_until);
        match lost_at {
            _ if !self.keys.is_empty() => LastKey::Awaited((!self.is_synced()).then_some(now)),
            _ if now < sprinting_until => LastKey::Awaited(Some(sprinting_until)),
            _ if key_tracker.keys == 0 || self.view.me() != key_tracker.from => LastKey::Answered,
            Some(lost_at) if now < lost_at => LastKey::Awaited(Some(lost_at)),
            _ => LastKey::Fruitless(key_tracker.keys),
        }
    }
}
