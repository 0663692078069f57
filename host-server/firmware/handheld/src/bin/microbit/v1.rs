//! The micro:bit v1: an nRF51822, whose UART takes a byte at a time.

pub use microbit::hal::uart::Pins;

use crate::inbox;
use core::cell::RefCell;
use cortex_m::interrupt::{Mutex, free};
use embedded_io::{Write, WriteReady};
use microbit::hal::uart::{Baudrate, Parity, Uart};
use microbit::pac::{Interrupt, UART0, interrupt};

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

pub fn start(uart: UART0, pins: Pins) -> Sender {
    let uart = Uart::new(uart, pins, Parity::EXCLUDED, Baudrate::BAUD115200);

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
    Sender(())
}

#[interrupt]
fn UART0() {
    with_uart(|uart| inbox::fill(uart, ARRIVAL));
}
