//! Positions, tiles, the grid, and reading map text.

mod baked;
mod bare;
mod drawing;
mod error;
mod finder;
mod geometry;
mod grid;
mod parsed;
mod reach;
mod rooms;
mod source;
mod strip;
#[cfg(test)]
mod tests;
mod text;
mod tile;

pub use crate::capacity::MAX_CELLS;
pub use baked::Baked;
pub use bare::Map;
pub use error::MapError;
pub use geometry::{Direction, Pos, Size};
pub(crate) use grid::Grid;
pub use source::MapSource;
pub use text::{Character, MAX_FILE_BYTES, characters};
pub use tile::Tile;
