//! `merges.jsonl`: the rungs that the owner has joined. Results stay as they were written.

use super::VERSION;
use super::ladder::Who;
use anyhow::{Result, anyhow};
use nuggets_desktop::private;
use serde::{Deserialize, Serialize};
use std::io::{self, Read, Write};
use std::path::Path;

pub(super) const MERGES: &str = "merges.jsonl";

/// All that `from` has won, or ever wins, counts for `into`.
#[derive(Deserialize, Serialize)]
pub(super) struct Merge {
    version: u32,
    pub(super) from: Who,
    pub(super) into: Who,
}

pub(super) fn append(folder: &Path, from: Who, into: Who) -> Result<()> {
    let line = serde_json::to_string(&Merge { version: VERSION, from, into })?;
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
