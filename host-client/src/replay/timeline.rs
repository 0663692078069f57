//! Moves to any point of a recorded game, by playing on from the nearest snapshot.

use anyhow::Result;
use nuggets_core::{Input, Millis, Outcome, Round};
use nuggets_server::internal::Recording;

/// Bounds the memory, at about 0.6 MB of address space each.
const MOST_SNAPSHOTS: usize = 100;
const FEWEST_INPUTS_BETWEEN: usize = 500;

/// A recording that has been played through, and found to match its fingerprints.
pub struct Timeline {
    recording: Recording,
    /// For each position, how many inputs have been played. Those that change nothing that can
    /// be seen, such as blocked moves, get no position.
    positions: Vec<usize>,
    /// The game after every `spacing` inputs.
    snapshots: Vec<Box<Round>>,
    spacing: usize,
    position: usize,
    round: Box<Round>,
}

impl Timeline {
    /// At the start of the game.
    pub fn new(recording: Recording) -> Result<Self> {
        let spacing = (recording.entries.len() / MOST_SNAPSHOTS).max(FEWEST_INPUTS_BETWEEN);
        let (mut positions, mut snapshots) = (Vec::new(), Vec::new());
        recording.replay(|played, outcome, round| {
            let is_hold =
                played > 0 && matches!(recording.entries[played - 1].input(), Input::Hold(_));
            if !is_hold && !matches!(outcome, Outcome::Blocked | Outcome::Waiting) {
                positions.push(played);
            }
            if played.is_multiple_of(spacing) {
                snapshots.push(Box::new(round.clone()));
            }
        })?;
        let round = snapshots[0].clone();
        Ok(Self { recording, positions, snapshots, spacing, position: 0, round })
    }

    /// The game at this position.
    pub fn round(&self) -> &Round {
        &self.round
    }

    pub(super) fn position(&self) -> usize {
        self.position
    }

    /// The position at the end.
    pub fn last(&self) -> usize {
        self.positions.len() - 1
    }

    /// How long after the start a position was reached.
    pub(super) fn time_at(&self, position: usize) -> Millis {
        let played = self.positions[position.min(self.last())];
        played.checked_sub(1).map_or(0, |latest| self.recording.entries[latest].at)
    }

    /// A position past the end is the end.
    pub fn seek(&mut self, position: usize) {
        let mut played = self.positions[self.position];
        self.position = position.min(self.last());
        let wanted = self.positions[self.position];
        let snapshot = wanted / self.spacing;
        if !(snapshot * self.spacing..=wanted).contains(&played) {
            self.round.clone_from(&self.snapshots[snapshot]);
            played = snapshot * self.spacing;
        }
        for entry in &self.recording.entries[played..wanted] {
            self.round.apply(entry.input());
        }
    }
}
