//! The game as far as it is known. Where gold and players are is learnt from the server.
//!
//! Each thing that is believed is trusted, or else lost to some fault. A rule is judged only from
//! what is trusted.

use super::message::Gold;
use super::reading::Layout;
use crate::finding::Fault;
use crate::map::{Grid, Map, Pos};
use crate::rules::Rule;
use crate::sight;
use crate::trust::Belief;
use std::rc::Rc;

/// The cause of every stray message that is taken for a join.
pub(super) const FIRST_WORD: &str = "a message's first word";

/// A belief about this game, or the broken rule that it was lost to.
pub(super) type Trusted<T> = Result<T, Rule>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Floor {
    Unknown,
    Bare,
    /// A player landed here, and would hide a pile that shouldn't be there.
    Landed,
    /// A player was given gold on landing here, and the pile may or may not be gone.
    Doubtful,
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
    /// It has been in sight during this move.
    pub(super) is_owed: bool,
    /// The last display had it.
    pub(super) was_shown: bool,
    pub(super) has_stood: bool,
}

/// One client. Its index is that of its peer.
#[derive(Clone)]
pub(super) struct Seat {
    pub(super) role: Role,
    pub(super) name: Vec<u8>,
    pub(super) letter: Option<u8>,
    pub(super) at: Pos,
    /// Moves since their own display last had them.
    pub(super) unconfirmed_moves: u32,
    /// The rule that was broken if they then turn out to be elsewhere.
    pub(super) if_elsewhere: Rule,
    pub(super) purse: Trusted<i64>,
    pub(super) last_gold: Option<Gold>,
    /// The latest that told of a pile, which may be sent again.
    pub(super) last_pile: Option<Gold>,
    pub(super) in_sight: Rc<Grid<bool>>,
    pub(super) knowledge: Grid<Knowledge>,
}

impl Seat {
    pub(super) fn is_present(&self) -> bool {
        matches!(self.role, Role::Player | Role::Spectator)
    }

    /// Whether they are only taken to be where they should.
    pub(super) fn is_unconfirmed(&self) -> bool {
        self.unconfirmed_moves > 0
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
    /// Where the players are. Without that, no picture can be judged and no move made.
    pub(super) places: Trusted<()>,
    /// That the displays of bystanders are up to date.
    pub(super) updates: Trusted<()>,
    pub(super) unclaimed: Trusted<i64>,
    pub(super) is_total_judged: bool,
    pub(super) piles_taken: i64,
    /// How the server's pictures are to be read.
    pub(super) layout: Layout,
    pub(super) has_small_letters: bool,
    /// What a wrong `GRID` said.
    pub(super) announced_size: Option<(i64, i64)>,
    /// The rule by which someone was last kept out, which an unknown player would break.
    pub(super) turned_away: Option<Rule>,
    /// Rules that came up and couldn't be judged, each with the broken rule that was in the way.
    pub(super) gaps: Vec<(Rule, Rule)>,
    pub(super) is_over: bool,
}

impl<'a> State<'a> {
    /// What is known of the nuggets left, until a player is sent `GOLD`.
    pub(super) const UNTOLD: Trusted<i64> = Err(Rule::Welcome);

    pub(super) fn new(map: &'a Map) -> Self {
        let floor = |pos| if map.is_room(pos) { Floor::Unknown } else { Floor::Bare };
        let floor = map.tiles.same_size(floor);
        Self {
            map,
            seats: Vec::new(),
            floor,
            places: Ok(()),
            updates: Ok(()),
            unclaimed: Self::UNTOLD,
            is_total_judged: false,
            piles_taken: 0,
            layout: Layout::default(),
            has_small_letters: false,
            announced_size: None,
            turned_away: None,
            gaps: Vec::new(),
            is_over: false,
        }
    }

    pub(super) fn add_stranger(&mut self) {
        self.seats.push(Seat {
            role: Role::Stranger,
            name: Vec::new(),
            letter: None,
            at: Pos::default(),
            unconfirmed_moves: 0,
            if_elsewhere: Rule::Marker,
            purse: Ok(0),
            last_gold: None,
            last_pile: None,
            in_sight: self.map.tiles.same_size(|_| true).into(),
            knowledge: self.map.tiles.same_size(|_| Knowledge::default()),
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
        }
        seat.knowledge[pos].has_stood = true;
    }

    /// Their next display must have it, wherever the move ends.
    pub(super) fn owe_what_is_in_sight(&mut self, seat: usize) {
        let seat = &mut self.seats[seat];
        self.map
            .tiles
            .positions()
            .for_each(|pos| seat.knowledge[pos].is_owed |= seat.in_sight[pos]);
    }

    pub(super) fn forget_what_is_owed(&mut self, seat: usize) {
        self.map.tiles.positions().for_each(|pos| self.seats[seat].knowledge[pos].is_owed = false);
    }

    pub(super) fn is_plainly_visible(&self, seat: usize, pos: Pos) -> bool {
        sight::is_plainly_visible(self.map, self.seats[seat].at, pos)
    }

    /// A player's purse is no longer trusted, and so neither is what is left. The first fault
    /// keeps the blame.
    pub(super) fn lose_count(&mut self, seat: usize, rule: Rule) {
        let rule = self.seats[seat].purse.err().unwrap_or(rule);
        self.seats[seat].purse = Err(rule);
        if self.unclaimed.is_ok() || self.unclaimed == Self::UNTOLD {
            self.unclaimed = Err(rule);
        }
    }

    /// Each rule that this game can't vouch for, with the broken rule that was in the way.
    pub(super) fn unjudged(&self) -> Vec<(Rule, Rule)> {
        let mut gaps = self.gaps.clone();
        if let Err(by) = self.places {
            let rules = [Rule::Marker, Rule::Landing, Rule::JoinUpdate, Rule::SpectatorView];
            gaps.extend(rules.map(|rule| (rule, by)));
        }
        if let Err(by) = self.unclaimed {
            gaps.push((Rule::GoldSum, by));
            if !self.is_total_judged {
                gaps.push((Rule::GoldTotal, by));
            }
        }
        gaps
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
    pub(super) fault: Box<Fault>,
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
        Self { fault: Fault::new(rule, detail).into(), weight, witness, sketch: None }
    }

    pub(super) fn resting_on(self, beliefs: &[Belief]) -> Self {
        Self { fault: self.fault.resting_on(beliefs).into(), ..self }
    }

    pub(super) fn slight_if(self, is_slight: bool) -> Self {
        Self { fault: self.fault.slight_if(is_slight).into(), ..self }
    }
}
