//! The chosen game and nothing else. It is never run: its size is the game's flash and statics.

#![no_std]
#![no_main]

use core::hint::black_box;
use nuggets_probe::chosen::{BUFFER_BYTES, CHOICES, Chosen, setup};
use nuggets_probe::{Host, Turn, play};
use static_cell::ConstStaticCell;
#[cfg(target_arch = "arm")]
use {cortex_m as _, cortex_m_rt::entry};
#[cfg(target_arch = "riscv32")]
use {riscv as _, riscv_rt::entry};

static GAME: ConstStaticCell<Chosen> = ConstStaticCell::new(Chosen::new());
static BUFFER: ConstStaticCell<[u8; BUFFER_BYTES]> = ConstStaticCell::new([0; _]);

struct Opaque;

impl Host for Opaque {
    fn send(&mut self, to: u16, datagram: &[u8]) {
        black_box((to, datagram));
    }

    fn show(&mut self, value: u32) {
        black_box(value);
    }
}

/// Where the chip starts.
#[entry]
fn main() -> ! {
    let (game, buffer) = (GAME.take(), BUFFER.take());
    loop {
        let turn = black_box((Turn { now: 0, from: 0, len: 0 }, &mut buffer[..]));
        black_box(play(game, (setup, CHOICES), turn, &mut Opaque));
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {}
}
