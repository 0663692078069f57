//! Holds the state folder for one server, numbers its rounds, and keeps it within its limit.

use super::results::{self, read_ladder};
use crate::cli::random_bytes;
use crate::files::{self, plain};
use crate::private;
use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;
use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

const VERSION: u32 = 1;
const LOCK: &str = "lock";
const TABLE: &str = "table.toml";
const ROUNDS: &str = "rounds";
/// A file takes at least about this much of a disk.
const BLOCK: u64 = 4096;
/// Results that wait for room on the disk. Older ones are still in their recordings.
const MOST_UNWRITTEN: usize = 100;

/// What outlasts every round.
#[derive(Deserialize, Serialize)]
pub(crate) struct Saved {
    version: u32,
    pub(crate) port: u16,
    /// Players' credentials are good only for this secret.
    pub(crate) secret: [u8; 16],
    pub(crate) restarts: u32,
    /// The round with which the present `--rounds N` began, until it has played them all.
    pub(crate) counting_from: Option<u32>,
}

pub(crate) struct State {
    folder: PathBuf,
    /// The lock dies with the process.
    _lock: File,
    limit: u64,
    pub(crate) saved: Saved,
    /// The number and the size of each recording, oldest first.
    recordings: VecDeque<(u32, u64)>,
    last_result: u32,
    results_bytes: u64,
    unwritten: VecDeque<results::Result>,
}

/// Whether a server holds the folder now.
pub(crate) fn is_in_use(folder: &Path) -> Result<bool> {
    match File::open(folder.join(LOCK)) {
        Ok(lock) => Ok(matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock))),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
        Err(error) => bail!("{}: {}", folder.display(), plain(&error)),
    }
}

/// Fails unless the folder can be read, and a server has kept something there.
pub(crate) fn expect_state(folder: &Path) -> Result<()> {
    let entries =
        fs::read_dir(folder).map_err(|error| anyhow!("{}: {}", folder.display(), plain(&error)))?;
    let is_ours = |entry: fs::DirEntry| {
        [ROUNDS, results::RESULTS].iter().any(|name| entry.file_name() == *name)
    };
    ensure!(
        entries.flatten().any(is_ours),
        "{} is no state folder; give the server's --state",
        folder.display()
    );
    Ok(())
}

impl State {
    /// `limit` is in bytes. Also gives warnings for the log.
    pub(crate) fn open(folder: &Path, limit: u64) -> Result<(Self, Vec<String>)> {
        let cant =
            |error| anyhow!("can't keep the state in {}: {}", folder.display(), plain(&error));
        fs::create_dir_all(folder.join(ROUNDS)).map_err(cant)?;
        let lock = File::create(folder.join(LOCK)).map_err(cant)?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => bail!("another server is using {}", folder.display()),
            Err(TryLockError::Error(error)) => return Err(cant(error)),
            Ok(()) => {}
        }
        let mut recordings = Vec::new();
        for entry in fs::read_dir(folder.join(ROUNDS)).map_err(cant)?.flatten() {
            let name = entry.file_name();
            let number = name.to_str().and_then(|name| name.strip_suffix(".nuggets")?.parse().ok());
            recordings.extend(number.zip(entry.metadata().ok().map(|file| file.len())));
        }
        recordings.sort();
        let reading = read_ladder(folder)?;
        let state = Self {
            folder: folder.into(),
            _lock: lock,
            limit,
            saved: Self::load(&folder.join(TABLE))?,
            recordings: recordings.into(),
            last_result: reading.last_round,
            results_bytes: reading.whole_bytes,
            unwritten: VecDeque::new(),
        };
        Ok((state, reading.warnings))
    }

    fn load(path: &Path) -> Result<Saved> {
        if !path.exists() {
            let secret = random_bytes()?;
            return Ok(Saved {
                version: VERSION,
                port: 0,
                secret,
                restarts: 0,
                counting_from: None,
            });
        }
        let saved: Saved = toml::from_slice(&files::read(path)?).map_err(|error| {
            let cost = "without it, players get new places on the ladder";
            anyhow!(
                "{} is damaged ({}); restore or remove it: {cost}",
                path.display(),
                error.message()
            )
        })?;
        ensure!(saved.version <= VERSION, "{} is from a newer release", path.display());
        Ok(Saved { restarts: saved.restarts.saturating_add(1), ..saved })
    }

    pub(crate) fn save(&self) -> Result<()> {
        let path = self.folder.join(TABLE);
        let saved = private::replace(&path, &toml::to_string(&self.saved)?, true);
        saved
            .map(drop)
            .map_err(|error| anyhow!("can't write {}: {}", path.display(), plain(&error)))
    }

    /// The highest number that a round has had.
    pub(crate) fn last_round(&self) -> u32 {
        self.recordings.back().map_or(0, |(number, _)| *number).max(self.last_result)
    }

    pub(crate) fn has_result(&self, round: u32) -> bool {
        round <= self.last_result
    }

    pub(crate) fn recording(&self, round: u32) -> PathBuf {
        self.folder.join(ROUNDS).join(format!("{round:06}.nuggets"))
    }

    /// A quarter of the limit is for the recording under way, and half for the others.
    pub(crate) fn longest_recording(&self) -> u64 {
        self.limit / 4
    }

    /// Removes the oldest recordings as needed, and gives the path for this round's.
    pub(crate) fn begin(&mut self, round: u32) -> PathBuf {
        if let Some((last, _)) = self.recordings.pop_back() {
            let size = self.recording(last).metadata().map(|file| (last, file.len()));
            self.recordings.extend(size.ok());
        }
        let mut used: u64 =
            self.recordings.iter().map(|(_, size)| size.next_multiple_of(BLOCK)).sum();
        while let Some((oldest, size)) = self.recordings.pop_front_if(|_| used > self.limit / 2) {
            crate::recording::remove(&self.recording(oldest));
            used -= size.next_multiple_of(BLOCK);
        }
        self.recordings.push_back((round, 0));
        self.recording(round)
    }

    /// Takes back the last round's number, as nobody played in it.
    pub(crate) fn forget(&mut self, round: u32) {
        crate::recording::remove(&self.recording(round));
        self.recordings.retain(|(number, _)| *number != round);
    }

    /// Adds a result, unless it was added before a restart. One that can't be written is tried
    /// again with the next.
    pub(crate) fn add(&mut self, result: results::Result) -> Result<()> {
        if !self.has_result(result.round) && self.unwritten.len() < MOST_UNWRITTEN {
            self.last_result = result.round;
            self.unwritten.push_back(result);
        }
        let cant = || format!("can't write a result in {}", self.folder.display());
        while let Some(result) = self.unwritten.front() {
            if self.results_bytes > self.limit / 16 {
                results::make_room(&self.folder, self.limit / 32).with_context(cant)?;
                self.results_bytes = 0;
            }
            let appended = results::append(&self.folder, self.results_bytes, result);
            self.results_bytes =
                appended.map_err(|error| anyhow!(plain(&error))).with_context(cant)?;
            self.unwritten.pop_front();
        }
        Ok(())
    }
}
