//! Holds the state folder for one server, numbers its rounds, and keeps it within its limit.

use super::bans::BANS;
use super::ladder::Ladder;
use super::merges::MERGES;
use super::result::RoundResult;
use super::results::{self, Numbers, OLD_RESULTS, RESERVE, RESULTS, TOTALS, read_ladder};
use super::saved::{Saved, TABLE};
use crate::log::Log;
use crate::recording;
use anyhow::{Context, Result, anyhow, bail, ensure};
use nuggets_desktop::private;
use std::collections::{BTreeMap, VecDeque};
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

pub(crate) const CONTROL: &str = "control.toml";
const LOCK: &str = "lock";
const ROUNDS: &str = "rounds";
/// A file takes at least about this much of a disk.
const BLOCK: u64 = 4096;
/// Room for about a thousand rounds of four players.
const LARGEST_RESERVE: u64 = 1 << 20;

pub(crate) struct State {
    folder: PathBuf,
    /// The lock dies with the process.
    _lock: File,
    limit: u64,
    pub(crate) saved: Saved,
    /// What `table.toml` holds.
    written: Option<Saved>,
    /// The size of each round's recording. It is 0 for one that was moved away from its secrets.
    pub(super) recordings: BTreeMap<u32, u64>,
    results: Numbers,
    pub(crate) ladder: Ladder,
    /// Lines that have yet to reach `results.jsonl`, and their rounds.
    unwritten: VecDeque<(u32, String)>,
    /// How many of those the reserve holds. `None` unless it is known to be there, at full length.
    in_reserve: Option<usize>,
    /// Whether the last try to write failed.
    is_behind: bool,
}

/// Whether a server holds the folder now.
pub(crate) fn is_in_use(folder: &Path) -> Result<bool> {
    match File::open(folder.join(LOCK)) {
        Ok(lock) => Ok(matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock))),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
        Err(error) => bail!("{}: {error}", folder.display(),),
    }
}

/// Fails unless the folder can be read, and a server has kept something there.
pub(crate) fn expect_state(folder: &Path) -> Result<()> {
    let entries =
        fs::read_dir(folder).map_err(|error| anyhow!("{}: {error}", folder.display(),))?;
    let is_ours =
        |entry: fs::DirEntry| [ROUNDS, RESULTS].iter().any(|name| entry.file_name() == *name);
    ensure!(
        entries.flatten().any(is_ours),
        "{} is no state folder; give the server's --state",
        folder.display()
    );
    Ok(())
}

/// Makes the folder if need be, keeps other users out of it, and locks it.
fn take(folder: &Path) -> io::Result<File> {
    fs::create_dir_all(folder.join(ROUNDS))?;
    let lock = private::open(&folder.join(LOCK))?;
    lock.try_lock()?;
    // Keep others out: recordings show where the gold is, and anyone who can open the lock file can
    // lock the server out.
    let ours = [LOCK, ROUNDS, TABLE, CONTROL, RESULTS, OLD_RESULTS, RESERVE, TOTALS, MERGES, BANS];
    for path in ours.map(|name| folder.join(name)).iter().filter(|path| path.exists()) {
        private::restrict(path)?;
    }
    // A folder that has other uses, such as a home folder, keeps its permissions.
    let is_ours = |entry: fs::DirEntry| ours.iter().any(|name| entry.file_name() == *name);
    if fs::read_dir(folder)?.flatten().all(is_ours) {
        let _belongs_to_another_user = private::restrict(folder);
    }
    Ok(lock)
}

pub(super) fn recording_in(folder: &Path, round: u32) -> PathBuf {
    folder.join(ROUNDS).join(format!("{round:06}.nuggets"))
}

fn list_recordings(folder: &Path) -> io::Result<BTreeMap<u32, u64>> {
    let mut recordings = BTreeMap::new();
    for entry in fs::read_dir(folder.join(ROUNDS))?.flatten() {
        let name = entry.file_name();
        let Some((number, kind)) = name.to_str().and_then(|name| name.split_once('.')) else {
            continue;
        };
        match (number.parse(), kind) {
            (Ok(round), "nuggets") => _ = recordings.insert(round, entry.metadata()?.len()),
            (Ok(round), "nuggets.secrets") => _ = recordings.entry(round).or_insert(0),
            _ => {}
        }
    }
    Ok(recordings)
}

