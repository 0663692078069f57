//! Spaces out one player's keys, whether a bot, a walk or a person presses them.

use crate::features::heist;
use crate::game::dice::Dice;
use crate::heist::rest_after;
use crate::map::Pos;
use crate::time::Millis;
use crate::view::Viewpoint;

/// Tells when a player's next key is due: after the pause that was asked for, and in a heist not
/// before the last move has taken its time, as the game ignores a key that comes too soon.
///
/// ```
/// let mut pacer = nuggets_core::bot::Pacer::new();
/// let view: Box<nuggets_core::view::View> = Box::default();
/// pacer.pressed(1000, &*view, 40);
/// assert_eq!(pacer.ready_at(&*view), 1040);
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Pacer {
    paused_until: Millis,
    /// `None` outside a heist.
    last_move: heist::Field<Option<LastMove>>,
}

#[derive(Clone, Copy, Debug)]
struct LastMove {
    at: Millis,
    from: Pos,
    was_heavy: bool,
}

impl Pacer {
    /// A key is due at once.
    pub const fn new() -> Self {
        Self { paused_until: 0, last_move: heist::field(None) }
    }

    /// Replaces any pause with one of `millis` from now.
    pub fn pause(&mut self, now: Millis, millis: Millis) {
        self.paused_until = now.saturating_add(millis);
    }

    /// A key is about to be pressed where `view` has the player, and a pause is to follow it.
    pub fn pressed(&mut self, now: Millis, view: &impl Viewpoint, pause: Millis) {
        self.pause(now, pause);
        if let Some(last_move) = heist::get_mut(&mut self.last_move) {
            *last_move = match (view.heist(), view.me()) {
                (Some(heist), Some(from)) => {
                    Some(LastMove { at: now, from, was_heavy: heist.is_heavy() })
                }
                _ => None,
            };
        }
    }

    /// When the next key is due. In a heist that gets later once `view` shows how far a sprint went.
    pub fn ready_at(&self, view: &impl Viewpoint) -> Millis {
        let Some(Some(last)) = heist::get(&self.last_move) else { return self.paused_until };
        let rest = view.me().map_or(0, |me| rest_after(last.from.steps_to(me), last.was_heavy));
        self.paused_until.max(last.at.saturating_add(rest.into()))
    }
}

/// A bot's next pause. It is within a quarter of `pace`, as two bots with the same rhythm would
/// swap places in a passage for ever.
pub(crate) fn bot_pause(view: &impl Viewpoint, pace: Millis, dice: &mut Dice) -> Millis {
    let pace = if view.heist().is_some() { heist_pace(pace) } else { pace };
    let spread = (pace / 2).min((u16::MAX - 1).into());
    (pace - spread / 2).saturating_add(dice.below(spread as u16 + 1).into())
}

/// People play a heist with walks, and not key by key, so every bot is quicker in one too.
pub(super) fn heist_pace(pace: Millis) -> Millis {
    pace / 2
}
