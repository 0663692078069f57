//! Gives a bot its turns, on either protocol and on a network that loses datagrams.

use super::Bot;
use crate::connection::Connection;
use anyhow::{Result, bail};
use nuggets_core::client::{Ending, Phase};
use nuggets_core::map::{Direction, Pos};
use nuggets_core::{Millis, Move};
use nuggets_server::internal::random_seed;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro128StarStar;
use std::time::Duration;

/// How soon a bot that passed is asked again, at the fastest pace.
const PASS_MS: Millis = 20;
const LONGEST_PATIENCE_MS: Millis = 500;
/// A classic server that ignores every key for this long is gone. It leaves time for a resume.
const SILENCE_MS: Millis = 30_000;

/// A key that the server hasn't answered.
#[derive(Clone, Copy)]
struct Pending {
    sent_at: Millis,
    from: Option<Pos>,
}

struct Turns {
    pace: Millis,
    dice: Xoshiro128StarStar,
    next_at: Millis,
    pending: Option<Pending>,
    /// A slowly fading maximum of the round trip.
    round_trip: Millis,
    /// Keys in a row that went unanswered, and when the first of them was sent.
    misses: (u32, Millis),
}

/// Plays until the game ends or `must_leave` says so, and returns what the server said last.
pub(crate) fn drive(
    bot: &mut dyn Bot,
    connection: &mut Connection,
    pace: Duration,
    must_leave: &dyn Fn() -> bool,
) -> Result<String> {
    let (pace, dice) = (pace.as_millis() as Millis, SeedableRng::seed_from_u64(random_seed()?));
    let mut turns = Turns { pace, dice, next_at: 0, pending: None, round_trip: 20, misses: (0, 0) };
    loop {
        if must_leave() {
            connection.leave();
        }
        connection.exchange()?;
        let wake_at = match connection.client().phase() {
            Phase::Ended(Ending::LostContact) => bail!("{}", connection.client().explanation()),
            _ if connection.is_done() => return Ok(connection.client().explanation().into()),
            Phase::Playing if let Some(deadline) = connection.summary_deadline() => {
                if connection.now() >= deadline {
                    return Ok(crate::connection::SUMMARY_LOST.into());
                }
                Some(deadline)
            }
            Phase::Playing => turns.take(bot, connection)?,
            _ => None,
        };
        connection.wait(wake_at)?;
    }
}

impl Turns {
    /// Presses a key if it is time. Returns when to look again.
    fn take(&mut self, bot: &mut dyn Bot, connection: &mut Connection) -> Result<Option<Millis>> {
        let (now, client) = (connection.now(), connection.client());
        if client.view().wait().is_some() {
            self.next_at = Millis::MAX;
            return Ok(None);
        }
        if self.next_at == Millis::MAX {
            self.next_at = now + self.pause();
        }
        if client.is_synced() && client.keys_waiting() > 0 {
            return Ok(None);
        }
        if let Some(Pending { sent_at, from }) = self.pending.filter(|_| !client.is_synced()) {
            let patience =
                ((2 * self.round_trip + 5) << (self.misses.0 / 4).min(8)).min(LONGEST_PATIENCE_MS);
            if client.view().me() != from {
                (self.round_trip, self.misses.0) =
                    ((now - sent_at).max(self.round_trip * 7 / 8), 0);
            } else if now < sent_at + patience {
                return Ok(Some(sent_at + patience));
            } else {
                self.misses =
                    (self.misses.0 + 1, if self.misses.0 == 0 { sent_at } else { self.misses.1 });
                if now > connection.heard_at().max(self.misses.1) + SILENCE_MS {
                    bail!("{} has stopped answering", connection.server_name);
                }
            }
            self.pending = None;
        }
        if now < self.next_at {
            return Ok(Some(self.next_at));
        }

        let (view, is_classic) = (client.view(), !client.is_synced());
        let key = if is_classic && (self.misses.0 >= 2 || view.me().is_none()) {
            Some(Move::Step(Direction::ALL[self.dice.random_range(..8usize)]))
        } else {
            bot.key(view)
        };
        self.pending = key.map(|_| Pending { sent_at: now, from: view.me() });
        self.next_at = now + self.pause().max(if key.is_some() { 0 } else { PASS_MS });
        if let Some(key) = key {
            let _none_wait = connection.client_mut().press(key);
        }
        Ok(Some(now))
    }

    /// Uneven, as two bots in step in a passage would swap places for ever.
    fn pause(&mut self) -> Millis {
        self.dice.random_range(self.pace - self.pace / 4..=self.pace + self.pace / 4)
    }
}
