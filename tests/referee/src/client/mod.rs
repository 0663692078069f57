//! Judges a client.
//!
//! `session` runs it and reads its `screen`, `scene` is the game that it is told of, and `acting`
//! and `showing` are the checks.

mod acting;
mod scene;
mod screen;
mod session;
mod showing;

use crate::process::Setup;
use crate::trial::{Case, Check, Trial};
use crate::verdict::Run;
use anyhow::Result;

pub(crate) fn judge(trial: &Trial) -> Result<Vec<Run>> {
    let checks = trial.chosen(vec![
        Check::new("arguments", "too few, too many, and a bad port", acting::arguments),
        Check::new("handshake", "joining as a player and as a spectator", acting::handshake),
        Check::new("status", "the status line", showing::status),
        Check::new("map", "the map under it", showing::map),
        Check::new("keys", "each key", acting::keys),
        Check::new("window", "a window that is too small, and then grows", showing::window),
        Check::new("error", "ERROR on the status line", showing::error),
        Check::new("malformed", "unknown and malformed messages", showing::malformed),
        Check::new("eof", "the end of its input", acting::eof),
        Check::new("ending", "QUIT, and the terminal left in order", acting::ending),
    ])?;
    let first = Case::new(trial, Run::default());
    match scene::call(&first, scene::LOOPBACK, scene::PLAYER, &Setup::default()).map(drop) {
        Ok(()) => Ok(trial.run(&checks, trial.jobs)),
        Err(stop) => {
            first.never_started(stop, &checks, "the referee adds the host, the port and a name")
        }
    }
}
