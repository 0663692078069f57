//! The header, and the frame around each record.

use anyhow::{Result, bail};

const MAGIC: [u8; 8] = *b"NUGGETS\x1a";
const VERSION: u16 = 1;
pub(super) const HEADER_BYTES: usize = 14;
pub(super) const MAX_RECORD: usize = u8::MAX as usize;

/// Each checksum goes on from the one before, so a record that is missing or out of place shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Chain(pub(super) u32);

impl Chain {
    pub(super) fn write_header(out: &mut Vec<u8>) -> Self {
        let start = out.len();
        out.extend(MAGIC.into_iter().chain(VERSION.to_le_bytes()));
        let mut chain = Self(0);
        chain.close(out, start);
        chain
    }

    /// The length comes twice, so that damage to it isn't taken for a file that was cut short.
    pub(super) fn write(&mut self, record: &[u8], out: &mut Vec<u8>) {
        let start = out.len();
        out.extend([record.len() as u8, !(record.len() as u8)]);
        out.extend(record);
        self.close(out, start);
    }

    fn close(&mut self, out: &mut Vec<u8>, start: usize) {
        *self = self.then(&out[start..]);
        out.extend(self.0.to_le_bytes());
    }

    fn then(self, bytes: &[u8]) -> Self {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.0);
        hasher.update(bytes);
        Self(hasher.finalize())
    }

    /// The chain after `frame`, if the checksum at its end is right.
    fn through(self, frame: &[u8]) -> Option<Self> {
        let (bytes, checksum) = frame.split_last_chunk()?;
        Some(self.then(bytes)).filter(|chain| chain.0 == u32::from_le_bytes(*checksum))
    }
}

/// Reads the records of a file in order.
pub(super) struct Frames<'a> {
    file: &'a [u8],
    /// Where the last whole frame ends.
    pub(super) offset: usize,
    pub(super) chain: Chain,
}

impl<'a> Frames<'a> {
    pub(super) fn open(file: &'a [u8]) -> Result<Self> {
        if let Some(offset) = file.iter().zip(MAGIC).position(|(byte, magic)| *byte != magic) {
            bail!("not a Nuggets recording (wrong signature at offset {offset})");
        }
        let Some(header) = file.first_chunk::<HEADER_BYTES>() else {
            bail!("not a Nuggets recording: it ends at offset {}, within the header", file.len());
        };
        let Some(chain) = Chain(0).through(header) else {
            bail!("damaged at offset {}: the header's checksum is wrong", MAGIC.len());
        };
        match u16::from_le_bytes([header[8], header[9]]) {
            VERSION => Ok(Self { file, offset: HEADER_BYTES, chain }),
            version => bail!(
                "format version {version} (at offset {}) is from a newer release; this one reads version {VERSION}",
                MAGIC.len()
            ),
        }
    }

    /// `None` at the end of the file, or at a last record that is torn.
    pub(super) fn next(&mut self) -> Result<Option<&'a [u8]>> {
        let (offset, rest) = (self.offset, &self.file[self.offset..]);
        // After a power cut, the part of a file that never reached the disk may read as zeros.
        let nothing_from = |start: usize| rest.iter().skip(start).all(|byte| *byte == 0);
        let [len, check, ..] = *rest else { return Ok(None) };
        if check != !len {
            if nothing_from(1) {
                return Ok(None);
            }
            bail!("damaged at offset {offset}: a record's length is wrong");
        }
        let frame_len = usize::from(len) + 6;
        let Some(chain) = rest.get(..frame_len).and_then(|frame| self.chain.through(frame)) else {
            if nothing_from(frame_len) {
                return Ok(None);
            }
            bail!("damaged at offset {offset}: a record's checksum is wrong");
        };
        (self.offset, self.chain) = (offset + frame_len, chain);
        Ok(Some(&rest[2..frame_len - 4]))
    }
}
