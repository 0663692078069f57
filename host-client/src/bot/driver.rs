//! Lets a bot play at a connection.

use crate::connection::Connection;
use anyhow::{Result, bail};
use nuggets_core::client::{Ending, Phase, Pilot};
use nuggets_core::view::View;
use nuggets_core::{Millis, Move};
use nuggets_desktop::random::random_seed;
use std::time::Duration;

pub(crate) fn pilot(pace: Duration) -> Result<Pilot> {
    Ok(Pilot::new(pace.as_millis() as Millis, random_seed()?))
}

/// Plays until the game ends or `must_leave` says so, and returns what the server said last.
pub(crate) fn drive(
    bot: &mut dyn FnMut(&View) -> Option<Move>,
    connection: &mut Connection,
    mut pilot: Pilot,
    must_leave: &dyn Fn() -> bool,
) -> Result<String> {
    loop {
        if must_leave() {
            connection.leave();
        }
        connection.exchange()?;
        let (now, client) = (connection.now(), connection.client_mut());
        let wake_at = match client.phase() {
            Phase::Ended(Ending::LostContact | Ending::GaveUp) => bail!("{}", client.explanation()),
            Phase::Ended(_) => return Ok(client.explanation().into()),
            _ => pilot.steer(now, client, &mut *bot),
        };
        connection.wait(wake_at)?;
    }
}
