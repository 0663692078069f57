//! A bare UDP socket, to play a classic client or a classic server message by message.

use crate::PATIENCE;
use nuggets_core::MAX_DATAGRAM;
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};

pub struct Peer {
    socket: UdpSocket,
    /// Where it sends: as given, or whoever it last heard from.
    other: Option<SocketAddr>,
}

impl Peer {
    /// A client whose socket, being connected, hears only `server`.
    pub fn calling(server: impl Into<SocketAddr>) -> Self {
        let server = server.into();
        let peer = Self::at(if server.is_ipv4() { "127.0.0.1:0" } else { "[::1]:0" });
        peer.socket.connect(server).unwrap();
        peer
    }

    pub fn client(port: u16) -> Self {
        Self::calling((Ipv4Addr::LOCALHOST, port))
    }

    /// A client that has been welcomed, and its first display.
    pub fn player(port: u16, name: &str) -> (Self, String) {
        let mut peer = Self::client(port);
        peer.send(format!("PLAY {name}"));
        let display = peer.next_of("DISPLAY");
        (peer, display)
    }

    pub fn server() -> Self {
        Self::at("127.0.0.1:0")
    }

    fn at(address: &str) -> Self {
        let socket = UdpSocket::bind(address).unwrap();
        socket.set_read_timeout(Some(PATIENCE)).unwrap();
        Self { socket, other: None }
    }

    pub fn port(&self) -> u16 {
        self.socket.local_addr().unwrap().port()
    }

    pub fn send(&self, message: impl AsRef<[u8]>) {
        match self.other.filter(|_| self.socket.peer_addr().is_err()) {
            Some(other) => self.socket.send_to(message.as_ref(), other),
            None => self.socket.send(message.as_ref()),
        }
        .unwrap();
    }

    #[track_caller]
    pub fn receive(&mut self) -> String {
        let mut buffer = vec![0; MAX_DATAGRAM];
        let (len, from) = self.socket.recv_from(&mut buffer).expect("a datagram comes");
        self.other = Some(from);
        String::from_utf8_lossy(&buffer[..len]).into()
    }

    /// Skips to the next message that begins so.
    #[track_caller]
    pub fn next_of(&mut self, start: &str) -> String {
        loop {
            let message = self.receive();
            if message.starts_with(start) {
                return message;
            }
        }
    }

    #[track_caller]
    pub fn ask(&mut self, message: impl AsRef<[u8]>) -> String {
        self.send(message);
        self.receive()
    }
}

/// The keys that step from `@` onto a bare spot of a display, and so take no gold.
pub fn free_steps(display: &[u8]) -> Vec<u8> {
    let rows: Vec<_> = display.split(|byte| *byte == b'\n').skip(1).collect();
    let mut places = rows.iter().enumerate();
    let me = places.find_map(|(row, text)| Some((row, text.iter().position(|c| *c == b'@')?)));
    let Some((row, column)) = me else { return Vec::new() };
    let is_free = |way: &nuggets_core::map::Direction| {
        let (down, right) = way.offset();
        let line = rows.get(row.wrapping_add_signed(down.into()));
        let symbol = line.and_then(|line| line.get(column.wrapping_add_signed(right.into())));
        matches!(symbol, Some(b'.' | b'#'))
    };
    let ways = nuggets_core::map::Direction::ALL.into_iter().filter(is_free);
    ways.map(|way| nuggets_core::Move::Step(way).key() as u8).collect()
}
