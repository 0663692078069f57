//! Learns which local address a datagram reached, and answers from that one. A client with a
//! connected socket, or behind a NAT, would drop an answer from any other.

use super::Peer;
use super::own_addresses::OwnAddresses;
use mio::net::UdpSocket;
use nix::libc::{in_addr, in_pktinfo, in6_addr, in6_pktinfo};
use nix::sys::socket::{
    self, ControlMessage, ControlMessageOwned, MsgFlags, SockaddrStorage, setsockopt, sockopt,
};
use nuggets_core::Millis;
use std::io::{self, IoSlice, IoSliceMut};
use std::net::{IpAddr, SocketAddr};
use std::os::fd::AsRawFd;

pub(super) struct PacketInfo {
    control: Vec<u8>,
    own_addresses: OwnAddresses,
}

impl PacketInfo {
    /// `None` if the socket has only one address anyway, or the system won't tell.
    pub(super) fn enable(socket: &UdpSocket, bound: SocketAddr) -> Option<Self> {
        let enabled = match bound.ip() {
            address if !address.is_unspecified() => return None,
            IpAddr::V4(_) => setsockopt(socket, sockopt::Ipv4PacketInfo, &true),
            IpAddr::V6(_) => setsockopt(socket, sockopt::Ipv6RecvPacketInfo, &true),
        };
        enabled.ok().map(|()| Self {
            control: nix::cmsg_space!(in6_pktinfo, in_pktinfo),
            own_addresses: OwnAddresses::default(),
        })
    }

    pub(super) fn receive(
        &mut self,
        socket: &UdpSocket,
        buffer: &mut [u8],
    ) -> io::Result<(usize, Peer)> {
        let (mut slices, control) = ([IoSliceMut::new(buffer)], Some(&mut self.control[..]));
        let message = socket::recvmsg::<SockaddrStorage>(
            socket.as_raw_fd(),
            &mut slices,
            control,
            MsgFlags::empty(),
        )?;
        let remote = message.address.and_then(|address| {
            let v4 = address.as_sockaddr_in().map(|address| SocketAddr::from(*address));
            v4.or_else(|| address.as_sockaddr_in6().map(|address| SocketAddr::from(*address)))
        });
        let local = message.cmsgs().into_iter().flatten().find_map(|control| match control {
            ControlMessageOwned::Ipv4PacketInfo(info) => {
                Some(info.ipi_addr.s_addr.to_ne_bytes().into())
            }
            ControlMessageOwned::Ipv6PacketInfo(info) => Some(info.ipi6_addr.s6_addr.into()),
            _ => None,
        });
        Ok((message.bytes, Peer::new(remote.ok_or(io::ErrorKind::InvalidData)?, local)))
    }

    pub(super) fn must_name_source(&mut self, now: Millis, to: Peer) -> bool {
        to.local.is_some_and(|local| !self.own_addresses.is_sole_source(now, local, to.remote.ip()))
    }

    /// Sends from the local address that `to` last reached.
    pub(super) fn send(&self, socket: &UdpSocket, to: Peer, datagram: &[u8]) -> io::Result<usize> {
        let (slices, remote) = ([IoSlice::new(datagram)], SockaddrStorage::from(to.remote));
        let send = |source: ControlMessage<'_>| {
            socket::sendmsg(
                socket.as_raw_fd(),
                &slices,
                &[source],
                MsgFlags::empty(),
                Some(&remote),
            )
        };
        // macOS takes the source of an IPv4 datagram only as IPv4, even on an IPv6 socket.
        Ok(match to.local.ok_or(io::ErrorKind::AddrNotAvailable)?.to_canonical() {
            IpAddr::V4(address) => send(ControlMessage::Ipv4PacketInfo(&in_pktinfo {
                ipi_ifindex: 0,
                ipi_spec_dst: in_addr { s_addr: u32::from_ne_bytes(address.octets()) },
                ipi_addr: in_addr { s_addr: 0 },
            })),
            IpAddr::V6(address) => send(ControlMessage::Ipv6PacketInfo(&in6_pktinfo {
                ipi6_ifindex: 0,
                ipi6_addr: in6_addr { s6_addr: address.octets() },
            })),
        }?)
    }
}
