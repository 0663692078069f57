//! What the handheld asks of a board: the serial port, the time, a seed and sleep.

use crate::{inbox, panel, version};
use core::convert::Infallible;
use embedded_io::{ErrorType, Read, ReadReady, Write};
use microbit::hal::timer::Periodic;
use microbit::hal::{Rng, Timer};
use microbit::pac::TIMER0;
use nuggets_core::Millis;
use nuggets_handheld::{Board, Buttons, Leds};

const TICKS_PER_MS: u64 = 1000;

/// The v1's only UART, at 115,200 baud.
pub struct Serial(pub version::Sender);

impl ErrorType for Serial {
    type Error = Infallible;
}

impl ReadReady for Serial {
    fn read_ready(&mut self) -> Result<bool, Infallible> {
        Ok(!inbox::is_empty())
    }
}

impl Read for Serial {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, Infallible> {
        let Some(first) = buffer.first_mut() else { return Ok(0) };
        *first = loop {
            match inbox::take(version::ARRIVAL) {
                Some(byte) => break byte,
                None => cortex_m::asm::wfi(),
            }
        };
        Ok(1)
    }
}

impl Write for Serial {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, Infallible> {
        bytes.iter().for_each(|byte| self.0.send(*byte));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> Result<(), Infallible> {
        Ok(())
    }
}

pub struct Microbit {
    /// `None` while the UART is on the pads.
    pub terminal: Option<Serial>,
    /// The one timer that has 32 bits on both boards. It goes round in 71 minutes.
    timer: Timer<TIMER0, Periodic>,
    ticks: u64,
    generator: Rng,
}

impl Microbit {
    pub fn new(mut timer: Timer<TIMER0, Periodic>, generator: Rng) -> Self {
        timer.start(u32::MAX);
        Self { terminal: None, timer, ticks: 0, generator }
    }
}

impl ErrorType for Microbit {
    type Error = Infallible;
}

impl ReadReady for Microbit {
    fn read_ready(&mut self) -> Result<bool, Infallible> {
        self.terminal.as_mut().map_or(Ok(false), Serial::read_ready)
    }
}

impl Read for Microbit {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, Infallible> {
        self.terminal.as_mut().map_or(Ok(0), |terminal| terminal.read(buffer))
    }
}

impl Write for Microbit {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, Infallible> {
        self.terminal.as_mut().map_or(Ok(bytes.len()), |terminal| terminal.write(bytes))
    }

    fn flush(&mut self) -> Result<(), Infallible> {
        Ok(())
    }
}

impl Board for Microbit {
    fn now(&mut self) -> Millis {
        // The low half of `ticks` is the last reading.
        self.ticks += u64::from(self.timer.read().wrapping_sub(self.ticks as u32));
        self.ticks / TICKS_PER_MS
    }

    fn seed(&mut self) -> u64 {
        self.generator.random_u64()
    }

    /// It needs no alarm, as the display interrupts at least every 6 ms.
    fn sleep_until(&mut self, deadline: Option<Millis>) {
        while inbox::is_empty() && self.now() < deadline.unwrap_or(Millis::MAX) {
            cortex_m::asm::wfi();
        }
    }

    fn buttons(&mut self) -> Option<Buttons> {
        Some(panel::buttons())
    }

    fn show(&mut self, leds: &Leds) {
        panel::show(leds);
    }
}
