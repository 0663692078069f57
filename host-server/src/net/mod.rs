//! The server's UDP socket.

mod inbox;
mod neighbours;
mod outbox;
mod own_addresses;
#[cfg(any(target_os = "linux", target_os = "macos"))]
mod packet_info;
mod peer;

pub(crate) use inbox::FLOOD_WINDOW_MS;
pub use neighbours::{AddressRange, Neighbours};
pub(crate) use peer::Peer;

use anyhow::{Result, anyhow};
use inbox::Inbox;
use mio::net::UdpSocket;
use mio::{Events, Interest, Poll, Token, Waker};
use nuggets_core::{MAX_DATAGRAM, Millis};
use nuggets_desktop::grow_buffers;
use outbox::Outbox;
use socket2::{Domain, Protocol, Socket, Type};
use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

/// The address that was asked for, if any, and the port.
type Place = (Option<IpAddr>, u16);

const SOCKET: Token = Token(0);
const WAKER: Token = Token(1);
/// Limits each batch of reads, so that even a flood faster than reading leaves time to play.
const READS_AT_ONCE: usize = 256;

/// A bound socket, and what waits to be sent on it.
pub(crate) struct Endpoint {
    socket: BoundSocket,
    port: u16,
    poll: Poll,
    events: Events,
    is_watching_writes: bool,
    buffer: Vec<u8>,
    /// Whether the socket may hold more than has been read.
    has_unread: bool,
    pub(crate) inbox: Inbox,
    pub(crate) outbox: Outbox,
}

/// Answers each peer from the address that it reached.
struct BoundSocket {
    udp: UdpSocket,
    /// For a socket on every address, where the system can tell which one was reached.
    #[cfg(any(target_os = "linux", target_os = "macos"))]
    packet_info: Option<packet_info::PacketInfo>,
}

impl BoundSocket {
    fn receive(&mut self, buffer: &mut [u8]) -> io::Result<(usize, Peer)> {
        #[cfg(any(target_os = "linux", target_os = "macos"))]
        if let Some(packet_info) = &mut self.packet_info {
            return packet_info.receive(&self.udp, buffer);
        }
        self.udp.recv_from(buffer).map(|(len, remote)| (len, Peer::new(remote, None)))
    }

    #[cfg_attr(not(any(target_os = "linux", target_os = "macos")), expect(unused_variables))]
    fn send(&mut self, now: Millis, to: Peer, datagram: &[u8]) -> io::Result<usize> {
        #[cfg(any(target_os = "linux", target_os = "macos"))]
        if let Some(packet_info) = &mut self.packet_info
            && packet_info.must_name_source(now, to)
        {
            match packet_info.send(&self.udp, to, datagram) {
                // The local address may be gone, or be one that can't send, like a broadcast.
                Err(error) if error.kind() != ErrorKind::WouldBlock => {}
                sent => return sent,
            }
        }
        self.udp.send_to(datagram, to.remote)
    }
}

fn open(address: SocketAddr) -> io::Result<Socket> {
    let socket = Socket::new(Domain::for_address(address), Type::DGRAM, Some(Protocol::UDP))?;
    if address.is_ipv6() {
        socket.set_only_v6(false)?;
    }
    grow_buffers(&socket);
    socket.set_nonblocking(true)?;
    socket.bind(&address.into())?;
    Ok(socket)
}

/// With no address: all of them, or all of IPv4 on a machine without IPv6.
fn open_at(
    (address, port): Place,
    open: impl Fn(SocketAddr) -> io::Result<Socket>,
) -> io::Result<Socket> {
    match open((address.unwrap_or(Ipv6Addr::UNSPECIFIED.into()), port).into()) {
        Err(error) if address.is_none() && error.kind() != ErrorKind::AddrInUse => {
            open((Ipv4Addr::UNSPECIFIED, port).into())
        }
        opened => opened,
    }
}

