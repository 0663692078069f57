//! Keeps keys to the pace of a heist, where one that comes too soon does nothing.

use crate::heist::rest_after;
use crate::map::Pos;
use crate::time::Millis;
use crate::view::Viewpoint;

/// Tells when a player may move again. Outside a heist, that is always at once.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stride(Option<(Millis, Pos, bool)>);

impl Stride {
    /// The player is about to move from where `view` has them.
    pub fn take(&mut self, now: Millis, view: &impl Viewpoint) {
        self.0 = view.heist().zip(view.me()).map(|(heist, me)| (now, me, heist.is_heavy()));
    }

    /// When the last move has taken its time. That is later once `view` shows how far it went.
    pub fn ready_at(&self, view: &impl Viewpoint) -> Millis {
        self.0.zip(view.me()).map_or(0, |((at, from, was_heavy), me)| {
            at.saturating_add(rest_after(from.steps_to(me), was_heavy).into())
        })
    }
}

/// A heist is walked, not thought out key by key, so every bot is quicker in one.
pub(crate) fn pace_in(view: &impl Viewpoint, pace: Millis) -> Millis {
    if view.heist().is_some() { heist_pace(pace) } else { pace }
}

pub(super) fn heist_pace(pace: Millis) -> Millis {
    pace / 2
}
