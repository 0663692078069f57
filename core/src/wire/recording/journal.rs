//! Writes a recording as the game goes.

use super::error::VERSION;
use super::frames::{Chain, MAX_RECORD};
use super::records::{Record, RecordedSetup};
use crate::bytes::Writer;
use crate::capacity::Capacity;
use crate::game::Name;
use crate::round::{Input, Round};
use crate::time::Millis;

/// Turns a game into the bytes of a recording. Each method hands `write` what to append.
#[derive(Clone, Debug)]
pub struct Journal {
    pub(super) chain: Chain,
    /// When the last input was played.
    pub(super) played_at: Millis,
}

impl Journal {
    /// Begins the recording of a round that has just been started with `seed`.
    pub fn begin<C: Capacity>(
        now: Millis,
        seed: u64,
        round: &Round<C>,
        write: impl FnMut(&[u8]),
    ) -> Self {
        Self::begin_named(now, seed, round, None, write)
    }

    /// As [`Self::begin`], and keeps what the host calls the map.
    pub fn begin_named<C: Capacity>(
        now: Millis,
        seed: u64,
        round: &Round<C>,
        map_name: Option<&Name>,
        mut write: impl FnMut(&[u8]),
    ) -> Self {
        let version = if round.rules().is_before_version_3 { 2 } else { VERSION };
        let mut journal = Self { chain: Chain::emit_header(version, &mut write), played_at: now };
        let mut piece = heapless::Vec::<u8, { MAX_RECORD - 1 }>::new();
        RecordedSetup::emit(seed, round, map_name, &mut |bytes| {
            for byte in bytes {
                if piece.is_full() {
                    journal.add(&Record::Setup(&piece), &mut write);
                    piece.clear();
                }
                let _has_room = piece.push(*byte);
            }
        });
        journal.add(&Record::Setup(&piece), &mut write);
        journal.add(&Record::Start(round.fingerprint()), &mut write);
        journal
    }

    /// Adds an input that `round` has just played. Leave out any whose outcome was `Refused` or
    /// `Full`, as a server does, or the replay will be refused as different.
    pub fn played<C: Capacity>(
        &mut self,
        now: Millis,
        input: Input<'_>,
        round: &Round<C>,
        mut write: impl FnMut(&[u8]),
    ) {
        let waited = now.saturating_sub(core::mem::replace(&mut self.played_at, now));
        let delay = u16::try_from(waited).unwrap_or_else(|_| {
            self.add(&Record::Pause(waited.try_into().unwrap_or(u32::MAX)), &mut write);
            0
        });
        let fingerprint = round.fingerprint() as u16;
        self.add(&Record::Played { delay, fingerprint, input }, &mut write);
    }

    /// Notes that everyone has been sent the summary. Nothing may follow.
    pub fn finish<C: Capacity>(mut self, round: &Round<C>, mut write: impl FnMut(&[u8])) {
        self.add(&Record::Finish(round.fingerprint()), &mut write);
    }

    /// The checksum of all that is written so far.
    pub fn checksum(&self) -> u32 {
        self.chain.0
    }

    fn add(&mut self, record: &Record<'_, Input<'_>>, write: &mut dyn FnMut(&[u8])) {
        let mut bytes = [0; MAX_RECORD];
        let mut out = Writer::new(&mut bytes);
        record.emit(&mut out);
        self.chain.emit(out.written().unwrap_or_default(), write);
    }
}
