//! The game as far as it is known. Where gold and players are is learnt from the server.

use super::message::Gold;
use crate::finding::Fault;
use crate::map::{Grid, Map, Pos};
use crate::rules::Rule;
use crate::sight;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Floor {
    Unknown,
    Bare,
    /// A player landed here, and would hide a pile that shouldn't be there.
    Landed,
    Pile,
    Taken,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    Stranger,
    Player,
    Spectator,
    /// It left, or was replaced, this many actions ago.
    Gone(u32),
}

/// What one player knows of one tile.
#[derive(Clone, Copy, Default)]
pub(super) struct Knowledge {
    /// It has been in sight, or the server has shown it.
    pub(super) may_show: bool,
    /// It has been in sight since the last display.
    pub(super) is_owed: bool,
    /// The last display had it.
    pub(super) was_shown: bool,
}

/// One client. Its index is that of its peer.
#[derive(Clone)]
pub(super) struct Seat {
    pub(super) role: Role,
    pub(super) name: Vec<u8>,
    pub(super) letter: Option<u8>,
    pub(super) at: Pos,
    pub(super) purse: i64,
    pub(super) last_gold: Option<Gold>,
    /// The latest that told of a pile, which may be sent again.
    pub(super) last_pile: Option<Gold>,
    pub(super) in_sight: Rc<Grid<bool>>,
    pub(super) knowledge: Grid<Knowledge>,
    /// It has been shown tiles that it can't have seen.
    pub(super) sees_too_far: bool,
}

impl Seat {
    pub(super) fn is_present(&self) -> bool {
        matches!(self.role, Role::Player | Role::Spectator)
    }

    pub(super) fn who(&self) -> String {
        self.letter
            .map_or("the spectator".into(), |letter| format!("player {}", char::from(letter)))
    }
}

#[derive(Clone)]
pub(super) struct State<'a> {
    pub(super) map: &'a Map,
    pub(super) seats: Vec<Seat>,
    pub(super) floor: Grid<Floor>,
    pub(super) unclaimed: Option<i64>,
    /// The server's sums have gone wrong, so later ones prove nothing.
    pub(super) has_lost_count: bool,
    pub(super) is_over: bool,
}

impl<'a> State<'a> {
    pub(super) fn new(map: &'a Map) -> Self {
        let floor = |pos| if map.is_room(pos) { Floor::Unknown } else { Floor::Bare };
        let floor = map.tiles.same_size(floor);
        Self {
            map,
            seats: Vec::new(),
            floor,
            unclaimed: None,
            has_lost_count: false,
            is_over: false,
        }
    }

    pub(super) fn add_stranger(&mut self) {
        self.seats.push(Seat {
            role: Role::Stranger,
            name: Vec::new(),
            letter: None,
            at: Pos::default(),
            purse: 0,
            last_gold: None,
            last_pile: None,
            in_sight: self.map.tiles.same_size(|_| true).into(),
            knowledge: self.map.tiles.same_size(|_| Knowledge::default()),
            sees_too_far: false,
        });
    }

    pub(super) fn present(&self) -> Vec<usize> {
        (0..self.seats.len()).filter(|seat| self.seats[*seat].is_present()).collect()
    }

    pub(super) fn player_at(&self, pos: Pos) -> Option<usize> {
        self.seats.iter().position(|seat| seat.role == Role::Player && seat.at == pos)
    }

    pub(super) fn piles(&self) -> impl Iterator<Item = Pos> {
        self.floor.positions().filter(|pos| self.floor[*pos] == Floor::Pile)
    }

    /// Puts a player on a spot, and lets them look around.
    pub(super) fn place(&mut self, seat: usize, pos: Pos) {
        let (map, seat) = (self.map, &mut self.seats[seat]);
        seat.at = pos;
        seat.in_sight = map.tiles.same_size(|tile| sight::is_visible(map, pos, tile)).into();
        for tile in map.tiles.positions().filter(|tile| seat.in_sight[*tile]) {
            seat.knowledge[tile].may_show = true;
            seat.knowledge[tile].is_owed = true;
        }
    }
}

/// What a fault means for the scenario.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Weight {
    /// No later message could put it right.
    Certain,
    /// A message that is still on its way could.
    Pending,
    /// The same, and if none does, the game can't be followed.
    Fatal,
}

/// The makings of a drawing, which is made only if the fault is recorded.
pub(super) struct Sketch {
    pub(super) right: Rc<Grid<u8>>,
    pub(super) sent: Rc<Grid<u8>>,
    pub(super) viewer: Pos,
    pub(super) wrong: Vec<Pos>,
    pub(super) walks_the_line: bool,
}

/// A fault in the answers so far.
pub(super) struct Doubt {
    pub(super) fault: Fault,
    pub(super) weight: Weight,
    /// The client whose messages show it.
    pub(super) witness: usize,
    pub(super) sketch: Option<Box<Sketch>>,
}

impl Doubt {
    pub(super) fn new(
        weight: Weight,
        rule: Rule,
        witness: usize,
        detail: impl Into<String>,
    ) -> Self {
        Self { fault: Fault::new(rule, detail), weight, witness, sketch: None }
    }

    pub(super) fn maybe_effect_of(self, roots: &'static [Rule]) -> Self {
        Self { fault: self.fault.maybe_effect_of(roots), ..self }
    }
}
