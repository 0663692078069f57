//! Finds the way on a map that is only partly known. Bots and travel keys both use it.

use nuggets_core::Move;
use nuggets_core::client::{Occupant, View};
use nuggets_core::map::{Direction, Pos, Size, Tile};
use std::collections::VecDeque;

/// A value for each position of a map.
#[derive(Default)]
struct Layer<T> {
    size: Size,
    values: Vec<T>,
}

impl<T: Clone + Default> Layer<T> {
    fn new(size: Size) -> Self {
        Self {
            size,
            values: vec![T::default(); usize::from(size.rows) * usize::from(size.columns)],
        }
    }

    fn offset(&self, pos: Pos) -> Option<usize> {
        let offset =
            usize::from(pos.row) * usize::from(self.size.columns) + usize::from(pos.column);
        self.size.contains(pos).then_some(offset)
    }

    fn get(&self, pos: Pos) -> T {
        self.offset(pos).map(|offset| self.values[offset].clone()).unwrap_or_default()
    }

    fn update(&mut self, pos: Pos, change: impl FnOnce(&mut T)) {
        if let Some(offset) = self.offset(pos) {
            change(&mut self.values[offset]);
        }
    }
}

/// The spots that a move passes and ends on, as far as the map is known.
fn track(view: &View, from: Pos, key: Move) -> impl Iterator<Item = Pos> {
    let spots = std::iter::successors(Some(from), move |pos| Some(pos.step(key.direction())));
    let length = if matches!(key, Move::Sprint(_)) { usize::MAX } else { 1 };
    spots.skip(1).take(length).take_while(|pos| view.tile(*pos).is_spot())
}

/// The first key of the fewest that reach a goal, and that goal.
pub fn route(view: &View, may_sprint: bool, is_goal: impl Fn(Pos) -> bool) -> Option<(Move, Pos)> {
    let sprints = Direction::ALL.map(Move::Sprint).into_iter().filter(|_| may_sprint);
    let keys: Vec<_> = sprints.chain(Direction::ALL.map(Move::Step)).collect();
    let (me, mut reached) = (view.me()?, Layer::<bool>::new(view.size()));
    let mut waiting = VecDeque::from([(me, None)]);
    reached.update(me, |is_reached| *is_reached = true);
    while let Some((pos, first)) = waiting.pop_front() {
        for &key in &keys {
            let (first, mut end) = (first.unwrap_or(key), pos);
            for spot in track(view, pos, key) {
                if spot != me && is_goal(spot) {
                    return Some((first, spot));
                }
                end = spot;
            }
            if !reached.get(end) {
                reached.update(end, |is_reached| *is_reached = true);
                waiting.push_back((end, Some(first)));
            }
        }
    }
    None
}

#[derive(Clone, Copy, Default)]
struct Note {
    is_trodden: bool,
    /// It has been next to the player, so if it is blank it is rock.
    is_touched: bool,
    /// It has been in sight on a screen. A sprint reveals tiles without showing their gold.
    is_inspected: bool,
    has_gold: bool,
}

/// What a player can remember from their screens, beyond the tiles.
#[derive(Default)]
pub struct Memory {
    notes: Layer<Note>,
    last_seen_at: Option<Pos>,
}

impl Memory {
    /// Takes in a screen.
    pub fn observe(&mut self, view: &View) {
        if self.notes.size != view.size() {
            *self = Self { notes: Layer::new(view.size()), last_seen_at: None };
        }
        let Some(me) = view.me() else { return };
        for pos in view.size().positions().filter(|pos| view.is_in_sight(*pos)) {
            let has_gold = view.occupant(pos) == Some(Occupant::Gold);
            self.notes.update(pos, |note| (note.is_inspected, note.has_gold) = (true, has_gold));
        }
        let from = self.last_seen_at.replace(me).unwrap_or(me);
        let sprint = |way| track(view, from, Move::Sprint(way)).collect::<Vec<_>>();
        let passed = Direction::ALL.into_iter().map(sprint).find(|spots| spots.last() == Some(&me));
        for pos in passed.into_iter().flatten().chain([me]) {
            self.notes.update(pos, |note| {
                (note.is_trodden, note.is_inspected, note.has_gold) = (true, true, false)
            });
            Direction::ALL
                .iter()
                .for_each(|way| self.notes.update(pos.step(*way), |note| note.is_touched = true));
        }
    }

    /// Whether a pile lay there when the spot was last in sight.
    pub fn has_gold(&self, pos: Pos) -> bool {
        self.notes.get(pos).has_gold
    }

    /// Whether going to this spot may show something new.
    pub fn is_unexplored(&self, view: &View, pos: Pos) -> bool {
        let is_unknown = |pos| {
            view.size().contains(pos)
                && view.tile(pos) == Tile::Rock
                && !self.notes.get(pos).is_touched
        };
        (view.tile(pos) == Tile::Room && !self.notes.get(pos).is_inspected)
            || Direction::ALL.iter().any(|way| is_unknown(pos.step(*way)))
    }

    pub(crate) fn is_trodden(&self, pos: Pos) -> bool {
        self.notes.get(pos).is_trodden
    }

    /// Starts looking again from scratch.
    pub(crate) fn forget(&mut self) {
        *self = Self::default();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::shown;

    #[test]
    fn a_route_goes_round_walls_and_sprints_only_if_it_may() {
        let client = shown("@....|.\n-----#.");
        let is_goal = |pos| pos == Pos { row: 0, column: 6 };
        let first_key =
            |may_sprint| route(client.view(), may_sprint, is_goal).map(|(key, _)| key.key());
        assert_eq!([first_key(false), first_key(true)], [Some('l'), Some('L')]);
        assert_eq!(route(shown("@.|....").view(), true, is_goal), None);
    }

    #[test]
    fn gold_is_remembered_until_its_spot_is_seen_empty() {
        let (mut memory, pile) = (Memory::default(), Pos::default());
        let mut remembers = |screen| {
            memory.observe(shown(screen).view());
            memory.has_gold(pile)
        };
        assert_eq!(["*.@#", "..#@", "..@#"].map(&mut remembers), [true, true, false]);
    }

    #[test]
    fn a_passage_that_was_sprinted_along_is_explored() {
        let mut memory = Memory::default();
        memory.observe(shown("@#    \n      ").view());
        let client = shown("###@  \n    # ");
        memory.observe(client.view());
        let positions =
            client.view().size().positions().filter(|pos| client.view().tile(*pos).is_spot());
        let unexplored: Vec<_> =
            positions.filter(|pos| memory.is_unexplored(client.view(), *pos)).collect();
        assert_eq!(unexplored, [Pos { row: 1, column: 4 }]);
    }
}
