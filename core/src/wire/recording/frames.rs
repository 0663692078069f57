//! The header, and the frame around each record.

use super::error::{Fault, RecordingError, VERSION};
use crate::bytes::{Reader, Writer};
use crc::{CRC_32_ISO_HDLC, Crc};

const MAGIC: [u8; 8] = *b"NUGGETS\x1a";
pub(super) const HEADER_BYTES: usize = 14;
pub(super) const MAX_RECORD: usize = u8::MAX as usize;
/// The length, its flipped copy, and the checksum.
const FRAME_BYTES: usize = 6;

static CRC: Crc<u32> = Crc::<u32>::new(&CRC_32_ISO_HDLC);

/// Each checksum goes on from the one before, so a record that is missing or out of place shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Chain(pub(super) u32);

impl Chain {
    pub(super) fn emit_header(version: u16, write: &mut dyn FnMut(&[u8])) -> Self {
        let (mut chain, mut header) = (Self(0), [0; HEADER_BYTES]);
        let mut out = Writer::new(&mut header);
        out.bytes(&MAGIC);
        out.u16(version);
        chain.close(out, write);
        chain
    }

    /// Gives the version too.
    pub(super) fn parse_header(file: &[u8]) -> Result<(Self, u16), RecordingError> {
        if let Some(offset) = file.iter().zip(MAGIC).position(|(byte, magic)| *byte != magic) {
            return Err(Fault::Signature.at(offset));
        }
        let header = file.first_chunk::<HEADER_BYTES>().ok_or(Fault::ShortHeader.at(file.len()))?;
        let chain = Self(0).through(header).ok_or(Fault::HeaderChecksum.at(MAGIC.len()))?;
        let [.., low, high, _, _, _, _] = *header;
        match u16::from_le_bytes([low, high]) {
            version @ 1..=VERSION => Ok((chain, version)),
            version => Err(Fault::NewerVersion(version).at(MAGIC.len())),
        }
    }

    /// Hands `write` one whole frame. The length comes twice, so that damage to it isn't taken for
    /// a file that was cut short.
    pub(super) fn emit(&mut self, record: &[u8], write: &mut dyn FnMut(&[u8])) {
        let mut frame = [0; MAX_RECORD + FRAME_BYTES];
        let mut out = Writer::new(&mut frame);
        out.bytes(&[record.len() as u8, !(record.len() as u8)]);
        out.bytes(record);
        self.close(out, write);
    }

    /// The record at `offset`, which moves past it. `None` at the end of the file, or at a last
    /// record that is torn.
    pub(super) fn parse<'a>(
        &mut self,
        file: &'a [u8],
        offset: &mut usize,
    ) -> Result<Option<&'a [u8]>, RecordingError> {
        let rest = file.get(*offset..).unwrap_or_default();
        // After a power cut, the part of a file that never reached the disk may read as zeros.
        let torn_or = |zeros_from: usize, fault: Fault| {
            let is_torn = rest.iter().skip(zeros_from).all(|byte| *byte == 0);
            if is_torn { Ok(None) } else { Err(fault.at(*offset)) }
        };
        let mut fields = Reader(rest);
        let Some([len, flipped]) = fields.array() else { return Ok(None) };
        let frame_len = usize::from(len) + FRAME_BYTES;
        if flipped != !len {
            return torn_or(1, Fault::Length);
        }
        let Some(chain) = rest.get(..frame_len).and_then(|frame| self.through(frame)) else {
            return torn_or(frame_len, Fault::Checksum);
        };
        *self = chain;
        *offset += frame_len;
        Ok(fields.bytes(len.into()))
    }

    fn close(&mut self, mut out: Writer<'_>, write: &mut dyn FnMut(&[u8])) {
        *self = self.then(out.written().unwrap_or_default());
        out.bytes(&self.0.to_le_bytes());
        write(out.written().unwrap_or_default());
    }

    fn then(self, bytes: &[u8]) -> Self {
        // The crate takes its initial value from before the reflection and the final flip.
        let mut digest = CRC.digest_with_initial((!self.0).reverse_bits());
        digest.update(bytes);
        Self(digest.finalize())
    }

    /// The chain after `frame`, if the checksum at its end is right.
    fn through(self, frame: &[u8]) -> Option<Self> {
        let (bytes, checksum) = frame.split_last_chunk()?;
        Some(self.then(bytes)).filter(|chain| chain.0 == u32::from_le_bytes(*checksum))
    }
}
