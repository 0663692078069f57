//! Judges a client.
//!
//! `session` runs it and reads its `screen`, `scene` is the game that it is told of, and `acting`
//! and `showing` are the checks.

mod acting;
mod scene;
mod screen;
mod session;
mod showing;

use crate::case::Case;
use crate::finding::{Fault, Outcome};
use crate::plain::quoted;
use crate::process::Setup;
use crate::rules::Rule;
use crate::scenario::{self, Check, Opening};
use crate::trial::Trial;
use crate::verdict::Run;
use anyhow::Result;
use scene::{COLUMNS, LOOPBACK, PLAYER, ROWS};
use session::Session;
use std::sync::atomic::Ordering;

/// For a client that wants more room than it needs, as one that swaps `GRID`'s numbers does.
const LARGE: Setup = Setup { rows: 100, columns: 130, has_piped_input: false };

fn checks(trial: &Trial, window: Setup) -> Vec<Check<'static>> {
    let mut checks = vec![
        Check::new("arguments", "too few, too many, and a bad port", acting::arguments()),
        Check::new(
            "handshake",
            "joining as a player and as a spectator",
            acting::handshake(window),
        ),
        Check::new("status", "the status line", showing::status(window)),
        Check::new("map", "the map under it", showing::map(window)),
        Check::new("keys", "each key", acting::keys(window)),
        Check::new("spectator", "a spectator's status, map and Q", acting::spectator(window)),
        Check::new("window", "a window that is too small, and then grows", showing::window(window)),
        Check::new("error", "ERROR on the status line", showing::error(window)),
        Check::new("malformed", "unknown and malformed messages", showing::malformed(window)),
        Check::new("eof", "the end of its input", acting::eof(window)),
        Check::new("ending", "QUIT, and the terminal left in order", acting::ending(window)),
    ];
    checks.extend(scenario::valgrind_check(trial, acting::whole_game(window)));
    checks
}

pub(crate) fn judge(trial: &Trial) -> Result<Vec<Run>> {
    scenario::chosen(trial, checks(trial, Setup::default()))?;
    let (opening, window) = open(trial)?;
    scenario::run(trial, &scenario::chosen(trial, checks(trial, window))?, trial.jobs, opening)
}

/// Finds out whether it gets into a game, and in what window.
fn open(trial: &Trial) -> Result<(Opening, Setup)> {
    let (case, mut window) = (Case::aside(trial), Setup::default());
    let entered =
        scene::call(&case, LOOPBACK, PLAYER, &window).map(|mut it| enter(&mut it, window));
    let mut outcome = match entered {
        Ok(outcome) => outcome,
        Err(stop) => {
            let hint = "the referee adds the host, the port and a name";
            return Ok((Opening::never_started(case, stop, hint)?, window));
        }
    };
    if outcome == Err(Rule::Window.into()) {
        window = LARGE;
        let session = scene::call(&case, LOOPBACK, PLAYER, &window);
        outcome = session.and_then(|mut session| enter(&mut session, window));
    }
    let opening = match outcome {
        Ok(()) => {
            let mut observations = case.finish(Ok(())).0.observations;
            observations.retain(|seen| seen.fault.rule == Rule::Window);
            Opening { observations, stop: None }
        }
        Err(stop) => Opening::stopped(case, stop),
    };
    Ok((opening, window))
}

/// Welcomes it, and has it make one move.
fn enter(session: &mut Session, window: Setup) -> Outcome {
    scene::welcome(session, PLAYER)?;
    let is_drawn = |session: &Session| session.screen.text().contains('@');
    if !session.settles(is_drawn)?
        && session.process.crash(session.cause).is_none()
        && let Some(request) = session.screen.rows().find(|row| showing::is_about_size(row))
    {
        let Setup { rows, columns, .. } = window;
        let detail = format!(
            "{rows} rows of {columns} columns are enough for `GRID {ROWS} {COLUMNS}`, but it asks for more: {}",
            quoted(request.trim())
        );
        return Err(session.show(Fault::new(Rule::Window, detail)));
    }
    session.expect_alive()?;
    let has_moved = match acting::type_key(session, b'h') {
        Ok(sent) => sent.is_some_and(|sent| sent.starts_with(b"KEY")),
        // The check of the keys reports it.
        Err(_) => return Ok(()),
    };
    if !has_moved && !is_drawn(session) {
        let detail = "After the welcome it shows no map, and sends no key.";
        return Err(session.show(Fault::new(Rule::MapShown, detail)));
    }
    session.case.trial.has_played.store(has_moved && is_drawn(session), Ordering::Relaxed);
    Ok(())
}
