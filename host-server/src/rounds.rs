//! All that happens once for each round: dealing it, recording it, and keeping its result.

use crate::event_sinks::EventSinks;
use crate::game::Game;
use crate::house_rules::RuleChanges;
use crate::log::Log;
use crate::net::{Neighbours, Peer};
use crate::recording::{self, Interrupted, Recorder, Secrets, Transcript};
use crate::rota::Rota;
use crate::settings::{Lobby, Settings};
use crate::state::{Bans, RoundResult, State};
use anyhow::{Result, bail};
use nuggets_core::server::Seat;
use nuggets_core::{Millis, Name, Table};
use nuggets_desktop::random::random_bytes;
use nuggets_session::{Password, Via};
use std::path::Path;
use std::time::SystemTime;

/// How often a write that has failed is tried again.
const RETRY_MS: Millis = 1000;

pub(crate) struct Rounds {
    pub(crate) sinks: EventSinks,
    pub(crate) settings: Settings,
    pub(crate) bans: Bans,
    state: Option<State>,
    /// `None` for a resumed game that has no next round.
    rota: Option<Rota>,
    /// The round's game, until its result is kept.
    unconcluded: Option<Game>,
    /// A round that is restored, until the host listens.
    interrupted: Option<Interrupted>,
    retry_at: Millis,
}

impl Rounds {
    /// Opens the table, with any round in it that was cut off. Nothing on disk is lost by this.
    pub(crate) fn new(
        table: &mut Table<Via<Peer>>,
        rota: Rota,
        mut settings: Settings,
        mut state: Option<State>,
        mut log: Log,
    ) -> Result<Self> {
        if settings.plan.rounds != Some(1) {
            rota.check_that_it_lasts()?;
        }
        settings.options.secret = Some(random_bytes()?);
        settings.plan.has_password = settings.password.is_some();
        let bans = match &state {
            Some(state) => Bans::load(state.folder())?,
            None => Bans::default(),
        };
        // Before any seat is restored: until its client is heard from, each looks like a guest's.
        for ban in bans.all() {
            table.ban(0, ban, |_, _| {});
        }
        let interrupted = state.as_mut().and_then(|it| it.recover(table, &mut settings, &mut log));
        if interrupted.is_none() {
            table.open(settings.plan);
        }
        Ok(Self { bans, state, rota: Some(rota), ..Self::with(settings, interrupted, log) })
    }

    /// For the one game that was being recorded to `path`.
    pub(crate) fn resuming(
        table: &mut Table<Via<Peer>>,
        path: &Path,
        password: Option<Password>,
        log: Log,
    ) -> Result<Self> {
        let interrupted = Interrupted::open(path)?;
        let mut settings = interrupted.settings(password)?;
        interrupted.restore(table, &mut settings)?;
        Ok(Self::with(settings, Some(interrupted), log))
    }

    fn with(settings: Settings, interrupted: Option<Interrupted>, log: Log) -> Self {
        Self {
            sinks: EventSinks { log, recorder: None, transcript: None },
            settings,
            bans: Bans::default(),
            state: None,
            rota: None,
            unconcluded: None,
            interrupted,
            retry_at: 0,
        }
    }

    pub(crate) fn choose_heist(
        &mut self,
        now: Millis,
        table: &mut Table<Via<Peer>>,
        is_heist: bool,
    ) {
        self.rota.iter_mut().for_each(|rota| rota.choose_heist(is_heist));
        if table.is_lobby_open() {
            self.call_off(now, table);
        }
        self.announce(table);
    }

    /// Changes the first round that has yet to begin, and returns what it now is.
    pub(crate) fn change_next(
        &mut self,
        now: Millis,
        table: &mut Table<Via<Peer>>,
        map: Option<&Path>,
        changes: &RuleChanges,
    ) -> Result<Game> {
        let has_next = table.has_rounds_left() || table.has_yet_to_begin();
        let (true, Some(rota)) = (has_next, &mut self.rota) else {
            bail!("there is no other round")
        };
        let game = match &self.unconcluded {
            Some(dealt) if table.has_yet_to_begin() => dealt.clone(),
            _ => rota.game(table.round_number()),
        };
        let game = rota.substitute(table.round_number(), game, map, changes)?;
        self.call_off(now, table);
        self.announce(table);
        Ok(game)
    }

