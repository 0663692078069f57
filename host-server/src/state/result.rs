//! One round's result, as a line of `results.jsonl` has it.

use super::VERSION;
use super::ladder::{Ladder, Score, Who};
use crate::game::Game;
use nuggets_core::server::Address;
use nuggets_core::{RoundEnd, Table};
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

impl RoundResult {
    /// Of the round that is over at `table`.
    pub(crate) fn of(table: &Table<impl Address>, game: &Game, when: SystemTime) -> Self {
        let (round, rules) = (table.round(), table.round().rules());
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

    pub(super) fn to_line(&self) -> String {
        serde_json::to_string(self).expect("every key is text") + "\n"
    }

    pub(super) fn add_to(self, ladder: &mut Ladder) {
        if self.counts == Some(false) {
            return;
        }
        let scores = self.players.into_iter().map(|player| {
            let is_win = player.won.unwrap_or(player.rank == 1 && player.gold > 0);
            let gold = if player.left { 0 } else { player.gold };
            (player.who, Score { is_win, gold })
        });
        ladder.count(self.round, scores);
    }
}
