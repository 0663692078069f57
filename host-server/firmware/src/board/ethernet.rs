//! The Stellaris Ethernet controller, as an embassy-net driver.
//!
//! Frames pass through FIFOs a word at a time, each after a 16-bit length.

use super::MAC;
use super::power::switch_on;
use super::registers::{MACDATA, MACIA0, MACIA1, MACIACK, MACIM, MACNP};
use super::registers::{MACRCTL, MACTCTL, MACTR, RCGC2};
use core::task::Context;
use embassy_net::driver::{Capabilities, Driver, HardwareAddress, LinkState, RxToken, TxToken};
use embassy_sync::waitqueue::AtomicWaker;

const LENGTH_BYTES: usize = 2;
const HEADER_BYTES: usize = 14;
const CRC_BYTES: usize = 4;
const LONGEST_FRAME: usize = HEADER_BYTES + 1500;
const FIFO_WORDS: usize = (LENGTH_BYTES + LONGEST_FRAME + CRC_BYTES).div_ceil(4);

const FRAME_RECEIVED: u32 = 1;

static READER: AtomicWaker = AtomicWaker::new();

/// Usable after [`start`].
pub struct Ethernet;

pub fn start() {
    const MAC_AND_PHY: u32 = 1 << 28 | 1 << 30;
    const ENABLE: u32 = 1;
    const DROP_BAD_CRC: u32 = 1 << 3;
    const PAD_AND_ADD_CRC: u32 = 1 << 1 | 1 << 2;
    const FULL_DUPLEX: u32 = 1 << 4;

    switch_on(RCGC2, MAC_AND_PHY);
    let [a, b, c, d, e, f] = MAC;
    MACIA0.write(u32::from_le_bytes([a, b, c, d]));
    MACIA1.write(u32::from_le_bytes([e, f, 0, 0]));
    MACIM.write(FRAME_RECEIVED);
    MACTCTL.write(ENABLE | PAD_AND_ADD_CRC | FULL_DUPLEX);
    MACRCTL.write(ENABLE | DROP_BAD_CRC);
}

fn is_sending() -> bool {
    MACTR.read() != 0
}

pub fn has_frame() -> bool {
    MACNP.read() > 0
}

/// Wakes the network's task, if a frame is waiting for it.
pub fn wake_reader() {
    if has_frame() {
        READER.wake();
    }
}

/// Lowers the interrupt until another frame comes.
pub fn acknowledge() {
    MACIACK.write(FRAME_RECEIVED);
}

/// Leave to read or to write one frame.
pub struct Token(());

impl Driver for Ethernet {
    type RxToken<'a> = Token;
    type TxToken<'a> = Token;

    fn receive(&mut self, cx: &mut Context) -> Option<(Token, Token)> {
        READER.register(cx.waker());
        has_frame().then_some((Token(()), Token(())))
    }

    /// The token waits for the last frame to leave, which takes 120 µs at most.
    fn transmit(&mut self, _: &mut Context) -> Option<Token> {
        Some(Token(()))
    }

    fn link_state(&mut self, _: &mut Context) -> LinkState {
        LinkState::Up
    }

    fn capabilities(&self) -> Capabilities {
        let mut capabilities = Capabilities::default();
        capabilities.max_transmission_unit = LONGEST_FRAME;
        capabilities
    }

    fn hardware_address(&self) -> HardwareAddress {
        HardwareAddress::Ethernet(MAC)
    }
}

impl RxToken for Token {
    // Not inlined, so that the frame is on the stack only while it is needed.
    #[inline(never)]
    fn consume<R, F: FnOnce(&mut [u8]) -> R>(self, read: F) -> R {
        let mut words = [[0; 4]; FIFO_WORDS];
        words[0] = MACDATA.read().to_le_bytes();
        // This length counts itself and the CRC.
        let len = usize::from(u16::from_le_bytes([words[0][0], words[0][1]]));
        for index in 1..len.div_ceil(4) {
            // A frame that is too long must still leave the FIFO.
            let word = MACDATA.read().to_le_bytes();
            if let Some(slot) = words.get_mut(index) {
                *slot = word;
            }
        }
        let frame = words.as_flattened_mut().get_mut(LENGTH_BYTES..len.saturating_sub(CRC_BYTES));
        read(frame.unwrap_or_default())
    }
}

impl TxToken for Token {
    #[inline(never)]
    fn consume<R, F: FnOnce(&mut [u8]) -> R>(self, len: usize, write: F) -> R {
        let mut words = [[0; 4]; FIFO_WORDS];
        let (length, frame) = words.as_flattened_mut().split_at_mut(LENGTH_BYTES);
        // This length counts only what follows the Ethernet header.
        length.copy_from_slice(&((len - HEADER_BYTES) as u16).to_le_bytes());
        let result = write(&mut frame[..len]);

        while is_sending() {}
        for word in &words[..(LENGTH_BYTES + len).div_ceil(4)] {
            MACDATA.write(u32::from_le_bytes(*word));
        }
        MACTR.write(1);
        result
    }
}
