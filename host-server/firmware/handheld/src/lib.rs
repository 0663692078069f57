//! A whole game of Nuggets against bots, on 25 LEDs and two buttons, or in a serial terminal.
//!
//! Implement [`Board`], and call [`Handheld::run`]. For two boards, one calls [`Handheld::host`] and
//! the other [`Guest::run`], each with its end of a [`Link`](nuggets_serial::Link).

#![no_std]

mod game;
mod guest;
mod handheld;
mod panel;
mod terminal;

/// From `build.rs`: the map, the book, and the capacity that fits them.
mod baked {
    include!(concat!(env!("OUT_DIR"), "/game.rs"));
}

pub use guest::Guest;
pub use handheld::Handheld;
pub use panel::{Buttons, Leds};

use embedded_io::{Read, ReadReady, Write};
use nuggets_core::Millis;

/// A serial port, a clock and a seed, and perhaps LEDs and buttons. The port must keep what arrives
/// while it is being written to, which can take 150 ms. Its errors count as noise.
pub trait Board: Read + ReadReady + Write {
    fn now(&mut self) -> Millis;
    /// New each time.
    fn seed(&mut self) -> u64;
    /// Returns at the deadline or when a byte is waiting, and perhaps sooner.
    fn sleep_until(&mut self, deadline: Option<Millis>);

    /// Those that have been down at any time since the last call; `None` if the board has none.
    fn buttons(&mut self) -> Option<Buttons> {
        None
    }

    /// Keeps these lit until the next call.
    fn show(&mut self, _leds: &Leds) {}
}
