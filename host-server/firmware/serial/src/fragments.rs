//! Datagrams over a link of short frames.
//!
//! A frame begins with its datagram's number, and then its own place in that datagram, plus 128 for
//! the last. If any frame is lost, so is the datagram, and the protocol repeats it.

use crate::{Error, LONGEST_DATAGRAM, LONGEST_FRAME, Link};

const HEADER_BYTES: usize = 2;
const LAST: u8 = 0x80;

/// Carries datagrams over a link that takes only [`LONGEST_FRAME`]. It receives those of up to
/// `LONGEST` bytes, which for a server need be only `Client::MAX_DATAGRAM`.
pub struct Fragmented<L, const LONGEST: usize = LONGEST_DATAGRAM> {
    pub link: L,
    datagrams_sent: u8,
    /// The header that the next frame must have, but for [`LAST`].
    expected: Option<[u8; HEADER_BYTES]>,
    datagram: heapless::Vec<u8, LONGEST>,
}

impl<L: Link, const LONGEST: usize> Fragmented<L, LONGEST> {
    pub fn new(link: L) -> Self {
        Self { link, datagrams_sent: 0, expected: None, datagram: heapless::Vec::new() }
    }
}

impl<L: Link, const LONGEST: usize> Link for Fragmented<L, LONGEST> {
    type Error = L::Error;

    fn send(&mut self, datagram: &[u8]) -> Result<(), Error<L::Error>> {
        if datagram.len() > LONGEST_DATAGRAM {
            return Err(Error::TooLong);
        }
        self.datagrams_sent = self.datagrams_sent.wrapping_add(1);
        let pieces = datagram.chunks(LONGEST_FRAME - HEADER_BYTES);
        let (count, mut frame) = (pieces.len(), [0; LONGEST_FRAME]);
        for (place, piece) in pieces.enumerate() {
            frame[0] = self.datagrams_sent;
            frame[1] = place as u8 | if place + 1 == count { LAST } else { 0 };
            frame[HEADER_BYTES..][..piece.len()].copy_from_slice(piece);
            self.link.send(&frame[..HEADER_BYTES + piece.len()])?;
        }
        Ok(())
    }

    fn receive(&mut self) -> Result<Option<&[u8]>, Error<L::Error>> {
        while let Some(frame) = self.link.receive()? {
            let Some((&[number, mark], piece)) = frame.split_first_chunk() else { continue };
            let place = mark & !LAST;
            if place == 0 {
                self.datagram.clear();
            } else if self.expected != Some([number, place]) {
                continue;
            }
            self.expected = None;
            if self.datagram.extend_from_slice(piece).is_err() {
                continue;
            }
            if mark & LAST != 0 {
                return Ok(Some(&self.datagram));
            }
            self.expected = Some([number, place + 1]);
        }
        Ok(None)
    }
}
