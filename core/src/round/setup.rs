//! All that decides a game before its first input.

use crate::game::{Rules, RulesError};
use crate::map::{Baked, MapError};
use core::fmt;
use rand_core::Rng;

/// All that decides a game before its first input.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Setup<'a> {
    /// The bytes of a map file.
    pub map: &'a [u8],
    /// Stands in for `map`.
    pub(crate) baked: Option<&'a Baked>,
    /// Decides where the gold lies and where players land.
    pub seed: u64,
    /// Classic unless changed.
    pub rules: Rules,
    /// None unless set. The game borrows the book for good, so on a chip it stays in flash.
    #[cfg(feature = "quests")]
    pub book: Option<crate::quest::Book<'static>>,
}

impl<'a> Setup<'a> {
    /// A classic game.
    pub const fn new(map: &'a [u8], seed: u64) -> Self {
        Self {
            map,
            baked: None,
            seed,
            rules: Rules::CLASSIC,
            #[cfg(feature = "quests")]
            book: None,
        }
    }

    /// A classic game on a baked map, for a [capacity](crate::capacity) that is declared for one.
    pub const fn baked(map: &'a Baked, seed: u64) -> Self {
        Self { baked: Some(map), ..Self::new(&[], seed) }
    }

    /// A classic game whose seed is drawn from the host's own generator. Keep [`Self::seed`] to
    /// play the same game again.
    pub fn from_rng(map: &'a [u8], generator: &mut (impl Rng + ?Sized)) -> Self {
        Self::new(map, generator.next_u64())
    }
}

/// Why a game can't start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum SetupError {
    Map(MapError),
    Rules(RulesError),
    #[cfg(feature = "quests")]
    Book(crate::quest::BookError),
    /// A server was told to turn classic clients away, and can't speak the sync protocol.
    NoProtocol,
}

impl fmt::Display for SetupError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Map(error) => error.fmt(f),
            Self::Rules(error) => error.fmt(f),
            #[cfg(feature = "quests")]
            Self::Book(error) => error.fmt(f),
            Self::NoProtocol => {
                f.write_str("nobody could join: no_classic needs a secret and the sync feature")
            }
        }
    }
}

impl core::error::Error for SetupError {}
