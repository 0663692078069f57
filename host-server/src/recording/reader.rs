//! Reads a recording, and holds a replay to it.

use super::MAX_BYTES;
use super::frames::{Chain, Frames, HEADER_BYTES};
use super::records::{Record, Stored, parse_setup};
use crate::files::plain;
use crate::game::Game;
use anyhow::{Context, Result, anyhow, bail, ensure};
use nuggets_core::{Input, Millis, Outcome, Round};
use std::fs::File;
use std::io::Read;
use std::path::Path;

/// One recorded input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// Since the game began, leaving out any time that its server was down.
    pub at: Millis,
    offset: u32,
    fingerprint: u16,
    input: Stored,
}

impl Entry {
    /// What happened.
    pub fn input(&self) -> Input<'_> {
        self.input.input()
    }

    /// Fails unless `round` is as it was when this input had been played.
    pub(super) fn check(&self, outcome: Outcome, round: &Round) -> Result<()> {
        let is_same = !matches!(outcome, Outcome::Refused | Outcome::Full)
            && round.fingerprint() as u16 == self.fingerprint;
        ensure!(is_same, drift(self.offset as usize));
        Ok(())
    }
}

fn drift(offset: usize) -> String {
    format!("the replay drifts from the recorded game at offset {offset}, so it is not shown")
}

/// A recording whose every record is sound.
#[derive(Debug)]
pub struct Recording {
    /// How it began.
    pub game: Game,
    /// What happened then.
    pub entries: Vec<Entry>,
    /// Says what was dropped, if the last record was torn.
    pub warning: Option<String>,
    /// The offset and fingerprint of the start record, and of the finish record.
    start: (usize, u32),
    finish: Option<(usize, u32)>,
    /// The checksum of the set-up, which ties a secrets file to its recording.
    pub(super) identity: u32,
    pub(super) end: (usize, Chain),
}

impl Recording {
    /// Errors start with the path.
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::open(path).map_err(|error| anyhow!(plain(&error)));
        file.and_then(|file| Self::read(&file)).with_context(|| path.display().to_string())
    }

    pub(super) fn read(file: &File) -> Result<Self> {
        let mut bytes = Vec::new();
        let read = |bytes: &mut Vec<u8>, limit| {
            file.take(limit).read_to_end(bytes).map_err(|e| anyhow!(plain(&e)))
        };
        read(&mut bytes, HEADER_BYTES as u64)?;
        Frames::open(&bytes)?;
        let is_too_long = file.metadata().is_ok_and(|file| file.len() > MAX_BYTES)
            || (read(&mut bytes, MAX_BYTES)? + HEADER_BYTES) as u64 > MAX_BYTES;
        ensure!(!is_too_long, "the file goes on past offset {MAX_BYTES}, the limit of 256 MiB");
        Self::parse(&bytes)
    }

    /// Errors name the cause and the offset.
    pub fn parse(file: &[u8]) -> Result<Self> {
        let mut frames = Frames::open(file)?;
        let mut setup = Vec::new();
        let start = loop {
            let offset = frames.offset;
            match frames.next()?.map(Record::parse) {
                Some(Some(Record::Setup(piece))) => setup.extend(piece),
                Some(Some(Record::Start(fingerprint))) => break (offset, fingerprint),
                Some(_) => bail!("damaged at offset {offset}: a record that doesn't belong there"),
                None => {
                    bail!("it breaks off at offset {offset}, before the game's set-up is complete")
                }
            }
        };
        let game = parse_setup(&setup).with_context(|| {
            format!("damaged at offset {HEADER_BYTES}: the set-up is malformed")
        })?;
        let (identity, mut entries, mut finish, mut at) = (frames.chain.0, Vec::new(), None, 0);
        loop {
            let offset = frames.offset;
            match frames.next()?.map(|record| Record::parse(record).filter(|_| finish.is_none())) {
                Some(Some(Record::Input { delay, fingerprint, input })) => {
                    at += Millis::from(delay);
                    entries.push(Entry { at, offset: offset as u32, fingerprint, input });
                }
                Some(Some(Record::Pause(millis))) => at += Millis::from(millis),
                Some(Some(Record::Finish(fingerprint))) => finish = Some((offset, fingerprint)),
                Some(_) => bail!("damaged at offset {offset}: a record that doesn't belong there"),
                None => break,
            }
        }
        let end = (frames.offset, frames.chain);
        let warning = (end.0 < file.len())
            .then(|| format!("the last record, at offset {}, is torn and was dropped", end.0));
        Ok(Self { game, entries, warning, start, finish, identity, end })
    }

    /// Whether everyone was sent the summary.
    pub(super) fn is_finished(&self) -> bool {
        self.finish.is_some()
    }

    pub(super) fn check_start(&self, round: &Round) -> Result<()> {
        ensure!(round.fingerprint() == self.start.1, drift(self.start.0));
        Ok(())
    }

    /// Plays the whole game, showing `each` how many entries are played, and what the last did.
    /// Fails as soon as it differs from the game that was recorded.
    pub fn replay(&self, mut each: impl FnMut(usize, Outcome, &Round)) -> Result<Box<Round>> {
        let refused = || format!("the set-up at offset {HEADER_BYTES} can't be played");
        let mut round = self.game.start().with_context(refused)?;
        self.check_start(&round)?;
        each(0, Outcome::Done, &round);
        for (index, entry) in self.entries.iter().enumerate() {
            let outcome = round.apply(entry.input());
            entry.check(outcome, &round)?;
            each(index + 1, outcome, &round);
        }
        if let Some((offset, fingerprint)) = self.finish {
            ensure!(round.fingerprint() == fingerprint, drift(offset));
        }
        Ok(round)
    }
}
