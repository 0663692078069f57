//! Gives a bot its turns at a client, on either protocol and on a network that loses datagrams.

use super::server_checks::ServerChecks;
use super::sprint_fallback::SprintFallback;
use super::{Client, Ending, LastKey, Phase};
use crate::bot::{Pacer, bot_pause};
use crate::game::Move;
use crate::game::dice::Dice;
use crate::heist::rest_after;
use crate::map::Direction;
use crate::time::Millis;
use crate::view::{Storage, View};
use core::fmt;

/// How soon a bot that passed is asked again, at the fastest pace.
const PASS_MS: Millis = 20;
/// A classic server that ignores every key for this long is gone. It leaves time for a resume.
const SILENCE_MS: Millis = 30_000;

/// Presses a bot's keys at a [`Client`]: one about every `pace`, once the last is answered.
///
/// A classic server doesn't answer a blocked key or repeat a lost screen, so after two keys without
/// an answer the pilot takes a random step to draw one. After 30 seconds of silence it leaves.
/// On a server that plays no sprints, it walks them.
#[derive(Clone)]
pub struct Pilot {
    pace: Millis,
    dice: Dice,
    pacer: Pacer,
    /// Whether nobody could move at its last turn.
    was_waiting: bool,
    server_checks: Option<ServerChecks>,
    sprint_fallback: SprintFallback,
}

impl Pilot {
    /// The seed makes the pace uneven.
    pub fn new(pace: Millis, seed: u64) -> Self {
        Self {
            pace,
            dice: Dice::seeded(seed),
            pacer: Pacer::new(),
            was_waiting: false,
            server_checks: None,
            sprint_fallback: SprintFallback::default(),
        }
    }

    /// Makes it leave, with [`Ending::GaveUp`] and the reason, when a classic server's answers
    /// make no sense. This is for a bot that goes after the gold: one that idles would blame the
    /// server for it.
    #[must_use]
    pub fn checking_the_server(self) -> Self {
        Self { server_checks: Some(ServerChecks::default()), ..self }
    }

    /// Asks `bot` for a key if it is time, and presses it. Call it whenever the host wakes, before
    /// [`Client::poll_transmit`]. Returns when to call it again if nothing happens first.
    pub fn steer<const CELLS: usize, S: Storage>(
        &mut self,
        now: Millis,
        client: &mut Client<CELLS, S>,
        bot: impl FnOnce(&View<CELLS, S>) -> Option<Move>,
    ) -> Option<Millis> {
        if client.phase() != Phase::Playing || client.summary_deadline().is_some() {
            return None;
        } else if client.is_idle() {
            // Any key gets it a letter again.
            if client.keys_waiting() == 0 {
                let _none_wait = client.press(Move::Step(Direction::ALL[0]));
            }
            return None;
        } else if client.view.wait().is_some() {
            self.was_waiting = true;
            return None;
        }
        // It gets no head start on the people.
        if core::mem::take(&mut self.was_waiting) {
            self.pacer.pause(now, bot_pause(&client.view, self.pace, &mut self.dice));
        }
        let next_at = self.pacer.ready_at(&client.view);
        let last_key = client.last_key(now);
        let is_blind = match last_key {
            LastKey::Awaited(until) => return until,
            LastKey::Fruitless(keys) if keys >= 2 => true,
            _ => client.view.me.is_none(),
        };
        let silent_since =
            client.key_tracker.unanswered_since().map(|sent| sent.max(client.heard_at));
        if silent_since.is_some_and(|since| now.saturating_sub(since) > SILENCE_MS) {
            client.give_up(now, Ending::LostContact, "The server has stopped answering.");
            return None;
        } else if now < next_at {
            return Some(next_at);
        }

        self.sprint_fallback.note(last_key);
        let key = if client.is_synced() {
            bot(&client.view)
        } else if is_blind {
            Direction::ALL.get(usize::from(self.dice.below(8))).map(|way| Move::Step(*way))
        } else if client.key_tracker.is_held || client.key_tracker.is_heist {
            // Keys are ignored for other reasons.
            bot(&client.view)
        } else {
            self.sprint_fallback.key(&client.view, bot)
        };
        if !client.is_synced()
            && !client.key_tracker.is_heist
            && let Some(server_checks) = &mut self.server_checks
            && let Some(nonsense) = server_checks.turn(now, client, key)
        {
            client.give_up(now, Ending::GaveUp, nonsense);
            return None;
        }

        let pause = bot_pause(&client.view, self.pace, &mut self.dice)
            .max(if key.is_some() { 0 } else { PASS_MS })
            .max(if client.key_tracker.is_heist { rest_after(1, true).into() } else { 0 });
        self.pacer.pressed(now, &client.view, pause);
        if let Some(key) = key {
            let _none_wait = client.press(key);
        }
        Some(now)
    }
}

impl fmt::Debug for Pilot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pilot").field("pace", &self.pace).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests;
