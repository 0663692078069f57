//! Which public addresses count as nearby, and so may use the classic protocol.

use super::own_addresses::OwnAddresses;
use super::peer::Peer;
use ipnet::IpNet;
use nuggets_core::Millis;
use nuggets_core::server::{Address, Distance};
use serde::{Deserialize, Serialize};
use std::net::{IpAddr, SocketAddr};

/// A value of `--classic-from`: an address, a range such as `192.0.2.0/24`, or `anywhere`.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum AddressRange {
    /// Every address.
    Anywhere,
    /// Those that begin alike.
    Subnet(IpNet),
}

impl AddressRange {
    fn contains(self, ip: IpAddr) -> bool {
        match self {
            Self::Anywhere => true,
            Self::Subnet(subnet) => subnet.contains(&ip),
        }
    }
}

impl std::str::FromStr for AddressRange {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text == "anywhere" {
            return Ok(Self::Anywhere);
        }
        if let Ok(ip) = text.parse::<IpAddr>() {
            return Ok(Self::Subnet(ip.to_canonical().into()));
        }
        let advice = "give an address, a range such as 192.0.2.0/24, or anywhere";
        text.parse().map(Self::Subnet).map_err(|_| advice)
    }
}

/// Tells [nearby](Distance) addresses from far ones, and knows this machine's own subnets.
#[derive(Debug, Default)]
pub struct Neighbours {
    admitted: Vec<AddressRange>,
    own: OwnAddresses,
}

impl Neighbours {
    pub(crate) fn new(admitted: &[AddressRange]) -> Self {
        Self { admitted: admitted.into(), own: OwnAddresses::default() }
    }

    /// `now` may count from any start. The subnets are looked up again from time to time.
    pub fn is_nearby(&mut self, now: Millis, address: SocketAddr) -> bool {
        self.locate(now, Peer::new(address, None)).distance() != Distance::Far
    }

    /// The same peer, which now knows its [`distance`](Address::distance).
    pub(crate) fn locate(&mut self, now: Millis, mut peer: Peer) -> Peer {
        if peer.remote.distance() == Distance::Far {
            let ip = peer.remote.ip().to_canonical();
            peer.is_neighbour = self.admitted.iter().any(|range| range.contains(ip))
                || self.own.is_on_own_subnet(now, ip);
        }
        peer
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_admits_its_addresses_however_a_socket_spells_them() {
        for (range, inside, outside) in [
            ("203.0.113.9/24", "[::ffff:203.0.113.200]:1", "203.0.114.1:1"),
            ("::ffff:203.0.113.9", "203.0.113.9:1", "203.0.113.10:1"),
            ("2001:db8:1::/48", "[2001:db8:1::7]:1", "[2001:db8:2::7]:1"),
        ] {
            let distance = |range: &str, address: &str| {
                let peer = Peer::new(address.parse().unwrap(), None);
                Neighbours::new(&[range.parse().unwrap()]).locate(0, peer).distance()
            };
            assert_eq!(distance(range, inside), Distance::Nearby);
            assert_eq!(distance(range, outside), Distance::Far);
            assert_eq!(distance("anywhere", outside), Distance::Nearby);
        }
        assert!("203.0.113.0/33".parse::<AddressRange>().is_err());
    }
}
