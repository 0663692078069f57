//! The address that a table sees behind a gate.

use crate::wire::{NO_SESSION, SessionId};
use nuggets_core::server::{Address, Caller, Distance, PasswordCheck};
use std::fmt;
use std::hash::{Hash, Hasher};

/// An address, and the session that a datagram came through, if any.
///
/// Two are equal if their addresses and their callers' keys are. So a client that shakes hands
/// again is the same peer, and a plain datagram from its address is not.
#[derive(Clone, Copy, Debug)]
pub struct Via<A> {
    /// Where its datagrams go.
    pub address: A,
    pub(crate) caller: Option<Caller>,
    pub(crate) session: SessionId,
}

impl<A> Via<A> {
    /// A peer that has no session.
    pub fn plain(address: A) -> Self {
        Self::restored(address, None)
    }

    /// A peer from before a restart, with the [key](Self::key) that it had. If it had one, it is
    /// sent nothing until it has shaken hands again.
    pub fn restored(address: A, key: Option<[u8; 16]>) -> Self {
        let caller = |key| Caller { key, is_guest: true, password: PasswordCheck::Missing };
        Self { address, caller: key.map(caller), session: NO_SESSION }
    }

    /// What to save beside the address. `None` for a plain peer.
    pub fn key(&self) -> Option<[u8; 16]> {
        self.caller.map(|caller| caller.key)
    }
}

impl<A: PartialEq> PartialEq for Via<A> {
    fn eq(&self, other: &Self) -> bool {
        self.address == other.address && self.key() == other.key()
    }
}

impl<A: Eq> Eq for Via<A> {}

impl<A: Hash> Hash for Via<A> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.address.hash(state);
        self.key().hash(state);
    }
}

impl<A: Address> Address for Via<A> {
    fn host(&self) -> u32 {
        self.address.host()
    }

    fn distance(&self) -> Distance {
        self.address.distance()
    }

    fn caller(&self) -> Option<Caller> {
        self.caller
    }
}

impl<A: fmt::Display> fmt::Display for Via<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.address.fmt(f)
    }
}
