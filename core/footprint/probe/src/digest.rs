//! A checksum of all that a game sends and shows.

use core::fmt;

/// Two games that have the same one were played alike.
#[derive(Default)]
pub struct Digest {
    crc: crc32fast::Hasher,
    bytes: usize,
}

impl crate::Host for Digest {
    fn send(&mut self, to: u16, datagram: &[u8]) {
        self.show(u32::from(to) << 16 | datagram.len() as u32);
        self.crc.update(datagram);
        self.bytes += datagram.len();
    }

    fn show(&mut self, value: u32) {
        self.crc.update(&value.to_le_bytes());
        self.bytes += 4;
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} bytes, CRC-32 {:08x}", self.bytes, self.crc.clone().finalize())
    }
}
