//! Reads a recording's file.

use super::MAX_BYTES;
use crate::game::{Game, keep_book};
use anyhow::{Context, Result, anyhow, ensure};
use nuggets_core::recording::{Entry, Playback, RecordedSetup};
use nuggets_core::{Input, Outcome, Round};
use std::fs::File;
use std::io::Read;
use std::path::Path;

/// Where the set-up of a recording begins.
const SETUP_OFFSET: usize = 14;

/// A recording whose every record is sound.
pub struct Recording {
    pub(super) file: Vec<u8>,
    pub(super) game: Game,
    pub(super) start: Playback,
    pub(super) end: Playback,
    pub(super) inputs: usize,
}

impl Recording {
    /// Reads a file of up to 256 MiB.
    ///
    /// # Errors
    /// They start with the path, and name the cause and the offset.
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::open(path).map_err(|error| anyhow!(error));
        file.and_then(|file| Self::read(&file)).with_context(|| path.display().to_string())
    }

    pub(super) fn read(file: &File) -> Result<Self> {
        let mut bytes = Vec::new();
        let read = |bytes: &mut Vec<u8>, limit: u64| {
            file.take(limit).read_to_end(bytes).map_err(|e| anyhow!(e))
        };
        // What is no recording is refused from its first bytes, however long it is.
        let first = read(&mut bytes, 2 * RecordedSetup::MAX_BYTES as u64)?;
        Playback::open(&bytes, &mut vec![0; RecordedSetup::MAX_BYTES])?;
        let is_too_long = file.metadata().is_ok_and(|file| file.len() > MAX_BYTES)
            || (first + read(&mut bytes, MAX_BYTES)?) as u64 > MAX_BYTES;
        ensure!(!is_too_long, "the file goes on past offset {MAX_BYTES}, the limit of 256 MiB");
        Self::parse(bytes)
    }

    /// Takes the bytes of a file.
    ///
    /// # Errors
    /// They name the cause and the offset.
    pub fn parse(file: Vec<u8>) -> Result<Self> {
        let mut space = vec![0; RecordedSetup::MAX_BYTES];
        let (start, RecordedSetup { setup, book, map_name, .. }) =
            Playback::open(&file, &mut space)?;
        let book = (!book.is_empty()).then(|| keep_book(book)).transpose().with_context(refused)?;
        let game = Game {
            name: map_name.into(),
            map: setup.map.into(),
            seed: setup.seed,
            rules: setup.rules,
            book,
        };
        let (mut end, mut inputs) = (start, 0);
        while end.next(&file)?.is_some() {
            inputs += 1;
        }
        Ok(Self { file, game, start, end, inputs })
    }

    /// Says what was dropped, if the last record was torn.
    pub fn warning(&self) -> Option<String> {
        let offset = self.end.offset();
        (offset < self.file.len())
            .then(|| format!("the last record, at offset {offset}, is torn and was dropped"))
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.end.is_finished()
    }

    pub(crate) fn has_players(&self) -> bool {
        self.entries().any(|(entry, _)| matches!(entry.input(), Input::Join(_)))
    }

    /// Each input, and the place in the file just after it.
    pub fn entries(&self) -> impl Iterator<Item = (Entry, Playback)> {
        self.entries_from(self.start)
    }

    pub(super) fn entries_from(&self, mut at: Playback) -> impl Iterator<Item = (Entry, Playback)> {
        std::iter::from_fn(move || Some((at.next(&self.file).ok()??, at)))
    }

    /// Plays the whole game, and shows `each` every input and what came of it.
    ///
    /// # Errors
    /// As soon as it differs from the game that was recorded.
    pub fn replay(
        &self,
        mut each: impl FnMut(&Entry, Playback, Outcome, &Round),
    ) -> Result<Box<Round>> {
        let mut round = self.first_round()?;
        for (entry, after) in self.entries() {
            let outcome = round.apply(entry.input());
            entry.check(outcome, &round)?;
            each(&entry, after, outcome, &round);
        }
        self.end.check(&round)?;
        Ok(round)
    }

    pub(super) fn first_round(&self) -> Result<Box<Round>> {
        let round = self.game.start().with_context(refused)?;
        self.start.check(&round)?;
        Ok(round)
    }
}

fn refused() -> String {
    format!("the set-up at offset {SETUP_OFFSET} can't be played")
}

impl std::fmt::Debug for Recording {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Recording").field("inputs", &self.inputs).finish_non_exhaustive()
    }
}
