//! Steps, sprints and swaps, and the move that ends the game.

use super::{Patience, Turn};
use crate::map::{KEYS, Pos, way_name};
use crate::plain::quoted;
use crate::rules::Rule;
use crate::server::gold::{self, Haul};
use crate::server::reading::MISSING;
use crate::server::state::Weight::{Certain, Fatal, Pending};
use crate::server::state::{Doubt, Floor, Role};
use crate::server::summary;
use crate::trust::Belief;

/// After so many displays in a row without their @, a player's place is only a guess.
const MOST_UNCONFIRMED_MOVES: u32 = 4;

/// A key, and what it should do.
struct Move {
    key: u8,
    from: Pos,
    path: Vec<Pos>,
    /// Those whom the mover should change places with.
    displaced: Vec<usize>,
    has_pile: bool,
}

impl Turn<'_, '_> {
    pub(super) fn step(&mut self, key: u8) -> Result<(), Doubt> {
        let from = self.state.seats[self.actor].at;
        let mut it = Move {
            key,
            from,
            path: self.state.map.path(from, key),
            displaced: Vec::new(),
            has_pile: false,
        };
        let mut haul = self.apply(&mut it);
        let may_be_last = haul.piles > 0 && self.state.piles().next().is_none();
        if may_be_last && self.state.unclaimed.is_err() {
            self.patience = Patience::Full;
        } else if haul.piles > 1 || haul.may_be_more {
            self.patience = Patience::UntilIdle;
        }
        if let Some(text) = self.inbox().quit() {
            if !may_be_last && !summary::is_one(&self.state, text) {
                return Err(self.went_wrong(
                    &it,
                    None,
                    &format!("it sent {}", quoted(format!("QUIT {text}"))),
                ));
            }
            self.ending(haul);
            return Ok(());
        }

        let before = self.doubts.len();
        self.arrival(&it)?;
        if let Err(doubt) = self.swaps(&it) {
            // With two players on one spot, a missing @ is only an effect.
            self.doubts.truncate(before);
            return Err(doubt);
        }
        if self.state.seats[self.actor].is_unconfirmed() {
            haul = Haul { piles: 0, may_be_more: true, ..haul };
        }
        self.displays(Rule::MoveUpdate, &[&[from], &it.path[..]].concat());
        let has_taken =
            gold::credit(&mut self.state, haul, self.inboxes[self.actor], &mut self.doubts);
        self.golds(has_taken.then_some(self.actor), has_taken);
        if self.state.unclaimed.is_ok_and(|left| left <= 0) {
            return Err(self.fatal(Rule::GameEnd, "No gold is left, but the game goes on."));
        }
        Ok(())
    }

    /// Plays the move in the known game.
    fn apply(&mut self, it: &mut Move) -> Haul {
        let (state, mut haul) = (&mut self.state, Haul { mover: self.actor, ..Haul::default() });
        for &pos in &it.path {
            if let Some(other) = state.player_at(pos) {
                state.place(other, state.seats[self.actor].at);
                it.displaced.push(other);
            }
            state.place(self.actor, pos);
            state.owe_what_is_in_sight(self.actor);
            if state.map.is_room(pos) {
                match std::mem::replace(&mut state.floor[pos], Floor::Taken) {
                    Floor::Pile => haul.piles += 1,
                    Floor::Unknown | Floor::Doubtful => haul.may_be_more = true,
                    Floor::Bare => haul.if_hidden = Some(Rule::Unshown),
                    Floor::Landed => haul.if_hidden = Some(Rule::Landing),
                    Floor::Taken => {}
                }
            }
        }
        it.has_pile = haul.piles > 0;
        haul
    }

