//! An example: the sync protocol over a serial line, with a host for each end.
//!
//! A line has no datagrams, so each is sent with a CRC-32 after it, encoded with COBS, between two
//! zero bytes. A damaged one is dropped, and the protocol repeats it. The seals alone would not do,
//! as the first two datagrams of a session have none.

#![no_std]

use cobs::{CobsDecoderHeapless, CobsEncoder};
use crc::{CRC_32_ISO_HDLC, Crc, NoTable};
use embedded_io::{Read, ReadReady, Write};
use nuggets_core::view::Storage;
use nuggets_core::{BufferTooSmall, Capacity, Client, Millis, Server};

/// The sync protocol sends nothing longer.
const LONGEST: usize = 1200;
const CRC_BYTES: usize = 4;
const CRC: Crc<u32, NoTable> = Crc::<u32, NoTable>::new(&CRC_32_ISO_HDLC);

/// Why a host has stopped.
#[derive(Debug)]
pub enum Error<E> {
    Port(E),
    /// A classic display doesn't fit a frame. Start the server with `Options::no_classic`.
    TooLong,
    Buffer(BufferTooSmall),
}

/// Datagrams over a serial port.
pub struct Line<P> {
    pub port: P,
    decoder: CobsDecoderHeapless<{ LONGEST + CRC_BYTES }>,
}

impl<P: Read + ReadReady + Write> Line<P> {
    pub fn new(port: P) -> Self {
        Self { port, decoder: CobsDecoderHeapless::new() }
    }

    pub fn send(&mut self, datagram: &[u8]) -> Result<(), Error<P::Error>> {
        let mut frame = [0; 2 + cobs::max_encoding_length(LONGEST + CRC_BYTES)];
        if datagram.len() > LONGEST {
            return Err(Error::TooLong);
        }
        let mut encoder = CobsEncoder::new(&mut frame[1..]);
        for part in [datagram, &CRC.checksum(datagram).to_le_bytes()] {
            encoder.push(part).map_err(|_| Error::TooLong)?;
        }
        let len = encoder.finalize();
        self.port.write_all(&frame[..len + 2]).map_err(Error::Port)
    }

    /// The next sound datagram that has arrived. It never waits.
    pub fn receive(&mut self) -> Result<Option<&[u8]>, Error<P::Error>> {
        let mut byte = [0];
        while self.port.read_ready().map_err(Error::Port)?
            && self.port.read(&mut byte).map_err(Error::Port)? > 0
        {
            match self.decoder.feed(byte[0]) {
                Ok(Some(len)) if is_sound(&self.decoder.dest()[..len]) => {
                    return Ok(Some(&self.decoder.dest()[..len - CRC_BYTES]));
                }
                Ok(_) => {}
                Err(_) => self.decoder.reset(),
            }
        }
        Ok(None)
    }
}

fn is_sound(frame: &[u8]) -> bool {
    frame.split_last_chunk().is_some_and(|(body, crc)| CRC.checksum(body).to_le_bytes() == *crc)
}

/// Does all that is due at a server, whose addresses are the numbers of its lines. Call it again
/// when a byte arrives, or at the server's `poll_at`.
pub fn run_server<P: Read + ReadReady + Write, C: Capacity>(
    now: Millis,
    server: &mut Server<u8, C>,
    lines: &mut [Line<P>],
    buffer: &mut [u8],
) -> Result<(), Error<P::Error>> {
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
/// client's `poll_at`.
pub fn run_client<P: Read + ReadReady + Write, const CELLS: usize, S: Storage>(
    now: Millis,
    client: &mut Client<CELLS, S>,
    line: &mut Line<P>,
) -> Result<(), Error<P::Error>> {
    while let Some(datagram) = line.receive()? {
        client.handle(now, datagram);
    }
    let mut buffer = [0; <Client>::MAX_DATAGRAM];
    while let Some(len) = ready(client.poll_transmit(now, &mut buffer))? {
        line.send(&buffer[..len])?;
    }
    Ok(())
}

fn ready<T, E>(polled: nb::Result<T, BufferTooSmall>) -> Result<Option<T>, Error<E>> {
    match polled {
        Ok(value) => Ok(Some(value)),
        Err(nb::Error::WouldBlock) => Ok(None),
        Err(nb::Error::Other(error)) => Err(Error::Buffer(error)),
    }
}
