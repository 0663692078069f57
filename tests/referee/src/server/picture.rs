//! Judges the tiles of one `DISPLAY`, and sorts the wrong ones by their likely cause.

use super::reading::MISSING;
use super::state::{Doubt, FIRST_WORD, Floor, Role, Seat, Sketch, State, Weight};
use crate::map::{Grid, Pos, ROCK, ROOM, tile_name};
use crate::plain;
use crate::rules::Rule;
use crate::sight;
use crate::trust::Belief;
use std::rc::Rc;

/// Fewer plainly wrong tiles than this in one display are a slip, not another kind of sight.
const MANY_TILES: usize = 8;

/// One way for a tile to be wrong.
#[derive(Clone, Copy, PartialEq)]
struct Kind {
    rule: Rule,
    rests_on: &'static [Belief],
    what: &'static str,
    is_slight: bool,
    also_shakes: Option<Belief>,
}

const fn kind(rule: Rule, rests_on: &'static [Belief], what: &'static str) -> Kind {
    Kind { rule, rests_on, what, is_slight: false, also_shakes: None }
}

struct Viewing<'a> {
    state: &'a State<'a>,
    seat: usize,
    me: &'a Seat,
    sent: &'a Grid<u8>,
}

impl Viewing<'_> {
    /// The player whose letter it is.
    fn owner(&self, symbol: u8) -> Option<&Seat> {
        self.state.seats.iter().find(|seat| seat.letter == Some(symbol))
    }

    /// Where nothing is known to be right, it is whatever was sent.
    fn right_symbol(&self, pos: Pos) -> u8 {
        let (state, knowledge, sent) = (self.state, self.me.knowledge[pos], self.sent[pos]);
        let player = state.player_at(pos).map(|seat| &state.seats[seat]);
        if sent == MISSING || player.into_iter().chain(self.owner(sent)).any(Seat::is_unconfirmed) {
            return sent;
        }
        if !self.me.in_sight[pos] {
            let is_known = knowledge.is_owed || knowledge.was_shown;
            let is_known = is_known || knowledge.may_show && sent != ROCK;
            return if is_known { state.map.tile(pos) } else { ROCK };
        }
        match (state.player_at(pos), state.floor[pos]) {
            (Some(seat), _) if seat == self.seat => b'@',
            (Some(seat), _) => state.seats[seat].letter.unwrap_or(b'?'),
            (None, Floor::Pile) => b'*',
            (None, Floor::Unknown | Floor::Doubtful) if sent == b'*' => b'*',
            (None, _) => state.map.tile(pos),
        }
    }

    /// Whether the line would be as the server has it, if occupants counted.
    fn occupants_explain(&self, pos: Pos) -> bool {
        let (state, me) = (self.state, self.me);
        let may_be_pile = |pos| state.floor[pos] == Floor::Unknown && self.sent[pos] != ROOM;
        let is_occupied = |pos| {
            state.player_at(pos).is_some() || state.floor[pos] == Floor::Pile || may_be_pile(pos)
        };
        if me.in_sight[pos] {
            !sight::is_clear(me.at, pos, |p| state.map.is_room(p) && !is_occupied(p))
        } else {
            // Some servers work out sight in the middle of a move.
            let others = state.seats.iter().filter(|seat| seat.letter != me.letter);
            let was_occupied = |pos| others.clone().any(|seat| seat.knowledge[pos].has_stood);
            sight::is_clear(me.at, pos, |p| state.map.is_room(p) || was_occupied(p))
        }
    }

    /// Whether no likely slip in a line could change if it is in sight.
    fn is_plain_case(&self, pos: Pos) -> bool {
        if self.me.role == Role::Spectator {
            true
        } else if self.me.in_sight[pos] {
            sight::is_plainly_visible(self.state.map, self.me.at, pos)
        } else {
            sight::is_plainly_hidden(self.state.map, self.me.at, pos)
        }
    }

    fn wrong_line(&self, pos: Pos, what: &'static str) -> Kind {
        if self.occupants_explain(pos) {
            kind(Rule::OccupantSight, &[Belief::Lines], what)
        } else if self.is_plain_case(pos) {
            let belief = if self.me.in_sight[pos] { Belief::OpenFloor } else { Belief::Walls };
            Kind { also_shakes: Some(belief), ..kind(Rule::Sight, &[], what) }
        } else {
            Kind { is_slight: true, ..kind(Rule::Sight, &[], what) }
        }
    }

    /// A line that is a little off misplaces occupants too, so only a plain case stands alone.
    fn wrong_occupant(&self, rule: Rule, pos: Pos, what: &'static str) -> Kind {
        if self.is_plain_case(pos) && !self.occupants_explain(pos) {
            kind(
                rule,
                if self.me.in_sight[pos] { &[Belief::OpenFloor] } else { &[Belief::Walls] },
                what,
            )
        } else {
            Kind { is_slight: true, ..kind(rule, &[Belief::ExactSight], what) }
        }
    }

    fn classify(&self, pos: Pos, right: u8) -> Kind {
        let (state, me, sent) = (self.state, self.me, self.sent[pos]);
        let (tile, is_in_sight, owner) = (state.map.tile(pos), me.in_sight[pos], self.owner(sent));
        let is_occupant = sent == b'*' || owner.is_some();
        match sent {
            _ if right == b'@' || sent == b'@' && me.role == Role::Player => {
                kind(Rule::Marker, &[], "should be the only @")
            }
            b'A'..=b'Z' if let (None, Some(rule)) = (owner, state.turned_away) => {
                kind(rule, &[], "has a player who should not have been let in")
            }
            _ if owner.is_some_and(|owner| owner.role != Role::Player) && is_in_sight => {
                kind(Rule::LeaverStays, &[], "is a player who has quit")
            }
            b'*' if state.floor[pos] == Floor::Taken && is_in_sight => {
                kind(Rule::Collect, &[], "still has a pile after one was taken there")
            }
            b'*' if state.floor[pos] == Floor::Landed => {
                kind(Rule::Landing, &[], "has a pile, and a player landed on it")
            }
            b'*' if !state.map.is_room(pos) => kind(Rule::Piles, &[], "is a pile outside any room"),
            // Some earlier display left it out, from a spot that had it in sight.
            b'*' if is_in_sight && state.floor[pos] == Floor::Bare => {
                let what = "has a pile that was not shown before";
                Kind { is_slight: true, ..kind(Rule::Unshown, &[Belief::ExactSight], what) }
            }
            _ if me.role == Role::Spectator => {
                kind(Rule::SpectatorView, &[Belief::Tiles], "is not as the players have it")
            }
            ROCK if is_in_sight => self.wrong_line(pos, "is in sight, but blank"),
            ROCK if me.knowledge[pos].was_shown => kind(Rule::Memory, &[], "was shown before"),
            ROCK if me.knowledge[pos].has_stood => {
                kind(Rule::SprintSight, &[Belief::Memory], "was on the way, but is blank")
            }
            ROCK => {
                let rests_on = &[Belief::ExactSight, Belief::Memory];
                kind(Rule::SprintSight, rests_on, "was in sight on the way, but is blank")
            }
            _ if right == ROCK && (sent == tile || is_occupant && self.is_beside_extra(pos)) => {
                self.wrong_line(pos, "has never been in sight, but is shown")
            }
            _ if is_occupant && !is_in_sight => {
                self.wrong_occupant(Rule::Ghost, pos, "is out of sight, but its occupant is shown")
            }
            _ if is_occupant && self.is_plain_case(pos) => {
                kind(Rule::Tiles, &[], "has an occupant that isn't there")
            }
            _ if is_occupant => {
                kind(Rule::Tiles, &[Belief::ExactSight], "has an occupant that isn't there")
            }
            _ if sent == tile && self.occupants_explain(pos) && self.has_shadows() => {
                let what = "is in sight, but its occupant is missing";
                kind(Rule::OccupantSight, &[Belief::Lines], what)
            }
            _ if sent == tile => {
                self.wrong_occupant(Rule::Unshown, pos, "is in sight, but its occupant is missing")
            }
            _ => kind(Rule::Tiles, &[], "is not what the map has"),
        }
    }

    /// Whether the floor around an occupant is shown too, so that the line is what is wrong.
    fn is_beside_extra(&self, pos: Pos) -> bool {
        let is_extra = |other: &Pos| {
            let is_bare = self.sent.get(*other) == Some(self.state.map.tile(*other));
            is_bare && self.sent[*other] != ROCK && self.right_symbol(*other) == ROCK
        };
        pos.neighbours().iter().any(is_extra)
    }

    /// Whether some tile in sight is blank. With none, occupants can't be what hides things.
    fn has_shadows(&self) -> bool {
        let is_dark = |pos| self.sent[pos] == ROCK && self.state.map.tile(pos) != ROCK;
        self.sent.positions().any(|pos| self.me.in_sight[pos] && is_dark(pos))
    }

    /// A spot that has a player who has since moved on, if they aren't shown where they are now.
    fn stale_spot(&self) -> Option<Pos> {
        let is_stale = |pos: &Pos| {
            let symbol = self.sent[*pos];
            let player = if symbol == b'@' { Some(self.me) } else { self.owner(symbol) };
            player.is_some_and(|player| {
                player.role == Role::Player
                    && !player.is_unconfirmed()
                    && player.knowledge[*pos].has_stood
                    && self.sent[player.at] != symbol
                    && self.me.in_sight[*pos]
                    && self.is_plain_case(*pos)
            })
        };
        self.sent.positions().find(is_stale)
    }

    /// The wrong tiles by their kind, the nearest first.
    fn wrong_tiles(&self, right: &Grid<u8>) -> Vec<(Kind, Vec<Pos>)> {
        let mut wrong: Vec<_> = right.positions().filter(|p| self.sent[*p] != right[*p]).collect();
        wrong.sort_by_key(|pos| pos.distance(self.me.at));
        let mut groups: Vec<(Kind, Vec<Pos>)> = Vec::new();
        for pos in wrong {
            let kind = self.classify(pos, right[pos]);
            match groups.iter_mut().find(|(other, _)| *other == kind) {
                Some((_, tiles)) => tiles.push(pos),
                None => groups.push((kind, vec![pos])),
            }
        }
        // A wrong line is one fault, whether it hides tiles or reveals them.
        for (kind, tiles) in groups.iter_mut().filter(|(kind, _)| kind.rule == Rule::Sight) {
            kind.is_slight |= tiles.len() < MANY_TILES;
        }
        groups.sort_by_key(|(kind, _)| kind.also_shakes.is_none());
        if let Some(index) = groups.iter().position(|(kind, _)| kind.rule == Rule::Sight) {
            let mut line = groups.remove(index);
            let is_alike = |kind: &Kind| {
                matches!(kind.rule, Rule::Sight | Rule::OccupantSight) && kind.also_shakes.is_none()
            };
            line.1.extend(groups.extract_if(.., |(kind, _)| is_alike(kind)).flat_map(|it| it.1));
            groups.push(line);
        }
        groups
    }
}

