//! Learns which local address a datagram reached, and answers from that one. A client with a
//! connected socket, or behind a NAT, would drop an answer from any other.

use super::Peer;
use mio::net::UdpSocket;
use nix::libc::{in_addr, in_pktinfo, in6_addr, in6_pktinfo};
use nix::sys::socket::{
    self, ControlMessage, ControlMessageOwned, MsgFlags, SockaddrStorage, setsockopt, sockopt,
};
use std::io::{self, IoSlice, IoSliceMut};
use std::net::{IpAddr, SocketAddr};
use std::os::fd::AsRawFd;

pub(super) struct PacketInfo {
    control: Vec<u8>,
}

impl PacketInfo {
    /// `None` if the socket has only one address anyway, or the system won't tell.
    pub(super) fn enable(socket: &UdpSocket, bound: SocketAddr) -> Option<Self> {
        let enabled = match bound.ip() {
            address if !address.is_unspecified() => return None,
            IpAddr::V4(_) => setsockopt(socket, sockopt::Ipv4PacketInfo, &true),
            IpAddr::V6(_) => setsockopt(socket, sockopt::Ipv6RecvPacketInfo, &true),
        };
        enabled.ok().map(|()| Self { control: nix::cmsg_space!(in6_pktinfo, in_pktinfo) })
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
        Ok((message.bytes, Peer { remote: remote.ok_or(io::ErrorKind::InvalidData)?, local }))
    }

    /// Sends from the front of `batch`, as far as one local address serves. Returns how many.
    pub(super) fn send(&self, socket: &UdpSocket, batch: &[(Peer, &[u8])]) -> io::Result<usize> {
        let local = batch[0].0.local;
        let batch = &batch[..batch.iter().take_while(|(to, _)| to.local == local).count()];
        Ok(match local.ok_or(io::ErrorKind::AddrNotAvailable)? {
            IpAddr::V4(address) => {
                let ipi_spec_dst = in_addr { s_addr: u32::from_ne_bytes(address.octets()) };
                let info =
                    in_pktinfo { ipi_ifindex: 0, ipi_spec_dst, ipi_addr: in_addr { s_addr: 0 } };
                send_with(
                    socket,
                    batch,
                    ControlMessage::Ipv4PacketInfo(&info),
                    nix::cmsg_space!(in_pktinfo),
                )?
            }
            IpAddr::V6(address) => {
                let info = in6_pktinfo {
                    ipi6_ifindex: 0,
                    ipi6_addr: in6_addr { s6_addr: address.octets() },
                };
                send_with(
                    socket,
                    batch,
                    ControlMessage::Ipv6PacketInfo(&info),
                    nix::cmsg_space!(in6_pktinfo),
                )?
            }
        })
    }
}

/// `space` must be exactly the size of `source`, as nix sends all of it.
#[cfg(target_os = "linux")]
fn send_with(
    socket: &UdpSocket,
    batch: &[(Peer, &[u8])],
    source: ControlMessage<'_>,
    space: Vec<u8>,
) -> nix::Result<usize> {
    let slices: Vec<_> = batch.iter().map(|(_, datagram)| [IoSlice::new(datagram)]).collect();
    let remotes: Vec<_> =
        batch.iter().map(|(to, _)| Some(SockaddrStorage::from(to.remote))).collect();
    let mut headers = socket::MultiHeaders::preallocate(batch.len(), Some(space));
    let sent = socket::sendmmsg(
        socket.as_raw_fd(),
        &mut headers,
        &slices,
        remotes,
        [source],
        MsgFlags::empty(),
    )?;
    Ok(sent.count())
}

#[cfg(not(target_os = "linux"))]
fn send_with(
    socket: &UdpSocket,
    batch: &[(Peer, &[u8])],
    source: ControlMessage<'_>,
    _space: Vec<u8>,
) -> nix::Result<usize> {
    let (to, datagram) = batch[0];
    let (slices, remote) = ([IoSlice::new(datagram)], SockaddrStorage::from(to.remote));
    socket::sendmsg(socket.as_raw_fd(), &slices, &[source], MsgFlags::empty(), Some(&remote))
        .map(|_| 1)
}
