//! Messages to bytes and back, for both protocols and for recordings.

pub(crate) mod bulletin;
pub(crate) mod classic;
#[cfg(feature = "lobby")]
pub mod lobby;
pub mod recording;
pub(crate) mod screens;
pub mod status;
pub(crate) mod sync;
#[cfg(test)]
mod tests;

use core::fmt;

/// The buffer can't hold every message that might be next. Nothing was lost: ask again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BufferTooSmall {
    /// A length that is enough.
    pub needed: usize,
}

impl BufferTooSmall {
    /// For whatever else writes datagrams into a host's buffer.
    ///
    /// # Errors
    /// If `buffer` is shorter than `needed`.
    pub fn check(buffer: &[u8], needed: usize) -> Result<(), Self> {
        if buffer.len() < needed { Err(Self { needed }) } else { Ok(()) }
    }
}

impl fmt::Display for BufferTooSmall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the datagram buffer needs {} bytes", self.needed)
    }
}

impl core::error::Error for BufferTooSmall {}
