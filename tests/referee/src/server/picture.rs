//! Judges one `DISPLAY`, and sorts its wrong tiles by their likely cause.

use super::state::{Doubt, Floor, Role, Sketch, State, Weight};
use crate::map::{Grid, Map, Pos, ROCK, ROOM, tile_name};
use crate::plain::{self, quoted};
use crate::rules::Rule;
use crate::sight;
use std::rc::Rc;

/// Whatever its shape, as well as it can be laid on the map.
pub(super) fn lay_out(map: &Map, picture: &[u8]) -> Grid<u8> {
    let rows: Vec<_> = if picture.strip_suffix(b"\n").unwrap_or(picture).contains(&b'\n') {
        picture.split(|byte| *byte == b'\n').collect()
    } else {
        picture.chunks(map.tiles.columns as usize).collect()
    };
    let symbol = |pos: Pos| rows.get(pos.row as usize)?.get(pos.column as usize).copied();
    map.tiles.same_size(|pos| symbol(pos).filter(|symbol| *symbol != b'\r').unwrap_or(ROCK))
}

pub(super) fn wrong_shape(map: &Map, picture: &[u8], seat: usize) -> Option<Doubt> {
    let (rows, columns) = (map.tiles.rows as usize, map.tiles.columns as usize);
    let lines: Vec<_> = picture.split_inclusive(|byte| *byte == b'\n').collect();
    let width = |line: &[u8]| line.strip_suffix(b"\n").unwrap_or(line).len();
    let detail = if lines.len() != rows {
        format!("Its picture has {}, and the map has {rows}.", plain::count(lines.len(), "line"))
    } else if let Some(row) = lines.iter().position(|line| width(line) != columns) {
        let (width, text) = (width(lines[row]), quoted(lines[row]));
        format!("Row {row} has {width} characters, and the map has {columns}: {text}")
    } else if !picture.ends_with(b"\n") {
        "Its last row has no newline.".into()
    } else {
        return None;
    };
    let doubt = Doubt::new(Weight::Certain, Rule::Shape, seat, detail);
    Some(doubt.maybe_effect_of(&[Rule::GridSize, Rule::Format]))
}

/// Where a player's display has them. A server that shows their letter can still be followed.
pub(super) fn own_places(sent: &Grid<u8>, letter: u8) -> Vec<Pos> {
    let find = |symbol| sent.positions().filter(|pos| sent[*pos] == symbol).collect::<Vec<_>>();
    Some(find(b'@')).filter(|places| !places.is_empty()).unwrap_or_else(|| find(letter))
}

/// One way for a tile to be wrong.
#[derive(Clone, Copy, PartialEq)]
struct Kind {
    rule: Rule,
    effect_of: &'static [Rule],
    what: &'static str,
}

const fn kind(rule: Rule, effect_of: &'static [Rule], what: &'static str) -> Option<Kind> {
    Some(Kind { rule, effect_of, what })
}

/// A line of sight that is a little off misplaces occupants too.
const LINE_FAULTS: &[Rule] = &[Rule::Sight, Rule::OccupantSight];
const ANY_SIGHT_FAULT: &[Rule] = &[Rule::Sight, Rule::OccupantSight, Rule::Ghost, Rule::Unshown];

struct Viewing<'a> {
    state: &'a State<'a>,
    seat: usize,
    sent: &'a Grid<u8>,
    /// What a player in the wrong place would be a fault of.
    if_misplaced: Rule,
}

