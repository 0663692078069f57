//! What a movement key means.

use crate::map::Direction;

/// A step, or a sprint: the same step repeated until it is blocked.
///
/// ```
/// use nuggets_core::{Move, map::Direction};
///
/// assert_eq!(Move::from_key('L'), Some(Move::Sprint(Direction::Right)));
/// assert_eq!(Move::Step(Direction::UpLeft).key(), 'y');
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    /// A small letter.
    Step(Direction),
    /// A capital.
    Sprint(Direction),
}

impl Move {
    /// The move that one of `hjklyubn`, in either case, stands for.
    pub fn from_key(key: char) -> Option<Self> {
        let is_meant = |way: &Direction| Self::Step(*way).key() == key.to_ascii_lowercase();
        let direction = Direction::ALL.into_iter().find(is_meant)?;
        Some(if key.is_ascii_uppercase() { Self::Sprint(direction) } else { Self::Step(direction) })
    }

    /// The classic key for this move.
    pub const fn key(self) -> char {
        let key = match self.direction() {
            Direction::Left => 'h',
            Direction::Right => 'l',
            Direction::Up => 'k',
            Direction::Down => 'j',
            Direction::UpLeft => 'y',
            Direction::UpRight => 'u',
            Direction::DownLeft => 'b',
            Direction::DownRight => 'n',
        };
        if self.is_sprint() { key.to_ascii_uppercase() } else { key }
    }

    /// Which way it goes.
    pub const fn direction(self) -> Direction {
        let (Self::Step(direction) | Self::Sprint(direction)) = self;
        direction
    }

    pub(crate) const fn is_sprint(self) -> bool {
        matches!(self, Self::Sprint(_))
    }
}
