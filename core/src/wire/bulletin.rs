//! What a classic client is told of a heist. An `ERROR` is the only line of text that it shows.

use super::classic::Reply;
use crate::bytes::Writer;
use crate::capacity::Capacity;
use crate::game::Letter;
use crate::round::Round;

/// How each begins.
pub(crate) const BULLETIN: &[u8] = b"heist";

impl<C: Capacity> Round<C> {
    /// It is short enough to stand beside the status on 80 columns.
    pub(crate) fn emit_bulletin(&self, letter: Option<Letter>, out: &mut Writer<'_>) {
        let carried = letter.map_or(0, |letter| self.mode.carried(letter));
        Reply::Error(BULLETIN).emit(out);
        out.spaced_decimal(self.clock().map_or(0, |clock| clock.seconds_left.into()), 0);
        if carried > 0 {
            out.text("s: take");
            out.spaced_decimal(carried.into(), 0);
            out.text(" to camp *");
        } else {
            out.text("s: # in room is camp");
        }
    }
}
