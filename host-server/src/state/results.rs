//! The files that hold results: `results.jsonl`, the totals of older lines, and the reserve in which
//! lines wait while the disk is full.

use super::VERSION;
use super::ladder::{Ladder, Rung};
use super::merges::{Change, MERGES};
use super::result::RoundResult;
use anyhow::{Context, Result, anyhow, ensure};
use nuggets_desktop::private;
use nuggets_desktop::private::Draft;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::Path;

pub(super) const RESULTS: &str = "results.jsonl";
pub(super) const OLD_RESULTS: &str = "results.old.jsonl";
pub(super) const TOTALS: &str = "totals.json";
pub(super) const RESERVE: &str = "results.reserve";
/// Far more than 26 players with every badge take.
const LONGEST_LINE: u64 = 1 << 20;
/// The most that one player takes in the totals.
const RUNG_BYTES: u64 = 512;

#[derive(Deserialize, Serialize)]
struct Totals {
    version: u32,
    through_round: u32,
    players: Vec<Rung>,
}

/// The rounds that have a result.
#[derive(Default)]
pub(super) struct Numbers {
    in_totals: u32,
    later: BTreeSet<u32>,
}

impl Numbers {
    pub(super) fn contains(&self, round: u32) -> bool {
        round <= self.in_totals || self.later.contains(&round)
    }

    pub(super) fn insert(&mut self, round: u32) {
        self.later.insert(round);
    }

    pub(super) fn last(&self) -> u32 {
        self.later.last().copied().unwrap_or(0).max(self.in_totals)
    }
}

/// All that the folder's results add up to.
#[derive(Default)]
pub(crate) struct Reading {
    pub(crate) ladder: Ladder,
    /// One for each line that is damaged, and so left out.
    pub(crate) warnings: Vec<String>,
    pub(super) rounds: Numbers,
    /// The lines of the reserve that `results.jsonl` lacks, and their rounds.
    pub(super) unwritten: Vec<(u32, String)>,
}

/// The outer error is for a newer version, and the inner one for damage.
pub(super) fn parse<'a, T: Deserialize<'a>>(json: &'a [u8]) -> Result<serde_json::Result<T>> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    // Some editors begin a file with a byte order mark.
    let json = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json);
    let is_newer =
        serde_json::from_slice(json).is_ok_and(|Versioned { version }| version > VERSION);
    ensure!(!is_newer, "it is from a newer release");
    Ok(serde_json::from_slice(json))
}

/// Whether a last line without its newline is what a crash in the middle of writing leaves.
fn is_torn(line: &[u8]) -> bool {
    let written = line.split(|byte| *byte == 0).next().unwrap_or_default();
    serde_json::from_slice::<serde::de::IgnoredAny>(written).is_err_and(|error| error.is_eof())
}

pub(super) fn open(path: &Path) -> Result<Option<File>> {
    match File::open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        opened => opened.map(Some).map_err(|error| anyhow!("{}: {error}", path.display(),)),
    }
}

pub(crate) fn read_ladder(folder: &Path) -> Result<Reading> {
    // A result moves from the reserve to the lines, and on to the totals. Opening them in that
    // order misses none that a running server moves meanwhile.
    let waiting = in_reserve(folder);
    let mut reading = read_written(folder)?;
    for result in waiting {
        if !reading.rounds.contains(result.round) {
            reading.unwritten.push((result.round, result.to_line()));
            reading.count(&result);
        }
    }
    Ok(reading)
}

pub(super) fn in_reserve(folder: &Path) -> Vec<RoundResult> {
    let reserve = fs::read(folder.join(RESERVE)).unwrap_or_default();
    reserve.split(|byte| *byte == b'\n').filter_map(|line| parse(line).ok()?.ok()).collect()
}

fn read_written(folder: &Path) -> Result<Reading> {
    let (lines_path, totals_path) = (folder.join(RESULTS), folder.join(TOTALS));
    let lines = open(&lines_path)?;
    let mut reading = Reading::default();
    reading.read_merges(&folder.join(MERGES))?;
    if let Some(totals) = open(&totals_path)? {
        reading.read_totals(totals).with_context(|| totals_path.display().to_string())?;
    }
    if let Some(lines) = lines {
        let warnings = read_lines(lines, &lines_path, |result| {
            if result.round > reading.rounds.in_totals {
                reading.count(&result);
            }
        })?;
        reading.warnings.extend(warnings);
    }
    Ok(reading)
}

