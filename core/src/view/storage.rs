//! How much a client keeps beside the map: a choice that the host makes at compile time.

use crate::buffer::{AnyString, AnyVec, FixedString, FixedVec};
use crate::game::Name;

#[cfg(feature = "quests")]
const BOOK_BYTES: usize = crate::quest::Book::MAX_BYTES;
#[cfg(not(feature = "quests"))]
const BOOK_BYTES: usize = 0;

/// The second parameter of a [`Client`](crate::Client) and its [`View`](super::View).
///
/// | | [`Roomy`] | [`Compact`] |
/// |---|---|---|
/// | bytes for each cell | 2 | 1 |
/// | each name in the standings, in bytes | 50 | 8 |
/// | notices that wait to be taken | 32 | 3 |
/// | the explanation, in bytes | 4,096 | 320 |
/// | the quest book | kept | not kept |
#[allow(missing_docs)]
pub trait Storage: Clone {
    #[doc(hidden)]
    type Square: Copy + Default + Into<u16> + TryFrom<u16>;
    #[doc(hidden)]
    type Name: AnyString<u8>;
    #[doc(hidden)]
    type Notices<T: Clone>: AnyVec<T, u8>;
    #[doc(hidden)]
    type Explanation: AnyString<u16>;
    #[doc(hidden)]
    type Book: AnyVec<u8, u16>;
}

/// Keeps all that a server can say. This is the default [`Storage`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Roomy;

impl Storage for Roomy {
    type Square = u16;
    type Name = FixedString<{ Name::MAX_BYTES }, u8>;
    type Notices<T: Clone> = FixedVec<T, 32, u8>;
    type Explanation = FixedString<4096, u16>;
    type Book = FixedVec<u8, BOOK_BYTES, u16>;
}

/// The [`Storage`] for a chip. Whatever stands on a tile counts as in sight, even while a key of
/// the player's own is on its way, and an occupant that is neither gold nor a letter is a `?`.
///
/// ```
/// use nuggets_core::{Client, view::Compact};
///
/// let client = Client::<{ 21 * 80 }, Compact>::new();
/// let saved = size_of::<Client<{ 21 * 80 }>>() - size_of_val(&client);
/// assert!(saved > 16_000);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Compact;

impl Storage for Compact {
    type Square = u8;
    type Name = FixedString<8, u8>;
    type Notices<T: Clone> = FixedVec<T, 3, u8>;
    type Explanation = FixedString<320, u16>;
    type Book = FixedVec<u8, 0, u16>;
}
