//! The handheld in virtual time, on models of a terminal, of LEDs and buttons, and of a radio.

mod bench;
mod leds;
mod screen;
mod together;
