//! The handheld on a BBC micro:bit. Alone, it also has a terminal on its USB socket. With A held at
//! power-on it hosts a second board, and with B it joins one, through the pads 0, 1 and GND.
//!
//! The target picks the board: `thumbv6m-none-eabi` is the v1, `thumbv7em-none-eabihf` the v2.

#![no_std]
#![no_main]

mod board;
mod inbox;
mod panel;
#[cfg_attr(target_abi = "eabi", path = "v1.rs")]
#[cfg_attr(target_abi = "eabihf", path = "v2.rs")]
mod version;

use board::{Microbit, Serial};
use microbit::hal::gpio::{Disconnected, Level, Pin};
use microbit::hal::{Clocks, Rng, Timer};
use nuggets_handheld::{Buttons, Guest, Handheld};
use nuggets_serial::Line;

/// Of the stack in `link/memory.x`, what calls and the link leave for the game.
const GAME_BYTES: usize = 10 * 1024 + 512;

const _: () = assert!(
    size_of::<Handheld>() <= GAME_BYTES,
    "the map and the quest book are too large for this board's RAM"
);

#[cortex_m_rt::entry]
fn main() -> ! {
    let parts = microbit::Board::take().expect("nothing else takes it");
    panel::start(parts.TIMER1, parts.display_pins, parts.buttons);
    // The internal oscillator is too rough for a UART.
    Clocks::new(parts.CLOCK).enable_ext_hfosc();
    let mut board = Microbit::new(Timer::periodic(parts.TIMER0), Rng::new(parts.RNG));

    let uart = cfg_select! {
        target_abi = "eabi" => parts.UART0,
        _ => parts.UARTE0,
    };
    // Each role sends on another pad, so the wires needn't cross.
    let (pad_0, pad_1) = (parts.edge.e00.degrade(), parts.edge.e01.degrade());
    match panel::buttons() {
        Buttons { a: true, b: false } => host(&mut board, version::start(uart, pads(pad_0, pad_1))),
        Buttons { a: false, b: true } => join(&mut board, version::start(uart, pads(pad_1, pad_0))),
        _ => {
            board.terminal = Some(Serial(version::start(uart, parts.uart.into())));
            play_alone(&mut board)
        }
    }
}

fn pads(sending: Pin<Disconnected>, receiving: Pin<Disconnected>) -> version::Pins {
    let (txd, rxd) = (sending.into_push_pull_output(Level::High), receiving.into_floating_input());
    version::Pins { txd, rxd, cts: None, rts: None }
}

// The three are not inlined, and keep their state on the stack, as the RAM has room for only one.

#[inline(never)]
fn play_alone(board: &mut Microbit) -> ! {
    const { Handheld::new() }.run(board)
}

#[inline(never)]
fn host(board: &mut Microbit, sender: version::Sender) -> ! {
    const { Handheld::new() }.host(board, Line::for_short_frames(Serial(sender)))
}

#[inline(never)]
fn join(board: &mut Microbit, sender: version::Sender) -> ! {
    const { Guest::new() }.run(board, Line::for_short_frames(Serial(sender)))
}

/// There is no console to tell, and a new round is better than a dead board.
#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    cortex_m::peripheral::SCB::sys_reset()
}
