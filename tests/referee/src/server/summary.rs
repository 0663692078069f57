//! Judges the summary, whose order and layout the course leaves open.

use super::state::{Doubt, Role, Seat, State, Weight};
use crate::plain::{self, quoted};
use crate::rules::Rule;
use crate::trust::Belief;

pub(super) const LONGEST_NAME: usize = 50;
/// No buffer for a summary is smaller than this.
const SHORTEST_CUT: usize = 190;
const TITLE: &str = "GAME OVER:";

fn kept_name(typed: &[u8]) -> String {
    let clean = |byte: &u8| match byte {
        b' '..=b'~' | b'\t' => char::from(*byte),
        _ => '_',
    };
    typed.iter().take(LONGEST_NAME).map(clean).collect()
}

/// The line that has the player's letter: by their name if it can be, in case a line about the
/// winner has the letter too.
fn row_of<'a>(player: &Seat, summary: &'a str) -> Option<&'a str> {
    let (letter, name) = (char::from(player.letter?).to_string(), kept_name(&player.name));
    let has_letter = |row: &&str| plain::words(row).any(|word| word.eq_ignore_ascii_case(&letter));
    let mut rows = summary.lines().filter(has_letter);
    let best = rows.clone().find(|row| row.contains(&name) && has_purse(player, row));
    best.or_else(|| rows.next())
}

/// Where the purse isn't trusted, what the player was last told will do.
fn has_purse(player: &Seat, row: &str) -> bool {
    let purse = player.purse.ok().or(player.last_gold.map(|gold| gold.purse));
    plain::numbers(row).any(|number| Some(number) == purse)
}

fn wrong_row(player: &Seat, row: Option<&str>) -> Option<(Rule, String)> {
    let Some(row) = row else {
        return Some((Rule::SummaryRows, format!("It has no row for {}.", player.who())));
    };
    let (about, shown) = (format!("The row of {}", player.who()), quoted(row));
    if let Ok(purse) = player.purse
        && !has_purse(player, row)
    {
        return Some((Rule::SummaryRows, format!("{about} lacks the purse, {purse}: {shown}")));
    }
    let name = kept_name(&player.name);
    let one_more = player.name.get(..=LONGEST_NAME).map(String::from_utf8_lossy);
    let is_uncut = one_more.is_some_and(|longer| row.contains(&*longer));
    let is_cut_at = |length: usize| {
        row.trim_end().ends_with(&name[..length]) && name.as_bytes()[length].is_ascii_alphabetic()
    };
    let rule = if row.contains(&name) && !is_uncut {
        return None;
    } else if !row.contains(&name[..3]) {
        return Some((Rule::SummaryRows, format!("{about} lacks the name: {shown}")));
    } else if name.len() == LONGEST_NAME || (3..name.len()).any(is_cut_at) {
        Rule::NameLength
    } else if name.as_bytes() != player.name {
        Rule::NameCleaning
    } else {
        Rule::NameWhole
    };
    Some((rule, format!("{about} should have the name {}, but is {shown}", quoted(name))))
}

/// Whether it breaks off: it is long, and all is well up to its last line.
fn is_cut(summary: &str, wrong_rows: &[Option<&str>]) -> bool {
    let last_line = summary.lines().last();
    let missing = wrong_rows.iter().filter(|row| row.is_none()).count();
    summary.len() >= SHORTEST_CUT
        && (missing > 1 || !wrong_rows.is_empty() && !summary.ends_with('\n'))
        && wrong_rows.iter().all(|row| row.is_none() || *row == last_line)
}

/// Whether the text of a `QUIT` is meant as a summary at all.
pub(super) fn is_one(state: &State, text: &str) -> bool {
    let is_named = |seat: &Seat| seat.letter.is_some() && text.contains(&kept_name(&seat.name));
    text.to_uppercase().contains("GAME OVER") || state.seats.iter().any(is_named)
}

pub(super) fn judge(state: &mut State, seat: usize, summary: &str) -> Vec<Doubt> {
    let doubt = |rule, detail| Doubt::new(Weight::Certain, rule, seat, detail);
    let mut doubts = Vec::new();
    if !summary.starts_with(TITLE) {
        let first_line = summary.split_inclusive('\n').next().unwrap_or_default();
        let detail = format!("It begins {}.", quoted(format!("QUIT {first_line}")));
        doubts.push(doubt(Rule::SummaryTitle, detail).resting_on(&[Belief::Protocol]));
    }
    // A name that is cut in the wrong place can take its row's newline with it.
    let has_long_name = state.seats.iter().any(|seat| seat.name.len() >= LONGEST_NAME);
    let (mut wrong_rows, mut row_doubts) = (Vec::new(), Vec::new());
    for player in state.seats.iter().filter(|seat| seat.letter.is_some()) {
        let row = row_of(player, summary);
        if let (Err(by), Some(row)) = (player.purse, row)
            && !has_purse(player, row)
        {
            state.gaps.push((Rule::SummaryRows, by));
        }
        let Some((rule, detail)) = wrong_row(player, row) else { continue };
        let rests_on: &[Belief] = match rule {
            Rule::SummaryRows if has_long_name => &[Belief::NameLengths],
            _ => &[],
        };
        let has_quit = matches!(player.role, Role::Gone(_));
        wrong_rows.push(row);
        row_doubts.push(doubt(rule, detail).resting_on(rests_on).slight_if(has_quit));
    }
    if is_cut(summary, &wrong_rows) {
        let (bytes, last) =
            (summary.len() + "QUIT ".len(), summary.lines().last().unwrap_or_default());
        let detail = format!("The summary is cut off after {bytes} bytes, at {}.", quoted(last));
        doubts.push(doubt(Rule::SummaryRows, detail).slight_if(true));
        state.gaps.push((Rule::NameLength, Rule::SummaryRows));
    } else {
        doubts.extend(row_doubts);
    }
    doubts
}

/// Whether it has names at all, without which nothing can be said of how they are kept.
pub(super) fn has_names(state: &State, summary: &str) -> bool {
    let mut players = state.seats.iter().filter(|seat| seat.letter.is_some());
    players.all(|player| summary.contains(&kept_name(&player.name)[..3]))
}
