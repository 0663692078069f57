//! Positions, tiles, the grid, and reading map text.

mod baked;
mod bare;
mod drawing;
mod error;
mod finder;
mod geometry;
mod grid;
mod reach;
mod rooms;
mod strip;
#[cfg(test)]
mod tests;
mod text;
mod tile;

pub use crate::capacity::MAX_CELLS;
pub use baked::Baked;
pub use bare::Map;
pub(crate) use bare::Needs;
pub use error::MapError;
pub use geometry::{Direction, Pos, Size};
pub(crate) use grid::Grid;
pub use text::{Character, MAX_FILE_BYTES, characters};
pub use tile::Tile;
