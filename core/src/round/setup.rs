//! All that decides a game before its first input.

use crate::game::{Rules, RulesError};
use crate::map::{Baked, MapError};
use core::fmt;

/// All that decides a game before its first input.
///
/// `M` is the form of its map: the bytes of a map file, or [`Baked`]. A game doesn't compile with
/// the form that its [capacity](crate::capacity) isn't for:
///
/// ```compile_fail,E0277
/// nuggets_core::capacity!(ForBaked { baked: true });
/// nuggets_core::Round::<ForBaked>::new().start(&nuggets_core::Setup::new(b"|....|", 7));
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub struct Setup<'a, M: ?Sized = [u8]> {
    /// The map.
    pub map: &'a M,
    /// Decides where the gold lies and where players land.
    pub seed: u64,
    /// Classic unless changed.
    pub rules: Rules,
    /// None unless set. The game borrows the book for good, so on a chip it stays in flash.
    #[cfg(feature = "quests")]
    pub book: Option<crate::quest::Book<'static>>,
}

impl<M: ?Sized> Copy for Setup<'_, M> {}

impl<M: ?Sized> Clone for Setup<'_, M> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<'a> Setup<'a> {
    /// A classic game on the map that a file with these bytes holds.
    pub const fn new(map: &'a [u8], seed: u64) -> Self {
        Self::classic(map, seed)
    }
}

impl<'a> Setup<'a, Baked> {
    /// A classic game on a baked map, for a [capacity](crate::capacity) that is declared for one.
    pub const fn baked(map: &'a Baked, seed: u64) -> Self {
        Self::classic(map, seed)
    }
}

impl<'a, M: ?Sized> Setup<'a, M> {
    const fn classic(map: &'a M, seed: u64) -> Self {
        Self {
            map,
            seed,
            rules: Rules::CLASSIC,
            #[cfg(feature = "quests")]
            book: None,
        }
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
