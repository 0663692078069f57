//! Derives each key from the secret that it stands for.

use crate::wire::PublicKey;
use blake2::Blake2sMac256;
use blake2::digest::{KeyInit, Mac};
use snow::params::DHChoice;
use snow::resolvers::{CryptoResolver, DefaultResolver};
use std::fmt;

pub(crate) type PrivateKey = [u8; 32];

/// Keyed BLAKE2s-256 of a label, a NUL and the input, cut to `N` bytes. `key` has at most 32.
pub(crate) fn derive<const N: usize>(key: &[u8], label: &str, input: &[u8]) -> [u8; N] {
    let mac = Blake2sMac256::new_from_slice(key).expect("no key is over 32 bytes");
    let digest = mac.chain_update(label).chain_update([0]).chain_update(input).finalize();
    *digest.into_bytes().first_chunk().expect("no result is over 32 bytes")
}

pub(crate) fn public_key(private: &PrivateKey) -> PublicKey {
    let mut pair = DefaultResolver.resolve_dh(&DHChoice::Curve25519).expect("it is compiled in");
    pair.set(private);
    pair.pubkey().try_into().expect("an X25519 key has 32 bytes")
}

/// The secret by which a server knows a player again. It never leaves the client.
#[derive(Clone)]
pub struct Credential {
    secret: [u8; 16],
    pub(crate) is_guest: bool,
}

impl Credential {
    /// Random bytes that the client keeps. With the same name they get a player's seat back, and
    /// their place on a ladder.
    pub fn kept(secret: [u8; 16]) -> Self {
        Self { secret, is_guest: false }
    }

    /// Random bytes that last as long as the process. They only hold a seat through a restart of
    /// the server.
    pub fn guest(secret: [u8; 16]) -> Self {
        Self { secret, is_guest: true }
    }

    /// Each server sees another key. To be shown this one takes the private half of `server`.
    pub(crate) fn key_for(&self, server: &PublicKey) -> PrivateKey {
        derive(&self.secret, "Nuggets client key", server)
    }
}

impl fmt::Debug for Credential {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Credential").field("is_guest", &self.is_guest).finish_non_exhaustive()
    }
}
