//! A verdict, for people and for their tools.

mod junit;
mod table;
mod text;

pub(crate) use junit::junit;
pub(crate) use table::table;
pub(crate) use text::{rules, text};
