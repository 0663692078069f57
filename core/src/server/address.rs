//! What a server needs to know about addresses.

use core::hash::Hash;
use core::net::{IpAddr, Ipv4Addr, SocketAddr, SocketAddrV4};

/// Where a datagram came from or goes to: a socket address, or the number of a serial line.
pub trait Address: Copy + Eq + Hash {
    /// A number that is the same for all the addresses of one machine. Rate limits go by it.
    fn host(&self) -> u32;

    /// How far away that machine is; nearby unless the type knows better. A socket address goes by
    /// the standard ranges. To admit more, such as the host's own subnet, wrap it in your own type.
    fn distance(&self) -> Distance {
        Distance::Nearby
    }

    /// Who is there, if the host has a private session with them, as `nuggets-session` gives it.
    /// Anyone else is a guest, and can't pass a password.
    fn caller(&self) -> Option<Caller> {
        None
    }
}

/// What a private session has proved about its client.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Caller {
    /// The same for the same credential. Knowing it doesn't let anyone else show it.
    pub key: [u8; 16],
    /// Whether the client will forget that credential. It then holds a seat, but names nobody in
    /// the results.
    pub is_guest: bool,
    /// What it has shown of a table's password.
    pub password: PasswordCheck,
}

/// Whether a [`Caller`] has a table's password.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum PasswordCheck {
    Missing,
    Wrong,
    Right,
}

/// Whether both are plain, or both have the same caller. Only then may a seat pass between them.
pub(crate) fn is_same_caller<A: Address>(one: A, other: A) -> bool {
    one.caller().map(|caller| caller.key) == other.caller().map(|caller| caller.key)
}

/// How far an [`Address`] is from the server.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Distance {
    /// This machine, whose address all its users share.
    Loopback,
    /// A private, shared or link-local address, which the internet doesn't carry.
    Nearby,
    /// Anyone could forge it, so no classic client is taken from there.
    Far,
}

fn distance_of(ip: Ipv4Addr) -> Distance {
    // 100.64.0.0/10, which carriers and some VPNs use.
    let is_shared = matches!(ip.octets(), [100, 64..128, ..]);
    if ip.is_loopback() {
        Distance::Loopback
    } else if ip.is_private() || ip.is_link_local() || is_shared {
        Distance::Nearby
    } else {
        Distance::Far
    }
}

impl Address for SocketAddr {
    /// An IPv6 machine can pick any address in its /64, so the rest doesn't count.
    fn host(&self) -> u32 {
        match self.ip().to_canonical() {
            IpAddr::V4(ip) => ip.to_bits(),
            IpAddr::V6(ip) => (ip.to_bits() >> 96) as u32 ^ (ip.to_bits() >> 64) as u32,
        }
    }

    fn distance(&self) -> Distance {
        match self.ip().to_canonical() {
            IpAddr::V4(ip) => distance_of(ip),
            IpAddr::V6(ip) if ip.is_loopback() => Distance::Loopback,
            IpAddr::V6(ip) if ip.is_unique_local() || ip.is_unicast_link_local() => {
                Distance::Nearby
            }
            IpAddr::V6(_) => Distance::Far,
        }
    }
}

impl Address for SocketAddrV4 {
    fn host(&self) -> u32 {
        self.ip().to_bits()
    }

    fn distance(&self) -> Distance {
        distance_of(*self.ip())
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_loopback_private_shared_and_link_local_ranges_are_nearby() {
        for (distance, addresses) in [
            (Distance::Loopback, "127.0.0.1 127.9.9.9 ::1 ::ffff:127.0.0.1"),
            (Distance::Nearby, "10.0.0.1 172.16.0.1 172.31.255.254 192.168.1.1 169.254.0.1"),
            (Distance::Nearby, "100.64.0.0 100.127.255.255 fd00::1 fe80::1 ::ffff:10.0.0.1"),
            (Distance::Far, "192.0.2.1 172.32.0.1 100.63.255.255 100.128.0.0 0.0.0.0 224.0.0.1"),
            (Distance::Far, "255.255.255.255 2001:db8::1 ::ffff:192.0.2.1 ::10.0.0.1 ff02::1"),
        ] {
            for text in addresses.split(' ') {
                assert_eq!(
                    SocketAddr::new(text.parse().unwrap(), 1).distance(),
                    distance,
                    "{text}"
                );
            }
        }
    }
}
