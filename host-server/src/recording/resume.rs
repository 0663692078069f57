//! Brings a game back from its recording.

use super::reader::Recording;
use super::recorder::{Recorder, cant_write, open_alone};
use super::secrets::Secrets;
use crate::files::plain;
use crate::net::{Peer, Place};
use anyhow::{Context, Result, anyhow, ensure};
use nuggets_core::table::Plan;
use nuggets_core::{Name, Table};
use std::fs::File;
use std::io::{ErrorKind, Seek, SeekFrom};
use std::path::{Path, PathBuf};

/// A game that is ready to go on. Nothing on disk changes until it does.
pub(crate) struct Interrupted {
    path: PathBuf,
    file: File,
    recording: Recording,
    secrets: Secrets,
}

impl Interrupted {
    /// Puts `table` in the state that the recording at `path` ends in, at time 0.
    pub(crate) fn restore(
        path: &Path,
        table: &mut Table<Peer>,
        plan: impl FnOnce(&Secrets) -> Result<Plan>,
    ) -> Result<Self> {
        let restored = Self::open(path).and_then(|game| {
            table.open(plan(&game.secrets)?);
            game.play_into(table).map(|()| game)
        });
        restored.with_context(|| path.display().to_string())
    }

    fn open(path: &Path) -> Result<Self> {
        let file = open_alone(path, false).map_err(|error| match error.kind() {
            ErrorKind::WouldBlock => anyhow!("another server is still recording this game"),
            _ => anyhow!(plain(&error)),
        })?;
        let recording = Recording::read(&file)?;
        ensure!(!recording.is_finished(), "this game is finished; watch it with: nuggets replay");
        let mut secrets = Secrets::load(path, recording.start.carry_on(0).checksum())?;
        secrets.restarts = secrets.restarts.saturating_add(1);
        Ok(Self { path: path.into(), file, recording, secrets })
    }

    fn play_into(&self, table: &mut Table<Peer>) -> Result<()> {
        table.start(0, &self.recording.game.setup(), self.secrets.options())?;
        self.recording.start.check(table.round())?;
        for (entry, _) in self.recording.entries() {
            entry.check(table.replay(entry.input()), table.round())?;
        }
        let is_whole = table.reseat(0, self.secrets.seats());
        ensure!(is_whole, "the secrets file is out of date: it lacks a player");
        self.secrets.identities().for_each(|(letter, identity)| table.identify(letter, identity));
        table.name_map(Name::new(self.secrets.map.as_bytes()));
        Ok(())
    }

    pub(crate) fn place(&self) -> Place {
        self.secrets.place()
    }

    pub(crate) fn map_and_seed(&self) -> (String, u64) {
        (self.secrets.map.clone(), self.recording.game.seed)
    }

    /// Lines for the log.
    pub(crate) fn notes(&self) -> impl Iterator<Item = String> {
        let (path, inputs) = (self.path.display(), self.recording.inputs);
        let warning =
            self.recording.warning().into_iter().map(|warning| format!("warning: {warning}"));
        warning.chain([format!("resuming {path} after {inputs} inputs")])
    }

    /// Drops a torn record, and goes on recording after the last whole one.
    pub(crate) fn carry_on(self, limit: u64) -> Result<Recorder> {
        let Self { path, mut file, recording, mut secrets } = self;
        let (len, journal) = (recording.end.offset() as u64, recording.end.carry_on(0));
        let saved = secrets.save(&path).and_then(|()| file.set_len(len));
        saved
            .and_then(|()| file.seek(SeekFrom::Start(len)))
            .map_err(|error| cant_write(&path, &error))?;
        Ok(Recorder {
            path,
            file,
            len,
            limit,
            has_new_seat: false,
            journal,
            unwritten: Vec::new(),
            secrets,
        })
    }
}
