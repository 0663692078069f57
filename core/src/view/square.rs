//! What a client holds of one cell.

use super::viewpoint::Occupant;
use crate::map::Tile;

#[derive(Clone, Copy)]
pub(crate) struct Square {
    pub(crate) tile: Tile,
    /// False for a blank that may hide anything, and for a guess at what a player stands on.
    pub(crate) is_certain: bool,
    pub(crate) occupant: Option<Occupant>,
    pub(crate) sight: Sight,
}

impl Square {
    pub(crate) const UNSEEN: Self =
        Self { tile: Tile::Rock, is_certain: false, occupant: None, sight: Sight::Out };
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sight {
    Out,
    In,
    /// The line to it passes beside a tile that has never been seen, on which all depends.
    Doubtful,
    /// It was doubtful, until the server said.
    ToldOut,
    ToldIn,
}

impl Sight {
    pub(crate) fn is_surely_in(self) -> bool {
        matches!(self, Self::In | Self::ToldIn)
    }

    pub(crate) fn is_told(self) -> bool {
        matches!(self, Self::ToldIn | Self::ToldOut)
    }
}
