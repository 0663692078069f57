//! Adds results up, player by player.

use crate::files::printable;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

/// Two players of one name differ in `id`. Those without one share a rung by name, apart from all
/// who have one.
#[derive(Clone, Debug, Deserialize, Eq, Ord, PartialEq, PartialOrd, Serialize)]
pub(super) struct Who {
    pub(super) name: String,
    pub(super) id: Option<String>,
    pub(super) bot: bool,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Serialize)]
pub(super) struct Record {
    pub(super) rounds: u64,
    pub(super) wins: u64,
    pub(super) gold: u64,
    pub(super) best: u16,
    pub(super) last_round: u32,
}

#[derive(Debug, Deserialize, Serialize)]
pub(super) struct Rung {
    #[serde(flatten)]
    who: Who,
    #[serde(flatten)]
    record: Record,
}

#[derive(Debug, Default)]
pub(crate) struct Ladder(BTreeMap<Who, Record>);

impl Ladder {
    /// A win is first place with some gold, shared or not.
    pub(super) fn count(&mut self, round: u32, who: Who, gold: u16, rank: u8) {
        let record = self.0.entry(who).or_default();
        record.rounds = record.rounds.saturating_add(1);
        record.wins = record.wins.saturating_add((rank == 1 && gold > 0).into());
        record.gold = record.gold.saturating_add(gold.into());
        (record.best, record.last_round) = (record.best.max(gold), round);
    }

    /// Most wins first, then most gold.
    pub(super) fn rungs(&self) -> Vec<Rung> {
        let rung = |(who, record): (&Who, &Record)| Rung { who: who.clone(), record: *record };
        let mut rungs: Vec<_> = self.0.iter().map(rung).collect();
        rungs.sort_by_key(|Rung { record, .. }| Reverse((record.wins, record.gold)));
        rungs
    }

    pub(super) fn keep_latest(&mut self, most: usize) {
        let mut latest: Vec<_> = std::mem::take(&mut self.0).into_iter().collect();
        latest.sort_by_key(|(_, record)| Reverse(record.last_round));
        self.0 = latest.into_iter().take(most).collect();
    }

    pub(crate) fn to_json(&self) -> serde_json::Result<String> {
        serde_json::to_string(&self.rungs())
    }
}

impl From<Vec<Rung>> for Ladder {
    fn from(rungs: Vec<Rung>) -> Self {
        Self(rungs.into_iter().map(|rung| (rung.who, rung.record)).collect())
    }
}

/// The name comes last, where its width can't move a column.
impl fmt::Display for Ladder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "place  wins  rounds      gold   best  id        name")?;
        for (place, Rung { who, record }) in (1..).zip(self.rungs()) {
            let Record { wins, rounds, gold, best, .. } = record;
            let id = who.id.as_deref().unwrap_or(if who.bot { "bot" } else { "guest" });
            let (id, name) = (printable(id), printable(&who.name));
            writeln!(f, "{place:>5} {wins:>5} {rounds:>7} {gold:>9} {best:>6}  {id:<8.8}  {name}")?;
        }
        Ok(())
    }
}
