//! Adds results up, player by player.

use anyhow::{Result, bail};
use nuggets_core::{Name, lobby};
use nuggets_desktop::names::look_of;
use nuggets_desktop::printable;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

/// How many characters of an id the ladder shows.
const SHOWN_ID: usize = 8;
/// Of the rungs that players are told, so many can be bots'.
const BOTS_TOLD: usize = 10;

/// Two players of one name differ in `id`. Those without one share a rung by name, apart from all
/// who have one.
#[derive(Clone, Debug, Deserialize, Eq, Ord, PartialEq, PartialOrd, Serialize)]
pub(super) struct Who {
    pub(super) name: String,
    pub(super) id: Option<String>,
    pub(super) bot: bool,
}

impl Who {
    /// The same for all who share a rung.
    fn key(&self) -> Self {
        Self { name: look_of(&self.name), ..self.clone() }
    }

    /// How the owner names this rung and no other.
    pub(super) fn label(&self) -> String {
        self.id.clone().unwrap_or(format!("guest:{}", self.name))
    }
}

/// What one player takes from one round.
#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
pub(super) struct Score {
    pub(super) is_win: bool,
    pub(super) gold: u16,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Serialize)]
struct Record {
    rounds: u64,
    wins: u64,
    gold: u64,
    best: u16,
    last_round: u32,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(super) struct Rung {
    #[serde(flatten)]
    who: Who,
    #[serde(flatten)]
    record: Record,
}

#[derive(Debug, Default)]
pub(crate) struct Ladder {
    /// By [`Who::key`]. A rung shows the name as it was first spelt.
    rungs: BTreeMap<Who, Rung>,
    /// By key too: whose rung a player's results go to instead of their own.
    merged: BTreeMap<Who, Who>,
    /// By key too: the last round that no longer counts for a player.
    forgotten: BTreeMap<Who, u32>,
}

impl Ladder {
    /// Do this before anything is counted.
    pub(super) fn merge(&mut self, from: Who, into: Who) {
        let (from, into) = (self.resolve(from), self.resolve(into));
        if from.key() != into.key() {
            self.merged.insert(from.key(), into);
        }
    }

    /// Do this, too, before anything is counted.
    pub(super) fn forget(&mut self, who: &Who, through_round: u32) {
        for key in self.merged.keys().chain([&who.key()]) {
            if self.resolve(key.clone()).key() == who.key() {
                self.forgotten.insert(key.clone(), through_round);
            }
        }
    }

    fn is_forgotten(&self, who: &Who, round: u32) -> bool {
        self.forgotten.get(&who.key()).is_some_and(|through_round| round <= *through_round)
    }

    fn resolve(&self, mut who: Who) -> Who {
        while let Some(into) = self.merged.get(&who.key()) {
            who = into.clone();
        }
        who
    }

    /// The person with this id, of which eight characters will do, or this name, or `guest:NAME`.
    pub(super) fn find(&self, wanted: &str) -> Result<Who> {
        let has_name = |who: &Who, name| look_of(name) == look_of(&who.name);
        let has_label = |who: &&Who| match &who.id {
            Some(id) => wanted.len() >= SHOWN_ID && id.starts_with(wanted),
            None => wanted.strip_prefix("guest:").is_some_and(|name| has_name(who, name)),
        };
        let people = self.rungs.values().map(|rung| &rung.who).filter(|who| !who.bot);
        // Names come last, as anyone can take another's id for a name.
        let mut found: Vec<_> = people.clone().filter(has_label).collect();
        if found.is_empty() {
            found.extend(people.filter(|who| has_name(who, wanted)));
        }
        match found[..] {
            [who] => Ok(who.clone()),
            [] => bail!(
                "no person on the ladder is \"{wanted}\"; give an id that `scores` shows for a person"
            ),
            ref all => {
                let choices: Vec<_> = all.iter().map(|who| who.label()).collect();
                bail!("\"{wanted}\" is ambiguous; give {}", choices.join(" or "))
            }
        }
    }

    /// Of several guests who share a rung, only the best counts.
    pub(super) fn count(&mut self, round: u32, scores: impl Iterator<Item = (Who, Score)>) {
        let mut best = BTreeMap::new();
        for (who, score) in scores.filter(|(who, _)| !self.is_forgotten(who, round)) {
            let who = self.resolve(who);
            let (_, so_far) = best.entry(who.key()).or_insert((who, score));
            *so_far = score.max(*so_far);
        }
        for (who, Score { is_win, gold }) in best.into_values() {
            let (wins, best) = (is_win.into(), gold);
            let record = Record { rounds: 1, wins, gold: gold.into(), best, last_round: round };
            self.add(Rung { who, record });
        }
    }

