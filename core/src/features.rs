//! Stand-ins for the private fields of features that are off, so that each feature is switched once.
//!
//! With `sync` on, a `sync::Field<T>` is a plain `T`. With it off, it takes no room, and
//! `sync::get` gives `None`, so the optimiser drops whatever would have used it.

#![allow(dead_code, reason = "a build uses one side or the other")]

#[cfg(not(feature = "heist"))]
pub(crate) use absent as heist;
#[cfg(not(feature = "quests"))]
pub(crate) use absent as quests;
#[cfg(not(feature = "sync"))]
pub(crate) use absent as sync;
#[cfg(feature = "heist")]
pub(crate) use present as heist;
#[cfg(feature = "quests")]
pub(crate) use present as quests;
#[cfg(feature = "sync")]
pub(crate) use present as sync;

pub(crate) mod present {
    pub(crate) const IS_ON: bool = true;

    pub(crate) type Field<T> = T;

    pub(crate) const fn field<T>(value: T) -> Field<T> {
        value
    }

    pub(crate) const fn get<T>(field: &Field<T>) -> Option<&T> {
        Some(field)
    }

    pub(crate) const fn get_mut<T>(field: &mut Field<T>) -> Option<&mut T> {
        Some(field)
    }
}

pub(crate) mod absent {
    use core::marker::PhantomData;

    /// Stands where a `T` would be, if the field's Cargo feature were on.
    #[derive(Clone, Copy, Debug, Default)]
    pub(crate) struct FeatureIsOff<T>(PhantomData<T>);

    pub(crate) const IS_ON: bool = false;

    pub(crate) type Field<T> = FeatureIsOff<T>;

    pub(crate) const fn field<T>(value: T) -> Field<T> {
        // A `const fn` can't drop a value of a type that it doesn't know.
        core::mem::forget(value);
        FeatureIsOff(PhantomData)
    }

    pub(crate) const fn get<T>(_: &Field<T>) -> Option<&T> {
        None
    }

    pub(crate) const fn get_mut<T>(_: &mut Field<T>) -> Option<&mut T> {
        None
    }
}
