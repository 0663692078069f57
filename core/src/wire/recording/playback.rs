//! Reads a recording, and holds a replay to it.

use super::error::{Fault, RecordingError};
use super::frames::{Chain, HEADER_BYTES};
use super::journal::Journal;
use super::records::{Record, RecordedSetup, Stored};
use crate::bytes::Writer;
use crate::capacity::Capacity;
use crate::round::{Input, Outcome, Round};
use crate::time::Millis;

/// One recorded input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    offset: usize,
    fingerprint: u16,
    input: Stored,
}

impl Entry {
    /// What happened.
    pub fn input(&self) -> Input<'_> {
        self.input.input()
    }

    /// Checks that a round which has just played this input matches the recording.
    ///
    /// # Errors
    /// If it isn't as the recorded game was.
    pub fn check<C: Capacity>(
        &self,
        outcome: Outcome,
        round: &Round<C>,
    ) -> Result<(), RecordingError> {
        let is_same = !matches!(outcome, Outcome::Refused | Outcome::Full)
            && round.fingerprint() as u16 == self.fingerprint;
        if is_same { Ok(()) } else { Err(Fault::Drift.at(self.offset)) }
    }
}

/// A place in a recording. It holds no reference to the file, so a copy of it is a bookmark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Playback {
    /// Where the last whole frame ends.
    offset: usize,
    chain: Chain,
    time: Millis,
    /// The offset and the fingerprint of the start or the finish, if that was the last record.
    landmark: Option<(usize, u32)>,
    is_finished: bool,
}

impl Playback {
    /// Reads as far as the first input. The set-up is put together in `space`, for which
    /// [`RecordedSetup::MAX_BYTES`] is always enough.
    ///
    /// # Errors
    /// If it is no recording, is damaged, or needs a later release.
    pub fn open<'a>(
        file: &[u8],
        space: &'a mut [u8],
    ) -> Result<(Self, RecordedSetup<'a>), RecordingError> {
        let (mut chain, version) = Chain::parse_header(file)?;
        let (mut offset, mut setup) = (HEADER_BYTES, Writer::new(space));
        let landmark = loop {
            let at = offset;
            let record = chain.parse(file, &mut offset)?.ok_or(Fault::BreaksOff.at(at))?;
            match Record::parse(record).map_err(|fault| fault.at(at))? {
                Record::Setup(piece) => setup.bytes(piece),
                Record::Start(fingerprint) => break Some((at, fingerprint)),
                _ => return Err(Fault::Misplaced.at(at)),
            }
        };
        let len = setup.len();
        let setup = space.get(..len).ok_or(Fault::LongSetup);
        let opening = setup.and_then(|setup| RecordedSetup::parse(setup, version));
        let playback = Self { offset, chain, time: 0, landmark, is_finished: false };
        Ok((playback, opening.map_err(|fault| fault.at(HEADER_BYTES))?))
    }

    /// The next input of `file`. `None` at its end, or at a last record that is torn.
    ///
    /// # Errors
    /// If a record before the last is damaged, or one needs a later release.
    pub fn next(&mut self, file: &[u8]) -> Result<Option<Entry>, RecordingError> {
        loop {
            let offset = self.offset;
            let Some(record) = self.chain.parse(file, &mut self.offset)? else { return Ok(None) };
            match Record::parse(record).map_err(|fault| fault.at(offset))? {
                _ if self.is_finished => return Err(Fault::Misplaced.at(offset)),
                Record::Setup(_) | Record::Start(_) => return Err(Fault::Misplaced.at(offset)),
                Record::Pause(millis) => self.time = self.time.saturating_add(millis.into()),
                Record::Finish(fingerprint) => {
                    self.landmark = Some((offset, fingerprint));
                    self.is_finished = true;
                }
                Record::Played { delay, fingerprint, input } => {
                    self.time = self.time.saturating_add(delay.into());
                    self.landmark = None;
                    return Ok(Some(Entry { offset, fingerprint, input }));
                }
            }
        }
    }

    /// Checks that a round matches the recording, before the first input or after the last.
    ///
    /// # Errors
    /// If it isn't as the recorded game was.
    pub fn check<C: Capacity>(&self, round: &Round<C>) -> Result<(), RecordingError> {
        let drifted = self.landmark.filter(|(_, fingerprint)| *fingerprint != round.fingerprint());
        drifted.map_or(Ok(()), |(offset, _)| Err(Fault::Drift.at(offset)))
    }

    /// How long the game has run, leaving out any time that its server was down.
    pub fn time(&self) -> Millis {
        self.time
    }

    /// How many bytes have been read. At the end, any others are a torn record.
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// Whether it has read that everyone was sent the summary.
    pub fn is_finished(&self) -> bool {
        self.is_finished
    }

    /// A journal that goes on from here, for a file that is cut to [`Self::offset`].
    pub fn carry_on(&self, now: Millis) -> Journal {
        Journal { chain: self.chain, played_at: now }
    }
}
