//! Brings a game back from its recording.

use super::reader::Recording;
use super::recorder::{Recorder, cant_write, open_alone};
use super::secrets::Secrets;
use crate::game::Game;
use crate::net::Peer;
use crate::settings::Settings;
use anyhow::{Context, Result, anyhow, ensure};
use nuggets_core::server::{Options, Seat};
use nuggets_core::table::Plan;
use nuggets_core::{Identity, Letter, Name, Table};
use nuggets_desktop::random::random_bytes;
use nuggets_session::{Password, Via};
use std::fs::File;
use std::io::{ErrorKind, Seek, SeekFrom};
use std::path::{Path, PathBuf};

/// A game that was cut off, and can go on. Nothing on disk changes until it does.
pub(crate) struct Interrupted {
    path: PathBuf,
    file: File,
    recording: Recording,
    secrets: Secrets,
}

impl Interrupted {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        Self::read(path).with_context(|| path.display().to_string())
    }

    fn read(path: &Path) -> Result<Self> {
        let file = open_alone(path, false).map_err(|error| match error.kind() {
            ErrorKind::WouldBlock => anyhow!("another server is still recording this game"),
            _ => anyhow!(error),
        })?;
        let mut recording = Recording::read(&file)?;
        ensure!(!recording.is_finished(), "this game is finished; watch it with: nuggets replay");
        let secrets = recording.load_secrets(path)?;
        Ok(Self { path: path.into(), file, recording, secrets })
    }

    /// The settings that the game had, for when the command line gives none.
    pub(crate) fn settings(&self, password: Option<Password>) -> Result<Settings> {
        self.secrets.settings(password).with_context(|| self.path.display().to_string())
    }

    /// Puts `table` in the state that the recording ends in, at time 0 and with nobody seated.
    /// Running clients need the same secret and port as before, so `settings` gets those.
    pub(crate) fn restore(
        &self,
        table: &mut Table<Via<Peer>>,
        settings: &mut Settings,
    ) -> Result<()> {
        let options = &mut settings.options;
        options.secret = Some(self.secrets.secret.map_or_else(random_bytes, Ok)?);
        options.restarts = options.restarts.max(self.secrets.restarts.saturating_add(1));
        if settings.port == 0 {
            settings.port = self.secrets.port();
        }
        let played = self.recording.play_into(table, settings.plan, settings.options);
        played.with_context(|| self.path.display().to_string())
    }

    pub(crate) fn game(&self) -> &Game {
        &self.recording.game
    }

    pub(crate) fn seats(&self) -> impl Iterator<Item = Seat<Via<Peer>>> {
        self.secrets.seats()
    }

    pub(crate) fn has_seats(&self) -> bool {
        self.seats().next().is_some()
    }

    /// Those that a recording of version 2 lacks.
    pub(crate) fn identities(&self) -> impl Iterator<Item = (Letter, Identity)> {
        self.secrets.identities()
    }

    /// Lines for the log.
    pub(crate) fn notes(&self) -> impl Iterator<Item = String> {
        let (path, inputs) = (self.path.display(), self.recording.inputs);
        let warning =
            self.recording.warning().into_iter().map(|warning| format!("warning: {warning}"));
        warning.chain([format!("resuming {path} after {inputs} inputs")])
    }

    /// Drops a torn record, and goes on recording after the last whole one.
    pub(crate) fn carry_on(self, settings: &Settings, limit: u64) -> Result<Recorder> {
        let Self { path, mut file, recording, secrets } = self;
        let len = recording.end.offset() as u64;
        let cut = file.set_len(len).and_then(|()| file.seek(SeekFrom::Start(len)));
        cut.map_err(|error| cant_write(&path, &error))?;
        let journal = recording.end.carry_on(0);
        Ok(Recorder::at(path, file, len, journal, secrets.with_settings(settings), limit))
    }
}

impl Recording {
    fn load_secrets(&mut self, path: &Path) -> Result<Secrets> {
        let secrets = Secrets::load(path, self.start.carry_on(0).checksum())?;
        if self.game.name.is_empty() {
            self.game.name = secrets.map.clone();
        }
        Ok(secrets)
    }

    fn play_into(&self, table: &mut Table<Via<Peer>>, plan: Plan, options: Options) -> Result<()> {
        table.open(plan);
        table.start(0, &self.game.setup(), options)?;
        table.name_map(Name::new(self.game.name.as_bytes()));
        self.start.check(table.round())?;
        for (entry, _) in self.entries() {
            entry.check(table.replay(entry.input()), table.round())?;
        }
        Ok(())
    }

    /// Plays round `number` from the recording at `path` for its result, and ends it where the
    /// recording stops.
    pub(crate) fn play_out(
        mut self,
        path: &Path,
        number: u32,
    ) -> Result<(Box<Table<Via<Peer>>>, Game)> {
        let secrets = self.load_secrets(path).ok();
        let mut table = Box::<Table<Via<Peer>>>::default();
        let mut plan = Plan::default();
        plan.first_round = number;
        self.play_into(&mut table, plan, Options::default())?;
        table.close(0, |_, _| {});
        // Before version 3, who is who follows from the secrets and the bots' names.
        for (letter, identity) in secrets.iter().flat_map(Secrets::identities) {
            table.identify(0, letter, identity, |_, _| {});
        }
        table.reseat(0, &Vec::from_iter(secrets.iter().flat_map(Secrets::seats)), |_, _| {});
        Ok((table, self.game))
    }
}
