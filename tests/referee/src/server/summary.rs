//! Judges the summary, whose order and layout the course leaves open.

use super::state::{Doubt, Seat, State, Weight};
use crate::plain::{self, quoted};
use crate::rules::Rule;

pub(super) const LONGEST_NAME: usize = 50;
const TITLE: &str = "GAME OVER:";

fn kept_name(typed: &[u8]) -> String {
    let clean = |byte: &u8| match byte {
        b' '..=b'~' | b'\t' => char::from(*byte),
        _ => '_',
    };
    typed.iter().take(LONGEST_NAME).map(clean).collect()
}

fn wrong_row(state: &State, player: &Seat, letter: u8, summary: &str) -> Option<(Rule, String)> {
    let (letter, name) = (char::from(letter).to_string(), kept_name(&player.name));
    let has_letter = |row: &&str| plain::words(row).any(|word| word.eq_ignore_ascii_case(&letter));
    let mut rows = summary.lines().filter(has_letter);
    // By its name if it can be, in case a line about the winner has the letter too.
    let has_purse = |row: &str| plain::numbers(row).any(|number| number == player.purse);
    let best = rows.clone().find(|row| row.contains(&name) && has_purse(row));
    let Some(row) = best.or_else(|| rows.next()) else {
        return Some((Rule::SummaryRows, format!("It has no row for {}.", player.who())));
    };
    let (about, shown) = (format!("The row of {}", player.who()), quoted(row));
    if !has_purse(row) && !state.has_lost_count {
        return Some((
            Rule::SummaryRows,
            format!("{about} lacks the purse, {}: {shown}", player.purse),
        ));
    }
    let one_more = player.name.get(..=LONGEST_NAME).map(String::from_utf8_lossy);
    let is_uncut = one_more.is_some_and(|longer| row.contains(&*longer));
    let rule = if row.contains(&name) && !is_uncut {
        return None;
    } else if !row.contains(&name[..3]) {
        return Some((Rule::SummaryRows, format!("{about} lacks the name: {shown}")));
    } else if name.len() == LONGEST_NAME {
        Rule::NameLength
    } else if name.as_bytes() != player.name {
        Rule::NameCleaning
    } else {
        Rule::NameWhole
    };
    Some((rule, format!("{about} should have the name {}, but is {shown}", quoted(name))))
}

pub(super) fn judge(state: &State, seat: usize, summary: &str) -> Vec<Doubt> {
    let doubt = |(rule, detail)| Doubt::new(Weight::Certain, rule, seat, detail);
    let mut doubts = Vec::new();
    if !summary.starts_with(TITLE) {
        let first_line = summary.split_inclusive('\n').next().unwrap_or_default();
        let detail = format!("It begins {}.", quoted(format!("QUIT {first_line}")));
        doubts.push(doubt((Rule::SummaryTitle, detail)).maybe_effect_of(&[Rule::OldProtocol]));
    }
    // A name that is cut in the wrong place can take its row's newline with it.
    let has_long_name = state.seats.iter().any(|seat| seat.name.len() >= LONGEST_NAME);
    for player in &state.seats {
        let wrong = player.letter.and_then(|letter| wrong_row(state, player, letter, summary));
        doubts.extend(wrong.map(doubt).map(|doubt| match doubt.fault.rule {
            Rule::SummaryRows if has_long_name => doubt.maybe_effect_of(&[Rule::NameLength]),
            Rule::NameWhole => doubt.maybe_effect_of(&[Rule::SummaryRows]),
            _ => doubt,
        }));
    }
    doubts
}

/// Whether it has names at all, without which nothing can be said of how they are kept.
pub(super) fn has_names(state: &State, summary: &str) -> bool {
    let mut players = state.seats.iter().filter(|seat| seat.letter.is_some());
    players.all(|player| summary.contains(&kept_name(&player.name)[..3]))
}
