//! The offer and the invite, which settle the version and have no seal.

use super::seal::Key;
use crate::bytes::{Reader, Writer};

/// The only one that this release speaks. A peer with an older one gets the classic game.
pub(super) const VERSION: u8 = 2;

const OFFER_MAGIC: [u8; 4] = *b"SYNC";
const INVITE: u8 = 0x90;
/// An Invite ends in these bytes, which a client ignores.
const RESERVED: [u8; 8] = [0; 8];
/// An offer is padded to this, so that its answer is never the longer.
const OFFER_BYTES: usize = 96;

/// Chosen by the client, and echoed in the invite.
pub(crate) type Nonce = [u8; 8];
/// Names a session. The server derives the session's token from it.
pub(crate) type Ticket = [u8; 8];
/// Sent to an address, and so proves that the address receives.
pub(crate) type Cookie = [u8; 8];

/// Follows a classic `PLAY` or `SPECTATE`, after a NUL.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Offer {
    pub(crate) nonce: Nonce,
}

impl Offer {
    /// Reads what follows the NUL.
    pub(crate) fn parse(extension: &[u8]) -> Option<Self> {
        let mut fields = Reader(extension);
        let (magic, highest_version, nonce) = (fields.array()?, fields.u8()?, fields.array()?);
        if magic != OFFER_MAGIC || highest_version < VERSION || extension.len() < OFFER_BYTES {
            return None;
        }
        Some(Self { nonce })
    }

    pub(crate) fn emit(self, out: &mut Writer<'_>) {
        out.u8(0);
        out.bytes(&OFFER_MAGIC);
        out.u8(VERSION);
        out.bytes(&self.nonce);
        out.claim(OFFER_BYTES - OFFER_MAGIC.len() - 1 - self.nonce.len()).fill(0);
    }

    /// Whether `datagram` answers this offer in an older version, which this release doesn't speak.
    pub(crate) fn is_answered_too_old(self, datagram: &[u8]) -> bool {
        let mut fields = Reader(datagram);
        matches!(fields.array(), Some([INVITE, ..VERSION])) && fields.array() == Some(self.nonce)
    }
}

/// The answer to an offer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Invite {
    pub(crate) nonce: Nonce,
    pub(crate) ticket: Ticket,
    pub(crate) token: Key,
    pub(crate) cookie: Cookie,
}

impl Invite {
    pub(crate) fn parse(datagram: &[u8]) -> Option<Self> {
        let mut fields = Reader(datagram);
        let [INVITE, VERSION] = fields.array()? else { return None };
        let (nonce, ticket) = (fields.array()?, fields.array()?);
        let (token, cookie) = (Key(fields.array()?), fields.array()?);
        Some(Self { nonce, ticket, token, cookie })
    }

    pub(crate) fn emit(&self, out: &mut Writer<'_>) {
        out.bytes(&[INVITE, VERSION]);
        for field in [&self.nonce[..], &self.ticket, &self.token.0, &self.cookie, &RESERVED] {
            out.bytes(field);
        }
    }
}
