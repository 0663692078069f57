//! The offer and the invite, which settle the version and have no seal.

use super::seal::Key;
use crate::bytes::{Reader, Writer};

/// The highest that this release speaks.
pub(crate) const VERSION: u8 = 2;

const OFFER_MAGIC: [u8; 4] = *b"SYNC";
const INVITE: u8 = 0x90;

/// Chosen by the client, and echoed in the invite.
pub(crate) type Nonce = [u8; 8];
/// Names a session. The server derives the session's token from it.
pub(crate) type Ticket = [u8; 8];
/// Sent to an address, and so proves that the address receives.
pub(crate) type Cookie = [u8; 8];

/// Names a server, so that a client can show each one a different claim.
pub(crate) type House = [u8; 8];

/// Follows a classic `PLAY` or `SPECTATE`, after a NUL.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Offer {
    /// The highest that the client speaks, or once parsed, the highest that both do.
    pub(crate) version: u8,
    pub(crate) nonce: Nonce,
}

impl Offer {
    /// An offer is padded to the longest invite of its version, so the answer is never the longer.
    fn padded_len(self) -> usize {
        if self.version == 1 { 42 } else { 96 }
    }

    /// Reads what follows the NUL. One that is too short for its version counts as version 1.
    pub(crate) fn parse(extension: &[u8]) -> Option<Self> {
        let mut fields = Reader(extension);
        (fields.array()? == OFFER_MAGIC).then_some(())?;
        let (highest, nonce) = (fields.u8()?.min(VERSION), fields.array()?);
        let mut offers = (1..=highest).rev().map(|version| Self { version, nonce });
        offers.find(|offer| extension.len() >= offer.padded_len())
    }

    pub(crate) fn emit(self, out: &mut Writer<'_>) {
        out.u8(0);
        out.bytes(&OFFER_MAGIC);
        out.u8(self.version);
        out.bytes(&self.nonce);
        out.claim(self.padded_len() - OFFER_MAGIC.len() - 1 - self.nonce.len()).fill(0);
    }
}

/// The answer to an offer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Invite {
    pub(crate) version: u8,
    pub(crate) nonce: Nonce,
    pub(crate) ticket: Ticket,
    pub(crate) token: Key,
    pub(crate) cookie: Cookie,
    /// From version 2. It is the same for as long as the server keeps its secret.
    pub(crate) house: House,
}

impl Invite {
    pub(crate) fn parse(datagram: &[u8]) -> Option<Self> {
        let mut fields = Reader(datagram);
        let [INVITE, version @ 1..=VERSION] = fields.array()? else { return None };
        let (nonce, ticket) = (fields.array()?, fields.array()?);
        let (token, cookie) = (Key(fields.array()?), fields.array()?);
        let house = if version > 1 { fields.array()? } else { House::default() };
        Some(Self { version, nonce, ticket, token, cookie, house })
    }

    pub(crate) fn emit(&self, out: &mut Writer<'_>) {
        out.bytes(&[INVITE, self.version]);
        for field in [&self.nonce[..], &self.ticket, &self.token.0, &self.cookie] {
            out.bytes(field);
        }
        if self.version > 1 {
            out.bytes(&self.house);
        }
    }
}
