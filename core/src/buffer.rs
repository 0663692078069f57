//! heapless's `Vec` and `String`, for code that doesn't know their capacity.
//!
//! A [`Capacity`](crate::Capacity) names the type of each buffer. Every such type derefs to a
//! `VecView` or a `StringView`, so it has heapless's own methods.

use core::ops::{Deref, DerefMut};
use heapless::string::StringView;
use heapless::{LenType, String, Vec, VecView};

/// A value that a `const fn` can make.
pub trait Empty: Clone {
    /// It is all zeros.
    const EMPTY: Self;
}

impl<T: Clone> Empty for Option<T> {
    const EMPTY: Self = None;
}

/// A [`FixedVec`] of any capacity, whose length is kept in an `L`.
pub trait AnyVec<T, L: LenType>: Empty + DerefMut<Target = VecView<T, L>> {}

/// A [`FixedString`] of any capacity.
pub trait AnyString<L: LenType>: Empty + DerefMut<Target = StringView<L>> {}

/// Room for `N` items.
#[derive(Clone)]
pub struct FixedVec<T, const N: usize, L: LenType>(Vec<T, N, L>);

impl<T: Clone, const N: usize, L: LenType> AnyVec<T, L> for FixedVec<T, N, L> {}

impl<T: Clone, const N: usize, L: LenType> Empty for FixedVec<T, N, L> {
    const EMPTY: Self = Self(Vec::new());
}

impl<T, const N: usize, L: LenType> Deref for FixedVec<T, N, L> {
    type Target = VecView<T, L>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<T, const N: usize, L: LenType> DerefMut for FixedVec<T, N, L> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

/// Room for `N` bytes of text.
#[derive(Clone)]
pub struct FixedString<const N: usize, L: LenType>(String<N, L>);

impl<const N: usize, L: LenType> AnyString<L> for FixedString<N, L> {}

impl<const N: usize, L: LenType> Empty for FixedString<N, L> {
    const EMPTY: Self = Self(String::new());
}

impl<const N: usize, L: LenType> Deref for FixedString<N, L> {
    type Target = StringView<L>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<const N: usize, L: LenType> DerefMut for FixedString<N, L> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

/// `remove(0)`, which would link a kilobyte of `memmove`.
pub(crate) fn take_first<T, L: LenType>(list: &mut VecView<T, L>) -> Option<T> {
    let last = list.pop()?;
    Some(list.iter_mut().rev().fold(last, |later, slot| core::mem::replace(slot, later)))
}

/// As many whole characters of `text` as fit in so many bytes.
pub(crate) fn cut(text: &str, bytes: usize) -> &str {
    text.get(..text.floor_char_boundary(bytes)).unwrap_or_default()
}

/// A string with as many whole characters of `text` as it has room for.
pub(crate) fn holding<S: AnyString<u8>>(text: &str) -> S {
    let mut string = S::EMPTY;
    let room = string.capacity();
    let _fits = string.push_str(cut(text, room));
    string
}
