//! Brings a game back from its recording.

use super::Recording;
use super::recorder::{Journal, Recorder, cant_write};
use super::secrets::Secrets;
use crate::files::plain;
use crate::net::{Peer, Place};
use anyhow::{Context, Result, anyhow, bail, ensure};
use nuggets_core::{Input, Server};
use std::fs::{File, TryLockError};
use std::io::{Seek, SeekFrom};
use std::path::{Path, PathBuf};

/// A game that is ready to go on. Nothing on disk changes until it does.
pub(crate) struct Interrupted {
    path: PathBuf,
    file: File,
    recording: Recording,
    secrets: Secrets,
}

impl Interrupted {
    /// Puts `server` in the state that the recording at `path` ends in, at time 0.
    pub(crate) fn restore(path: &Path, server: &mut Server<Peer>) -> Result<Self> {
        let restored = Self::open(path).and_then(|game| game.play_into(server).map(|()| game));
        restored.with_context(|| path.display().to_string())
    }

    fn open(path: &Path) -> Result<Self> {
        let file = File::options().read(true).write(true).open(path);
        let file = file.map_err(|error| anyhow!(plain(&error)))?;
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            bail!("another server is still recording this game");
        }
        let recording = Recording::read(&file)?;
        ensure!(!recording.is_finished(), "this game is finished; watch it with: nuggets replay");
        let mut secrets = Secrets::load(path, recording.identity)?;
        secrets.restarts = secrets.restarts.saturating_add(1);
        Ok(Self { path: path.into(), file, recording, secrets })
    }

    fn play_into(&self, server: &mut Server<Peer>) -> Result<()> {
        server.start(&self.recording.game.setup(), self.secrets.options())?;
        self.recording.check_start(server.round())?;
        for entry in &self.recording.entries {
            entry.check(server.replay(entry.input()), server.round())?;
        }
        for seat in self.secrets.seats() {
            server.reseat(0, seat);
        }
        for player in server.round().standings().filter(|row| row.is_playing) {
            let is_seated = server.seats().any(|seat| seat.letter() == Some(player.letter));
            ensure!(
                is_seated,
                "the secrets file is out of date: it lacks player {}",
                player.letter
            );
        }
        Ok(())
    }

    pub(crate) fn place(&self) -> Place {
        self.secrets.place()
    }

    pub(crate) fn is_held(&self) -> bool {
        let mut latest_first = self.recording.entries.iter().rev().map(super::Entry::input);
        latest_first.find(|input| matches!(input, Input::Hold(_))) == Some(Input::Hold(true))
    }

    /// Lines for the log.
    pub(crate) fn notes(&self) -> impl Iterator<Item = String> {
        let (path, inputs) = (self.path.display(), self.recording.entries.len());
        let warning =
            self.recording.warning.iter().map(move |warning| format!("warning: {warning}"));
        warning.chain([format!("resuming {path} after {inputs} inputs")])
    }

    /// Drops a torn record, and goes on recording after the last whole one.
    pub(crate) fn carry_on(self) -> Result<Recorder> {
        let Self { path, mut file, recording, secrets } = self;
        let (len, chain) = (recording.end.0 as u64, recording.end.1);
        crate::signals::survive_file_size_limit()?;
        let saved = secrets.save(&path).and_then(|()| file.set_len(len));
        saved
            .and_then(|()| file.seek(SeekFrom::Start(len)))
            .map_err(|error| cant_write(&path, &error))?;
        let journal = Journal { chain, played_at: 0, unwritten: Vec::new() };
        Ok(Recorder { path, file, len, journal, secrets })
    }
}
