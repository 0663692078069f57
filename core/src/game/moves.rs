//! What a movement key means.

use crate::map::Direction;

/// In the order of [`Direction::ALL`].
const KEYS: &[u8; 8] = b"hlkjynub";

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
        let small = u32::from(key) | 0x20;
        let index = KEYS.iter().position(|known| u32::from(*known) == small)?;
        let direction = *Direction::ALL.get(index)?;
        Some(if small == key.into() { Self::Step(direction) } else { Self::Sprint(direction) })
    }

    /// The classic key for this move.
    pub const fn key(self) -> char {
        #[expect(clippy::indexing_slicing, reason = "there is a key for each direction")]
        let key = KEYS[self.direction() as usize] as char;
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
