//! The sync protocol between chips, with a host for each end.
//!
//! A [`Line`] is a [`Link`] over a serial port. For a radio, implement [`Link`] for frames of up to
//! [`LONGEST_FRAME`] bytes, and wrap it in [`Fragmented`].

#![no_std]

mod fragments;
mod line;

pub use fragments::Fragmented;
pub use line::Line;

use nuggets_core::view::Storage;
use nuggets_core::{BufferTooSmall, Capacity, Client, Millis, Server};

/// The sync protocol sends nothing longer.
pub const LONGEST_DATAGRAM: usize = 1200;
/// The micro:bit's radio and ESP-NOW can both send so much.
pub const LONGEST_FRAME: usize = 250;

/// Why a host has stopped.
#[derive(Debug)]
pub enum Error<E> {
    Port(E),
    /// A classic display doesn't fit a frame. Start the server with `Options::no_classic`.
    TooLong,
    Buffer(BufferTooSmall),
}

/// Carries frames to one other chip. A frame may be lost, repeated or late, but one that arrives is
/// as it was sent.
pub trait Link {
    type Error;

    fn send(&mut self, frame: &[u8]) -> Result<(), Error<Self::Error>>;

    /// The next frame that has arrived. It never waits.
    fn receive(&mut self) -> Result<Option<&[u8]>, Error<Self::Error>>;
}

/// Does all that is due at a server, whose addresses are the numbers of its lines. Call it again
/// when a byte arrives, or at the server's `poll_at`.
pub fn run_server<L: Link, C: Capacity>(
    now: Millis,
    server: &mut Server<u8, C>,
    lines: &mut [L],
    buffer: &mut [u8],
) -> Result<(), Error<L::Error>> {
    for (number, line) in (0..).zip(&mut *lines) {
        while let Some(datagram) = line.receive()? {
            server.handle(now, number, datagram, |_, _| {});
        }
    }
    server.handle_timeouts(now, |_, _| {});
    while let Some(out) = ready(server.poll_transmit(now, buffer))? {
        lines[usize::from(out.to)].send(&buffer[..out.len])?;
    }
    Ok(())
}

/// Does all that is due at a client. Call it again when a byte arrives, after a key, or at the
/// client's `poll_at`. Returns whether anything had arrived.
pub fn run_client<L: Link, const CELLS: usize, S: Storage>(
    now: Millis,
    client: &mut Client<CELLS, S>,
    line: &mut L,
) -> Result<bool, Error<L::Error>> {
    let mut has_heard = false;
    while let Some(datagram) = line.receive()? {
        client.handle(now, datagram);
        has_heard = true;
    }
    let mut buffer = [0; <Client>::MAX_DATAGRAM];
    while let Some(len) = ready(client.poll_transmit(now, &mut buffer))? {
        line.send(&buffer[..len])?;
    }
    Ok(has_heard)
}

fn ready<T, E>(polled: nb::Result<T, BufferTooSmall>) -> Result<Option<T>, Error<E>> {
    match polled {
        Ok(value) => Ok(Some(value)),
        Err(nb::Error::WouldBlock) => Ok(None),
        Err(nb::Error::Other(error)) => Err(Error::Buffer(error)),
    }
}