    /// Does nothing to a round that has begun.
    fn call_off(&mut self, now: Millis, table: &mut Table<Via<Peer>>) {
        if !table.call_off(now, self.sinks.at(now)) {
            return;
        }
        self.rota.iter_mut().for_each(Rota::note_called_off);
        if let Some(state) = &mut self.state {
            state.saved.counting_from = state.saved.counting_from.map(|first| first + 1);
            state.commit(&mut self.sinks.log);
        }
    }

    fn announce(&self, table: &mut Table<Via<Peer>>) {
        if let Some(rota) = &self.rota {
            table.announce(rota.info(table.round_number()));
        }
    }

    /// For when the owner has changed the ladder's files.
    pub(crate) fn read_ladder_again(&mut self, table: &mut Table<Via<Peer>>) -> Result<()> {
        self.state.iter_mut().try_for_each(State::read_ladder_again)?;
        self.post_ladder(table);
        Ok(())
    }

    fn post_ladder(&self, table: &mut Table<Via<Peer>>) {
        if let Some(state) = &self.state {
            table.post_ladder(state.ladder.for_players());
        }
    }

    /// Begins the first round, or goes on with the one that was cut off.
    pub(crate) fn begin(
        &mut self,
        table: &mut Table<Via<Peer>>,
        port: u16,
        neighbours: &mut Neighbours,
    ) -> Result<()> {
        self.settings.port = port;
        match self.settings.lobby {
            Lobby::Off => {}
            Lobby::Countdown(millis) => table.open_lobby(Some(millis)),
            Lobby::Untimed => table.open_lobby(None),
        }
        self.post_ladder(table);
        if let Some(state) = &mut self.state {
            state.saved.port = port;
            state.commit(&mut self.sinks.log);
        }
        if let Some(interrupted) = self.interrupted.take() {
            self.carry_on(table, interrupted, neighbours)?;
        } else if self.state.is_some() {
            self.start_round(0, table)?;
        } else {
            // A bad `--record` is refused at once, as someone is there to mend it.
            self.deal(0, table)?;
            if let Some(path) = self.rota.as_ref().and_then(|rota| rota.record.clone()) {
                self.create_recording(0, table, &path)?;
            }
            table.hold(0, self.settings.starts_held, self.sinks.at(0));
            if let Some(recorder) = &mut self.sinks.recorder
                && let Err(error) = recorder.commit(table)
            {
                self.sinks.recorder.take().into_iter().for_each(Recorder::discard);
                return Err(error);
            }
        }
        self.announce(table);
        // A round that is over is concluded later, as its summary must follow the line with the port.
        self.sinks.commit(table, true);
        Ok(())
    }

    fn carry_on(
        &mut self,
        table: &mut Table<Via<Peer>>,
        interrupted: Interrupted,
        neighbours: &mut Neighbours,
    ) -> Result<()> {
        interrupted.notes().for_each(|note| self.sinks.log.warn(note));
        self.unconcluded = Some(interrupted.game().clone());
        let identities: Vec<_> = interrupted.identities().collect();
        let mut seats: Vec<_> = interrupted.seats().collect();
        for Seat { address: via, .. } in &mut seats {
            via.address = neighbours.locate(0, via.address);
        }

        self.sinks.recorder = Some(interrupted.carry_on(&self.settings, self.longest_recording())?);
        for (letter, identity) in identities {
            table.identify(0, letter, identity, self.sinks.at(0));
        }
        table.reseat(0, &seats, self.sinks.at(0));
        Ok(())
    }

    pub(crate) fn next_round(&mut self, now: Millis, table: &mut Table<Via<Peer>>) -> Result<()> {
        self.finish(now, table);
        self.start_round(now, table)
    }

    /// Deals a round, which is played even if it can't be recorded.
    fn start_round(&mut self, now: Millis, table: &mut Table<Via<Peer>>) -> Result<()> {
        self.deal(now, table)?;
        let path = match &mut self.state {
            Some(state) => Some(state.begin(table.round_number())),
            None => {
                self.rota.as_ref().and_then(|it| it.record.as_deref()).map(recording::free_name)
            }
        };
        if let Some(path) = path
            && let Err(error) = self.create_recording(now, table, &path)
        {
            self.sinks.log.warn(format_args!("{error}; this round is not recorded"));
        }
        table.hold(now, self.settings.starts_held, self.sinks.at(now));
        self.commit(now, table);
        Ok(())
    }

