//! `results.jsonl`: a line for each round, and the totals of those that have made room.

use super::ladder::{Ladder, Rung, Who};
use crate::files::plain;
use crate::private;
use anyhow::{Context, anyhow, ensure};
use nuggets_core::Table;
use nuggets_core::server::Address;
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::time::SystemTime;

const VERSION: u32 = 1;
pub(super) const RESULTS: &str = "results.jsonl";
const OLD_RESULTS: &str = "results.old.jsonl";
const TOTALS: &str = "totals.json";
/// Far more than 26 players with every badge take.
const LONGEST_LINE: u64 = 1 << 20;
/// The most that one player takes in the totals.
const RUNG_BYTES: u64 = 512;

#[derive(Debug, Deserialize, Serialize)]
pub(crate) struct Result {
    version: u32,
    pub(super) round: u32,
    when: String,
    map: String,
    seed: u64,
    rules: serde_json::Value,
    players: Vec<Player>,
}

#[derive(Debug, Deserialize, Serialize)]
struct Player {
    letter: char,
    #[serde(flatten)]
    who: Who,
    gold: u16,
    rank: u8,
    level: u8,
    badges: Vec<String>,
}

impl Result {
    pub(crate) fn of(table: &Table<impl Address>, map: &str, seed: u64) -> Self {
        let (round, rules) = (table.round(), table.round().rules());
        let players = table.results().map(|placing| {
            let row = placing.standing;
            let id = placing.identity.map(|id| format!("{:016x}", u64::from_be_bytes(id)));
            let earned = round.book().zip(round.progress(row.letter));
            let badges = earned.into_iter().flat_map(|(book, own)| book.badges(own.completed()));
            Player {
                letter: row.letter.to_char(),
                who: Who { name: row.name.into(), id, bot: placing.is_bot },
                gold: row.purse,
                rank: placing.rank,
                level: row.level,
                badges: badges.map(String::from).collect(),
            }
        });
        Self {
            version: VERSION,
            round: table.round_number(),
            when: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
            map: map.into(),
            seed,
            rules: serde_json::json!({
                "gold": rules.gold,
                "min_piles": rules.min_piles,
                "max_piles": rules.max_piles,
                "sight_radius": rules.sight_radius,
                "steal": rules.steal,
                "drop_on_quit": rules.drop_on_quit,
                "wait_for": rules.wait_for,
                "keep_open": rules.keep_open,
                "time": round.clock().map(|clock| clock.seconds),
                "heist": rules.heist,
                "quests": round.book().is_some(),
            }),
            players: players.collect(),
        }
    }
}

#[derive(Deserialize, Serialize)]
struct Totals {
    version: u32,
    through_round: u32,
    players: Vec<Rung>,
}

/// All that the folder's results add up to.
#[derive(Default)]
pub(crate) struct Reading {
    pub(crate) ladder: Ladder,
    /// One for each line that is damaged, and so left out.
    pub(crate) warnings: Vec<String>,
    pub(super) last_round: u32,
    /// Without a last line that was cut short.
    pub(super) whole_bytes: u64,
}

fn parse<'a, T: Deserialize<'a>>(json: &'a [u8]) -> anyhow::Result<serde_json::Result<T>> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    let is_newer =
        serde_json::from_slice(json).is_ok_and(|Versioned { version }| version > VERSION);
    ensure!(!is_newer, "it is from a newer release");
    Ok(serde_json::from_slice(json))
}

fn open(path: &Path) -> anyhow::Result<Option<File>> {
    match File::open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        opened => {
            opened.map(Some).map_err(|error| anyhow!("{}: {}", path.display(), plain(&error)))
        }
    }
}

pub(crate) fn read_ladder(folder: &Path) -> anyhow::Result<Reading> {
    let (path, totals_path) = (folder.join(RESULTS), folder.join(TOTALS));
    // In this order, so that no round is missed if the server makes room meanwhile.
    let (results, totals, mut reading) = (open(&path)?, open(&totals_path)?, Reading::default());
    if let Some(mut file) = totals {
        let mut json = Vec::new();
        let totals = file
            .read_to_end(&mut json)
            .map_err(anyhow::Error::from)
            .and_then(|_| Ok(parse::<Totals>(&json)??));
        let totals = totals.with_context(|| totals_path.display().to_string())?;
        (reading.ladder, reading.last_round) = (totals.players.into(), totals.through_round);
    }
    let Some(mut lines) = results.map(BufReader::new) else { return Ok(reading) };
    let in_totals = reading.last_round;
    for number in 1.. {
        let (mut line, place) = (Vec::new(), || format!("{}:{number}", path.display()));
        lines.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line).with_context(place)?;
        ensure!(line.len() as u64 != LONGEST_LINE, "{}: the line is over 1 MiB", place());
        if line.last() != Some(&b'\n') {
            break;
        }
        reading.whole_bytes += line.len() as u64;
        match parse::<Result>(&line).with_context(place)? {
            Ok(Result { round, players, .. }) if round > in_totals => {
                reading.last_round = reading.last_round.max(round);
                for Player { who, gold, rank, .. } in players {
                    reading.ladder.count(round, who, gold, rank);
                }
            }
            Err(_) if !line.trim_ascii().is_empty() => {
                reading
                    .warnings
                    .push(format!("warning: {}: this line is damaged, and left out", place()));
            }
            _ => {}
        }
    }
    Ok(reading)
}

/// Adds a line, in place of any after `whole_bytes` that was cut short, and gives the new length.
/// It is on the disk when this returns.
pub(super) fn append(folder: &Path, whole_bytes: u64, result: &Result) -> io::Result<u64> {
    let mut file =
        File::options().read(true).append(true).create(true).open(folder.join(RESULTS))?;
    let mut tail = Vec::new();
    file.seek(SeekFrom::Start(whole_bytes))?;
    file.read_to_end(&mut tail)?;
    let torn = tail.iter().rev().take_while(|byte| **byte != b'\n').count();
    file.set_len(file.metadata()?.len() - torn as u64)?;
    file.write_all((serde_json::to_string(result)? + "\n").as_bytes())?;
    file.sync_data()?;
    Ok(file.metadata()?.len())
}

/// Adds every line to the totals, which may take `most_bytes`, and starts a new file.
pub(super) fn make_room(folder: &Path, most_bytes: u64) -> anyhow::Result<()> {
    let Reading { mut ladder, last_round, .. } = read_ladder(folder)?;
    ladder.keep_latest((most_bytes / RUNG_BYTES) as usize);
    let totals = Totals { version: VERSION, through_round: last_round, players: ladder.rungs() };
    private::replace(&folder.join(TOTALS), &serde_json::to_string(&totals)?, true)?;
    Ok(fs::rename(folder.join(RESULTS), folder.join(OLD_RESULTS))?)
}
