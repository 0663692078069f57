//! What a player can recall from their screens, beyond the tiles.

use crate::bits;
use crate::buffer::Empty;
use crate::capacity::{Capacity, Desktop};
use crate::game::Move;
use crate::map::{Direction, Pos, Size, Tile};
use crate::view::{Occupant, Viewpoint};
use core::fmt;

/// Where a player has looked, and the piles that they saw: a bit for each cell, and a short list.
#[derive(Clone)]
pub struct Memory<C: Capacity = Desktop> {
    size: Size,
    /// For a blank, that it has been next to the player, and so is rock. For any other tile, that it has
    /// been in sight on a screen: a sprint reveals tiles without showing their gold.
    checked: C::Cells<u32>,
    piles: C::Piles<Pos>,
    last_seen_at: Option<Pos>,
    /// Rises with each pile that comes into the list.
    pub(super) piles_noticed: u8,
    /// Whether only standing on a spot checks it.
    is_thorough: bool,
}

impl<C: Capacity> Default for Memory<C> {
    fn default() -> Self {
        const { Self::new() }
    }
}

impl<C: Capacity> Memory<C> {
    /// A memory of nothing.
    pub const fn new() -> Self {
        Self {
            size: Size { rows: 0, columns: 0 },
            checked: Empty::EMPTY,
            piles: Empty::EMPTY,
            last_seen_at: None,
            piles_noticed: 0,
            is_thorough: false,
        }
    }

    /// Forgets everything, as for a new round.
    pub fn clear(&mut self) {
        self.checked.clear();
        self.piles.clear();
        self.size = Size::default();
        self.last_seen_at = None;
        self.is_thorough = false;
    }

    /// Takes in what is on the screen now.
    pub fn observe(&mut self, view: &impl Viewpoint) {
        let size = view.size();
        if self.size != size {
            self.clear();
            self.size = size;
            let _fits = self.checked.resize(size.cells().div_ceil(32), 0);
        }
        let Some(me) = view.me() else { return };
        let from = self.last_seen_at.replace(me).unwrap_or(me);
        let sprint = |way: &Direction| view.track(from, Move::Sprint(*way));
        let way = Direction::ALL.iter().find(|way| from != me && sprint(way).last() == Some(me));
        for pos in way.into_iter().flat_map(sprint).chain([me]) {
            self.piles.retain(|pile| *pile != pos);
            self.check(pos);
            let around = Direction::ALL.iter().map(|way| pos.step(*way));
            around.filter(|near| view.tile(*near) == Tile::Rock).for_each(|near| self.check(near));
        }
        if !self.is_thorough {
            view.look(|pos| {
                if !self.is_checked(pos) && view.tile(pos) != Tile::Rock {
                    self.check(pos);
                }
            });
        }

        let mut still_there = [0; 8];
        for (pos, _) in view.occupants().filter(|(_, occupant)| *occupant == Occupant::Gold) {
            let index = self.piles.iter().position(|pile| *pile == pos);
            bits::insert(&mut still_there, index.unwrap_or(self.piles.len()));
            if index.is_none()
                && self.piles.len() < view.most_piles()
                && self.piles.push(pos).is_ok()
            {
                self.piles_noticed = self.piles_noticed.wrapping_add(1);
            }
        }
        let mut indices = 0..;
        self.piles.retain(|pile| {
            indices.next().is_some_and(|index| bits::contains(&still_there, index))
                || !view.is_surely_in_sight(*pile)
        });
    }

    /// The piles that lay there when their spots were last in sight.
    pub fn piles(&self) -> &[Pos] {
        &self.piles
    }

    /// Whether going to this spot may show something new.
    pub fn is_unexplored(&self, view: &impl Viewpoint, pos: Pos) -> bool {
        !self.is_all_checked_around(pos)
            && (self.is_unchecked(view, pos, Tile::Room) || self.is_frontier(view, pos))
    }

    /// Whether a spot that isn't known yet may lie next to this one.
    pub(super) fn is_frontier(&self, view: &impl Viewpoint, pos: Pos) -> bool {
        !self.is_all_checked_around(pos)
            && Direction::ALL.iter().any(|way| self.is_unchecked(view, pos.step(*way), Tile::Rock))
    }

    /// Whether a tile and its eight neighbours are all checked. A search asks about every spot
    /// that it passes, and this settles most of them without a look at the view.
    #[inline(always)]
    fn is_all_checked_around(&self, pos: Pos) -> bool {
        let (left, row) = (self.size.cell(pos).wrapping_sub(1), self.size.stride());
        let has_three = |start: usize| match self.checked.get(start / 32) {
            Some(word) if start % 32 <= 32 - 3 => word >> (start % 32) & 0b111 == 0b111,
            _ => bits::window(&self.checked, start) & 0b111 == 0b111,
        };
        has_three(left.wrapping_sub(row)) && has_three(left) && has_three(left.wrapping_add(row))
    }

    fn is_checked(&self, pos: Pos) -> bool {
        bits::contains(&self.checked, self.size.cell(pos))
    }

    fn is_unchecked(&self, view: &impl Viewpoint, pos: Pos, tile: Tile) -> bool {
        self.size.contains(pos) && !self.is_checked(pos) && view.tile(pos) == tile
    }

    /// For when all is explored and gold is left: it was dropped later, or a server never showed
    /// it. The first time, every room spot is to be stood on. The next, it starts from nothing.
    pub(super) fn search_again(&mut self, view: &impl Viewpoint) {
        if core::mem::replace(&mut self.is_thorough, true) {
            return self.clear();
        }
        for pos in self.size.positions().filter(|pos| view.tile(*pos) == Tile::Room) {
            bits::remove(&mut self.checked, self.size.cell(pos));
        }
    }

    fn check(&mut self, pos: Pos) {
        if self.size.contains(pos) {
            bits::insert(&mut self.checked, self.size.cell(pos));
        }
    }
}

impl<C: Capacity> fmt::Debug for Memory<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Memory").field("piles", &self.piles()).finish_non_exhaustive()
    }
}
