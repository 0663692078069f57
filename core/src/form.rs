//! The two forms that a capacity can keep its map in, as types.

use crate::buffer::Empty;

/// Picks one of two ways to store a map: `T` for one that is read from text, `B` for a baked one.
#[allow(missing_docs)]
pub trait MapForm: Clone {
    type Storage<T: Empty, B: Empty>: Empty;

    fn stored<T: Empty, B: Empty>(storage: &Self::Storage<T, B>) -> Stored<'_, T, B>;
}

#[allow(missing_docs)]
pub enum Stored<'a, T, B> {
    Text(&'a T),
    Baked(&'a B),
}

/// The form of map that `capacity!` makes of its `baked` field.
#[derive(Clone)]
pub struct Form<const IS_BAKED: bool>;

pub(crate) type TextForm = Form<false>;
pub(crate) type BakedForm = Form<true>;

impl MapForm for TextForm {
    type Storage<T: Empty, B: Empty> = T;

    fn stored<T: Empty, B: Empty>(storage: &T) -> Stored<'_, T, B> {
        Stored::Text(storage)
    }
}

impl MapForm for BakedForm {
    type Storage<T: Empty, B: Empty> = B;

    fn stored<T: Empty, B: Empty>(storage: &B) -> Stored<'_, T, B> {
        Stored::Baked(storage)
    }
}
