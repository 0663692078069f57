//! Stands in for `quests.rs` in a build without them.

use super::pen::Pen;
use crate::baked::Fitted;
use core::fmt::{self, Write};
use nuggets_core::Round;

pub(super) const TAB_DOES: &str = "";

pub(super) struct Announcer;

impl Announcer {
    pub(super) const NEW: Self = Self;

    pub(super) fn announce(&mut self, _: &Round<Fitted>, _: &mut Pen<'_>, _: u16) -> fmt::Result {
        Ok(())
    }
}

pub(super) fn log(_: &Round<Fitted>, pen: &mut Pen<'_>) -> fmt::Result {
    pen.write_str("This image was built without quests.")
}

pub(super) fn earnings(_: &Round<Fitted>, _: &mut Pen<'_>) -> fmt::Result {
    Ok(())
}
