//! The micro:bit v2: an nRF52833, whose UART works by DMA.

pub use nrf52833_hal as hal;

use crate::inbox;
use core::cell::RefCell;
use cortex_m::interrupt::{Mutex, free};
use cortex_m::singleton;
use embedded_io::Write;
use hal::gpio::{Level, p0, p1};
use hal::pac::{Interrupt, NVIC, Peripherals, TIMER0, UARTE0, interrupt};
use hal::uarte::{Baudrate, Parity, Pins, Uarte, UarteRx, UarteTx};
use hal::{Clocks, Rng, Timer};

pub const ARRIVAL: Interrupt = Interrupt::UARTE0_UART0;

static RECEIVER: Mutex<RefCell<Option<UarteRx<UARTE0>>>> = Mutex::new(RefCell::new(None));

pub struct Sender(UarteTx<UARTE0>);

impl Sender {
    /// The HAL panics unless a write fills its buffer, so that has one byte.
    pub fn send(&mut self, byte: u8) {
        let _lost = self.0.write_all(&[byte]).and_then(|()| self.0.flush());
    }
}

pub fn start(chip: Peripherals) -> (Sender, Timer<TIMER0>, Rng) {
    // The internal oscillator is too rough for a UART.
    Clocks::new(chip.CLOCK).enable_ext_hfosc();
    let txd = p0::Parts::new(chip.P0).p0_06.into_push_pull_output(Level::High).degrade();
    let rxd = p1::Parts::new(chip.P1).p1_08.into_floating_input().degrade();
    let pins = Pins { txd, rxd, cts: None, rts: None };
    chip.UARTE0.intenset.write(|bits| bits.endrx().set());

    let [leaving, arriving] = singleton!(: [[u8; 1]; 2] = [[0]; 2]).expect("it starts once");
    let uart = Uarte::new(chip.UARTE0, pins, Parity::EXCLUDED, Baudrate::BAUD115200);
    let (sender, receiver) = uart.split(leaving, arriving).expect("neither buffer is empty");
    free(|section| RECEIVER.borrow(section).replace(Some(receiver)));
    // The handler's first look at the receiver is what starts it.
    NVIC::pend(ARRIVAL);
    inbox::listen(ARRIVAL);
    (Sender(sender), Timer::new(chip.TIMER0), Rng::new(chip.RNG))
}

#[interrupt]
fn UARTE0_UART0() {
    free(|section| {
        if let Some(receiver) = RECEIVER.borrow(section).borrow_mut().as_mut() {
            inbox::fill(receiver, ARRIVAL);
        }
    });
}
