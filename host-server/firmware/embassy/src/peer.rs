//! A client's address, and whether it is on the board's own subnet.

use core::net::SocketAddrV4;
use embassy_net::Ipv4Cidr;
use nuggets_core::server::{Address, Distance};

/// Where a client is. DHCP may put the board on a public subnet, which then counts as nearby.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Peer {
    pub address: SocketAddrV4,
    is_on_own_subnet: bool,
}

impl Peer {
    pub(crate) fn locate(address: SocketAddrV4, subnet: Option<Ipv4Cidr>) -> Self {
        Self { address, is_on_own_subnet: subnet.is_some_and(|it| it.contains_addr(address.ip())) }
    }
}

impl Address for Peer {
    fn host(&self) -> u32 {
        self.address.host()
    }

    fn distance(&self) -> Distance {
        if self.is_on_own_subnet { Distance::Nearby } else { self.address.distance() }
    }
}
