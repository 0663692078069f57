//! Ties each form of map to the capacities that can hold it, so that a mix-up doesn't compile.

use super::baked::Baked;
use super::bare::Map;
use super::error::MapError;
use super::parsed::Needs;
use crate::capacity::Capacity;
use crate::form::{BakedForm, TextForm};

/// What a game with the capacity `C` takes its map from: the bytes of a map file, or a [`Baked`]
/// map if the capacity was declared for one.
#[diagnostic::on_unimplemented(
    message = "the capacity `{C}` is not for this form of map",
    note = "use `Setup::baked` with `capacity!(Name for MAP {{}})`, and `Setup::new` with any other"
)]
pub trait MapSource<C: Capacity> {
    #[doc(hidden)]
    fn load_into(&self, map: &mut Map<C>) -> Result<(), MapError>;

    #[doc(hidden)]
    fn needs(&self) -> Option<Needs>;
}

#[diagnostic::do_not_recommend]
impl<C: Capacity<Form = TextForm>> MapSource<C> for [u8] {
    fn load_into(&self, map: &mut Map<C>) -> Result<(), MapError> {
        map.load(self)
    }

    fn needs(&self) -> Option<Needs> {
        Needs::of(self).ok()
    }
}

#[diagnostic::do_not_recommend]
impl<C: Capacity<Form = BakedForm>> MapSource<C> for Baked {
    fn load_into(&self, map: &mut Map<C>) -> Result<(), MapError> {
        map.load_baked(self)
    }

    fn needs(&self) -> Option<Needs> {
        Some(Needs::of_baked(self))
    }
}