    fn deal(&mut self, now: Millis, table: &mut Table<Via<Peer>>) -> Result<()> {
        let Some(rota) = &self.rota else { return Ok(()) };
        let game = rota.game(table.round_number());
        table.start(now, &game.setup(), self.settings.options)?;
        table.name_map(Name::new(game.name.as_bytes()));
        self.announce(table);
        if self.settings.keeps_recording {
            self.sinks.transcript = Some(Transcript::begin(now, &game, table.round()));
        }
        self.sinks.log.round(table.round_number(), &game);
        self.unconcluded = Some(game);
        Ok(())
    }

    fn create_recording(
        &mut self,
        now: Millis,
        table: &Table<Via<Peer>>,
        path: &Path,
    ) -> Result<()> {
        let Some(game) = &self.unconcluded else { return Ok(()) };
        let (secrets, limit) = (Secrets::new(&self.settings), self.longest_recording());
        self.sinks.recorder =
            Some(Recorder::create(path, now, game, table.round(), secrets, limit)?);
        Ok(())
    }

    fn longest_recording(&self) -> u64 {
        self.state.as_ref().map_or(u64::MAX, State::longest_recording)
    }

    /// Writes all that has happened. Call it before anyone hears of that.
    pub(crate) fn commit(&mut self, now: Millis, table: &mut Table<Via<Peer>>) {
        let may_retry = now >= self.retry_at;
        if may_retry {
            self.retry_at = now + RETRY_MS;
        }
        self.sinks.commit(table, may_retry);
        if table.round().is_over() {
            self.conclude(table);
        }
        if let Some(state) = &mut self.state
            && state.is_behind()
            && may_retry
        {
            state.commit(&mut self.sinks.log);
        }
    }

    /// When to [`Self::commit`] again, if a write has failed.
    pub(crate) fn poll_at(&self) -> Option<Millis> {
        let is_behind = self.sinks.recorder.as_ref().is_some_and(Recorder::is_behind)
            || self.state.as_ref().is_some_and(State::is_behind);
        is_behind.then_some(self.retry_at)
    }

    /// Keeps the result of a round that is over, once.
    fn conclude(&mut self, table: &mut Table<Via<Peer>>) {
        let Some(game) = self.unconcluded.take() else { return };
        let was_played = table.results().next().is_some();
        if let Some(state) = &mut self.state
            && was_played
        {
            state.add(&RoundResult::of(table, &game, SystemTime::now()));
            state.commit(&mut self.sinks.log);
            self.post_ladder(table);
        }
        if was_played || !table.has_rounds_left() {
            self.sinks.log.summary(table.round());
        }
    }

    /// Everyone has the summary, or has had their chance.
    pub(crate) fn finish(&mut self, now: Millis, table: &mut Table<Via<Peer>>) {
        self.commit(now, table);
        let log = &mut self.sinks.log;
        if let Some(recorder) = self.sinks.recorder.take()
            && let Err(error) = recorder.finish(table.round())
        {
            log.warn(error);
        }
        let Some(state) = &mut self.state else { return };
        if table.results().next().is_none() {
            state.forget(table.round_number());
        }
        if !table.has_rounds_left() && state.saved.counting_from.take().is_some() {
            state.commit(log);
        }
    }

    /// Whether the server can stop now and lose nothing of the round.
    pub(crate) fn can_suspend(&mut self, table: &Table<Via<Peer>>) -> bool {
        self.sinks.commit(table, true);
        let is_recorded = self.sinks.recorder.as_ref().is_some_and(|it| !it.is_behind());
        let is_finished = self.sinks.recorder.is_none() && self.unconcluded.is_none();
        is_recorded || is_finished || table.results().next().is_none()
    }

    /// For when the server stops.
    pub(crate) fn close(&mut self) {
        if let Some(state) = &mut self.state {
            state.close(&mut self.sinks.log);
        }
    }
}
