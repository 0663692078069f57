//! Appends to a recording as the game goes.

use super::MAX_BYTES;
use super::frames::{Chain, MAX_RECORD};
use super::records::{Record, emit_setup};
use super::secrets::Secrets;
use crate::files::plain;
use crate::game::Game;
use crate::net::{Peer, Place};
use anyhow::{Result, anyhow, ensure};
use nuggets_core::server::{Event, Options};
use nuggets_core::{Input, Millis, Round, Server};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// Fails if recording to `path` would replace anything.
pub fn refuse_to_overwrite(path: &Path) -> Result<()> {
    for path in [path, &Secrets::path(path)] {
        ensure!(
            path.symlink_metadata().is_err(),
            "{} exists, and is never overwritten",
            path.display()
        );
    }
    Ok(())
}

/// Turns a game into the bytes of a recording.
pub(super) struct Journal {
    pub(super) chain: Chain,
    /// When the last input was played.
    pub(super) played_at: Millis,
    pub(super) unwritten: Vec<u8>,
}

impl Journal {
    pub(super) fn begin(now: Millis, game: &Game, round: &Round) -> Self {
        let mut unwritten = Vec::new();
        let mut journal =
            Self { chain: Chain::write_header(&mut unwritten), played_at: now, unwritten };
        emit_setup(game)
            .chunks(MAX_RECORD - 1)
            .for_each(|piece| journal.add(&Record::Setup(piece)));
        journal.add(&Record::Start(round.fingerprint()));
        journal
    }

    pub(super) fn played(&mut self, now: Millis, input: Input<'_>, round: &Round) {
        let waited = now - std::mem::replace(&mut self.played_at, now);
        let delay = u16::try_from(waited).unwrap_or_else(|_| {
            self.add(&Record::Pause(waited.try_into().unwrap_or(u32::MAX)));
            0
        });
        self.add(&Record::Input {
            delay,
            fingerprint: round.fingerprint() as u16,
            input: input.into(),
        });
    }

    pub(super) fn add(&mut self, record: &Record<'_>) {
        let mut bytes = Vec::with_capacity(8);
        record.emit(&mut bytes);
        self.chain.write(&bytes, &mut self.unwritten);
    }
}

pub(crate) struct Recorder {
    pub(super) path: PathBuf,
    /// Locked, to show that it is being recorded. The lock dies with the process.
    pub(super) file: File,
    pub(super) len: u64,
    pub(super) journal: Journal,
    pub(super) secrets: Secrets,
}

impl Recorder {
    pub(crate) fn create(
        path: &Path,
        now: Millis,
        game: &Game,
        round: &Round,
        place: Place,
        options: Options,
    ) -> Result<Self> {
        refuse_to_overwrite(path)?;
        crate::signals::survive_file_size_limit()?;
        let file = File::create_new(path).map_err(|error| cant_write(path, &error))?;
        // Without locks, as on some network file systems, the port in use still stops a resume.
        let _ = file.try_lock();
        let journal = Journal::begin(now, game, round);
        let secrets = Secrets::new(journal.chain.0, place, options);
        let mut recorder = Self { path: path.into(), file, len: 0, journal, secrets };
        if let Err(error) = recorder.write().and_then(|()| recorder.secrets.save(path)) {
            let _ = fs::remove_file(path);
            return Err(cant_write(path, &error));
        }
        Ok(recorder)
    }

    /// When this returns, the system has the event, and a `kill -9` can't lose it. A seat is saved
    /// before its join and after its leave, so every player in the journal has one.
    pub(crate) fn observe(
        &mut self,
        now: Millis,
        server: &Server<Peer>,
        event: Event<'_, Peer>,
    ) -> Result<()> {
        let written = if let Event::Played(input, _) = event {
            self.journal.played(now, input, server.round());
            self.write()
        } else {
            self.secrets.set_seats(server.seats());
            self.secrets.save(&self.path)
        };
        written.map_err(|error| cant_write(&self.path, &error))
    }

    fn write(&mut self) -> io::Result<()> {
        self.len += self.journal.unwritten.len() as u64;
        if self.len > MAX_BYTES {
            return Err(io::Error::other("it has reached the limit of 256 MiB"));
        }
        self.file.write_all(&self.journal.unwritten)?;
        self.journal.unwritten.clear();
        Ok(())
    }

    pub(crate) fn finish(mut self, round: &Round) -> Result<()> {
        self.journal.add(&Record::Finish(round.fingerprint()));
        let written = self.write().and_then(|()| self.file.sync_data());
        let written = written.map_err(|error| cant_write(&self.path, &error));
        self.abandon();
        written
    }

    /// Leaves a recording that can be replayed, but not resumed.
    pub(crate) fn abandon(self) {
        Secrets::remove(&self.path);
    }
}

pub(super) fn cant_write(path: &Path, error: &io::Error) -> anyhow::Error {
    anyhow!("can't record to {}: {}", path.display(), plain(error))
}
