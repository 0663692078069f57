//! The micro:bit v1: an nRF51822, whose UART takes a byte at a time.

pub use nrf51_hal as hal;

use crate::inbox;
use core::cell::RefCell;
use cortex_m::interrupt::{Mutex, free};
use embedded_io::{Write, WriteReady};
use hal::gpio::{Level, p0};
use hal::pac::{Interrupt, Peripherals, TIMER0, UART0, interrupt};
use hal::uart::{Baudrate, Parity, Pins, Uart};
use hal::{Clocks, Rng, Timer};

pub const ARRIVAL: Interrupt = Interrupt::UART0;

static UART: Mutex<RefCell<Option<Uart<UART0>>>> = Mutex::new(RefCell::new(None));

fn with_uart<T>(work: impl FnOnce(&mut Uart<UART0>) -> T) -> Option<T> {
    free(|section| UART.borrow(section).borrow_mut().as_mut().map(work))
}

pub struct Sender(());

impl Sender {
    /// Bytes can still arrive while it waits.
    pub fn send(&mut self, byte: u8) {
        let try_once =
            |uart: &mut Uart<UART0>| uart.write_ready() == Ok(true) && uart.write(&[byte]).is_ok();
        while with_uart(try_once) == Some(false) {}
    }
}

pub fn start(chip: Peripherals) -> (Sender, Timer<TIMER0>, Rng) {
    // The internal oscillator is too rough for a UART.
    Clocks::new(chip.CLOCK).enable_ext_hfosc();
    let pins = p0::Parts::new(chip.GPIO);
    let txd = pins.p0_24.into_push_pull_output(Level::High).degrade();
    let rxd = pins.p0_25.into_floating_input().degrade();
    let pins = Pins { txd, rxd, cts: None, rts: None };
    let uart = Uart::new(chip.UART0, pins, Parity::EXCLUDED, Baudrate::BAUD115200);

    #[expect(unsafe_code, reason = "registers: the HAL has no call for the UART's interrupt")]
    // SAFETY: nothing uses the UART yet, and any byte may be sent.
    unsafe {
        let registers = &*UART0::ptr();
        registers.intenset.write(|bits| bits.rxdrdy().set());
        // The HAL waits for a first byte that it wrote while the UART was off, which QEMU ignores.
        registers.txd.write(|bits| bits.bits(0));
    }
    free(|section| UART.borrow(section).replace(Some(uart)));
    inbox::listen(ARRIVAL);
    (Sender(()), Timer::new(chip.TIMER0), Rng::new(chip.RNG))
}

#[interrupt]
fn UART0() {
    with_uart(|uart| inbox::fill(uart, ARRIVAL));
}
