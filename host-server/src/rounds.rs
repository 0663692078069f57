//! All that happens once for each round: dealing it, recording it, and keeping its result.

use crate::cli::random_bytes;
use crate::event_sinks::EventSinks;
use crate::game::Game;
use crate::log::Log;
use crate::net::{Peer, Place};
use crate::recording::{self, Interrupted, Recorder, Recording, Secrets};
use crate::rota::Rota;
use crate::settings::Settings;
use crate::state::{RoundResult, State};
use anyhow::Result;
use nuggets_core::{Input, Millis, Name, Table};
use std::path::Path;

pub(crate) struct Rounds {
    pub(crate) sinks: EventSinks,
    pub(crate) state: Option<State>,
    settings: Settings,
    /// `None` for a resumed game that has no next round.
    rota: Option<Rota>,
    /// The map's name and the seed, until the round's result is kept.
    unconcluded: Option<(String, u64)>,
    interrupted: Option<Interrupted>,
}

impl Rounds {
    /// Opens the table, with any round in it that was cut off. Nothing on disk is lost by this.
    pub(crate) fn new(
        table: &mut Table<Peer>,
        rota: Rota,
        mut settings: Settings,
        mut state: Option<State>,
        log: Log,
    ) -> Result<Self> {
        if settings.plan.rounds != Some(1) {
            rota.check_that_it_lasts()?;
        }
        settings.options.secret = Some(random_bytes()?);
        let mut sinks = EventSinks { log, recorder: None };
        let interrupted = state.as_mut().and_then(|state| {
            (settings.options.secret, settings.options.restarts) =
                (Some(state.saved.secret), state.saved.restarts);
            settings.port = if settings.port == 0 { state.saved.port } else { settings.port };
            Self::take_up(state, table, &mut settings, &mut sinks.log)
        });
        if interrupted.is_none() {
            table.open(settings.plan);
        }
        Ok(Self { sinks, state, settings, rota: Some(rota), unconcluded: None, interrupted })
    }

    /// For the one game that was being recorded to `path`.
    pub(crate) fn resuming(
        table: &mut Table<Peer>,
        path: &Path,
        mut settings: Settings,
        log: Log,
    ) -> Result<Self> {
        let interrupted = Interrupted::restore(path, table, |secrets| secrets.plan(settings.plan))?;
        (settings.bind, settings.port) = interrupted.place();
        let (sinks, interrupted) = (EventSinks { log, recorder: None }, Some(interrupted));
        Ok(Self { sinks, state: None, settings, rota: None, unconcluded: None, interrupted })
    }

    /// Goes on from the folder's last round: in the middle of it, or with the next.
    fn take_up(
        state: &mut State,
        table: &mut Table<Peer>,
        settings: &mut Settings,
        log: &mut Log,
    ) -> Option<Interrupted> {
        let (last, asked) = (state.last_round(), settings.plan);
        let (path, counting_from) = (state.recording(last), state.saved.counting_from);
        let plan_from = |first_round: u32| {
            let played = first_round.saturating_sub(counting_from.unwrap_or(first_round));
            let mut plan = asked;
            plan.first_round = first_round;
            plan.rounds = asked.rounds.map(|rounds| rounds.saturating_sub(played).max(1));
            plan
        };
        let is_join = |(entry, _): (nuggets_core::recording::Entry, _)| {
            matches!(entry.input(), Input::Join(_))
        };
        let mut interrupted = None;
        match Recording::open(&path) {
            Ok(recording) if !recording.entries().any(is_join) => state.forget(last),
            Ok(recording) if recording.is_finished() => {}
            _ if !path.exists() => {}
            // Its server died while writing the opening, which comes before the secrets.
            Err(_) if !state.has_result(last) && !Secrets::path(&path).exists() => {
                state.forget(last)
            }
            _ => match Interrupted::restore(&path, table, |_| Ok(plan_from(last))) {
                Ok(round) => interrupted = Some(round),
                Err(error) => {
                    log.warn(format_args!("warning: {error:#}; going on with a new round"))
                }
            },
        }
        settings.plan = plan_from(if interrupted.is_some() {
            last
        } else {
            state.last_round().saturating_add(1)
        });
        state.saved.counting_from =
            asked.rounds.and(counting_from.or(Some(settings.plan.first_round)));
        interrupted
    }