impl Endpoint {
    /// Port 0 takes any free one.
    pub(crate) fn bind(address: Option<IpAddr>, port: u16) -> Result<Self> {
        open_at((address, port), open).and_then(Self::new).map_err(|error| {
            let on = address.map(|address| format!(" at {address}")).unwrap_or_default();
            anyhow!("can't listen{on} (--port {port}): {error}",)
        })
    }

    fn new(socket: Socket) -> io::Result<Self> {
        let mut socket = UdpSocket::from_std(socket.into());
        let (poll, bound) = (Poll::new()?, socket.local_addr()?);
        poll.registry().register(&mut socket, SOCKET, Interest::READABLE)?;
        Ok(Self {
            socket: BoundSocket {
                #[cfg(any(target_os = "linux", target_os = "macos"))]
                packet_info: packet_info::PacketInfo::enable(&socket, bound),
                udp: socket,
            },
            port: bound.port(),
            poll,
            events: Events::with_capacity(4),
            is_watching_writes: false,
            buffer: vec![0; MAX_DATAGRAM + 1],
            has_unread: false,
            inbox: Inbox::default(),
            outbox: Outbox::new(),
        })
    }

    pub(crate) fn port(&self) -> u16 {
        self.port
    }

    pub(crate) fn waker(&self) -> io::Result<Waker> {
        Waker::new(self.poll.registry(), WAKER)
    }

    /// Moves what the socket holds to the inbox.
    pub(crate) fn read_ahead(&mut self) {
        self.has_unread = true;
        for _ in 0..READS_AT_ONCE {
            match self.inbox.has_room().then(|| self.socket.receive(&mut self.buffer)) {
                Some(Ok((len, from))) => self.inbox.put(from, &self.buffer[..len]),
                Some(Err(error)) if error.kind() == ErrorKind::WouldBlock => {
                    return self.has_unread = false;
                }
                // An error from an earlier send, such as to a client that has gone.
                Some(Err(_)) => {}
                None => return,
            }
        }
    }

    pub(crate) fn has_unhandled(&self) -> bool {
        self.has_unread || !self.inbox.is_empty()
    }

    /// Sends the outbox. Returns `false` if the send buffer is full, and keeps the rest for later.
    pub(crate) fn flush(&mut self, now: Millis, lost: impl FnMut(Peer, String)) -> bool {
        self.outbox.flush(|to, datagram| self.socket.send(now, to, datagram), lost)
    }

    /// For an answer that its client will ask for again.
    pub(crate) fn send_or_drop(&mut self, now: Millis, to: Peer, datagram: &[u8]) {
        let _dropped = self.socket.send(now, to, datagram);
    }

    /// Sleeps until a datagram comes, a full send buffer has room, or a waker is woken.
    pub(crate) fn wait(&mut self, nap: Option<Duration>) -> io::Result<()> {
        if self.is_watching_writes == self.outbox.is_empty() {
            self.is_watching_writes = !self.is_watching_writes;
            let both = Interest::READABLE | Interest::WRITABLE;
            let interest = if self.is_watching_writes { both } else { Interest::READABLE };
            self.poll.registry().reregister(&mut self.socket.udp, SOCKET, interest)?;
        }
        match self.poll.poll(&mut self.events, nap) {
            Err(error) if error.kind() == ErrorKind::Interrupted => Ok(()),
            polled => polled,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_machine_without_ipv6_gets_ipv4() {
        let without_ipv6 = |address: SocketAddr| match address {
            SocketAddr::V6(_) => Err(ErrorKind::Unsupported.into()),
            SocketAddr::V4(_) => open(address),
        };
        assert!(open_at((None, 0), without_ipv6).unwrap().local_addr().unwrap().is_ipv4());
        assert!(open_at((Some(Ipv6Addr::LOCALHOST.into()), 0), without_ipv6).is_err());
    }

    #[test]
    fn a_small_send_buffer_grows_to_hold_the_largest_display() {
        let socket = Socket::new(Domain::IPV4, Type::DGRAM, None).unwrap();
        socket.set_send_buffer_size(9216).unwrap();
        grow_buffers(&socket);
        assert!(socket.send_buffer_size().unwrap() > MAX_DATAGRAM);
    }
}
