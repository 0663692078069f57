//! The letters that players go by.

use crate::capacity::MAX_PLAYERS;
use core::fmt;

/// A player's letter, `A` to `Z` in order of joining.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Letter(u8);

impl Letter {
    /// The letter of the player who joined after `index` others.
    pub const fn from_index(index: usize) -> Option<Self> {
        if index < MAX_PLAYERS { Some(Self(index as u8)) } else { None }
    }

    /// The letter for `A` to `Z` in either case.
    pub const fn from_char(letter: char) -> Option<Self> {
        Self::from_index((letter.to_ascii_uppercase() as usize).wrapping_sub('A' as usize))
    }

    /// 0 for `A`.
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The capital letter.
    pub const fn to_char(self) -> char {
        (b'A' + self.0) as char
    }
}

impl fmt::Display for Letter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Write::write_char(f, self.to_char())
    }
}

/// A set of letters. It is packed so that players and piles need no padding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, packed(2))]
pub(crate) struct Letters(u32);

impl Letters {
    pub(crate) const NONE: Self = Self(0);

    /// A is the lowest bit. Those past Z are dropped.
    pub(crate) fn from_bits(bits: u32) -> Self {
        Self(bits & ((1 << MAX_PLAYERS) - 1))
    }

    pub(crate) fn bits(self) -> u32 {
        self.0
    }

    pub(crate) fn contains(self, letter: Letter) -> bool {
        self.0 >> letter.0 & 1 != 0
    }

    pub(crate) fn set(&mut self, letter: Letter, is_member: bool) {
        self.0 = self.0 & !(1 << letter.0) | u32::from(is_member) << letter.0;
    }

    pub(crate) fn with(self, letter: Letter) -> Self {
        Self(self.0 | 1 << letter.0)
    }

    pub(crate) fn within(self, others: Self) -> Self {
        Self(self.0 & others.0)
    }

    pub(crate) fn without(self, others: Self) -> Self {
        Self(self.0 & !others.0)
    }

    pub(crate) fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub(crate) fn first(self) -> Option<Letter> {
        Letter::from_index(self.0.trailing_zeros() as usize)
    }

    pub(crate) fn add(&mut self, others: Self) {
        self.0 |= others.0;
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = Letter> {
        let mut rest = self.0;
        core::iter::from_fn(move || {
            let first = (rest != 0).then(|| Letter(crate::bits::lowest(rest) as u8))?;
            rest &= rest - 1;
            Some(first)
        })
    }
}
