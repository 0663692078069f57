//! The two long classic messages: the display and the summary.

use super::BufferTooSmall;
use super::classic::Reply;
use crate::bytes::Writer;
use crate::capacity::Capacity;
use crate::game::{DrawKnown, Game, Letter};
use crate::round::{Round, Standing};
use core::fmt;

const HEADING: &str = "GAME OVER:\n";
const ROW_START: usize = "A 0123456789 ".len();

pub(crate) const fn longest_summary<C: Capacity>() -> usize {
    let row = ROW_START + C::LIMITS.name_bytes + "\n".len();
    "QUIT ".len() + HEADING.len() + C::LIMITS.players * row
}

pub(crate) const fn display_len(cells: usize) -> usize {
    "DISPLAY\n".len() + cells
}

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
        self.emit_display(viewer, true, &mut out, Game::draw_known);
        Ok(out.len())
    }

    /// The text that ends the game: `GAME OVER:` and a row for each player.
    pub fn summary(&self) -> impl fmt::Display {
        fmt::from_fn(|f| {
            let mut result = Ok(());
            write_summary(self.standings(), &mut |piece| {
                result = result.and_then(|()| f.write_str(piece))
            });
            result
        })
    }

    pub(crate) const fn display_len(&self) -> usize {
        display_len(self.game.map.size().cells())
    }

    pub(crate) fn emit_display(
        &self,
        viewer: Option<Letter>,
        shows_piles: bool,
        out: &mut Writer<'_>,
        mut draw_known: impl DrawKnown<C>,
    ) {
        Reply::Display(&[]).emit(out);
        let text = out.claim(self.map().size().cells());
        draw_known(&self.game, viewer, text);
        self.game.draw_occupants(viewer, shows_piles, text);
        if let Some(heist) = self.heist() {
            heist.draw(&self.game, viewer, text);
        }
    }

    pub(crate) fn emit_summary(&self, out: &mut Writer<'_>) {
        out.text("QUIT ");
        write_summary(self.standings(), &mut |piece| out.text(piece));
    }
}

/// Hands `put` the summary piece by piece. `fmt` would do it too, in a kilobyte more of flash.
// Not inlined: that saves 224 bytes of flash on a Cortex-M0 with sync and quests.
#[cfg_attr(target_os = "none", inline(never))]
pub(crate) fn write_summary<'a>(
    rows: impl Iterator<Item = Standing<'a>>,
    put: &mut dyn FnMut(&str),
) {
    put(HEADING);
    for row in rows {
        let mut start = [b' '; ROW_START];
        let mut out = Writer::new(&mut start);
        out.u8(row.letter.to_char() as u8);
        out.spaced_decimal(row.purse.into(), 10);
        start.iter().for_each(|byte| put(char::from(byte & 0x7f).encode_utf8(&mut [0; 4])));
        put(row.name);
        put("\n");
    }
}
