//! What one seat knows, whoever keeps that knowledge.

use crate::game::{Clock, Letter, Move};
use crate::heist::Briefing;
use crate::map::{Pos, Size, Tile};

/// What stands on a spot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Occupant {
    /// The player whose view this is.
    Me,
    /// Another player.
    Player(Letter),
    /// A pile.
    Gold,
    /// A printable ASCII symbol of some other server's own.
    Other(u8),
}

impl Occupant {
    pub(crate) fn player(letter: Letter, viewer: Option<Letter>) -> Self {
        if Some(letter) == viewer { Self::Me } else { Self::Player(letter) }
    }

    /// Its character in a display.
    pub const fn symbol(self) -> char {
        match self {
            Self::Me => '@',
            Self::Player(letter) => letter.to_char(),
            Self::Gold => '*',
            Self::Other(symbol) => symbol as char,
        }
    }
}

/// Why nobody may move yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Wait {
    /// So many more must join.
    ForPlayers(u8),
    /// The host hasn't started the game.
    ForHost,
}

impl Wait {
    pub(crate) fn new(is_held: bool, players_awaited: u8) -> Option<Self> {
        (players_awaited > 0)
            .then_some(Self::ForPlayers(players_awaited))
            .or(is_held.then_some(Self::ForHost))
    }
}

#[allow(unreachable_pub)]
pub trait Sealed {
    /// Sets the bit of each cell that is known to be a spot. That is much cheaper than asking for
    /// each tile.
    fn mark_spots(&self, cells: &mut [u32]);
    /// How many piles a player remembers. Every capacity that holds the round has room for so
    /// many, so that none changes how a bot plays.
    fn most_piles(&self) -> usize;
}

/// What one seat knows and no more: a client's [`View`](super::View), or a
/// [`Vantage`](super::Vantage) on a round. It will gain methods, so only this crate implements it.
pub trait Viewpoint: Sealed {
    /// The size of the map.
    fn size(&self) -> Size;
    /// The bare tile. An unseen one looks like rock.
    fn tile(&self, pos: Pos) -> Tile;
    /// Where the player stands; `None` for a spectator.
    fn me(&self) -> Option<Pos>;
    /// Whether a tile is in sight, rather than remembered.
    fn is_in_sight(&self, pos: Pos) -> bool;
    /// The same, but false for a tile [in doubt](super::View::is_in_sight). So if nothing is seen
    /// on it, nothing is there.
    fn is_surely_in_sight(&self, pos: Pos) -> bool {
        self.is_in_sight(pos)
    }
    /// Calls `visit` for each position surely in sight, some more than once. That is much cheaper
    /// than asking of them all.
    fn look(&self, visit: impl FnMut(Pos));
    /// The players and piles in sight, in no set order.
    fn occupants(&self) -> impl Iterator<Item = (Pos, Occupant)>;
    /// The player's nuggets.
    fn purse(&self) -> u32;
    /// The clock of a timed round. A classic server doesn't say.
    fn clock(&self) -> Option<Clock>;
    /// What else the seat knows, if the round is a heist. A classic server doesn't say.
    fn heist(&self) -> Option<Briefing>;

    /// The spots that a move would pass and end on, as far as the map is known.
    fn track(&self, from: Pos, key: Move) -> impl Iterator<Item = Pos> {
        let (mut pos, mut has_ended) = (from, false);
        core::iter::from_fn(move || {
            pos = pos.step(key.direction());
            let goes_on = !has_ended && self.tile(pos).is_spot();
            has_ended = !goes_on || !key.is_sprint();
            goes_on.then_some(pos)
        })
    }
}
