//! What a map is drawn on, and the dice that draw it.

use nuggets_core::map::{Pos, Size, Tile};
use std::ops::{Index, IndexMut};

pub(super) type Dice = rand_xoshiro::Xoshiro256StarStar;

pub(super) struct Canvas {
    pub(super) size: Size,
    pub(super) tiles: Vec<Tile>,
}

impl Canvas {
    pub(super) fn text(&self) -> String {
        let rows = self.tiles.chunks(self.size.columns.into());
        rows.flat_map(|row| row.iter().map(|tile| tile.symbol()).chain(['\n'])).collect()
    }

    fn offset(&self, pos: Pos) -> usize {
        usize::from(pos.row) * usize::from(self.size.columns) + usize::from(pos.column)
    }
}

impl Index<Pos> for Canvas {
    type Output = Tile;

    fn index(&self, pos: Pos) -> &Tile {
        if self.size.contains(pos) { &self.tiles[self.offset(pos)] } else { &Tile::Rock }
    }
}

impl IndexMut<Pos> for Canvas {
    fn index_mut(&mut self, pos: Pos) -> &mut Tile {
        let offset = self.offset(pos);
        &mut self.tiles[offset]
    }
}
