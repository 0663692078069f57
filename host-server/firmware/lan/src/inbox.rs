//! Datagrams that have left the controller, and wait for the server.

use crate::frame::{Endpoint, EthernetAddress, LONGEST_WHOLE, Machine};

/// A sender's MAC, IP address and port, and a length.
const LABEL_BYTES: usize = 6 + 4 + 2 + 2;
const BYTES: usize = LABEL_BYTES + LONGEST_WHOLE;
/// Our own client sends no datagram over 512 bytes.
const SPARE_BYTES: usize = LABEL_BYTES + 512;

/// A classic key takes 19 bytes here, and 66 in the controller.
pub(crate) struct Inbox(heapless::Deque<u8, BYTES>);

impl Inbox {
    pub(crate) const fn new() -> Self {
        Self(heapless::Deque::new())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn has_room(&self) -> bool {
        self.0.len() + SPARE_BYTES <= BYTES
    }

    pub(crate) fn is_backed_up(&self) -> bool {
        self.0.len() > (BYTES - SPARE_BYTES) / 2
    }

    /// Drops a datagram that doesn't fit.
    pub(crate) fn push(&mut self, from: Endpoint, payload: &[u8]) {
        if self.0.len() + LABEL_BYTES + payload.len() <= BYTES {
            let Machine { mac, ip } = from.machine;
            let (port, len) = (from.port.to_le_bytes(), (payload.len() as u16).to_le_bytes());
            for part in [&mac.0[..], &ip.octets(), &port, &len, payload] {
                self.0.extend(part);
            }
        }
    }

    /// Takes the oldest datagram, cut to the length of `buffer`.
    pub(crate) fn pop(&mut self, buffer: &mut [u8]) -> Option<(Endpoint, usize)> {
        self.0.front()?;
        let machine = Machine { mac: EthernetAddress(self.array()), ip: self.array::<4>().into() };
        let port = u16::from_le_bytes(self.array());
        let len = usize::from(u16::from_le_bytes(self.array()));
        for index in 0..len {
            if let (Some(byte), Some(slot)) = (self.0.pop_front(), buffer.get_mut(index)) {
                *slot = byte;
            }
        }
        Some((Endpoint { machine, port }, len.min(buffer.len())))
    }

    fn array<const N: usize>(&mut self) -> [u8; N] {
        core::array::from_fn(|_| self.0.pop_front().unwrap_or_default())
    }
}
