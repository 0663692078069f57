//! Proof that a datagram comes from someone who holds the session's token. It hides nothing.

use crate::bytes::Writer;
use core::hash::{Hash, Hasher};
use siphasher::sip::SipHasher24;

/// No sync datagram is longer.
pub(crate) const MAX_DATAGRAM: usize = 1200;
pub(crate) const SEAL_BYTES: usize = 8;

/// A SipHash-2-4 key: the server's secret, or a session's token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Key(pub(crate) [u8; 16]);

impl Key {
    /// The digest of `bytes`, then of whatever `more` hashes to.
    pub(crate) fn digest(&self, bytes: &[u8], more: impl Hash) -> [u8; 8] {
        let mut hasher = SipHasher24::new_with_key(&self.0);
        hasher.write(bytes);
        more.hash(&mut hasher);
        hasher.finish().to_le_bytes()
    }

    /// Ends a datagram with the digest of all of it.
    pub(crate) fn seal(&self, out: &mut Writer<'_>) {
        let seal = self.digest(out.written().unwrap_or_default(), ());
        out.bytes(&seal);
    }

    pub(crate) fn has_sealed(&self, datagram: &[u8]) -> bool {
        // Compared as one number, so the time taken says nothing of how much was right.
        datagram.split_last_chunk().is_some_and(|(body, seal)| {
            u64::from_le_bytes(self.digest(body, ())) == u64::from_le_bytes(*seal)
        })
    }
}

/// What comes before the seal.
pub(crate) fn sealed_body(datagram: &[u8]) -> Option<&[u8]> {
    let (body, _) = datagram.split_last_chunk::<SEAL_BYTES>()?;
    (datagram.len() <= MAX_DATAGRAM).then_some(body)
}