    /// Whether the mover's own display has them where they should be. If it has them nowhere, they
    /// are taken to be there for now.
    fn arrival(&mut self, it: &Move) -> Result<(), Doubt> {
        let Some(reading) = self.read(self.actor) else {
            return Err(self.went_wrong(it, None, "no DISPLAY came"));
        };
        if !reading.is_legible {
            return Err(Doubt { weight: Fatal, ..self.illegible(self.actor) });
        }
        let me = &self.state.seats[self.actor];
        let (who, to) = (me.who(), me.at);
        let mut places = reading.own_places(me.letter.unwrap_or(b'@'));
        if places.contains(&to) {
            self.state.seats[self.actor].unconfirmed_moves = 0;
            return Ok(());
        }
        // Some servers show every player as @.
        places.sort_by_key(|pos| *pos != it.from && !it.path.contains(pos));
        if let Some(&place) = places.first() {
            return Err(self.went_wrong(
                it,
                Some(place),
                &format!("the display has them at {place}"),
            ));
        } else if self.stray.is_some() && !it.has_pile {
            return Err(self.went_wrong(it, None, "the display has no @"));
        }
        let detail = format!("After a move that should take {who} to {to}, the display has no @.");
        let doubt = match self.wrong_shape(self.actor) {
            Some(shape) if reading.tiles[to] == MISSING => shape,
            _ => self.illustrated(Doubt::new(Pending, Rule::Marker, self.actor, detail)),
        };
        let me = &mut self.state.seats[self.actor];
        me.unconfirmed_moves += 1;
        me.if_elsewhere = doubt.fault.rule;
        if me.unconfirmed_moves > MOST_UNCONFIRMED_MOVES {
            return Err(Doubt { weight: Fatal, ..doubt });
        }
        self.doubts.push(doubt.slight_if(true));
        Ok(())
    }

    /// The mover isn't where they should be. `place` is where the display has them, if anywhere.
    fn went_wrong(&self, it: &Move, place: Option<Pos>, result: &str) -> Doubt {
        let (state, me) = (&self.state, &self.state.seats[self.actor]);
        let (key, way, from, to) = (char::from(it.key), way_name(it.key), it.from, me.at);
        let detail = format!(
            "`KEY {key}` should take {} {way} from {from} to {to}, but {result}.",
            me.who()
        );
        let is_sprint = it.key.is_ascii_uppercase();
        let is_diagonal = KEYS[4..].contains(&it.key.to_ascii_lowercase());
        let steps = [if is_diagonal { Belief::Diagonals } else { Belief::Steps }];
        let is_off_the_path = place.is_some_and(|pos| pos != from && !it.path.contains(&pos));
        let is_on_edge = state.map.is_on_edge(to);
        let is_in_a_wall = place.is_some_and(|pos| !state.map.is_spot(pos));
        let has_quit_there = |pos: &Pos| {
            let mut leavers = state.seats.iter().filter(|seat| matches!(seat.role, Role::Gone(_)));
            leavers.any(|seat| seat.letter.is_some() && seat.at == *pos)
        };

        let doubt = if me.is_unconfirmed() {
            self.fatal(
                me.if_elsewhere,
                format!("The display before didn't have them at {from}. {detail}"),
            )
        } else if let Some(stray) = self.stray {
            let effect = format!("the next step went wrong. {detail}");
            self.obeyed(stray, self.actor, &effect).resting_on(&steps)
        } else if is_sprint && is_off_the_path && (is_on_edge || is_in_a_wall) {
            self.fatal(Rule::Blocked, detail).slight_if(is_on_edge)
        } else if it.path.iter().any(has_quit_there) {
            self.fatal(Rule::LeaverStays, detail).resting_on(&steps)
        } else if !it.displaced.is_empty() && (!is_sprint || self.has_stopped_at_player(it, place))
        {
            self.fatal(Rule::Swap, detail).resting_on(&steps).slight_if(is_sprint)
        } else {
            let rule = if is_sprint { Rule::Sprint } else { Rule::Step };
            let rests_on: &[Belief] = if is_sprint { &[Belief::Steps] } else { &[] };
            self.fatal(rule, detail).resting_on(rests_on).slight_if(is_diagonal || is_on_edge)
        };
        self.illustrated(doubt)
    }

    /// Whether a sprint has ended just before another player, who should by now be on that spot.
    fn has_stopped_at_player(&self, it: &Move, place: Option<Pos>) -> bool {
        it.displaced.iter().any(|other| Some(self.state.seats[*other].at) == place)
    }

