//! One socket to one address of the server, and the client that speaks through it.

use mio::net::UdpSocket;
use mio::{Interest, Registry, Token};
use nuggets_core::client::Phase;
use nuggets_core::{Client, Millis};
use socket2::{Domain, Protocol, Socket, Type};
use std::io::{self, ErrorKind};
use std::net::SocketAddr;

/// So that a flood can't keep the screen and the keys waiting.
const DATAGRAMS_AT_ONCE: usize = 256;

pub(super) struct Link {
    socket: UdpSocket,
    server: SocketAddr,
    pub(super) client: Box<Client>,
    /// Whether the system has said, since the last datagram came, that nobody is there.
    pub(super) is_refused: bool,
    pub(super) heard_at: Millis,
}

fn connect(server: SocketAddr) -> io::Result<UdpSocket> {
    let socket = Socket::new(Domain::for_address(server), Type::DGRAM, Some(Protocol::UDP))?;
    nuggets_server::internal::grow_buffers(&socket);
    socket.connect(&server.into())?;
    socket.set_nonblocking(true)?;
    Ok(UdpSocket::from_std(socket.into()))
}

impl Link {
    pub(super) fn open(server: SocketAddr, registry: &Registry) -> io::Result<Self> {
        let mut socket = connect(server)?;
        registry.register(&mut socket, Token(0), Interest::READABLE)?;
        Ok(Self { socket, server, client: Box::default(), is_refused: false, heard_at: 0 })
    }

    /// A connected socket keeps its source address, even when the machine has moved to another.
    pub(super) fn follow_new_route(&mut self, registry: &Registry) -> io::Result<()> {
        let mut socket = connect(self.server)?;
        if socket.local_addr()?.ip() != self.socket.local_addr()?.ip() {
            registry.register(&mut socket, Token(0), Interest::READABLE)?;
            self.socket = socket;
        }
        Ok(())
    }

    /// Returns whether more may be waiting.
    pub(super) fn receive(&mut self, now: Millis, buffer: &mut [u8]) -> bool {
        for _ in 0..DATAGRAMS_AT_ONCE {
            match self.socket.recv(buffer) {
                Ok(len) => {
                    (self.is_refused, self.heard_at) = (false, now);
                    self.client.handle(now, &buffer[..len]);
                }
                Err(error) if error.kind() == ErrorKind::WouldBlock => return false,
                Err(error) => self.is_refused |= error.kind() != ErrorKind::Interrupted,
            }
        }
        true
    }

    pub(super) fn transmit(&mut self, now: Millis) {
        let mut buffer = [0; Client::MAX_DATAGRAM];
        while let Ok(len) = self.client.poll_transmit(now, &mut buffer) {
            // A send may fail only to report what became of an earlier one.
            if let Err(error) = self.socket.send(&buffer[..len]) {
                self.is_refused |= error.kind() != ErrorKind::WouldBlock;
                let _ = self.socket.send(&buffer[..len]);
            }
        }
    }

    /// Whether there is nobody left to tell anything.
    pub(super) fn is_done(&self) -> bool {
        match self.client.phase() {
            Phase::Ended(_) => true,
            Phase::Leaving => self.is_refused,
            _ => false,
        }
    }
}
