//! Appends to a recording as the game goes.

use super::MAX_BYTES;
use super::secrets::Secrets;
use crate::game::Game;
use crate::net::Peer;
use anyhow::{Result, anyhow, ensure};
use nuggets_core::recording::Journal;
use nuggets_core::server::Event;
use nuggets_core::{Millis, Name, Round, Table};
use nuggets_desktop::private;
use nuggets_session::Via;
use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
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
    // It has the seed, which tells where the gold is.
    let mut options = private::options();
    options.create_new(is_new);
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

/// Takes in events, and writes them when it is told to [`commit`](Self::commit).
pub(crate) struct Recorder {
    path: PathBuf,
    file: File,
    /// How much of the file is whole.
    len: u64,
    limit: u64,
    journal: Journal,
    unwritten: Vec<u8>,
    secrets: Secrets,
    have_seats_changed: bool,
    /// Whether the last commit failed.
    is_behind: bool,
}

impl Recorder {
    /// It stops at `limit` bytes, or at 256 MiB.
    pub(crate) fn create(
        path: &Path,
        now: Millis,
        game: &Game,
        round: &Round,
        mut secrets: Secrets,
        limit: u64,
    ) -> Result<Self> {
        refuse_to_overwrite(path)?;
        let file = open_alone(path, true).map_err(|error| cant_write(path, &error))?;
        let mut opening = Vec::new();
        let name = Name::new(game.name.as_bytes());
        let write = |bytes: &[u8]| opening.extend(bytes);
        let journal = Journal::begin_named(now, game.seed, round, name.as_ref(), write);
        secrets.recording = journal.checksum();
        Ok(Self { unwritten: opening, ..Self::at(path.into(), file, 0, journal, secrets, limit) })
    }

    /// Goes on after the first `len` bytes of `file`.
    pub(super) fn at(
        path: PathBuf,
        file: File,
        len: u64,
        journal: Journal,
        secrets: Secrets,
        limit: u64,
    ) -> Self {
        Self {
            path,
            file,
            len,
            limit: limit.min(MAX_BYTES),
            journal,
            unwritten: Vec::new(),
            secrets,
            have_seats_changed: true,
            is_behind: false,
        }
    }

    pub(crate) fn observe(&mut self, now: Millis, round: &Round, event: Event<'_, Via<Peer>>) {
        match event {
            Event::Played(input, _) => {
                self.journal.played(now, input, round, |bytes| self.unwritten.extend(bytes));
            }
            Event::Said(_) => {}
            _ => self.have_seats_changed = true,
        }
    }

    pub(crate) fn is_behind(&self) -> bool {
        self.is_behind
    }

    /// Fails once the recording has outgrown its limit.
    pub(crate) fn check_limit(&self) -> Result<()> {
        ensure!(
            self.len + self.unwritten.len() as u64 <= self.limit,
            "can't record to {}: it has reached the limit of {} MiB",
            self.path.display(),
            self.limit as f64 / f64::from(1 << 20)
        );
        Ok(())
    }

    /// Hands all that has happened to the system, so that `kill -9` can't lose it. After an error
    /// it is kept for the next try, and until then the game can't be resumed.
    pub(crate) fn commit(&mut self, table: &Table<Via<Peer>>) -> Result<()> {
        let written = self.write(table);
        self.is_behind = written.is_err();
        if self.is_behind {
            self.secrets.revoke(&self.path);
            self.have_seats_changed = true;
        }
        written.map_err(|error| cant_write(&self.path, &error))
    }

    fn write(&mut self, table: &Table<Via<Peer>>) -> io::Result<()> {
        // The secrets allow a resume, so they wait for the opening and for any backlog.
        if self.is_behind || self.len == 0 {
            self.append()?;
        }
        // Otherwise a seat is saved before its join, so that every player in the file has one.
        if self.have_seats_changed {
            self.secrets.set_seats(table.seats_to_save());
            self.secrets.save(&self.path)?;
            self.have_seats_changed = false;
        }
        self.append()?;
        self.secrets.forget_identities();
        Ok(())
    }

    fn append(&mut self) -> io::Result<()> {
        if self.is_behind {
            self.file.seek(SeekFrom::Start(self.len))?;
        }
        self.file.write_all(&self.unwritten)?;
        self.len += self.unwritten.len() as u64;
        self.unwritten.clear();
        Ok(())
    }

    pub(crate) fn finish(mut self, round: &Round) -> Result<()> {
        self.journal.clone().finish(round, |bytes| self.unwritten.extend(bytes));
        let written = self.append().and_then(|()| self.file.sync_data());
        let written = written.map_err(|error| cant_write(&self.path, &error));
        self.abandon();
        written
    }

    /// Leaves a recording that can be replayed, but not resumed.
    pub(crate) fn abandon(self) {
        self.secrets.remove(&self.path);
        // Not even its opening was written.
        if self.len == 0 {
            let _ = fs::remove_file(&self.path);
        }
    }

    pub(crate) fn discard(self) {
        remove(&self.path);
    }
}

pub(super) fn cant_write(path: &Path, error: &io::Error) -> anyhow::Error {
    anyhow!("can't record to {}: {error}", path.display(),)
}
