//! Reads a micro:bit v1's LEDs from QEMU's trace of its pins and its timers.
//!
//! The LEDs are wired as 3 rows of 9, and one row is driven at a time. The brightest are lit as a
//! row begins, and each dimmer level when a timer says, so that all go out together.

/// The rows of LEDs from the top, each from 0 for dark to 9.
pub type Picture = [[u8; 5]; 5];

// Registers, by their offsets.
const SET_PINS: u32 = 0x508;
const CLEAR_PINS: u32 = 0x50c;
const NEXT_LEVEL_AT: u32 = 0x544;

const FIRST_COLUMN_PIN: usize = 4;
const FIRST_ROW_PIN: u32 = 13;
const TICKS_IN_A_ROW: u32 = 375;

/// The board's wiring: the row and the column that drive each LED, counted from 1.
const WIRING: [[(usize, usize); 5]; 5] = [
    [(1, 1), (2, 4), (1, 2), (2, 5), (1, 3)],
    [(3, 4), (3, 5), (3, 6), (3, 7), (3, 8)],
    [(2, 2), (1, 9), (2, 3), (3, 9), (2, 1)],
    [(1, 8), (1, 7), (1, 6), (1, 5), (1, 4)],
    [(3, 3), (2, 7), (3, 1), (2, 6), (3, 2)],
];

type Row = [u8; 9];

#[derive(Default)]
pub(crate) struct Display {
    /// How many rows have been driven.
    pub(crate) scans: u64,
    row: usize,
    lit: Row,
    /// For how many ticks the LEDs that are lit next will stay so.
    next_ticks: Option<u32>,
    rows: [Row; 3],
    /// A bit for each row that has been driven as in `rows` since that last changed.
    confirmed: u8,
    shown: [Row; 3],
}

impl Display {
    pub(crate) fn picture(&self) -> Picture {
        WIRING.map(|leds| leds.map(|(row, column)| self.shown[row - 1][column - 1]))
    }

    pub(crate) fn read(&mut self, line: &str) {
        let hex = |word: &str| u32::from_str_radix(word.trim_start_matches("0x"), 16).unwrap_or(0);
        match Vec::from_iter(line.split(' '))[..] {
            ["nrf51_gpio_write", "offset", offset, "value", pins] => match hex(offset) {
                SET_PINS => self.set_pins(hex(pins)),
                CLEAR_PINS => self.clear_pins(hex(pins)),
                _ => {}
            },
            ["nrf51_timer_write", "timer", "1", "write", "addr", offset, "data", tick, ..]
                if hex(offset) == NEXT_LEVEL_AT =>
            {
                self.next_ticks = TICKS_IN_A_ROW.checked_sub(hex(tick));
            }
            _ => {}
        }
    }

    fn set_pins(&mut self, pins: u32) {
        let row = (pins >> FIRST_ROW_PIN).trailing_zeros() as usize;
        if row >= self.rows.len() {
            return;
        }
        // On a busy machine, a row may end before QEMU has lit its dimmest LEDs.
        if self.next_ticks.is_none() {
            self.end_row();
        }
        self.scans += 1;
        self.row = row;
        self.lit = Row::default();
        self.next_ticks = Some(TICKS_IN_A_ROW);
    }

    /// A picture counts once all its rows have been seen, so none is half of each of two.
    fn end_row(&mut self) {
        if self.rows[self.row] != self.lit {
            self.rows[self.row] = self.lit;
            self.confirmed = 0;
        }
        self.confirmed |= 1 << self.row;
        if self.confirmed == 0b111 {
            self.shown = self.rows;
        }
    }

    fn clear_pins(&mut self, pins: u32) {
        let Some(ticks) = self.next_ticks.take() else { return };
        // Each level is lit for 1.9 times as long as the one below it.
        let level = f64::from(ticks).log(1.9) as u8;
        for (column, lit) in self.lit.iter_mut().enumerate() {
            if pins >> (FIRST_COLUMN_PIN + column) & 1 == 1 {
                *lit = level;
            }
        }
    }
}
