//! An `Option` whose `None` is zeros.
//!
//! Rust hides `None` in any spare value of what it wraps. A single byte that isn't zero moves a whole
//! `static` from `.bss` to `.data`, where it takes its size in flash as well.

#[derive(Clone, Copy)]
#[repr(u8)]
pub(crate) enum Maybe<T> {
    Nothing,
    Just(T),
}

impl<T> Maybe<T> {
    pub(crate) fn as_ref(&self) -> Option<&T> {
        if let Self::Just(value) = self { Some(value) } else { None }
    }

    pub(crate) fn as_mut(&mut self) -> Option<&mut T> {
        if let Self::Just(value) = self { Some(value) } else { None }
    }

    pub(crate) fn get(self) -> Option<T> {
        if let Self::Just(value) = self { Some(value) } else { None }
    }

    pub(crate) fn replace(&mut self, value: Self) -> Option<T> {
        core::mem::replace(self, value).get()
    }
}

impl<T> From<Option<T>> for Maybe<T> {
    fn from(option: Option<T>) -> Self {
        option.map_or(Self::Nothing, Self::Just)
    }
}