    /// Takes in a rung of the totals.
    pub(super) fn carry_over(&mut self, rung: Rung) {
        if !self.is_forgotten(&rung.who, rung.record.last_round) {
            self.add(rung);
        }
    }

    fn add(&mut self, Rung { who, record: more }: Rung) {
        let who = self.resolve(who);
        let rung = self.rungs.entry(who.key()).or_insert(Rung { who, record: Record::default() });
        let record = &mut rung.record;
        record.rounds = record.rounds.saturating_add(more.rounds);
        record.wins = record.wins.saturating_add(more.wins);
        record.gold = record.gold.saturating_add(more.gold);
        record.best = record.best.max(more.best);
        record.last_round = record.last_round.max(more.last_round);
    }

    /// Most wins first, then most gold.
    fn rungs(&self) -> Vec<Rung> {
        let mut rungs: Vec<_> = self.rungs.values().cloned().collect();
        rungs.sort_by_key(|Rung { record, .. }| Reverse((record.wins, record.gold)));
        rungs
    }

    /// The `most` best rungs, by wins and then gold. A tie keeps whoever played most recently.
    pub(super) fn top(&self, most: usize) -> Vec<Rung> {
        let mut rungs = self.rungs();
        rungs.sort_by_key(|Rung { record: it, .. }| Reverse((it.wins, it.gold, it.last_round)));
        rungs.truncate(most);
        rungs
    }

    /// The best people, and then the best bots.
    pub(crate) fn for_players(&self) -> impl Iterator<Item = lobby::Rung> {
        let (bots, people): (Vec<_>, Vec<_>) = self.rungs().into_iter().partition(|it| it.who.bot);
        let people = people.into_iter().take(lobby::MOST_RUNGS - BOTS_TOLD);
        let short = |number: u64| number.try_into().unwrap_or(u32::MAX);
        people.chain(bots.into_iter().take(BOTS_TOLD)).filter_map(move |Rung { who, record }| {
            Some(lobby::Rung {
                name: Name::new(who.name.as_bytes())?,
                is_bot: who.bot,
                wins: short(record.wins),
                rounds: short(record.rounds),
                gold: short(record.gold),
                best: record.best,
            })
        })
    }

    pub(crate) fn to_json(&self) -> serde_json::Result<String> {
        serde_json::to_string(&self.rungs())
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
            writeln!(
                f,
                "{place:>5} {wins:>5} {rounds:>7} {gold:>9} {best:>6}  {id:<SHOWN_ID$.SHOWN_ID$}  {name}"
            )?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn guest(name: &str, is_win: bool, gold: u16) -> (Who, Score) {
        (Who { name: name.into(), id: None, bot: false }, Score { is_win, gold })
    }

    fn rows(rungs: &[Rung]) -> Vec<(&str, u64, u64, u64)> {
        rungs
            .iter()
            .map(|Rung { who, record: it }| (&*who.name, it.rounds, it.wins, it.gold))
            .collect()
    }

    #[test]
    fn guests_whose_names_look_the_same_have_one_rung_and_one_score_a_round() {
        let mut ladder = Ladder::default();
        let namesakes =
            [guest("José", false, 9), guest("José", true, 90), guest("José ", false, 1)];
        ladder.count(1, namesakes.into_iter());
        ladder.count(2, [guest("Jose\u{301}", false, 10)].into_iter());
        assert_eq!(rows(&ladder.rungs()), [("José", 2, 1, 100)]);
    }

    #[test]
    fn a_rung_is_forgotten_with_all_that_was_merged_into_it_but_counts_afresh_later() {
        let who = |name| guest(name, false, 0).0;
        let mut ladder = Ladder::default();
        ladder.merge(who("Old"), who("Pest"));
        ladder.forget(&who("Pest"), 2);
        ladder.merge(who("Ada"), who("Pest"));
        for (round, name) in [(1, "Old"), (2, "Pest"), (2, "Ada"), (3, "Pest")] {
            ladder.count(round, [guest(name, true, 10)].into_iter());
        }
        assert_eq!(rows(&ladder.rungs()), [("Pest", 2, 2, 20)]);
    }

    #[test]
    fn a_crowd_of_later_names_does_not_push_the_leader_out() {
        let mut ladder = Ladder::default();
        ladder.count(1, [guest("Leader", true, 200), guest("Second", false, 50)].into_iter());
        for round in 2..100 {
            ladder.count(round, [guest(&format!("Visitor {round}"), false, 0)].into_iter());
        }
        let kept = [("Leader", 1, 1, 200), ("Second", 1, 0, 50), ("Visitor 99", 1, 0, 0)];
        assert_eq!(rows(&ladder.top(3)), kept);
    }
}
