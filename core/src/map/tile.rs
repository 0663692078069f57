//! What a map has at one position.

/// What a map has at one position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Tile {
    /// A space. Clients show unseen tiles as rock, too.
    Rock,
    /// `.`
    Room,
    /// `#`
    Passage,
    /// `-`
    HorizontalWall,
    /// `|`
    VerticalWall,
    /// `+`
    Corner,
}

impl Tile {
    pub(crate) const ALL: [Self; 6] = [
        Self::Rock,
        Self::Room,
        Self::Passage,
        Self::HorizontalWall,
        Self::VerticalWall,
        Self::Corner,
    ];

    /// The tile that a map file means by `symbol`.
    pub fn from_symbol(symbol: char) -> Option<Self> {
        Self::ALL.iter().copied().find(|tile| tile.symbol() == symbol)
    }

    /// The tile's character.
    pub const fn symbol(self) -> char {
        match self {
            Self::Rock => ' ',
            Self::Room => '.',
            Self::Passage => '#',
            Self::HorizontalWall => '-',
            Self::VerticalWall => '|',
            Self::Corner => '+',
        }
    }

    /// Whether a player can stand here.
    pub const fn is_spot(self) -> bool {
        matches!(self, Self::Room | Self::Passage)
    }
}