/// Judges a client's latest display, and learns from it. A bystander is one who didn't act.
pub(super) fn judge(
    state: &mut State,
    seat: usize,
    sent: &Rc<Grid<u8>>,
    is_bystander: bool,
) -> Vec<Doubt> {
    let me = &state.seats[seat];
    let viewing = Viewing { state, seat, me, sent };
    let right = Rc::new(sent.same_size(|pos| viewing.right_symbol(pos)));
    let stale_spot = if is_bystander { viewing.stale_spot() } else { None };
    let groups = match stale_spot {
        Some(pos) => vec![(kind(Rule::Stale, &[], "has a player who has moved on"), vec![pos])],
        None => viewing.wrong_tiles(&right),
    };

    let doubt = |(kind, wrong): (Kind, Vec<Pos>)| {
        let (first, tile) = (wrong[0], tile_name(state.map.tile(wrong[0])));
        let place = me.letter.map_or(String::new(), |_| format!(", at {}", me.at));
        let mut detail = format!("On the display of {}{place}: ", me.who());
        detail += &format!("{first}, {tile}, {}.", kind.what);
        if wrong.len() > 1 {
            detail += &format!(" In all, {} are wrong.", plain::count(wrong.len(), "tile"));
        }
        if kind.rule == Rule::OccupantSight {
            detail += " It would be right if players and gold counted for sight.";
        }
        let walks_the_line =
            matches!(kind.rule, Rule::Sight | Rule::OccupantSight | Rule::Ghost | Rule::Unshown);
        let (right, sent) = (Rc::clone(&right), Rc::clone(sent));
        let sketch = Some(Sketch { right, sent, viewer: me.at, wrong, walks_the_line }.into());
        let mut doubt = Doubt::new(Weight::Pending, kind.rule, seat, detail);
        doubt.fault.also_shakes = kind.also_shakes;
        if kind.rule == Rule::Obeyed {
            doubt.fault.cause = FIRST_WORD;
        }
        if is_bystander && kind.rule != Rule::Stale {
            doubt = doubt.resting_on(&[Belief::Updates]);
        }
        Doubt { sketch, ..doubt.resting_on(kind.rests_on).slight_if(kind.is_slight) }
    };
    let doubts = groups.into_iter().map(doubt).collect();
    if stale_spot.is_some() {
        state.updates = Err(Rule::Stale);
    } else {
        learn(state, seat, sent);
    }
    doubts
}

/// The next display is held to this one, right or wrong, so that one mistake is told once.
fn learn(state: &mut State, seat: usize, sent: &Grid<u8>) {
    let me = &mut state.seats[seat];
    for pos in sent.positions().filter(|pos| sent[*pos] != MISSING) {
        let (knowledge, is_shown) = (&mut me.knowledge[pos], sent[pos] != ROCK);
        let is_bare = sent[pos] == state.map.tile(pos);
        // An occupant that is shown out of sight tells nothing of the floor under it.
        knowledge.was_shown = is_shown && (is_bare || me.in_sight[pos] || knowledge.was_shown);
        knowledge.may_show |= is_shown;
        match state.floor[pos] {
            Floor::Unknown | Floor::Bare | Floor::Landed
                if sent[pos] == b'*' && state.map.is_room(pos) =>
            {
                state.floor[pos] = Floor::Pile;
            }
            Floor::Unknown if is_bare && me.in_sight[pos] && me.role == Role::Player => {
                state.floor[pos] = Floor::Bare
            }
            _ => {}
        }
    }
}
