//! Stands in for `quests.rs` in a build without them.

use crate::baked::Fitted;
use crate::pen::Pen;
use core::fmt::{self, Write};
use nuggets_core::Round;

pub(crate) const TAB_DOES: &str = "";

pub(crate) struct Announcer;

impl Announcer {
    pub(crate) const NEW: Self = Self;

    pub(crate) fn announce(&mut self, _: &Round<Fitted>, _: &mut Pen<'_>, _: u16) -> fmt::Result {
        Ok(())
    }
}

pub(crate) fn log(_: &Round<Fitted>, pen: &mut Pen<'_>) -> fmt::Result {
    pen.write_str("This image was built without quests.")
}

pub(crate) fn earnings(_: &Round<Fitted>, _: &mut Pen<'_>) -> fmt::Result {
    Ok(())
}
