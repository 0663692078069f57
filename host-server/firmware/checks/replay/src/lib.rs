//! A game is recorded on the desktop as a *tape* of the datagrams that the server received. A chip
//! plays the tape into its own server, and must send the very same bytes.
//!
//! A tape is the seed, the map, the compiled book, and then one *turn* after another: a time, a
//! sender's port and a datagram. Numbers are little-endian, and bytes follow a 16-bit length. An
//! empty book is no book, and an empty datagram means that only time has passed.

#![no_std]

#[cfg(target_os = "none")]
pub mod chip;

use core::fmt::{self, Write};
use core::net::{Ipv4Addr, SocketAddrV4};
use crc32fast::Hasher;
use nuggets_core::server::Options;
use nuggets_core::{Capacity, Millis, Move, Outcome, Server};

/// The options of every recorded game. The secret is fixed so that a tape can be played again.
pub fn options() -> Options {
    #[cfg_attr(not(feature = "full"), expect(unused_mut, reason = "only sync has a secret"))]
    let mut options = Options::default();
    #[cfg(feature = "full")]
    {
        options.secret = Some(*b"for tapes alone!");
    }
    options
}

/// The address of the client that a tape knows by `port`.
pub fn address(port: u16) -> SocketAddrV4 {
    SocketAddrV4::new(Ipv4Addr::LOCALHOST, port)
}

/// What the server is asked to do.
#[derive(Clone, Copy)]
pub enum Work {
    /// Start the game.
    Start,
    /// Take in a datagram.
    Handle,
    /// See to timeouts, or write a datagram.
    Poll,
}

/// Stands around each call into the server. `()` measures nothing.
pub trait Meter {
    /// Runs `call`, which returns the last input that it played, if that was a move.
    fn run(&mut self, _: Work, call: &mut dyn FnMut() -> Option<(Move, Outcome)>) {
        call();
    }
}

impl Meter for () {}

/// A checksum of everything that a server sends and prints, and of who gets it.
#[derive(Default)]
pub struct Digest {
    crc: Hasher,
    datagrams: u32,
    bytes: usize,
}

impl Digest {
    /// Ends a turn: takes in all that is due, and shows each datagram to `deliver`.
    pub fn drain<C: Capacity>(
        &mut self,
        server: &mut Server<SocketAddrV4, C>,
        now: Millis,
        buffer: &mut [u8],
        meter: &mut impl Meter,
        mut deliver: impl FnMut(u16, &[u8]),
    ) {
        meter.run(Work::Poll, &mut || {
            server.handle_timeouts(now, |_, _| {});
            None
        });
        loop {
            let mut polled = Err(nb::Error::WouldBlock);
            meter.run(Work::Poll, &mut || {
                polled = server.poll_transmit(now, buffer);
                None
            });
            let transmit = match polled {
                Ok(transmit) => transmit,
                Err(nb::Error::WouldBlock) => return,
                Err(nb::Error::Other(error)) => panic!("{error}"),
            };
            let (port, datagram) = (transmit.to.port(), &buffer[..transmit.len]);
            self.crc.update(&port.to_le_bytes());
            self.crc.update(&(datagram.len() as u16).to_le_bytes());
            self.crc.update(datagram);
            self.datagrams += 1;
            self.bytes += datagram.len();
            deliver(port, datagram);
        }
    }

    /// Takes in the summary and the final state. Panics if the game hasn't finished.
    pub fn finish<C: Capacity>(&mut self, server: &Server<SocketAddrV4, C>, now: Millis) {
        assert!(server.is_finished(now), "the tape ended before the game");
        write!(self, "{}", server.round().summary()).expect("a digest takes any text");
        self.crc.update(&server.round().fingerprint().to_le_bytes());
    }
}

impl Write for Digest {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.crc.update(text.as_bytes());
        Ok(())
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { crc, datagrams, bytes } = self;
        write!(f, "{datagrams} datagrams, {bytes} bytes, CRC-32 {:08x}", crc.clone().finalize())
    }
}
