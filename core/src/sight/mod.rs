//! What can be seen from a spot.
//!
//! A line between two tile centres is blocked where it meets the centre of a tile that isn't a
//! room spot, or the segment that joins two such tiles side to side. [`line`] tests one line
//! against that rule, and [`field`] finds all the clear ones at once.

mod field;
mod light;
mod line;
mod on_map;
mod table;
#[cfg(test)]
mod tests;
mod viewer;

pub(crate) use light::{Eye, Floor, Light};
pub(crate) use viewer::Sight;