    /// Where to listen.
    pub(crate) fn place(&self) -> Place {
        (self.settings.bind, self.settings.port)
    }

    pub(crate) fn choose_heist(&mut self, is_heist: bool) {
        self.rota.iter_mut().for_each(|rota| rota.is_heist = is_heist);
    }

    /// Begins the first round, or goes on with the one that was cut off.
    pub(crate) fn begin(&mut self, table: &mut Table<Peer>, port: u16) -> Result<()> {
        self.settings.port = port;
        if let Some(state) = &mut self.state {
            state.saved.port = port;
            state.save()?;
        }
        if let Some(interrupted) = self.interrupted.take() {
            interrupted.notes().for_each(|note| self.sinks.log.warn(note));
            self.unconcluded = Some(interrupted.map_and_seed());
            self.sinks.recorder = Some(interrupted.carry_on(self.longest_recording())?);
            return Ok(());
        }
        let Some(game) = self.deal(0, table)? else { return Ok(()) };
        let path = self.rota.as_ref().and_then(|rota| rota.record.clone());
        self.record(0, table, &game, path)
    }

    pub(crate) fn next_round(&mut self, now: Millis, table: &mut Table<Peer>) -> Result<()> {
        self.conclude(table);
        self.finish(table);
        let Some(game) = self.deal(now, table)? else { return Ok(()) };
        let path =
            self.rota.as_ref().and_then(|rota| rota.record.as_deref()).map(recording::free_name);
        if let Err(error) = self.record(now, table, &game, path) {
            self.sinks.log.warn(format_args!("{error}; this round is not recorded"));
        }
        Ok(())
    }

    fn deal(&mut self, now: Millis, table: &mut Table<Peer>) -> Result<Option<Game>> {
        let Some(game) = self.rota.as_ref().map(|rota| rota.game(table.round_number())) else {
            return Ok(None);
        };
        table.start(now, &game.setup(), self.settings.options)?;
        table.name_map(Name::new(game.name.as_bytes()));
        self.unconcluded = Some((game.name.clone(), game.seed));
        self.sinks.log.round(table.round_number(), &game);
        Ok(Some(game))
    }

    fn record(
        &mut self,
        now: Millis,
        table: &mut Table<Peer>,
        game: &Game,
        path: Option<std::path::PathBuf>,
    ) -> Result<()> {
        let path = self.state.as_mut().map(|state| state.begin(table.round_number())).or(path);
        let secrets =
            Secrets::new(self.place(), self.settings.options, self.settings.plan, &game.name);
        let limit = self.longest_recording();
        let create =
            |path: &Path| Recorder::create(path, now, game.seed, table.round(), secrets, limit);
        let created = path.as_deref().map(create).transpose();
        let created = created.map(|recorder| self.sinks.recorder = recorder);
        table.hold(now, self.settings.starts_held, self.sinks.at(now));
        created
    }

    fn longest_recording(&self) -> u64 {
        self.state.as_ref().map_or(u64::MAX, State::longest_recording)
    }

    /// Keeps the result of a round that is over, once. That comes before its recording is finished,
    /// so a crash in between finds the round again.
    pub(crate) fn conclude(&mut self, table: &Table<Peer>) {
        let Some((map, seed)) = self.unconcluded.take() else { return };
        let (log, was_played) = (&mut self.sinks.log, table.results().next().is_some());
        if was_played || !table.has_rounds_left() {
            log.summary(table.round());
        }
        if let Some(state) = self.state.as_mut().filter(|_| was_played)
            && let Err(error) = state.add(RoundResult::of(table, &map, seed))
        {
            log.warn(format_args!("{error:#}; it will be tried again after the next round"));
        }
    }

    /// Everyone has the summary, or has had their chance.
    pub(crate) fn finish(&mut self, table: &Table<Peer>) {
        let log = &mut self.sinks.log;
        if let Some(Err(error)) = self.sinks.recorder.take().map(|it| it.finish(table.round())) {
            log.warn(error);
        }
        let Some(state) = &mut self.state else { return };
        if table.results().next().is_none() {
            state.forget(table.round_number());
        }
        if !table.has_rounds_left()
            && state.saved.counting_from.take().is_some()
            && let Err(error) = state.save()
        {
            log.warn(error);
        }
    }
}
