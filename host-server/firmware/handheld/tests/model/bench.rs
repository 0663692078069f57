//! A board that is all in memory.

use embedded_io::{ErrorType, Read, ReadReady, Write};
use nuggets_core::Millis;
use nuggets_firmware_checks::ScrollReader;
use nuggets_handheld::{Board, Buttons, Leds};
use std::collections::VecDeque;
use std::convert::Infallible;

pub const A: Buttons = Buttons { a: true, b: false };
pub const BOTH: Buttons = Buttons { a: true, b: true };

pub fn terminal() -> vt100::Parser {
    vt100::Parser::new(24.try_into().unwrap(), 80.try_into().unwrap(), 0)
}

pub struct Bench {
    pub now: Millis,
    seed: u64,
    pub typed: VecDeque<u8>,
    pub terminal: vt100::Parser,
    pub bytes_sent: usize,
    /// Down until they are next read. `None` on a board that has none.
    pub buttons: Option<Buttons>,
    pub leds: Leds,
    pub scroll: ScrollReader,
}

impl Bench {
    pub fn new(seed: u64) -> Self {
        Self {
            now: 0,
            seed,
            typed: VecDeque::new(),
            terminal: terminal(),
            bytes_sent: 0,
            buttons: None,
            leds: Leds([[0; 5]; 5]),
            scroll: ScrollReader::default(),
        }
    }

    pub fn with_buttons(seed: u64) -> Self {
        Self { buttons: Some(Buttons::default()), ..Self::new(seed) }
    }

    pub fn text(&self) -> String {
        self.terminal.screen().contents()
    }
}

impl ErrorType for Bench {
    type Error = Infallible;
}

impl ReadReady for Bench {
    fn read_ready(&mut self) -> Result<bool, Infallible> {
        Ok(!self.typed.is_empty())
    }
}

impl Read for Bench {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, Infallible> {
        Ok(std::io::Read::read(&mut self.typed, buffer).unwrap())
    }
}

impl Write for Bench {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, Infallible> {
        self.terminal.process(bytes);
        self.bytes_sent += bytes.len();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> Result<(), Infallible> {
        Ok(())
    }
}

impl Board for Bench {
    fn now(&mut self) -> Millis {
        self.now
    }

    fn seed(&mut self) -> u64 {
        self.seed += 1000;
        self.seed
    }

    fn sleep_until(&mut self, deadline: Option<Millis>) {
        self.now = deadline.expect("something is due");
    }

    fn buttons(&mut self) -> Option<Buttons> {
        self.buttons.as_mut().map(std::mem::take)
    }

    fn show(&mut self, leds: &Leds) {
        self.leds = *leds;
        self.scroll.read(leds.0);
    }
}