impl Viewing<'_> {
    fn right_symbol(&self, pos: Pos) -> u8 {
        let (state, me) = (self.state, &self.state.seats[self.seat]);
        let (knowledge, sent) = (me.knowledge[pos], self.sent[pos]);
        if !me.in_sight[pos] {
            let is_known = knowledge.is_owed || knowledge.was_shown;
            let is_known = is_known || knowledge.may_show && sent != ROCK;
            return if is_known { state.map.tile(pos) } else { ROCK };
        }
        match (state.player_at(pos), state.floor[pos]) {
            (Some(seat), _) if seat == self.seat => b'@',
            (Some(seat), _) => state.seats[seat].letter.unwrap_or(b'?'),
            (None, Floor::Pile) => b'*',
            (None, Floor::Unknown) if sent == b'*' => b'*',
            (None, _) => state.map.tile(pos),
        }
    }

    /// Whether the line would be as the server has it, if occupants counted.
    fn occupants_explain(&self, pos: Pos) -> bool {
        let (state, me) = (self.state, &self.state.seats[self.seat]);
        let may_be_pile = |pos| state.floor[pos] == Floor::Unknown && self.sent[pos] != ROOM;
        let is_occupied = |pos| {
            state.player_at(pos).is_some() || state.floor[pos] == Floor::Pile || may_be_pile(pos)
        };
        if me.in_sight[pos] {
            !sight::is_clear(me.at, pos, |p| state.map.is_room(p) && !is_occupied(p))
        } else {
            sight::is_clear(me.at, pos, |p| state.map.is_room(p) || is_occupied(p))
        }
    }

    /// Whether no likely slip in a line could change if it is in sight.
    fn is_plain_case(&self, pos: Pos) -> bool {
        let me = &self.state.seats[self.seat];
        let is_alike = |other: &Pos| me.in_sight.get(*other).is_none_or(|s| s == me.in_sight[pos]);
        pos.neighbours().iter().all(is_alike)
    }

    fn wrong_line(&self, pos: Pos, what: &'static str) -> Option<Kind> {
        if self.occupants_explain(pos) {
            kind(Rule::OccupantSight, &[Rule::Sight], what)
        } else {
            kind(Rule::Sight, &[], what)
        }
    }

    fn classify(&self, pos: Pos, right: u8) -> Option<Kind> {
        let (state, me, sent) = (self.state, &self.state.seats[self.seat], self.sent[pos]);
        let (tile, is_in_sight) = (state.map.tile(pos), me.in_sight[pos]);
        let owner = state.seats.iter().find(|seat| seat.letter == Some(sent));
        let is_occupant = sent == b'*' || owner.is_some();
        match sent {
            _ if sent == right => None,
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
            _ if me.role == Role::Spectator => {
                let roots = &[Rule::Tiles, Rule::Swap, Rule::Unshown];
                kind(Rule::SpectatorView, roots, "is not as the players have it")
            }
            _ if right == b'@' || sent == b'@' => kind(Rule::Marker, &[], "should be the only @"),
            ROCK if is_in_sight => self.wrong_line(pos, "is in sight, but blank"),
            ROCK if me.knowledge[pos].was_shown => kind(Rule::Memory, &[], "was shown before"),
            ROCK => {
                let roots = &[Rule::Sight, Rule::OccupantSight, Rule::Memory];
                kind(Rule::SprintSight, roots, "was in sight on the way, but is blank")
            }
            _ if right == ROCK && (sent == tile || is_occupant && self.is_beside_extra(pos)) => {
                self.wrong_line(pos, "has never been in sight, but is shown")
            }

            _ if is_occupant && !is_in_sight => {
                let is_plain =
                    self.is_plain_case(pos) && !me.sees_too_far && !self.occupants_explain(pos);
                let roots = if is_plain { &[] } else { ANY_SIGHT_FAULT };
                kind(Rule::Ghost, roots, "is out of sight, but its occupant is shown")
            }
            // Some earlier display left it out, from a spot that had it in sight.
            b'*' => kind(Rule::Unshown, LINE_FAULTS, "has a pile that was not shown before"),
            _ if is_occupant => kind(self.if_misplaced, &[], "is not where that player is"),
            _ if sent == tile && pos.distance(me.at) == 1 && self.if_misplaced == Rule::Swap => {
                kind(Rule::Swap, LINE_FAULTS, "should have the other player")
            }
            _ if sent == tile && self.occupants_explain(pos) => kind(
                Rule::OccupantSight,
                &[Rule::Sight],
                "is in sight, but its occupant is missing",
            ),
            _ if sent == tile => {
                kind(Rule::Unshown, LINE_FAULTS, "is in sight, but its occupant is missing")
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
}

/// Judges a client's latest display, and learns from it.
pub(super) fn judge(
    state: &mut State,
    seat: usize,
    picture: &[u8],
    if_misplaced: Rule,
) -> Vec<Doubt> {
    let sent = Rc::new(lay_out(state.map, picture));
    let viewing = Viewing { state, seat, sent: &sent, if_misplaced };
    let right = Rc::new(sent.same_size(|pos| viewing.right_symbol(pos)));
    let mut groups: Vec<(Kind, Vec<Pos>)> = Vec::new();
    for pos in sent.positions().filter(|pos| sent[*pos] != right[*pos]) {
        let Some(kind) = viewing.classify(pos, right[pos]) else { continue };
        match groups.iter_mut().find(|(other, _)| *other == kind) {
            Some((_, tiles)) => tiles.push(pos),
            None => groups.push((kind, vec![pos])),
        }
    }

    let me = &state.seats[seat];
    groups.iter_mut().for_each(|(_, tiles)| tiles.sort_by_key(|pos| pos.distance(me.at)));
    // A wrong line is one fault, whether it hides tiles or reveals them.
    if let Some(index) = groups.iter().position(|(kind, _)| kind.rule == Rule::Sight) {
        let mut line = groups.remove(index);
        let alike = groups.extract_if(.., |(kind, _)| LINE_FAULTS.contains(&kind.rule));
        line.1.extend(alike.flat_map(|(_, tiles)| tiles));
        groups.push(line);
    }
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
        let walks_the_line = ANY_SIGHT_FAULT.contains(&kind.rule);
        let (right, sent) = (Rc::clone(&right), Rc::clone(&sent));
        let sketch = Some(Sketch { right, sent, viewer: me.at, wrong, walks_the_line }.into());
        let doubt = Doubt::new(Weight::Pending, kind.rule, seat, detail);
        Doubt { sketch, ..doubt.maybe_effect_of(kind.effect_of) }
    };
    let mut doubts: Vec<_> = groups.into_iter().map(doubt).collect();
    doubts.extend(wrong_shape(state.map, picture, seat));
    learn(state, seat, &sent);
    doubts
}

/// The next display is held to this one, right or wrong, so that one mistake is told once.
fn learn(state: &mut State, seat: usize, sent: &Grid<u8>) {
    let me = &mut state.seats[seat];
    for pos in sent.positions() {
        let (knowledge, is_shown) = (&mut me.knowledge[pos], sent[pos] != ROCK);
        let is_bare = sent[pos] == state.map.tile(pos);
        me.sees_too_far |= is_shown && is_bare && !knowledge.may_show;
        // An occupant that is shown out of sight tells nothing of the floor under it.
        knowledge.was_shown = is_shown && (is_bare || me.in_sight[pos] || knowledge.was_shown);
        knowledge.may_show |= is_shown && is_bare;
        knowledge.is_owed = false;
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