impl State {
    /// `limit` is in bytes.
    pub(crate) fn open(folder: &Path, limit: u64, log: &mut Log) -> Result<Self> {
        let cant = |error: io::Error| match error.kind() {
            ErrorKind::WouldBlock => anyhow!("another server is using {}", folder.display()),
            _ => anyhow!("can't keep the state in {}: {error}", folder.display(),),
        };
        let lock = take(folder).map_err(cant)?;
        let reading = read_ladder(folder)?;
        let written = Saved::load(folder)?;
        let saved = match written {
            Some(mut saved) => {
                saved.restarts = saved.restarts.saturating_add(1);
                saved
            }
            None => Saved::new()?,
        };
        reading.warnings.iter().for_each(|warning| log.warn(warning));
        if written.is_none() && reading.rounds.last() > 0 {
            let path = folder.join(TABLE);
            let cost = "players may get new places on the ladder";
            log.warn(format_args!("warning: {} is missing, so {cost}", path.display()));
        }
        Ok(Self {
            folder: folder.into(),
            _lock: lock,
            limit,
            saved,
            written,
            recordings: list_recordings(folder).map_err(cant)?,
            results: reading.rounds,
            ladder: reading.ladder,
            unwritten: reading.unwritten.into(),
            in_reserve: None,
            is_behind: false,
        })
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    pub(crate) fn read_ladder_again(&mut self) -> Result<()> {
        self.ladder = read_ladder(&self.folder)?.ladder;
        Ok(())
    }

    /// The highest number that a round has had.
    pub(super) fn last_round(&self) -> u32 {
        self.recordings.keys().last().copied().unwrap_or(0).max(self.results.last())
    }

    pub(super) fn has_result(&self, round: u32) -> bool {
        self.results.contains(round)
    }

    pub(super) fn recording(&self, round: u32) -> PathBuf {
        recording_in(&self.folder, round)
    }

    /// A quarter of the limit is for the recording under way, and half for the others.
    pub(crate) fn longest_recording(&self) -> u64 {
        self.limit / 4
    }

    /// Removes the oldest recordings as needed, and gives the path for this round's.
    pub(crate) fn begin(&mut self, round: u32) -> PathBuf {
        // The owner may have moved it away. If it can't be made, the recorder will say so.
        let _ = fs::create_dir(self.folder.join(ROUNDS))
            .and_then(|()| private::restrict(&self.folder.join(ROUNDS)));
        if let Some((last, _)) = self.recordings.pop_last() {
            let size = self.recording(last).metadata().map_or(0, |file| file.len());
            self.recordings.insert(last, size);
        }
        let mut used: u64 = self.recordings.values().map(|size| size.next_multiple_of(BLOCK)).sum();
        while let Some((&oldest, &size)) = self.recordings.first_key_value() {
            let is_only_copy = self.unwritten.iter().any(|(round, _)| *round == oldest);
            if used <= self.limit / 2 || is_only_copy {
                break;
            }
            self.forget(oldest);
            used -= size.next_multiple_of(BLOCK);
        }
        self.recordings.insert(round, 0);
        self.recording(round)
    }

    /// Removes a round's recording. If it is the last and has no result, its number is free again.
    pub(crate) fn forget(&mut self, round: u32) {
        recording::remove(&self.recording(round));
        self.recordings.remove(&round);
    }

    /// Takes a result for the next [`Self::commit`], unless it was kept before a restart.
    pub(crate) fn add(&mut self, result: &RoundResult) {
        if !self.has_result(result.round) {
            self.results.insert(result.round);
            self.unwritten.push_back((result.round, result.to_line()));
            result.add_to(&mut self.ladder);
        }
    }

    pub(crate) fn is_behind(&self) -> bool {
        self.is_behind
    }

    /// Writes the results that were added, and any change to [`Self::saved`]. What fails is kept
    /// for the next call.
    pub(crate) fn commit(&mut self, log: &mut Log) {
        let results = self.write_results();
        // A reserve that can't be made now is made once there is room.
        let reserve = self.write_reserve();
        let written = results.and(self.write_saved()).and(reserve);
        match &written {
            Ok(()) if self.is_behind => log.warn("the state folder has caught up"),
            Err(error) if !self.is_behind => {
                log.warn(format_args!("{error:#}; it is tried again every second"));
            }
            _ => {}
        }
        self.is_behind = written.is_err();
    }

    fn write_saved(&mut self) -> Result<()> {
        if self.written != Some(self.saved) {
            self.saved.write(&self.folder)?;
            self.written = Some(self.saved);
        }
        Ok(())
    }

    fn write_results(&mut self) -> Result<()> {
        if self.unwritten.is_empty() {
            return Ok(());
        }
        let path = self.folder.join(RESULTS);
        let cant = || format!("can't write a result in {}", path.display());
        // The totals claim every round up to their last, so no earlier result may be unwritten.
        let is_in_order = self.unwritten.len() == 1 && self.unwritten[0].0 == self.results.last();
        let needs_room =
            is_in_order && path.metadata().is_ok_and(|file| file.len() > self.limit / 16);
        if needs_room {
            let waiting = self.results.last();
            self.results = results::make_room(&self.folder, self.limit / 32).with_context(cant)?;
            self.results.insert(waiting);
        }
        while let Some((_, line)) = self.unwritten.front() {
            let appended = results::append(&self.folder, line);
            appended.map_err(|error| anyhow!(error)).with_context(cant)?;
            self.unwritten.pop_front();
            if self.in_reserve != Some(0) {
                self.in_reserve = None;
            }
        }
        // The totals keep only so many rungs.
        if needs_room { self.read_ladder_again() } else { Ok(()) }
    }

    /// The reserve keeps its length, so that it can be written when the disk is full.
    fn write_reserve(&mut self) -> Result<()> {
        if self.in_reserve != Some(self.unwritten.len()) {
            let path = self.folder.join(RESERVE);
            let lines: String = self.unwritten.iter().map(|(_, line)| line.as_str()).collect();
            private::overwrite(&path, &lines, (self.limit / 32).min(LARGEST_RESERVE) as usize)
                .map_err(|error| anyhow!("can't write {}: {error}", path.display(),))?;
            self.in_reserve = Some(self.unwritten.len());
        }
        Ok(())
    }

    /// For when the server stops. A result that no file would take goes to the log.
    pub(crate) fn close(&mut self, log: &mut Log) {
        self.commit(log);
        if self.unwritten.is_empty() {
            return;
        }
        let in_reserve = read_ladder(&self.folder).map(|it| it.unwritten).unwrap_or_default();
        for (round, line) in &self.unwritten {
            if in_reserve.iter().any(|(kept, _)| kept == round) {
                log.warn(format_args!(
                    "round {round}'s result waits in {RESERVE} for the next start"
                ));
            } else {
                log.warn(format_args!("no file would take this result: {}", line.trim_end()));
            }
        }
    }
}
