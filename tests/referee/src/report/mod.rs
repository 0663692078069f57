//! A verdict, for people and for their tools.

mod gradescope;
mod junit;
mod spreadsheet;
mod table;
mod text;

pub(crate) use gradescope::gradescope;
pub(crate) use junit::junit;
pub(crate) use spreadsheet::csv;
pub(crate) use table::tables;
pub(crate) use text::{mark, rules, team, text};