/// Gives each result to `take`. Returns a warning for each line that is damaged.
pub(super) fn read_lines(
    file: File,
    path: &Path,
    mut take: impl FnMut(RoundResult),
) -> Result<Vec<String>> {
    let (mut lines, mut warnings) = (BufReader::new(file), Vec::new());
    for number in 1.. {
        let (mut line, place) = (Vec::new(), || format!("{}:{number}", path.display()));
        lines.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line).with_context(place)?;
        ensure!(line.len() as u64 != LONGEST_LINE, "{}: the line is over 1 MiB", place());
        if !line.ends_with(b"\n") && is_torn(&line) {
            break;
        }
        match parse(&line).with_context(place)? {
            Ok(result) => take(result),
            Err(_) => warnings.extend(damage(&line, &place())),
        }
    }
    Ok(warnings)
}

fn damage(line: &[u8], place: &str) -> Option<String> {
    let is_blank = line.trim_ascii().is_empty();
    (!is_blank).then(|| format!("warning: {place}: this line is damaged, and left out"))
}

impl Reading {
    fn read_merges(&mut self, path: &Path) -> Result<()> {
        let Some(file) = open(path)? else { return Ok(()) };
        for (number, line) in (1..).zip(BufReader::new(file).split(b'\n')) {
            let place = || format!("{}:{number}", path.display());
            let line = line.with_context(place)?;
            match parse::<Change>(&line).with_context(place)? {
                Ok(change) => change.apply(&mut self.ladder),
                Err(_) => self.warnings.extend(damage(&line, &place())),
            }
        }
        Ok(())
    }

    fn read_totals(&mut self, mut file: File) -> Result<()> {
        let mut json = Vec::new();
        file.read_to_end(&mut json)?;
        let totals: Totals = parse(&json)??;
        totals.players.into_iter().for_each(|rung| self.ladder.carry_over(rung));
        self.rounds.in_totals = totals.through_round;
        Ok(())
    }

    fn count(&mut self, result: &RoundResult) {
        self.rounds.insert(result.round);
        result.add_to(&mut self.ladder);
    }
}

/// Adds a line, in place of a last one that is torn. It is on the disk when this returns.
pub(super) fn append(folder: &Path, line: &str) -> io::Result<()> {
    // Not opened to append, as Windows then refuses `set_len`.
    let mut file = private::open(&folder.join(RESULTS))?;
    let mut end = file.metadata()?.len();
    let last_line = unended_last_line(&mut file, end)?;
    let mut separator = "\n";
    if is_torn(&last_line) {
        end -= last_line.len() as u64;
        separator = "";
    }
    file.set_len(end)?;
    file.seek(SeekFrom::Start(end))?;
    let written = file.write_all(format!("{separator}{line}").as_bytes());
    // The line will be tried again, so none of it may stay.
    written.and_then(|()| file.sync_data()).inspect_err(|_| _ = file.set_len(end))
}

/// What follows the last newline.
fn unended_last_line(file: &mut File, len: u64) -> io::Result<Vec<u8>> {
    let mut tail = Vec::new();
    file.seek(SeekFrom::Start(len.saturating_sub(LONGEST_LINE)))?;
    file.read_to_end(&mut tail)?;
    Ok(tail.rsplit(|byte| *byte == b'\n').next().unwrap_or_default().into())
}

/// Adds every line to the totals, which may take `most_bytes`, and starts a new file. Gives the
/// rounds that they then hold.
pub(super) fn make_room(folder: &Path, most_bytes: u64) -> Result<Numbers> {
    let Reading { ladder, rounds, .. } = read_written(folder)?;
    let players = ladder.top((most_bytes / RUNG_BYTES) as usize);
    let totals = Totals { version: VERSION, through_round: rounds.last(), players };
    let draft = Draft::write(&folder.join(TOTALS), &serde_json::to_string(&totals)?)?;
    draft.file.sync_data()?;
    draft.replace(&folder.join(TOTALS))?;
    fs::rename(folder.join(RESULTS), folder.join(OLD_RESULTS))?;
    Ok(Numbers { in_totals: totals.through_round, later: BTreeSet::new() })
}
