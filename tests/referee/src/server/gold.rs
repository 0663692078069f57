//! Judges `GOLD` messages. The size of a pile is whatever the one who took it is told.

use super::message::{Gold, Inbox};
use super::state::{Doubt, Role, State, Weight};
use crate::rules::Rule;
use crate::trust::Belief;

const TOTAL: i64 = 250;

/// What a move may have collected.
#[derive(Clone, Copy, Default)]
pub(super) struct Haul {
    pub(super) mover: usize,
    pub(super) piles: i64,
    /// It crossed floor that nobody had seen.
    pub(super) may_be_more: bool,
    /// It crossed floor that looked bare. A pile there would be a fault of this rule.
    pub(super) if_hidden: Option<Rule>,
}

fn doubt(rule: Rule, seat: usize, detail: String) -> Doubt {
    Doubt::new(Weight::Pending, rule, seat, detail)
}

/// A repeat is no news, even if its `n` isn't 0.
pub(super) fn news(state: &State, seat: usize, inbox: &Inbox) -> Vec<Gold> {
    let (me, mut golds) = (&state.seats[seat], Vec::new());
    for gold in inbox.golds() {
        let is_told = gold.taken != 0 && (me.last_pile == Some(gold) || golds.contains(&gold));
        if !is_told && golds.last().or(me.last_gold.as_ref()) != Some(&gold) {
            golds.push(gold);
        }
    }
    golds
}

/// Takes the mover's word for what was collected, as far as it adds up. Returns whether the others
/// are owed a `GOLD`.
pub(super) fn credit(
    state: &mut State,
    haul: Haul,
    inbox: &Inbox,
    doubts: &mut Vec<Doubt>,
) -> bool {
    let (seat, golds) = (haul.mover, news(state, haul.mover, inbox));
    let (who, claimed) = (state.seats[seat].who(), golds.iter().map(|it| it.taken).sum::<i64>());
    state.piles_taken += haul.piles.max((claimed > 0).into());
    let Ok(before) = state.seats[seat].purse else {
        state.lose_count(seat, Rule::GoldSum);
        return haul.piles > 0 && claimed > 0;
    };
    let Some(&last) = golds.last() else {
        if haul.piles > 0 {
            let detail = format!("A pile was taken by {who}, who was sent no GOLD that says so.");
            doubts.push(doubt(Rule::Collect, seat, detail));
            state.lose_count(seat, Rule::Collect);
        }
        return false;
    };
    let gain = last.purse - before;
    if haul.piles == 0 && gain == 0 && (claimed == 0 || !haul.may_be_more) {
        return false;
    }
    if haul.piles == 0 && !haul.may_be_more {
        let detail = format!("With no pile shown on the way, {who} was sent {last}.");
        doubts.push(match haul.if_hidden {
            Some(rule) if claimed == gain => {
                doubt(rule, seat, detail).resting_on(&[Belief::ExactSight]).slight_if(true)
            }
            _ => doubt(Rule::GoldSum, seat, detail).resting_on(&[Belief::Piles]),
        });
    }
    // One GOLD for a sprint over several piles may give the last of them, or their sum.
    let is_one_pile = haul.piles == 1 && !haul.may_be_more;
    if gain < haul.piles.max(1) || claimed < 1 || claimed > gain || is_one_pile && claimed != gain {
        let detail = format!("With {before} in the purse, {who} took gold, and was sent {last}.");
        doubts.push(doubt(Rule::GoldSum, seat, detail));
        if state.unclaimed != Ok(last.left + gain) {
            state.lose_count(seat, Rule::GoldSum);
            return haul.piles > 0;
        }
    }
    state.seats[seat].purse = Ok(last.purse);
    state.unclaimed = state.unclaimed.map(|unclaimed| unclaimed - gain);
    true
}

/// A newcomer's purse should be empty. Returns whether they were given a pile all the same.
pub(super) fn land(state: &mut State, seat: usize, inbox: &Inbox, doubts: &mut Vec<Doubt>) -> bool {
    let Some(last) = inbox.golds().last().filter(|gold| gold.purse != 0) else { return false };
    let detail = format!("On joining, {} was sent {last}.", state.seats[seat].who());
    doubts.push(doubt(Rule::Landing, seat, detail));
    if state.unclaimed.unwrap_or(TOTAL) == last.left + last.purse {
        state.piles_taken += 1;
        state.seats[seat].purse = Ok(last.purse);
        state.unclaimed = state.unclaimed.map(|_| last.left);
    } else {
        state.lose_count(seat, Rule::Landing);
    }
    true
}

