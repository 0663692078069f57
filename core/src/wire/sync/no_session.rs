//! How a server says that it has no such session.

use super::seal::Key;
use crate::bytes::{Reader, Writer};

const NO_SESSION: u8 = 0x96;

/// The answer to a ping that no session has sealed. The server has no token to seal it with, so it
/// gives a digest of the ping, which only someone who saw that very datagram can.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct NoSession([u8; 8]);

impl NoSession {
    pub(crate) fn answering(ping: &[u8]) -> Self {
        Self(Key([0; 16]).digest(ping, ()))
    }

    pub(crate) fn parse(datagram: &[u8]) -> Option<Self> {
        let mut fields = Reader(datagram);
        (fields.u8()? == NO_SESSION).then(|| fields.array().map(Self))?
    }

    pub(crate) fn emit(self, out: &mut Writer<'_>) {
        out.u8(NO_SESSION);
        out.bytes(&self.0);
    }
}
