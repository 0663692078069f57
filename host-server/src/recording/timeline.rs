//! Moves to any point of a recorded game, by playing on from the nearest snapshot.

use super::reader::Recording;
use anyhow::Result;
use nuggets_core::recording::Playback;
use nuggets_core::{Input, Millis, Outcome, Round};

/// Bounds the memory, at about 0.6 MB of address space each.
const MOST_SNAPSHOTS: usize = 100;
const FEWEST_INPUTS_BETWEEN: usize = 500;

/// A recording that has been played through and found to match, and a position in it. Inputs that
/// change nothing that can be seen, such as blocked moves, get no position.
#[derive(Debug)]
pub struct Timeline {
    recording: Recording,
    /// For each position, the offset in the file and the time.
    positions: Vec<(usize, Millis)>,
    snapshots: Vec<(Playback, Box<Round>)>,
    position: usize,
    present: (Playback, Box<Round>),
}

/// A round crosses the stack on its way into the box, so only one such copy may be there at once.
#[inline(never)]
fn copy(round: &Round) -> Box<Round> {
    Box::new(round.clone())
}

impl Timeline {
    /// At the start of the game.
    ///
    /// # Errors
    /// If the replay differs from the game that was recorded.
    pub fn new(recording: Recording) -> Result<Self> {
        let spacing = (recording.inputs / MOST_SNAPSHOTS).max(FEWEST_INPUTS_BETWEEN);
        let present = (recording.start, recording.first_round()?);
        let (mut positions, mut snapshots) =
            (vec![(present.0.offset(), 0)], vec![(present.0, copy(&present.1))]);
        let mut played = 0usize;
        recording.replay(|entry, after, outcome, round| {
            let is_hold = matches!(entry.input(), Input::Hold(_));
            if !is_hold && !matches!(outcome, Outcome::Blocked | Outcome::Waiting) {
                positions.push((after.offset(), after.time()));
            }
            played += 1;
            if played.is_multiple_of(spacing) {
                snapshots.push((after, copy(round)));
            }
        })?;
        Ok(Self { recording, positions, snapshots, position: 0, present })
    }

    /// The game at this position.
    pub fn round(&self) -> &Round {
        &self.present.1
    }

    /// Where it is, from 0.
    pub fn position(&self) -> usize {
        self.position
    }

    /// The position at the end.
    pub fn last(&self) -> usize {
        self.positions.len() - 1
    }

    /// How long after the start a position was reached.
    pub fn time_at(&self, position: usize) -> Millis {
        self.positions[position.min(self.last())].1
    }

    /// A position past the end is the end.
    pub fn seek(&mut self, position: usize) {
        self.position = position.min(self.last());
        let (wanted, _) = self.positions[self.position];
        let later = self.snapshots.partition_point(|(at, _)| at.offset() <= wanted);
        let (snapshot, (at, round)) = (&self.snapshots[later - 1], &mut self.present);
        if !(snapshot.0.offset()..=wanted).contains(&at.offset()) {
            *at = snapshot.0;
            *round = copy(&snapshot.1);
        }
        let entries = self.recording.entries_from(*at);
        for (entry, after) in entries.take_while(|(_, after)| after.offset() <= wanted) {
            round.apply(entry.input());
            *at = after;
        }
    }
}
