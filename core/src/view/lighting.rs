//! Works out what is in sight from what a client has been shown.
//!
//! A line may pass between a pillar and a tile that was never seen. So it looks twice: once with
//! unknown tiles opaque, and once with them clear. What only the second look reaches is in doubt.

use super::picture::View;
use super::square::{Square, Visibility};
use super::storage::Storage;
use crate::map::{Pos, Size, Tile};
use crate::sight::Light;
use core::cell::Cell;

impl<const CELLS: usize, S: Storage> View<CELLS, S> {
    /// Marks what is, or may be, in sight. The server's answers on doubtful tiles are kept while
    /// the player is at `told_from`. `is_predicted`: the server has yet to send this view.
    pub(crate) fn light_around_me(
        &mut self,
        radius: Option<u16>,
        told_from: Option<Pos>,
        is_predicted: bool,
    ) {
        let (size, has_stayed) = (self.size(), told_from == self.me);
        self.edit_all(|square| {
            if square.occupant.is_some() && !is_predicted {
                square.sight = Visibility::In;
            } else if !(has_stayed && square.sight.is_told()) {
                square.sight = Visibility::Out;
            }
        });
        let Some(me) = self.me else { return };
        let squares = Cell::from_mut(self.squares.as_mut_slice()).as_slice_of_cells();
        let read =
            |cell: usize| squares.get(cell).map_or(Square::UNSEEN, |s| Square::unpack(s.get()));
        let write = |cell: usize, square: Square| {
            if let Some(slot) = squares.get(cell) {
                slot.set(square.pack());
            }
        };

        let is_clear = |cell| read(cell).tile == Tile::Room && read(cell).is_certain;
        Light { size, floor: is_clear, radius }.look(me, |cell| {
            let square = read(cell);
            // The server sends every tile in sight, so a blank in sight must be rock.
            let is_certain = square.is_certain || (square.tile == Tile::Rock && !is_predicted);
            write(cell, Square { sight: Visibility::In, is_certain, ..square });
        });

        let may_be_clear = |cell| match read(cell) {
            Square { is_certain: true, tile, .. } => tile == Tile::Room,
            Square { tile, sight, .. } => tile != Tile::Rock || sight != Visibility::In,
        };
        Light { size, floor: may_be_clear, radius }.look(me, |cell| {
            let square = read(cell);
            // If a tile is in sight, so is each tile exactly on the line to it: none can be blank.
            let is_shown = |cell| read(cell).tile != Tile::Rock;
            if square.sight == Visibility::Out
                && is_shown(cell)
                && centres_between(size, me, size.pos(cell)).all(is_shown)
            {
                write(cell, Square { sight: Visibility::Doubtful, ..square });
            }
        });
    }

    /// The cells that only the server can say are in sight or not.
    pub(crate) fn doubts(&self) -> impl Iterator<Item = usize> {
        let squares = self.squares.iter().copied().map(Square::unpack).enumerate();
        squares.filter(|(_, square)| square.sight == Visibility::Doubtful).map(|(cell, _)| cell)
    }

    pub(crate) fn settle_doubt(&mut self, cell: usize, is_in_sight: bool) {
        if let Some(square) = self.squares.get_mut(cell) {
            let told = if is_in_sight { Visibility::ToldIn } else { Visibility::ToldOut };
            Square::edit(square, |square| square.sight = told);
        }
    }
}

/// The cells whose centres lie on the line from `a` to `b`, but for its ends.
fn centres_between(size: Size, a: Pos, b: Pos) -> impl Iterator<Item = usize> {
    let (mut steps, mut rest) = (a.row.abs_diff(b.row), a.column.abs_diff(b.column));
    while let Some(remainder) = steps.checked_rem(rest) {
        steps = rest;
        rest = remainder;
    }
    let (a, b, steps) = (size.cell(a), size.cell(b), usize::from(steps));
    let stride = a.abs_diff(b).checked_div(steps).unwrap_or(0);
    (1..steps).map(move |step| a.min(b) + step * stride)
}
