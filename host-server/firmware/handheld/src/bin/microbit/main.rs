//! The handheld on a BBC micro:bit, through the serial port of its USB socket at 115,200 baud.
//!
//! The target picks the board: `thumbv6m-none-eabi` is the v1, `thumbv7em-none-eabihf` the v2.

#![no_std]
#![no_main]

mod clock;
mod inbox;
#[cfg_attr(target_abi = "eabi", path = "v1.rs")]
#[cfg_attr(target_abi = "eabihf", path = "v2.rs")]
mod version;

use clock::Clock;
use core::convert::Infallible;
use embedded_io::{ErrorType, Read, ReadReady, Write};
use nuggets_core::Millis;
use nuggets_handheld::{Board, Handheld};
use version::{Sender, hal};

struct Microbit {
    sender: Sender,
    clock: Clock,
    generator: hal::Rng,
}

impl ErrorType for Microbit {
    type Error = Infallible;
}

impl ReadReady for Microbit {
    fn read_ready(&mut self) -> Result<bool, Infallible> {
        Ok(!inbox::is_empty())
    }
}

impl Read for Microbit {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, Infallible> {
        let Some(first) = buffer.first_mut() else { return Ok(0) };
        *first = loop {
            match inbox::take(version::ARRIVAL) {
                Some(byte) => break byte,
                None => self.sleep_until(None),
            }
        };
        Ok(1)
    }
}

impl Write for Microbit {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, Infallible> {
        bytes.iter().for_each(|byte| self.sender.send(*byte));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> Result<(), Infallible> {
        Ok(())
    }
}

impl Board for Microbit {
    fn now(&mut self) -> Millis {
        self.clock.now()
    }

    fn seed(&mut self) -> u64 {
        self.generator.random_u64()
    }

    fn sleep_until(&mut self, deadline: Option<Millis>) {
        self.clock.sleep_until(deadline, inbox::is_empty);
    }
}

#[cortex_m_rt::entry]
fn main() -> ! {
    // `entry` hands this over as a `&'static mut`.
    static mut HANDHELD: Handheld = Handheld::new();

    let chip = hal::pac::Peripherals::take().expect("nothing else takes them");
    let (sender, timer, generator) = version::start(chip);
    HANDHELD.run(&mut Microbit { sender, clock: Clock::start(timer), generator })
}

/// There is no console to tell, and a new round is better than a dead board.
#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    cortex_m::peripheral::SCB::sys_reset()
}