    /// Either player's display may show that the other has been moved.
    fn swaps(&mut self, it: &Move) -> Result<(), Doubt> {
        for &other in &it.displaced {
            let (place, letter) = (self.state.seats[other].at, self.state.seats[other].letter);
            let letter = letter.unwrap_or(b'@');
            let own_places = self.read(other).map(|it| it.own_places(letter));
            let own = own_places.as_ref().is_some_and(|places| places.contains(&place));
            // A display with no @ at all says nothing against the swap.
            let is_unmarked = own_places.is_some_and(|places| places.is_empty());
            let movers =
                self.read(self.actor).is_some_and(|it| it.places_of(letter).contains(&place));
            if !own && !movers && !is_unmarked {
                let who = self.state.seats[other].who();
                let detail = format!(
                    "A move onto {who} should put them at {place}, and no display has them there."
                );
                let doubt = self.fatal(Rule::Swap, detail).slight_if(it.path.len() > 1);
                return Err(self.illustrated(doubt));
            } else if !own && self.state.seats[other].unconfirmed_moves == 0 {
                // Their next move tells a swap that was only drawn from a stale display.
                self.state.seats[other].unconfirmed_moves = 1;
                self.state.seats[other].if_elsewhere = Rule::Swap;
            }
        }
        Ok(())
    }

    fn ending(&mut self, haul: Haul) {
        let left = self.state.piles().next().map(|pos| format!("a pile still lies at {pos}"));
        let is_idle = haul.piles == 0 && !haul.may_be_more && haul.if_hidden.is_none();
        if let Some(reason) = left.or(is_idle.then(|| "this move took no pile".into())) {
            let detail = format!("The game ended, though {reason}.");
            let doubt = Doubt::new(Certain, Rule::GameEnd, self.actor, detail);
            self.doubts.push(doubt.resting_on(&[Belief::Piles, Belief::Sums]));
            self.state.lose_count(self.actor, Rule::GameEnd);
        }
        self.last_pile(haul);
        self.state.is_over = true;
        self.patience = Patience::None;
        for seat in self.state.present() {
            match self.inboxes[seat].quit() {
                Some(text) if seat == self.actor || summary::is_one(&self.state, text) => {
                    self.doubts.extend(summary::judge(&mut self.state, seat, text));
                }
                _ => {
                    let detail = format!("It sent no summary to {}.", self.state.seats[seat].who());
                    let doubt = Doubt::new(Pending, Rule::GameEnd, seat, detail);
                    self.doubts.push(doubt.slight_if(true));
                }
            }
        }
    }

    /// Whatever was left goes to the mover, whether or not a `GOLD` says so.
    fn last_pile(&mut self, haul: Haul) {
        let (actor, golds) = (self.actor, gold::news(&self.state, self.actor, self.inbox()));
        let told = golds.iter().rfind(|gold| gold.taken != 0);
        if told.is_none() {
            let detail = "The last pile was taken, and the summary came with no GOLD before it.";
            let doubt = Doubt::new(Certain, Rule::LastGold, actor, detail);
            self.doubts.push(doubt.resting_on(&[Belief::Piles, Belief::Sums]));
        }
        let me = &mut self.state.seats[actor];
        me.last_gold = golds.last().copied().or(me.last_gold);
        me.purse = me.purse.and_then(|purse| Ok(purse + self.state.unclaimed?));
        if let (Some(told), Ok(purse)) = (told, me.purse)
            && haul.piles == 1
            && !haul.may_be_more
            && (told.purse, told.left) != (purse, 0)
        {
            let detail =
                format!("For the last pile it sent {told}, where {purse} and 0 should be.");
            let doubt = Doubt::new(Certain, Rule::GoldSum, actor, detail);
            self.doubts.push(doubt.resting_on(&[Belief::Piles]));
            self.state.lose_count(actor, Rule::GoldSum);
        }
        self.state.unclaimed = self.state.unclaimed.map(|_| 0);
    }
}
