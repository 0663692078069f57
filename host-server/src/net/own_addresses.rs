//! This machine's addresses and subnets, which may change while it runs.

use ipnet::IpNet;
use nuggets_core::Millis;
use std::net::IpAddr;

/// An address that is added goes unnoticed for up to this long.
const FRESH_MS: Millis = 1000;

#[derive(Debug, Default)]
pub(super) struct OwnAddresses {
    addresses: Vec<IpNet>,
    stale_at: Millis,
}

impl OwnAddresses {
    fn current(&mut self, now: Millis) -> &[IpNet] {
        if now >= self.stale_at {
            let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
            let with_prefix = |interface: &if_addrs::Interface| match &interface.addr {
                if_addrs::IfAddr::V4(it) => IpNet::new(it.ip.into(), it.prefixlen).ok(),
                if_addrs::IfAddr::V6(it) => IpNet::new(it.ip.into(), it.prefixlen).ok(),
            };
            self.addresses = interfaces.iter().filter_map(with_prefix).collect();
            self.stale_at = now + FRESH_MS;
        }
        &self.addresses
    }

    pub(super) fn is_on_own_subnet(&mut self, now: Millis, ip: IpAddr) -> bool {
        // An interface without a netmask has a prefix of 0, which would hold every address.
        self.current(now).iter().any(|own| own.prefix_len() > 0 && own.contains(&ip))
    }

    /// Whether `local` is the only possible source of a datagram to `remote`. If so, the send
    /// needn't name its source, which costs about a tenth more for each datagram.
    #[cfg(any(target_os = "linux", target_os = "macos"))]
    pub(super) fn is_sole_source(&mut self, now: Millis, local: IpAddr, remote: IpAddr) -> bool {
        let addresses = self.current(now).iter().map(IpNet::addr);
        is_sole(addresses, local.to_canonical(), remote.to_canonical())
    }
}

/// Always false for IPv6, where a link always has several addresses.
#[cfg(any(target_os = "linux", target_os = "macos", test))]
fn is_sole(addresses: impl Iterator<Item = IpAddr>, local: IpAddr, remote: IpAddr) -> bool {
    addresses.filter(|own| own.is_ipv4() && own.is_loopback() == remote.is_loopback()).eq([local])
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::net::Ipv4Addr;

    #[test]
    fn a_source_is_sole_only_if_no_other_address_could_reach_the_client() {
        let [home, lan, vpn, friend] =
            [[127, 0, 0, 1], [192, 0, 2, 1], [198, 51, 100, 1], [192, 0, 2, 9]].map(Ipv4Addr::from);
        let sole = |own: &[Ipv4Addr], local: Ipv4Addr, remote: Ipv4Addr| {
            is_sole(own.iter().map(|ip| (*ip).into()), local.into(), remote.into())
        };
        assert!(sole(&[home, lan], lan, friend) && sole(&[home, lan, vpn], home, home));
        assert!(!sole(&[home, lan, vpn], lan, friend));
        assert!(!sole(&[home, lan], [127, 0, 0, 2].into(), home));
        assert!(!sole(&[home, lan], lan, home) && !sole(&[home, lan], home, lan));
        assert!(!sole(&[], lan, friend), "the list couldn't be had");
    }
}
