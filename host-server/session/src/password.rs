//! Shows that both ends have the same password, with SPAKE2.
//!
//! A digest of the password, even inside the session, would let a false server test guesses at
//! leisure. With SPAKE2 each end can test just one guess in each handshake.

use crate::keys::derive;
use crate::wire::PublicKey;
use spake2::{Ed25519Group, Identity, Spake2};
use std::fmt;

pub(crate) type Message = [u8; 33];
/// What an end that has the password can work out, for one session.
pub(crate) type Proof = [u8; 16];

/// A password that closes a table. It is never sent.
#[derive(Clone)]
pub struct Password(Vec<u8>);

impl Password {
    /// Any bytes will do.
    pub fn new(typed: &[u8]) -> Self {
        Self(typed.into())
    }

    pub(crate) fn start_as_client(&self, server: &PublicKey) -> (Exchange, Message) {
        let password = spake2::Password::new(&self.0);
        Exchange::new(Spake2::start_a(&password, &client(), &Identity::new(server)))
    }

    pub(crate) fn start_as_server(&self, server: &PublicKey) -> (Exchange, Message) {
        let password = spake2::Password::new(&self.0);
        Exchange::new(Spake2::start_b(&password, &client(), &Identity::new(server)))
    }
}

impl fmt::Debug for Password {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Password").finish_non_exhaustive()
    }
}

fn client() -> Identity {
    Identity::new(b"Nuggets client")
}

/// One end's half of the exchange.
pub(crate) struct Exchange(Spake2<Ed25519Group>);

impl Exchange {
    fn new((state, message): (Spake2<Ed25519Group>, Vec<u8>)) -> (Self, Message) {
        (Self(state), message.try_into().expect("a side and a point are 33 bytes"))
    }

    /// `None` if `theirs` is malformed.
    pub(crate) fn finish(self, theirs: &Message) -> Option<SharedKey> {
        self.0.finish(theirs).ok().map(SharedKey)
    }
}

/// Both ends get the same one only if their passwords match. A hash of the handshake so far ties
/// each proof to one session, so a false server can't pass it on.
pub(crate) struct SharedKey(Vec<u8>);

impl SharedKey {
    pub(crate) fn servers_proof(&self, hash_after_init: &[u8]) -> Proof {
        derive(&self.0, "Nuggets server's proof", hash_after_init)
    }

    pub(crate) fn clients_proof(&self, hash_after_response: &[u8]) -> Proof {
        derive(&self.0, "Nuggets client's proof", hash_after_response)
    }
}
