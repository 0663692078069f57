//! Knows when the system has only one address that it could send from.
//!
//! Naming the source costs about a tenth more for each datagram, and on most machines it is needless.

use nix::ifaddrs::getifaddrs;
use nuggets_core::Millis;
use std::net::{IpAddr, Ipv4Addr};

/// So an address that is added can make answers come from the wrong one for this long.
const FRESH_MS: Millis = 1000;

#[derive(Default)]
pub(super) struct OwnAddresses {
    /// Only of IPv4, as with IPv6 a link always has several.
    addresses: Vec<Ipv4Addr>,
    stale_at: Millis,
}

impl OwnAddresses {
    /// Whether a datagram to `remote` can come only from `local`.
    pub(super) fn is_sole_source(&mut self, now: Millis, local: IpAddr, remote: IpAddr) -> bool {
        if now >= self.stale_at {
            let all = getifaddrs().into_iter().flatten();
            self.addresses =
                all.filter_map(|it| Some(it.address?.as_sockaddr_in()?.ip())).collect();
            self.stale_at = now + FRESH_MS;
        }
        is_sole(&self.addresses, local.to_canonical(), remote.to_canonical())
    }
}

fn is_sole(addresses: &[Ipv4Addr], local: IpAddr, remote: IpAddr) -> bool {
    addresses.iter().filter(|own| own.is_loopback() == remote.is_loopback()).eq([&local])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_source_is_sole_only_if_no_other_address_could_reach_the_client() {
        let [home, lan, vpn, friend] =
            [[127, 0, 0, 1], [192, 0, 2, 1], [198, 51, 100, 1], [192, 0, 2, 9]].map(Ipv4Addr::from);
        let sole = |own: &[Ipv4Addr], local: Ipv4Addr, remote: Ipv4Addr| {
            is_sole(own, local.into(), remote.into())
        };
        assert!(sole(&[home, lan], lan, friend) && sole(&[home, lan, vpn], home, home));
        assert!(!sole(&[home, lan, vpn], lan, friend));
        assert!(!sole(&[home, lan], [127, 0, 0, 2].into(), home));
        assert!(!sole(&[home, lan], lan, home) && !sole(&[home, lan], home, lan));
        assert!(!sole(&[], lan, friend), "the list couldn't be had");
    }
}
