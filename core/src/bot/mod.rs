//! Routes over a view.

mod memory;
mod router;

pub use memory::Memory;
pub use router::{Gait, Route, Router};
