//! Bytes that have arrived. The UART holds only six, so its interrupt moves them here.

use core::cell::RefCell;
use cortex_m::interrupt::{self, InterruptNumber, Mutex};
use cortex_m::peripheral::NVIC;
use embedded_io::{Read, ReadReady};

/// What the other board can send in 22 ms, which is longer than a guest takes over a datagram.
const BYTES: usize = 256;

static INBOX: Mutex<RefCell<heapless::Deque<u8, BYTES>>> =
    Mutex::new(RefCell::new(heapless::Deque::new()));

/// Empties the UART. If the inbox fills first, the rest waits there with the interrupt masked.
pub fn fill(uart: &mut (impl Read + ReadReady), source: impl InterruptNumber) {
    interrupt::free(|section| {
        let (mut inbox, mut byte) = (INBOX.borrow(section).borrow_mut(), [0]);
        while uart.read_ready().unwrap_or(false) {
            if inbox.is_full() {
                return NVIC::mask(source);
            }
            if uart.read(&mut byte).is_ok() {
                let _there_is_room = inbox.push_back(byte[0]);
            }
        }
    });
}

pub fn is_empty() -> bool {
    interrupt::free(|section| INBOX.borrow(section).borrow().is_empty())
}

/// The oldest byte. That makes room, so `source` may interrupt again.
pub fn take(source: impl InterruptNumber) -> Option<u8> {
    let byte = interrupt::free(|section| INBOX.borrow(section).borrow_mut().pop_front());
    listen(source);
    byte
}

#[expect(unsafe_code, reason = "registers: lets the UART interrupt")]
pub fn listen(source: impl InterruptNumber) {
    // SAFETY: no critical section here relies on a mask.
    unsafe { NVIC::unmask(source) }
}
