//! One round's result, as a line of `results.jsonl` has it.

use super::VERSION;
use super::ladder::{Ladder, Score, Who};
use crate::game::Game;
use crate::house_rules::rules_as_json;
use nuggets_core::lobby::RoundInfo;
use nuggets_core::server::Address;
use nuggets_core::{RoundEnd, Table};
use nuggets_desktop::printable;
use serde::{Deserialize, Serialize};
use std::time::SystemTime;

/// Release 0.1 wrote no `ended`, `counts`, `left` or `won`. Its lines count as they did then.
#[derive(Debug, Deserialize, Serialize)]
pub(crate) struct RoundResult {
    version: u32,
    pub(super) round: u32,
    when: String,
    map: String,
    seed: u64,
    ended: Option<String>,
    counts: Option<bool>,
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
    #[serde(default)]
    left: bool,
    won: Option<bool>,
    level: u8,
    badges: Vec<String>,
}

impl Player {
    fn has_won(&self) -> bool {
        self.won.unwrap_or(self.rank == 1 && self.gold > 0)
    }
}

impl RoundResult {
    /// Of the round that is over at `table`.
    pub(crate) fn of(table: &Table<impl Address>, game: &Game, when: SystemTime) -> Self {
        let round = table.round();
        let players = table.results().map(|placing| {
            let row = placing.standing;
            let id = placing.identity.map(|id| format!("{:016x}", u64::from_be_bytes(id)));
            let earned = round.book().zip(round.progress(row.letter));
            let badges = earned.into_iter().flat_map(|(book, own)| book.badges(own.completed()));
            Player {
                letter: row.letter.to_char(),
                who: Who { name: row.name.into(), id, bot: row.is_bot },
                gold: row.purse,
                rank: placing.rank,
                left: !row.is_playing,
                won: Some(placing.is_win),
                level: row.level,
                badges: badges.map(String::from).collect(),
            }
        });
        let ended = match round.end() {
            Some(RoundEnd::LastPile) => "last-pile",
            Some(RoundEnd::Bell) => "bell",
            Some(RoundEnd::Abandoned) => "abandoned",
            _ => "stopped",
        };
        Self {
            version: VERSION,
            round: table.round_number(),
            when: humantime::format_rfc3339_seconds(when).to_string(),
            map: game.name.clone(),
            seed: game.seed,
            ended: Some(ended.into()),
            counts: Some(round.end().is_some_and(RoundEnd::is_played_out)),
            rules: rules_as_json(&RoundInfo::new(None, round.rules(), round.book().is_some())),
            players: players.collect(),
        }
    }

    pub(super) fn to_line(&self) -> String {
        serde_json::to_string(self).expect("every key is text") + "\n"
    }

    pub(super) fn add_to(&self, ladder: &mut Ladder) {
        if self.counts == Some(false) {
            return;
        }
        let scores = self.players.iter().map(|player| {
            let gold = if player.left { 0 } else { player.gold };
            (player.who.clone(), Score { is_win: player.has_won(), gold })
        });
        ladder.count(self.round, scores);
    }

    pub(super) const HEADING: &str =
        "round  ended                 mode   map           recording              winner\n";

    /// Names come last, where their width can't move a column.
    pub(super) fn to_row(&self, recording: &str) -> String {
        let winners = self.players.iter().filter(|player| player.has_won());
        let winners = Vec::from_iter(winners.map(|it| format!("{} ({})", it.who.name, it.gold)));
        let outcome = match &self.ended {
            Some(ended) if self.counts == Some(false) => format!("- ({ended})"),
            _ if winners.is_empty() => "-".into(),
            _ => winners.join(", "),
        };
        let mode = if self.rules["heist"] == true { "heist" } else { "race" };
        let Self { round, when, map, .. } = self;
        printable(&format!(
            "{round:>5}  {when:<20}  {mode:<5}  {map:<12}  {recording:<21}  {outcome}"
        )) + "\n"
    }
}
