//! A client's address.

use nuggets_core::server::{Address, Distance};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::hash::{Hash, Hasher};
use std::net::{IpAddr, SocketAddr};

/// A client is known by `remote` alone.
#[derive(Clone, Copy, Debug, Deserialize, Eq, Serialize)]
pub(crate) struct Peer {
    pub(crate) remote: SocketAddr,
    /// Which of our addresses it reached, and so expects its answer from.
    pub(crate) local: Option<IpAddr>,
    /// On one of this machine's subnets, or in a range that the owner gave.
    #[serde(skip)]
    pub(super) is_neighbour: bool,
}

impl Peer {
    pub(crate) fn new(remote: SocketAddr, local: Option<IpAddr>) -> Self {
        Self { remote, local, is_neighbour: false }
    }
}

impl PartialEq for Peer {
    fn eq(&self, other: &Self) -> bool {
        self.remote == other.remote
    }
}

impl Hash for Peer {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.remote.hash(state);
    }
}

impl Address for Peer {
    fn host(&self) -> u32 {
        self.remote.host()
    }

    fn distance(&self) -> Distance {
        match self.remote.distance() {
            Distance::Far if self.is_neighbour => Distance::Nearby,
            distance => distance,
        }
    }
}

impl fmt::Display for Peer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        SocketAddr::new(self.remote.ip().to_canonical(), self.remote.port()).fmt(f)
    }
}
