//! `merges.jsonl`: the rungs that the owner has joined or taken off. Results stay as they were written.

use super::ladder::{Ladder, Who};
use anyhow::{Result, anyhow};
use nuggets_desktop::private;
use serde::{Deserialize, Serialize};
use std::io::{self, Read, Write};
use std::path::Path;

pub(super) const MERGES: &str = "merges.jsonl";

#[derive(Deserialize, Serialize)]
#[serde(untagged)]
pub(super) enum Change {
    /// All that `from` has won, or ever wins, counts for `into`.
    Merge {
        version: u32,
        from: Who,
        into: Who,
    },
    Forget {
        version: u32,
        forget: Who,
        through_round: u32,
    },
}

impl Change {
    pub(super) fn apply(self, ladder: &mut Ladder) {
        match self {
            Self::Merge { from, into, .. } => ladder.merge(from, into),
            Self::Forget { forget, through_round, .. } => ladder.forget(&forget, through_round),
        }
    }
}

pub(super) fn append(folder: &Path, change: &Change) -> Result<()> {
    let line = serde_json::to_string(change)?;
    let path = folder.join(MERGES);
    let write = || -> io::Result<()> {
        let (mut file, mut before) = (private::open(&path)?, Vec::new());
        private::give_to_owner_of(folder, &file)?;
        file.lock()?;
        file.read_to_end(&mut before)?;
        let separator = if before.last().is_some_and(|last| *last != b'\n') { "\n" } else { "" };
        file.write_all(format!("{separator}{line}\n").as_bytes())?;
        file.sync_data()
    };
    write().map_err(|error| anyhow!("can't write {}: {error}", path.display()))
}
