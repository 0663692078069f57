//! The two long classic messages: the display and the summary.

use super::BufferTooSmall;
use super::classic::Reply;
use crate::bytes::Writer;
use crate::capacity::Capacity;
use crate::game::{Letter, MAX_PLAYERS, Name};
use crate::round::{Round, Standing};
use core::fmt;

const HEADING: &str = "GAME OVER:\n";
const ROW_START: usize = "A 0123456789 ".len();
const LONGEST_ROW: usize = ROW_START + Name::MAX_BYTES + "\n".len();
pub(crate) const LONGEST_SUMMARY: usize = "QUIT ".len() + HEADING.len() + MAX_PLAYERS * LONGEST_ROW;

impl<C: Capacity> Round<C> {
    /// Writes the `DISPLAY` message for a player, or with `None` for the spectator, and returns
    /// its length.
    ///
    /// # Errors
    /// If it doesn't fit `buffer`.
    pub fn write_display(
        &self,
        viewer: Option<Letter>,
        buffer: &mut [u8],
    ) -> Result<usize, BufferTooSmall> {
        BufferTooSmall::check(buffer, self.display_len())?;
        let mut out = Writer::new(buffer);
        self.emit_display(viewer, &mut out);
        Ok(out.len())
    }

    /// The text that ends the game: `GAME OVER:` and a row for each player.
    pub fn summary(&self) -> impl fmt::Display {
        fmt::from_fn(|f| write_summary(self.standings(), f))
    }

    pub(crate) fn display_len(&self) -> usize {
        "DISPLAY\n".len() + self.map().size().cells()
    }

    pub(crate) fn emit_display(&self, viewer: Option<Letter>, out: &mut Writer<'_>) {
        Reply::Display(&[]).emit(out);
        self.game.draw(viewer, out.claim(self.map().size().cells()));
    }

    pub(crate) fn emit_summary(&self, out: &mut Writer<'_>) {
        Reply::Quit(HEADING.as_bytes()).emit(out);
        for row in self.standings() {
            out.bytes(&row_start(row));
            out.text(row.name);
            out.text("\n");
        }
    }
}

/// All that comes before the name, which is ASCII.
fn row_start(row: Standing<'_>) -> [u8; ROW_START] {
    let mut start = [b' '; ROW_START];
    let mut out = Writer::new(&mut start);
    out.u8(row.letter.to_char() as u8);
    out.spaced_decimal(row.purse.into(), 10);
    start
}

pub(crate) fn write_summary<'a>(
    mut rows: impl Iterator<Item = Standing<'a>>,
    text: &mut dyn fmt::Write,
) -> fmt::Result {
    text.write_str(HEADING)?;
    rows.try_for_each(|row| {
        row_start(row).iter().try_for_each(|byte| text.write_char((*byte).into()))?;
        text.write_str(row.name)?;
        text.write_char('\n')
    })
}
