//! What the owner can do to a folder's results, whether or not a server is running.

use super::VERSION;
use super::folder::recording_in;
use super::ladder::Who;
use super::merges::{Change, append};
use super::result::RoundResult;
use super::results::{OLD_RESULTS, RESULTS, in_reserve, open, read_ladder, read_lines};
use anyhow::{Result, ensure};
use std::collections::BTreeMap;
use std::path::Path;

fn describe(who: &Who) -> String {
    format!("\"{}\" ({})", who.name, who.label())
}

/// Joins two rungs. Gives a line for the owner.
pub(crate) fn merge(folder: &Path, from: &str, into: &str) -> Result<String> {
    let ladder = read_ladder(folder)?.ladder;
    let (from, into) = (ladder.find(from)?, ladder.find(into)?);
    ensure!(from != into, "those are one rung already");
    let done = format!("{} now counts for {}.", describe(&from), describe(&into));
    append(folder, &Change::Merge { version: VERSION, from, into })?;
    Ok(done)
}

/// Takes a rung off, likewise.
pub(crate) fn forget(folder: &Path, whom: &str) -> Result<String> {
    let reading = read_ladder(folder)?;
    let (forget, through_round) = (reading.ladder.find(whom)?, reading.rounds.last());
    let done = format!("{} is off the ladder, until they play again.", describe(&forget));
    append(folder, &Change::Forget { version: VERSION, forget, through_round })?;
    Ok(done)
}

/// A table of the rounds that still have a line of their own, and warnings.
pub(crate) fn list_rounds(folder: &Path) -> Result<(String, Vec<String>)> {
    let (mut rows, mut warnings) = (BTreeMap::new(), Vec::new());
    let mut add_row = |result: RoundResult| {
        let recording = recording_in(Path::new(""), result.round);
        let shown = if folder.join(&recording).exists() { &recording } else { Path::new("-") };
        rows.insert(result.round, result.to_row(&shown.to_string_lossy()));
    };
    in_reserve(folder).into_iter().for_each(&mut add_row);
    for path in [OLD_RESULTS, RESULTS].map(|name| folder.join(name)) {
        if let Some(file) = open(&path)? {
            warnings.extend(read_lines(file, &path, &mut add_row)?);
        }
    }
    Ok((RoundResult::HEADING.to_owned() + &String::from_iter(rows.into_values()), warnings))
}
