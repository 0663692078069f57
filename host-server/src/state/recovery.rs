//! Takes up a state folder where its last server stopped.

use super::folder::State;
use super::result::RoundResult;
use crate::log::Log;
use crate::net::Peer;
use crate::recording::{Interrupted, Recording, Secrets};
use crate::settings::Settings;
use anyhow::{Context, Result};
use nuggets_core::Table;
use nuggets_core::recording::RecordingError;
use nuggets_core::table::Plan;
use nuggets_session::Via;
use std::time::SystemTime;

fn is_cut_short(error: &anyhow::Error) -> bool {
    error.downcast_ref().is_some_and(RecordingError::is_cut_short)
}

impl State {
    /// Restores the round that was cut off into `table`, if it can go on, and derives every other
    /// missing result from its recording. `settings` gets the folder's secret, port and numbers.
    pub(crate) fn recover(
        &mut self,
        table: &mut Table<Via<Peer>>,
        settings: &mut Settings,
        log: &mut Log,
    ) -> Option<Interrupted> {
        settings.options.secret = Some(self.saved.secret);
        settings.options.restarts = self.saved.restarts;
        if settings.port == 0 {
            settings.port = self.saved.port;
        }
        let interrupted = self.restore_last_round(table, settings).unwrap_or_else(|error| {
            log.warn(format_args!("warning: {error:#}; going on with a new round"));
            None
        });
        if interrupted.is_none() {
            settings.plan = self.plan_from(self.last_round().saturating_add(1), settings.plan);
        }
        let first = settings.plan.first_round;
        self.saved.counting_from = match settings.plan.rounds {
            Some(_) => self.saved.counting_from.or(Some(first)),
            None => None,
        };
        self.saved.secret = settings.options.secret.unwrap_or(self.saved.secret);
        self.saved.restarts = settings.options.restarts;

        let recorded: Vec<u32> = self.recordings.range(..first).map(|(round, _)| *round).collect();
        for round in recorded {
            if !self.has_result(round)
                && self.recording(round).exists()
                && let Err(error) = self.derive_result(round, log)
            {
                log.warn(format_args!("warning: round {round} has no result: {error:#}"));
            }
        }
        interrupted
    }

    /// `--rounds N` goes on counting after a restart.
    fn plan_from(&self, first_round: u32, mut plan: Plan) -> Plan {
        let played = first_round.saturating_sub(self.saved.counting_from.unwrap_or(first_round));
        plan.first_round = first_round;
        plan.rounds = plan.rounds.map(|rounds| rounds.saturating_sub(played).max(1));
        plan
    }

    fn restore_last_round(
        &mut self,
        table: &mut Table<Via<Peer>>,
        settings: &mut Settings,
    ) -> Result<Option<Interrupted>> {
        let last = self.last_round();
        let path = self.recording(last);
        if !path.exists() {
            return Ok(None);
        }
        let (has_secrets, has_result) = (Secrets::path(&path).exists(), self.has_result(last));
        if has_result && !has_secrets {
            return Ok(None);
        }
        let is_in_use = match Recording::open(&path) {
            Ok(recording) if recording.has_players() && recording.is_finished() => return Ok(None),
            // Idle players may be watching a round that nobody has joined.
            Ok(recording) => {
                recording.has_players() || Interrupted::open(&path).is_ok_and(|it| it.has_seats())
            }
            // Its server died while writing the opening, which comes before the secrets.
            Err(error) if !has_secrets && is_cut_short(&error) => false,
            Err(error) => return Err(error),
        };
        if !is_in_use {
            self.forget(last);
            return Ok(None);
        }
        let interrupted = Interrupted::open(&path)?;
        let mut resumed =
            Settings { plan: self.plan_from(last, settings.plan), ..settings.clone() };
        interrupted.restore(table, &mut resumed)?;
        // It has a result but its recording lacks the last moves. Players saw it end: don't resume.
        if has_result && !table.round().is_over() {
            return Ok(None);
        }
        *settings = resumed;
        Ok(Some(interrupted))
    }

    fn derive_result(&mut self, round: u32, log: &mut Log) -> Result<()> {
        let path = self.recording(round);
        let recording = Recording::open(&path)?;
        if recording.has_players() {
            let played = recording.play_out(&path, round);
            let (table, game) = played.with_context(|| path.display().to_string())?;
            let when =
                path.metadata()?.modified()?.clamp(SystemTime::UNIX_EPOCH, SystemTime::now());
            self.add(&RoundResult::of(&table, &game, when));
            log.warn(format_args!("round {round}'s result is taken from its recording"));
        }
        Ok(())
    }
}
