//! One UDP socket on smoltcp, behind `embedded-nal`.

use crate::MAX_DATAGRAM;
use crate::board::{ADDRESS, Clock, Ethernet, GATEWAY, MAC};
use core::net::{SocketAddr, SocketAddrV4};
use embedded_nal::{UdpClientStack, UdpFullStack};
use smoltcp::iface::{Config, Interface, PollIngressSingleResult, SocketHandle};
use smoltcp::iface::{SocketSet, SocketStorage};
use smoltcp::socket::udp::{self, PacketBuffer, PacketMetadata};
use smoltcp::time::Instant;
use smoltcp::wire::IpAddress;
use static_cell::{ConstStaticCell, StaticCell};

/// Takes any datagram that arrives in one frame. Clients send none that is longer.
const INBOX_BYTES: usize = 1500;

static INBOX: ConstStaticCell<[u8; INBOX_BYTES]> = ConstStaticCell::new([0; _]);
static OUTBOX: ConstStaticCell<[u8; MAX_DATAGRAM]> = ConstStaticCell::new([0; _]);
static HEADERS: StaticCell<([PacketMetadata; 8], [PacketMetadata; 1])> = StaticCell::new();
static SOCKETS: StaticCell<[SocketStorage<'static>; 1]> = StaticCell::new();

/// The RAM that the statics above take, with an allowance for the small ones.
pub const STATIC_BYTES: usize = INBOX_BYTES + MAX_DATAGRAM + 512;

/// Why a call failed.
#[derive(Debug)]
pub enum Error {
    SocketInUse,
    BadAddress,
    TooLong,
}

/// The right to use the one socket.
pub struct Socket {
    peer: Option<SocketAddr>,
}

pub struct Network<'a> {
    device: Ethernet,
    clock: &'a Clock,
    interface: &'a mut Interface,
    sockets: SocketSet<'static>,
    handle: SocketHandle,
    is_in_use: bool,
}

/// An interface holds the buffer for fragments, so each move of it costs 8 KiB of stack. The
/// caller keeps it where it lands, and lends it to [`Network::new`].
#[inline(never)]
pub fn interface(device: &mut Ethernet, clock: &Clock, random_seed: u64) -> Interface {
    let mut config = Config::new(MAC.into());
    config.random_seed = random_seed;
    Interface::new(config, device, instant(clock))
}

impl<'a> Network<'a> {
    pub fn new(interface: &'a mut Interface, device: Ethernet, clock: &'a Clock) -> Self {
        interface.update_ip_addrs(|addresses| addresses.extend([ADDRESS.into()]));
        interface.routes_mut().add_default_ipv4_route(GATEWAY).expect("it is the only route");

        let (arrivals, departures) =
            HEADERS.init(([PacketMetadata::EMPTY; _], [PacketMetadata::EMPTY]));
        let mut sockets = SocketSet::new(&mut SOCKETS.init([SocketStorage::EMPTY])[..]);
        let handle = sockets.add(udp::Socket::new(
            PacketBuffer::new(&mut arrivals[..], &mut INBOX.take()[..]),
            PacketBuffer::new(&mut departures[..], &mut OUTBOX.take()[..]),
        ));
        Self { device, clock, interface, sockets, handle, is_in_use: false }
    }

    fn udp(&mut self) -> &mut udp::Socket<'static> {
        self.sockets.get_mut(self.handle)
    }

    /// Whether there was a frame to take in.
    fn take_frame(&mut self) -> bool {
        let now = instant(self.clock);
        self.interface.poll_ingress_single(now, &mut self.device, &mut self.sockets)
            != PollIngressSingleResult::None
    }

    /// Puts all that is waiting on the wire. smoltcp has one buffer for fragments, and a second
    /// long datagram would overwrite the first.
    fn flush(&mut self) -> nb::Result<(), Error> {
        let now = instant(self.clock);
        while let Some(due) = self.interface.poll_at(now, &self.sockets) {
            if due <= now {
                self.interface.poll_egress(now, &mut self.device, &mut self.sockets);
            } else if !self.take_frame() {
                // It waits for the answer to an ARP request.
                return Err(nb::Error::WouldBlock);
            }
        }
        Ok(())
    }
}

impl UdpClientStack for Network<'_> {
    type UdpSocket = Socket;
    type Error = Error;

    fn socket(&mut self) -> Result<Socket, Error> {
        let was_in_use = core::mem::replace(&mut self.is_in_use, true);
        if was_in_use { Err(Error::SocketInUse) } else { Ok(Socket { peer: None }) }
    }

    fn connect(&mut self, socket: &mut Socket, remote: SocketAddr) -> Result<(), Error> {
        const ANY_PORT: u16 = 49152;
        socket.peer = Some(remote);
        if self.udp().is_open() { Ok(()) } else { self.bind(socket, ANY_PORT) }
    }

    fn send(&mut self, socket: &mut Socket, datagram: &[u8]) -> nb::Result<(), Error> {
        self.send_to(socket, socket.peer.ok_or(Error::BadAddress)?, datagram)
    }

    fn receive(
        &mut self,
        _: &mut Socket,
        buffer: &mut [u8],
    ) -> nb::Result<(usize, SocketAddr), Error> {
        self.flush()?;
        // One frame at a time, so that a burst waits in the controller and is not dropped here.
        while !self.udp().can_recv() && self.take_frame() {}
        match self.udp().recv_slice(buffer) {
            Ok((len, udp::UdpMetadata { endpoint, .. })) => {
                let IpAddress::Ipv4(ip) = endpoint.addr;
                Ok((len, SocketAddrV4::new(ip, endpoint.port).into()))
            }
            Err(udp::RecvError::Exhausted) => Err(nb::Error::WouldBlock),
            Err(udp::RecvError::Truncated) => Err(Error::TooLong.into()),
        }
    }

    fn close(&mut self, _: Socket) -> Result<(), Error> {
        nb::block!(self.flush())?;
        self.udp().close();
        self.is_in_use = false;
        Ok(())
    }
}

impl UdpFullStack for Network<'_> {
    fn bind(&mut self, _: &mut Socket, port: u16) -> Result<(), Error> {
        self.udp().bind(port).map_err(|_| Error::BadAddress)
    }

    fn send_to(
        &mut self,
        _: &mut Socket,
        remote: SocketAddr,
        datagram: &[u8],
    ) -> nb::Result<(), Error> {
        let SocketAddr::V4(remote) = remote else { return Err(Error::BadAddress.into()) };
        self.flush()?;
        match self.udp().send_slice(datagram, (*remote.ip(), remote.port())) {
            // Anyone can claim to write from port 0. The answer is lost, as any datagram may be.
            Ok(()) | Err(udp::SendError::Unaddressable) => Ok(()),
            Err(udp::SendError::BufferFull) => Err(Error::TooLong.into()),
        }
    }
}

fn instant(clock: &Clock) -> Instant {
    Instant::from_millis(clock.now() as i64)
}
