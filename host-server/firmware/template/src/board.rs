//! A pretend board for QEMU, to be replaced by your own. It presses a few buttons, and then prints
//! its screen as an SVG picture and switches off.

use cortex_m as _;
use embedded_graphics::framebuffer::{Framebuffer, buffer_size};
use embedded_graphics::image::GetPixel;
use embedded_graphics::pixelcolor::{BinaryColor, raw::LittleEndian, raw::RawU1};
use embedded_graphics::prelude::*;
use nuggets_core::map::Direction;
use nuggets_core::{Millis, Move};
use semihosting::{print, println};

const FRAME_MS: Millis = 100;
/// One for each frame.
const BUTTONS: &[u8] = b"hhhhhhhhjjllllljjjjjllll......";

type Screen =
    Framebuffer<BinaryColor, RawU1, LittleEndian, 128, 64, { buffer_size::<BinaryColor>(128, 64) }>;

pub struct Board {
    /// Any `DrawTarget` will do, such as an SSD1306's.
    pub screen: Screen,
    frames: usize,
}

impl Board {
    pub const fn new() -> Self {
        Self { screen: Screen::new(), frames: 0 }
    }

    /// Use the chip's random number generator, or the time of the first press.
    pub fn random(&mut self) -> u64 {
        core::hint::black_box(7)
    }

    pub fn millis(&self) -> Millis {
        self.frames as Millis * FRAME_MS
    }

    pub fn button(&mut self) -> Option<Direction> {
        Move::from_key((*BUTTONS.get(self.frames)?).into()).map(Move::direction)
    }

    pub fn show_and_sleep(&mut self) {
        self.frames += 1;
        if self.frames < BUTTONS.len() {
            return;
        }
        println!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="-2 -2 132 68" width="528">"#);
        println!(r##"<path d="M-2-2h132v68H-2z"/><path fill="#8df" d=""##);
        for Point { x, y } in self.screen.bounding_box().points() {
            if self.screen.pixel(Point { x, y }) == Some(BinaryColor::On) {
                print!("M{x} {y}h1v1h-1z");
            }
        }
        println!(r#""/></svg>"#);
        semihosting::process::exit(0)
    }
}
