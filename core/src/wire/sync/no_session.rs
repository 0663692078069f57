//! How a client shows who it is and that it knows the password, and a server that it has no such
//! session.

use super::handshake::{House, Ticket};
use super::seal::Key;
use crate::bytes::{Reader, Writer};
use core::fmt;

const NO_SESSION: u8 = 0x96;

/// What a client shows to one server under one name. It tells nothing of the credential.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Claim(pub(super) [u8; 16]);

impl Claim {
    pub(crate) fn new(credential: &Key, house: &House) -> Self {
        Self(credential.derive(house).0)
    }

    /// What a server keeps, and may publish: it can't be turned back into the claim.
    pub(crate) fn identity(self, name: &str) -> [u8; 8] {
        Key(self.0).digest(name.as_bytes(), ())
    }

    /// The same under any name, so it is made to differ from one round's seed to another's.
    pub(crate) fn mark(self, seed: u64) -> [u8; 8] {
        // No name has this byte, which isn't UTF-8.
        Key(self.0).digest(&seed.to_le_bytes(), 0xff_u8)
    }
}

/// A password that closes a table. It is never sent: a client sends a digest of it that is good for
/// one session. Someone who sees that digest can test guesses against it, so choose a long one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Password(Key);

impl Password {
    /// Any bytes will do.
    pub fn new(typed: &[u8]) -> Self {
        Self(Key(*b"Nuggets password").derive(typed))
    }

    pub(crate) fn proof(&self, ticket: &Ticket) -> [u8; 8] {
        self.0.digest(ticket, ())
    }
}

impl fmt::Debug for Password {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Password").finish_non_exhaustive()
    }
}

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
