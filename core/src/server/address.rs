//! What a server needs to know about addresses.

use core::hash::Hash;
use core::net::{IpAddr, SocketAddr, SocketAddrV4};

/// Where a datagram came from or goes to: a socket address, or the number of a serial line.
pub trait Address: Copy + Eq + Hash {
    /// A number that is the same for all the addresses of one machine. Rate limits go by it.
    fn host(&self) -> u32;
}

impl Address for SocketAddr {
    /// An IPv6 machine can pick any address in its /64, so the rest doesn't count.
    fn host(&self) -> u32 {
        match self.ip().to_canonical() {
            IpAddr::V4(ip) => ip.to_bits(),
            IpAddr::V6(ip) => (ip.to_bits() >> 96) as u32 ^ (ip.to_bits() >> 64) as u32,
        }
    }
}

impl Address for SocketAddrV4 {
    fn host(&self) -> u32 {
        self.ip().to_bits()
    }
}

impl Address for u8 {
    fn host(&self) -> u32 {
        (*self).into()
    }
}

impl Address for u16 {
    fn host(&self) -> u32 {
        (*self).into()
    }
}
