//! A picture for the LEDs, and text on them.

use core::fmt::{self, Write};
use nuggets_core::Millis;
use tiny_led_matrix::Render;

pub(super) const SIDE: usize = 5;

// Each level is lit for about twice as long as the one below it.
pub(super) const DIM: u8 = 4;
pub(super) const MEDIUM: u8 = 7;
pub(super) const BRIGHT: u8 = 9;

const COLUMN_MS: Millis = 90;
/// A letter and the gap after it.
const LETTER_COLUMNS: usize = SIDE + 1;

/// The rows of LEDs from the top, each from 0 for dark to 9. It prints as those digits, with `.`
/// for 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Leds(pub [[u8; SIDE]; SIDE]);

impl Leds {
    pub(super) const DARK: Self = Self([[0; _]; _]);

    pub(super) fn from_fn(level: impl Fn(usize, usize) -> u8) -> Self {
        Self(core::array::from_fn(|row| core::array::from_fn(|column| level(row, column))))
    }

    pub(super) fn letter(letter: u8) -> Self {
        Self::from_fn(|row, column| letter_level(letter, row, column))
    }

    /// How long `text` takes to come in from the right and leave on the left.
    pub(super) fn scroll_ms(text: &str) -> Millis {
        ((text.len() + 1) * LETTER_COLUMNS) as Millis * COLUMN_MS
    }

    pub(super) fn scrolling(text: &str, age: Millis) -> Self {
        let scrolled = (age / COLUMN_MS) as usize;
        Self::from_fn(|row, column| {
            let Some(along) = (scrolled + column).checked_sub(SIDE) else { return 0 };
            let letter = text.as_bytes().get(along / LETTER_COLUMNS);
            letter.map_or(0, |letter| letter_level(*letter, row, along % LETTER_COLUMNS))
        })
    }

    /// A dot that runs to and fro along the bottom row, where the wires are clipped on.
    pub(super) fn searching(now: Millis) -> Self {
        let mut leds = Self::DARK;
        leds.0[SIDE - 1][((now / 150 % 8) as usize).abs_diff(4)] = BRIGHT;
        leds
    }
}

fn letter_level(letter: u8, row: usize, column: usize) -> u8 {
    if column < SIDE {
        microbit_text::font::character(letter).brightness_at(column, row)
    } else {
        0
    }
}

impl Render for Leds {
    fn brightness_at(&self, x: usize, y: usize) -> u8 {
        self.0[y][x]
    }
}

impl fmt::Display for Leds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for row in self.0 {
            for level in row {
                f.write_char(if level == 0 { '.' } else { char::from(b'0' + level) })?;
            }
            f.write_char('\n')?;
        }
        Ok(())
    }
}
