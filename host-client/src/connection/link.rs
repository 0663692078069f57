//! One socket to one address of the server, and the client that speaks through it.

use mio::net::UdpSocket;
use mio::{Interest, Registry, Token};
use nuggets_core::{BufferTooSmall, Client, Millis};
use nuggets_session::Channel;
use socket2::{Domain, Protocol, Socket, Type};
use std::io::{self, ErrorKind};
use std::net::SocketAddr;

/// So that a flood can't keep the screen and the keys waiting.
const DATAGRAMS_AT_ONCE: usize = 256;

pub(super) struct Link {
    socket: UdpSocket,
    server: SocketAddr,
    pub(super) client: Box<Client>,
    pub(super) channel: Channel,
    /// What the system has said, since the last datagram came, of why none gets through.
    pub(super) trouble: Option<io::Error>,
}

fn connect(server: SocketAddr) -> io::Result<UdpSocket> {
    let socket = Socket::new(Domain::for_address(server), Type::DGRAM, Some(Protocol::UDP))?;
    nuggets_desktop::grow_buffers(&socket);
    socket.connect(&server.into())?;
    socket.set_nonblocking(true)?;
    Ok(UdpSocket::from_std(socket.into()))
}

impl Link {
    pub(super) fn open(server: SocketAddr, registry: &Registry) -> io::Result<Self> {
        let mut socket = connect(server)?;
        registry.register(&mut socket, Token(0), Interest::READABLE)?;
        Ok(Self {
            socket,
            server,
            client: Box::default(),
            channel: Channel::plain(),
            trouble: None,
        })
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
                    self.trouble = None;
                    self.channel.handle(now, &mut self.client, &buffer[..len]);
                }
                Err(error) if error.kind() == ErrorKind::WouldBlock => return false,
                Err(error) => self.note(error),
            }
        }
        true
    }

    pub(super) fn transmit(&mut self, now: Millis) -> Result<(), BufferTooSmall> {
        let mut buffer = [0; Channel::MAX_DATAGRAM];
        loop {
            let len = match self.channel.poll_transmit(now, &mut self.client, &mut buffer) {
                Ok(len) => len,
                Err(nb::Error::WouldBlock) => return Ok(()),
                Err(nb::Error::Other(error)) => return Err(error),
            };
            // A send may fail only to report what became of an earlier one.
            if let Err(error) = self.socket.send(&buffer[..len]) {
                self.note(error);
                let _ = self.socket.send(&buffer[..len]);
            }
        }
    }

    fn note(&mut self, error: io::Error) {
        if !matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) {
            self.trouble = Some(error);
            self.client.handle_refusal();
        }
    }
}
