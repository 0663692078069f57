//! Why a recording is refused.

use core::fmt::{self, Write};

pub(super) const VERSION: u16 = 3;

/// An extension's name, padded with zeros.
pub(super) type Label = [u8; 16];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fault {
    Signature,
    ShortHeader,
    HeaderChecksum,
    NewerVersion(u16),
    Length,
    Checksum,
    Misplaced,
    BreaksOff,
    MalformedSetup,
    LongSetup,
    UnknownExtension(Label),
    Drift,
}

impl Fault {
    pub(super) fn at(self, offset: usize) -> RecordingError {
        RecordingError { fault: self, offset }
    }
}

/// Why a recording is refused. Its text names the cause and the offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RecordingError {
    fault: Fault,
    offset: usize,
}

impl RecordingError {
    /// Whether the file ends before its game begins, as when its writer was stopped at the start.
    pub fn is_cut_short(&self) -> bool {
        matches!(self.fault, Fault::ShortHeader | Fault::BreaksOff)
    }
}

impl fmt::Display for RecordingError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let at = self.offset;
        let damage = match self.fault {
            Fault::Signature => {
                return write!(f, "not a Nuggets recording (wrong signature at offset {at})");
            }
            Fault::ShortHeader => {
                return write!(
                    f,
                    "not a Nuggets recording: it ends at offset {at}, within the header"
                );
            }
            Fault::NewerVersion(version) => {
                return write!(
                    f,
                    "format version {version} (at offset {at}) is from a newer release; \
                     this one reads up to version {VERSION}"
                );
            }
            Fault::BreaksOff => {
                return write!(
                    f,
                    "it breaks off at offset {at}, before the game's set-up is complete"
                );
            }
            Fault::LongSetup => {
                return write!(f, "at offset {at}, the set-up is longer than there is room for");
            }
            Fault::UnknownExtension(name) => {
                write!(f, "at offset {at} it needs \"")?;
                let mut letters = name.iter().take_while(|byte| **byte != 0);
                letters.try_for_each(|byte| f.write_char((*byte).into()))?;
                return f.write_str("\", which is from a newer release");
            }
            Fault::Drift => {
                return write!(
                    f,
                    "the replay drifts from the recorded game at offset {at}, so it is not shown"
                );
            }
            Fault::HeaderChecksum => "the header's checksum is wrong",
            Fault::Length => "a record's length is wrong",
            Fault::Checksum => "a record's checksum is wrong",
            Fault::Misplaced => "a record that doesn't belong there",
            Fault::MalformedSetup => "the set-up is malformed",
        };
        write!(f, "damaged at offset {at}: ")?;
        f.write_str(damage)
    }
}

impl core::error::Error for RecordingError {}
