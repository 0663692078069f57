//! Runs each image as a user would, and plays against it.

mod console;
mod handheld;
mod lan;
mod leds;
mod pico;
mod process;
mod real;
mod serve;
mod stacks;
mod switch;
mod twin;
