//! The topics of a timed round. They came with version 2, so each has a length.

use super::topics::Topic;
use crate::bytes::{Reader, Writer};
use crate::game::Clock;

impl Clock {
    pub(super) fn parse(mut fields: Reader<'_>) -> Option<Self> {
        Some(Self { seconds_left: fields.u16()?, seconds: fields.u16()? })
    }

    pub(crate) fn emit(self, out: &mut Writer<'_>) {
        Topic::Clock.emit_tag(out);
        out.measured(|out| {
            out.u16(self.seconds_left);
            out.u16(self.seconds);
        });
    }
}
