//! One UDP socket on a smoltcp device, behind `embedded-nal`.

use crate::frame::{self, Endpoint, EthernetAddress, Frame, Machine, Outgoing};
use crate::inbox::Inbox;
use crate::neighbours::Neighbours;
use core::net::SocketAddr;
use embedded_nal::{UdpClientStack, UdpFullStack};
use smoltcp::phy::{Device, RxToken, TxToken};
use smoltcp::time::Instant;
use smoltcp::wire::Ipv4Cidr;

/// Nothing here goes by the time, which only smoltcp's simulated devices read.
const ANY_TIME: Instant = Instant::ZERO;
/// As many as a controller holds. A flood of other traffic can't keep a call from returning.
const FRAMES_AT_ONCE: usize = 32;

/// Why a call failed.
#[derive(Debug, PartialEq, Eq)]
pub enum Error {
    SocketInUse,
    BadAddress,
    TooLong,
}

/// The right to use the one socket.
pub struct Socket {
    peer: Option<SocketAddr>,
}

/// A machine with one UDP port. It takes in only datagrams that fit one frame.
pub struct Network<D> {
    device: D,
    mac: EthernetAddress,
    address: Ipv4Cidr,
    /// 0 until it is bound.
    port: u16,
    is_in_use: bool,
    datagrams_sent: u16,
    neighbours: Neighbours,
    inbox: Inbox,
}

impl<D: Device> Network<D> {
    /// It takes 2 KB, so build it in a `static`.
    pub const fn new(device: D, mac: EthernetAddress, address: Ipv4Cidr) -> Self {
        let neighbours = Neighbours::new();
        let inbox = Inbox::new();
        Self {
            device,
            mac,
            address,
            port: 0,
            is_in_use: false,
            datagrams_sent: 0,
            neighbours,
            inbox,
        }
    }

    /// Whether datagrams will be lost unless some are received before much more is sent.
    pub fn is_backed_up(&self) -> bool {
        self.inbox.is_backed_up()
    }

    fn machine(&self) -> Machine {
        Machine { mac: self.mac, ip: self.address.address() }
    }

    /// Moves a datagram from the controller to the inbox. Returns whether there was a frame.
    fn take_frame(&mut self) -> bool {
        let (me, broadcast) = (self.machine(), self.address.broadcast());
        let Some((frame, reply)) = self.device.receive(ANY_TIME) else { return false };
        let is_everyone = |ip: core::net::Ipv4Addr| ip.is_broadcast() || Some(ip) == broadcast;
        let asker = frame.consume(|bytes| match Frame::parse(bytes)? {
            Frame::WhoHas { from, wanted } => (wanted == me.ip).then_some(from),
            Frame::Datagram { from, to, payload } => {
                let is_ours =
                    to.port() == self.port && (*to.ip() == me.ip || is_everyone(*to.ip()));
                if is_ours && !is_everyone(from.machine.ip) {
                    self.inbox.push(from, payload);
                }
                None
            }
        });
        if let Some(asker) = asker {
            reply.consume(frame::ARP_BYTES, |bytes| frame::emit_is_at(me, asker, bytes));
        }
        true
    }

    /// Empties the controller, which would overflow while a table's displays go out. Once the
    /// inbox is full, frames are left where they are.
    fn take_frames_while(&mut self, is_wanted: fn(&Inbox) -> bool) {
        for _ in 0..FRAMES_AT_ONCE {
            if !(is_wanted(&self.inbox) && self.take_frame()) {
                break;
            }
        }
    }

    fn send_frame(&mut self, len: usize, write: impl FnOnce(&mut [u8])) {
        loop {
            self.take_frames_while(Inbox::has_room);
            if let Some(token) = self.device.transmit(ANY_TIME) {
                return token.consume(len, write);
            }
        }
    }
}

impl<D: Device> UdpClientStack for Network<D> {
    type UdpSocket = Socket;
    type Error = Error;

    fn socket(&mut self) -> Result<Socket, Error> {
        let was_in_use = core::mem::replace(&mut self.is_in_use, true);
        if was_in_use { Err(Error::SocketInUse) } else { Ok(Socket { peer: None }) }
    }

    fn connect(&mut self, socket: &mut Socket, remote: SocketAddr) -> Result<(), Error> {
        const ANY_PORT: u16 = 49152;
        socket.peer = Some(remote);
        if self.port == 0 { self.bind(socket, ANY_PORT) } else { Ok(()) }
    }

    fn send(&mut self, socket: &mut Socket, datagram: &[u8]) -> nb::Result<(), Error> {
        self.send_to(socket, socket.peer.ok_or(Error::BadAddress)?, datagram)
    }

    fn receive(
        &mut self,
        _: &mut Socket,
        buffer: &mut [u8],
    ) -> nb::Result<(usize, SocketAddr), Error> {
        self.take_frames_while(Inbox::is_empty);
        let (from, len) = self.inbox.pop(buffer).ok_or(nb::Error::WouldBlock)?;
        self.neighbours.learn(from.machine);
        Ok((len, from.address().into()))
    }

    fn close(&mut self, _: Socket) -> Result<(), Error> {
        self.port = 0;
        self.is_in_use = false;
        while self.inbox.pop(&mut []).is_some() {}
        Ok(())
    }
}

impl<D: Device> UdpFullStack for Network<D> {
    /// Also tells the LAN where this machine is, in case another had its address.
    fn bind(&mut self, _: &mut Socket, port: u16) -> Result<(), Error> {
        if port == 0 {
            return Err(Error::BadAddress);
        }
        self.port = port;
        let me = self.machine();
        let everyone = Machine { mac: EthernetAddress::BROADCAST, ..me };
        self.send_frame(frame::ARP_BYTES, |bytes| frame::emit_is_at(me, everyone, bytes));
        Ok(())
    }

    /// Returns once the controller has every frame of the datagram.
    fn send_to(
        &mut self,
        _: &mut Socket,
        remote: SocketAddr,
        datagram: &[u8],
    ) -> nb::Result<(), Error> {
        let SocketAddr::V4(remote) = remote else { return Err(Error::BadAddress.into()) };
        // A machine on this LAN that has been crowded out still finds its datagram in a broadcast.
        let anywhere = Machine { mac: EthernetAddress::BROADCAST, ip: *remote.ip() };
        let machine = self.neighbours.find(*remote.ip()).unwrap_or(anywhere);
        let from = Endpoint { machine: self.machine(), port: self.port };
        let to = Endpoint { machine, port: remote.port() };

        self.datagrams_sent = self.datagrams_sent.wrapping_add(1);
        let mut outgoing =
            Outgoing::new(from, to, self.datagrams_sent, datagram).ok_or(Error::TooLong)?;
        while let Some(len) = outgoing.next_len() {
            self.send_frame(len, |bytes| outgoing.emit_next(bytes));
        }
        Ok(())
    }
}
