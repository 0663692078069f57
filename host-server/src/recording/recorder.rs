//! Appends to a recording as the game goes.

use super::MAX_BYTES;
use super::secrets::Secrets;
use crate::files::plain;
use crate::net::Peer;
use anyhow::{Result, anyhow, ensure};
use nuggets_core::recording::Journal;
use nuggets_core::server::Event;
use nuggets_core::{Millis, Round, Server, Table};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// Fails if recording to `path` would replace anything.
pub(crate) fn refuse_to_overwrite(path: &Path) -> Result<()> {
    for path in [path, &Secrets::path(path)] {
        ensure!(
            path.symlink_metadata().is_err(),
            "{} exists, and is never overwritten",
            path.display()
        );
    }
    Ok(())
}

/// Opens a recording as its only writer, or fails with `WouldBlock`. Anyone may still read it, and
/// the hold dies with the process.
pub(super) fn open_alone(path: &Path, is_new: bool) -> io::Result<File> {
    let mut options = File::options();
    options.read(true).write(true).create_new(is_new);
    // A lock there would keep readers out too.
    #[cfg(windows)]
    {
        const SHARE_READ_AND_DELETE: u32 = 5;
        const SHARING_VIOLATION: i32 = 32;
        std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, SHARE_READ_AND_DELETE);
        options.open(path).map_err(|error| match error.raw_os_error() {
            Some(SHARING_VIOLATION) => io::ErrorKind::WouldBlock.into(),
            _ => error,
        })
    }
    // Without locks, as on some network file systems, the port in use still stops a resume.
    #[cfg(not(windows))]
    options.open(path).and_then(|file| match file.try_lock() {
        Err(fs::TryLockError::WouldBlock) => Err(io::ErrorKind::WouldBlock.into()),
        _ => Ok(file),
    })
}

/// Removes a recording and its secrets, as far as they are there.
pub(crate) fn remove(path: &Path) {
    let _ = fs::remove_file(Secrets::path(path));
    let _ = fs::remove_file(path);
}

/// `game.nuggets` is followed by `game-2.nuggets`, and so on.
pub(crate) fn free_name(first: &Path) -> PathBuf {
    let numbered = |number: u64| {
        let mut name = first.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number}"));
        first.with_file_name(name).with_added_extension(first.extension().unwrap_or_default())
    };
    (2..)
        .map(numbered)
        .find(|path| refuse_to_overwrite(path).is_ok())
        .expect("numbers don't run out")
}

pub(crate) struct Recorder {
    pub(super) path: PathBuf,
    pub(super) file: File,
    pub(super) len: u64,
    pub(super) limit: u64,
    pub(super) has_new_seat: bool,
    pub(super) journal: Journal,
    pub(super) unwritten: Vec<u8>,
    pub(super) secrets: Secrets,
}

impl Recorder {
    /// It stops at `limit` bytes, or at 256 MiB.
    pub(crate) fn create(
        path: &Path,
        now: Millis,
        seed: u64,
        round: &Round,
        mut secrets: Secrets,
        limit: u64,
    ) -> Result<Self> {
        refuse_to_overwrite(path)?;
        let file = open_alone(path, true).map_err(|error| cant_write(path, &error))?;
        let mut unwritten = Vec::new();
        let journal = Journal::begin(now, seed, round, |bytes| unwritten.extend(bytes));
        secrets.recording = journal.checksum();
        let mut recorder = Self {
            path: path.into(),
            file,
            len: 0,
            limit,
            has_new_seat: false,
            journal,
            unwritten,
            secrets,
        };
        if let Err(error) = recorder.write().and_then(|()| recorder.secrets.save(path)) {
            let _ = fs::remove_file(path);
            return Err(cant_write(path, &error));
        }
        Ok(recorder)
    }

    /// A seat is saved before its join and after its leave, so every player in the journal has one.
    /// A table learns who a player is only once it has seated them, so a new seat and what follows it
    /// wait for [`Self::settle`]. The system has any other event when this returns.
    pub(crate) fn observe(
        &mut self,
        now: Millis,
        server: &Server<Peer>,
        event: Event<'_, Peer>,
    ) -> Result<()> {
        let written = match event {
            Event::Played(input, _) => {
                let round = server.round();
                self.journal.played(now, input, round, |bytes| self.unwritten.extend(bytes));
                if self.has_new_seat { Ok(()) } else { self.write() }
            }
            Event::Seated(_) => {
                self.has_new_seat = true;
                self.secrets.set_seats(server.seats());
                Ok(())
            }
            _ => self.write_new_seat().and_then(|()| {
                self.secrets.set_seats(server.seats());
                self.secrets.save(&self.path)
            }),
        };
        written.map_err(|error| cant_write(&self.path, &error))
    }

    /// For after each datagram, before anyone hears of it. A `kill -9` can then lose none of it.
    pub(crate) fn settle(&mut self, table: &Table<Peer>) -> Result<()> {
        if self.has_new_seat {
            self.secrets.set_identities(table);
            self.write_new_seat().map_err(|error| cant_write(&self.path, &error))?;
            self.has_new_seat = false;
        }
        Ok(())
    }

    fn write_new_seat(&mut self) -> io::Result<()> {
        if self.has_new_seat {
            self.secrets.save(&self.path)?;
            self.write()?;
        }
        Ok(())
    }

    fn write(&mut self) -> io::Result<()> {
        self.len += self.unwritten.len() as u64;
        let limit = self.limit.min(MAX_BYTES);
        if self.len > limit {
            let mebibytes = limit as f64 / f64::from(1 << 20);
            return Err(io::Error::other(format!("it has reached the limit of {mebibytes} MiB")));
        }
        self.file.write_all(&self.unwritten)?;
        self.unwritten.clear();
        Ok(())
    }

    pub(crate) fn finish(mut self, round: &Round) -> Result<()> {
        self.journal.clone().finish(round, |bytes| self.unwritten.extend(bytes));
        let written = self.write().and_then(|()| self.file.sync_data());
        let written = written.map_err(|error| cant_write(&self.path, &error));
        self.abandon();
        written
    }

    /// Leaves a recording that can be replayed, but not resumed.
    pub(crate) fn abandon(self) {
        self.secrets.destroy(&self.path);
    }

    pub(crate) fn discard(self) {
        remove(&self.path);
    }
}

pub(super) fn cant_write(path: &Path, error: &io::Error) -> anyhow::Error {
    anyhow!("can't record to {}: {}", path.display(), plain(error))
}
