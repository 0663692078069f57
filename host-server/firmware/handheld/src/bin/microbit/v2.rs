//! The micro:bit v2: an nRF52833, whose UART works by DMA.

pub use microbit::hal::uarte::Pins;

use crate::inbox;
use core::cell::RefCell;
use cortex_m::interrupt::{Mutex, free};
use cortex_m::singleton;
use embedded_io::Write;
use microbit::hal::uarte::{Baudrate, Parity, Uarte, UarteRx, UarteTx};
use microbit::pac::{Interrupt, NVIC, UARTE0, interrupt};

pub const ARRIVAL: Interrupt = Interrupt::UARTE0_UART0;

static RECEIVER: Mutex<RefCell<Option<UarteRx<UARTE0>>>> = Mutex::new(RefCell::new(None));

pub struct Sender(UarteTx<UARTE0>);

impl Sender {
    /// The HAL panics unless a write fills its buffer, so that has one byte.
    pub fn send(&mut self, byte: u8) {
        let _lost = self.0.write_all(&[byte]).and_then(|()| self.0.flush());
    }
}

pub fn start(uart: UARTE0, pins: Pins) -> Sender {
    uart.intenset.write(|bits| bits.endrx().set());

    let [leaving, arriving] = singleton!(: [[u8; 1]; 2] = [[0]; 2]).expect("it starts once");
    let uart = Uarte::new(uart, pins, Parity::EXCLUDED, Baudrate::BAUD115200);
    let (sender, receiver) = uart.split(leaving, arriving).expect("neither buffer is empty");
    free(|section| RECEIVER.borrow(section).replace(Some(receiver)));
    // The handler's first look at the receiver is what starts it.
    NVIC::pend(ARRIVAL);
    inbox::listen(ARRIVAL);
    Sender(sender)
}

#[interrupt]
fn UARTE0_UART0() {
    free(|section| {
        if let Some(receiver) = RECEIVER.borrow(section).borrow_mut().as_mut() {
            inbox::fill(receiver, ARRIVAL);
        }
    });
}
