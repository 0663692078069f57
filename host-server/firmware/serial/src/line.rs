//! Frames over a serial port.
//!
//! Each is sent with a CRC-32 after it, encoded with COBS, between two zero bytes. A damaged one is
//! dropped, and the protocol repeats it. The seals alone would not do, as the first two datagrams of
//! a session have none.

use crate::{Error, LONGEST_DATAGRAM, LONGEST_FRAME, Link};
use cobs::{CobsDecoderHeapless, CobsEncoder};
use crc::{CRC_32_ISO_HDLC, Crc, NoTable};
use embedded_io::{Read, ReadReady, Write};

const CRC_BYTES: usize = 4;
const CRC: Crc<u32, NoTable> = Crc::<u32, NoTable>::new(&CRC_32_ISO_HDLC);

const fn encoded_len(frame: usize) -> usize {
    2 + cobs::max_encoding_length(frame + CRC_BYTES)
}

/// A [`Link`] over a serial port, for frames that take up to `BYTES` on the wire.
pub struct Line<P, const BYTES: usize = { encoded_len(LONGEST_DATAGRAM) }> {
    pub port: P,
    decoder: CobsDecoderHeapless<BYTES>,
}

impl<P> Line<P> {
    /// A line that carries whole datagrams.
    pub fn new(port: P) -> Self {
        Self { port, decoder: CobsDecoderHeapless::new() }
    }
}

impl<P> Line<P, { encoded_len(LONGEST_FRAME) }> {
    /// A line that carries only [`LONGEST_FRAME`], as a radio would.
    pub fn for_short_frames(port: P) -> Self {
        Self { port, decoder: CobsDecoderHeapless::new() }
    }
}

impl<P: Read + ReadReady + Write, const BYTES: usize> Link for Line<P, BYTES> {
    type Error = P::Error;

    fn send(&mut self, frame: &[u8]) -> Result<(), Error<P::Error>> {
        if encoded_len(frame.len()) > BYTES {
            return Err(Error::TooLong);
        }
        let mut encoded = [0; BYTES];
        let mut encoder = CobsEncoder::new(&mut encoded[1..]);
        for part in [frame, &CRC.checksum(frame).to_le_bytes()] {
            encoder.push(part).map_err(|_| Error::TooLong)?;
        }
        let len = encoder.finalize();
        self.port.write_all(&encoded[..len + 2]).map_err(Error::Port)
    }

    fn receive(&mut self) -> Result<Option<&[u8]>, Error<P::Error>> {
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
