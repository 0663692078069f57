//! What one player knows.

mod picture;
mod roster;

pub(crate) use picture::Square;
pub use picture::{Occupant, View, Wait};
