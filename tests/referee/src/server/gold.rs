//! Judges `GOLD` messages. The size of a pile is whatever the one who took it is told.

use super::message::{Gold, Inbox};
use super::state::{Doubt, Role, State, Weight};
use crate::rules::Rule;

const TOTAL: i64 = 250;

/// What a move may have collected.
#[derive(Clone, Copy)]
pub(super) struct Haul {
    pub(super) mover: usize,
    pub(super) piles: i64,
    /// It crossed floor that nobody had seen.
    pub(super) may_be_more: bool,
}

/// A repeat is no news, even if its `n` isn't 0.
fn news(state: &State, seat: usize, inbox: &Inbox) -> Vec<Gold> {
    let (me, mut golds) = (&state.seats[seat], Vec::new());
    for gold in inbox.golds() {
        let is_told = gold.taken != 0 && (me.last_pile == Some(gold) || golds.contains(&gold));
        if !is_told && golds.last().or(me.last_gold.as_ref()) != Some(&gold) {
            golds.push(gold);
        }
    }
    golds
}

/// Takes the mover's word for what was collected. Returns whether anything was.
fn credit(state: &mut State, haul: Haul, inbox: &Inbox) -> Result<bool, Doubt> {
    let (mover, golds) = (&state.seats[haul.mover], news(state, haul.mover, inbox));
    let (before, who) = (mover.purse, mover.who());
    let doubt = |rule, detail| Doubt::new(Weight::Pending, rule, haul.mover, detail);
    let claimed: i64 = golds.iter().map(|gold| gold.taken).sum();
    if haul.piles == 0 && claimed == 0 {
        return Ok(false);
    }
    let Some(&last) = golds.last() else {
        let detail = format!("A pile was taken by {who}, who was sent no GOLD that says so.");
        return Err(doubt(Rule::Collect, detail));
    };
    let gain = last.purse - before;
    if haul.piles == 0 && !haul.may_be_more {
        let detail = format!("With no pile on the way, {who} was sent {last}.");
        let roots =
            &[Rule::Sight, Rule::OccupantSight, Rule::Unshown, Rule::Landing, Rule::Collect];
        return Err(doubt(Rule::GoldSum, detail).maybe_effect_of(roots));
    }
    // One GOLD for a sprint over several piles may give the last of them, or their sum.
    let is_one_pile = haul.piles == 1 && !haul.may_be_more;
    if gain < haul.piles.max(1) || claimed < 1 || claimed > gain || is_one_pile && claimed != gain {
        let detail = format!("With {before} in the purse, {who} took gold, and was sent {last}.");
        return Err(doubt(Rule::GoldSum, detail));
    }
    state.seats[haul.mover].purse = last.purse;
    state.unclaimed = state.unclaimed.map(|unclaimed| unclaimed - gain);
    Ok(true)
}

fn judge_one(
    state: &State,
    seat: usize,
    inbox: &Inbox,
    is_mover: bool,
    is_due: bool,
) -> Option<Doubt> {
    let (me, golds, left) = (&state.seats[seat], news(state, seat, inbox), state.unclaimed?);
    let doubt = |rule, detail| Some(Doubt::new(Weight::Pending, rule, seat, detail));
    let Some(&last) = golds.last() else {
        let detail = format!("A pile was taken, and {} was sent no GOLD that says so.", me.who());
        return doubt(Rule::Collect, detail).filter(|_| is_due);
    };
    let unearned = golds.iter().find(|gold| gold.taken != 0 && !is_mover);
    let right = Gold { taken: if is_mover { last.taken } else { 0 }, purse: me.purse, left };
    let sent = *unearned.unwrap_or(&last);
    let detail = format!("It sent {} {sent}, where {right} is right.", me.who());
    match me.role {
        _ if sent == right => None,
        Role::Spectator if sent.left == left => doubt(Rule::SpectatorGold, detail),
        _ if me.last_gold.is_none() && sent.taken > 0 && sent.purse > 0 => {
            doubt(Rule::Landing, detail)
        }
        _ => doubt(Rule::GoldSum, detail).map(|doubt| doubt.maybe_effect_of(&[Rule::GoldTotal])),
    }
}

pub(super) fn judge(state: &mut State, inboxes: &[&Inbox], haul: Option<Haul>) -> Vec<Doubt> {
    let (mut doubts, present) = (Vec::new(), state.present());
    let first = present.iter().find_map(|seat| Some((*seat, inboxes[*seat].golds().next()?)));
    if let (None, Some((seat, gold))) = (state.unclaimed, first) {
        state.unclaimed = Some(gold.left);
        if gold.left != TOTAL && gold.left + gold.purse != TOTAL {
            let detail = format!("Before any was taken, it sent {gold}.");
            doubts.push(Doubt::new(Weight::Certain, Rule::GoldTotal, seat, detail));
        }
    }
    let mut is_due = false;
    if let Some(haul) = haul
        && !state.has_lost_count
    {
        match credit(state, haul, inboxes[haul.mover]) {
            Ok(has_taken) => is_due = has_taken,
            Err(doubt) => {
                doubts.push(doubt);
                state.has_lost_count = true;
            }
        }
    }
    for seat in present {
        let is_mover = is_due && haul.is_some_and(|haul| haul.mover == seat);
        let doubt = judge_one(state, seat, inboxes[seat], is_mover, is_due);
        if let Some(doubt) = doubt
            && !state.has_lost_count
        {
            state.has_lost_count = matches!(doubt.fault.rule, Rule::GoldSum | Rule::Landing);
            doubts.push(doubt);
        }
        let me = &mut state.seats[seat];
        me.last_gold = inboxes[seat].golds().last().or(me.last_gold);
        me.last_pile = inboxes[seat].golds().filter(|gold| gold.taken != 0).last().or(me.last_pile);
    }
    doubts
}