/// The first `GOLD` to a player tells the total, however late it comes.
fn learn_total(state: &mut State, inboxes: &[&Inbox]) -> Option<Doubt> {
    if state.unclaimed != State::UNTOLD {
        return None;
    }
    let mut players = state.present().into_iter().filter(|it| state.seats[*it].letter.is_some());
    let (seat, gold) = players.find_map(|seat| Some((seat, inboxes[seat].golds().last()?)))?;
    let taken: i64 = state.seats.iter().map(|seat| seat.purse.ok()).sum::<Option<_>>()?;
    state.unclaimed = Ok(gold.left);
    state.is_total_judged = true;
    if gold.left + taken == TOTAL {
        return None;
    }
    let when =
        if taken == 0 { "Before any was taken".into() } else { format!("With {taken} taken") };
    let detail = format!("{when}, it sent {gold}.");
    let rests_on: &[Belief] = if taken > 0 { &[Belief::Sums] } else { &[] };
    Some(doubt(Rule::GoldTotal, seat, detail).resting_on(rests_on))
}

/// Holds one client's `GOLD` to those of the numbers that are trusted.
fn judge_one(state: &mut State, seat: usize, golds: &[Gold], is_taker: bool) -> Option<Doubt> {
    let (me, &last) = (&state.seats[seat], golds.last()?);
    let purse = me.purse.ok()?;
    let unearned = golds.iter().find(|gold| gold.taken != 0 && !is_taker);
    let sent = *unearned.unwrap_or(&last);
    let taken = if is_taker { last.taken } else { 0 };
    let right = Gold { taken, purse, left: state.unclaimed.unwrap_or(sent.left) };
    if sent == right {
        return None;
    }
    let detail = format!("It sent {} {sent}, where {right} is right.", me.who());
    if me.role == Role::Spectator {
        let rests_on: &[Belief] = if sent.purse == 0 { &[Belief::Sums] } else { &[] };
        return Some(doubt(Rule::SpectatorGold, seat, detail).resting_on(rests_on));
    }
    let is_only_n_wrong = (last.purse, last.left) == (right.purse, right.left);
    if !is_only_n_wrong {
        state.lose_count(seat, Rule::GoldSum);
    }
    Some(doubt(Rule::GoldSum, seat, detail).slight_if(is_only_n_wrong))
}

/// `taker` has just collected gold, of which everyone must hear if it `is_due`.
pub(super) fn judge(
    state: &mut State,
    inboxes: &[&Inbox],
    taker: Option<usize>,
    is_due: bool,
) -> Vec<Doubt> {
    let mut doubts = Vec::from_iter(learn_total(state, inboxes));
    let mut present = state.present();
    // The players first, as the spectator's numbers are never taken on trust.
    present.sort_by_key(|seat| state.seats[*seat].role == Role::Spectator);
    for seat in present {
        let (inbox, golds) = (inboxes[seat], news(state, seat, inboxes[seat]));
        // A repeat of the old numbers is no answer, unless those are in doubt anyway.
        let is_untold = inbox.golds().next().is_none() || state.unclaimed.is_ok();
        if is_due && golds.is_empty() && is_untold {
            let who = state.seats[seat].who();
            let detail = format!("A pile was taken, and {who} was sent no GOLD that says so.");
            doubts.push(match state.seats[seat].role {
                Role::Spectator => {
                    doubt(Rule::SpectatorView, seat, detail).resting_on(&[Belief::Broadcasts])
                }
                _ => doubt(Rule::Collect, seat, detail),
            });
        }
        doubts.extend(judge_one(state, seat, &golds, taker == Some(seat)));
        let me = &mut state.seats[seat];
        me.last_gold = inbox.golds().last().or(me.last_gold);
        me.last_pile = inbox.golds().filter(|gold| gold.taken != 0).last().or(me.last_pile);
    }
    doubts
}
