//! The two long classic messages: the display and the summary.

use super::BufferTooSmall;
use super::classic::Reply;
use crate::bits;
use crate::bytes::Writer;
use crate::capacity::Capacity;
use crate::game::{Letter, MAX_PLAYERS, Name};
use crate::round::{Round, Standing};
use core::fmt;

const HEADING: &str = "GAME OVER:\n";
const LONGEST_ROW: usize = "A 0123456789 \n".len() + Name::MAX_BYTES;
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
        let (game, grid) = (&self.game, self.map().grid());
        Reply::Display(&[]).emit(out);
        let text = out.claim(grid.size.cells());
        let memory = viewer.map(|letter| game.memory(letter));
        grid.draw(text, |rank| memory.map_or(u32::MAX, |memory| bits::window(memory, rank)));
        let mut place = |pos, symbol| {
            if let Some(cell) = text.get_mut(grid.size.cell(pos)) {
                *cell = symbol;
            }
        };
        for pos in game.piles_seen(viewer) {
            place(pos, b'*');
        }
        for (letter, pos) in game.players_seen(viewer) {
            place(pos, if Some(letter) == viewer { b'@' } else { letter.to_char() as u8 });
        }
    }

    pub(crate) fn emit_summary(&self, out: &mut Writer<'_>) {
        Reply::Quit(HEADING.as_bytes()).emit(out);
        for row in self.standings() {
            emit_row(row, out);
        }
    }
}

fn emit_row(row: Standing<'_>, out: &mut Writer<'_>) {
    out.u8(row.letter.to_char() as u8);
    out.spaced_decimal(row.purse.into(), 10);
    out.text(" ");
    out.text(row.name);
    out.text("\n");
}

pub(crate) fn write_summary<'a>(
    mut rows: impl Iterator<Item = Standing<'a>>,
    text: &mut dyn fmt::Write,
) -> fmt::Result {
    text.write_str(HEADING)?;
    rows.try_for_each(|row| {
        let mut buffer = [0; LONGEST_ROW];
        let mut out = Writer::new(&mut buffer);
        emit_row(row, &mut out);
        text.write_str(out.written().and_then(|row| str::from_utf8(row).ok()).ok_or(fmt::Error)?)
    })
}
