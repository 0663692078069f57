//! The quest tracker as a round uses it, and its stand-in in a build without quests.

use super::setup::{Setup, SetupError};
use crate::capacity::Capacity;
use crate::map::Map;

pub(crate) use chosen::Tracker;

#[cfg(feature = "quests")]
mod chosen {
    use super::*;
    pub(crate) use crate::quest::Tracker;

    impl<C: Capacity> Tracker<C> {
        pub(crate) fn start_as(
            &mut self,
            setup: &Setup<'_, impl ?Sized>,
            map: &Map<C>,
        ) -> Result<(), SetupError> {
            self.start(setup.book, map).map_err(SetupError::Book)
        }
    }

    impl<M: ?Sized> Setup<'_, M> {
        /// Its quests and its tasks.
        pub(crate) fn book_counts(&self) -> [usize; 2] {
            self.book.map_or([0; 2], |book| book.most_in_a_round())
        }
    }
}

#[cfg(not(feature = "quests"))]
mod chosen {
    use super::*;
    use crate::game::{Game, Letter, Score, Step};
    use core::marker::PhantomData;

    #[derive(Clone)]
    pub(crate) struct Tracker<C>(PhantomData<C>);

    impl<C: Capacity> Tracker<C> {
        pub(crate) const fn new() -> Self {
            Self(PhantomData)
        }

        pub(crate) fn start_as(
            &mut self,
            _: &Setup<'_, impl ?Sized>,
            _: &Map<C>,
        ) -> Result<(), SetupError> {
            Ok(())
        }

        pub(crate) fn has_book(&self) -> bool {
            false
        }

        pub(crate) fn book_bytes(&self) -> &'static [u8] {
            &[]
        }

        pub(crate) fn joined(&mut self, _: &mut Game<C>, _: Letter) {}

        pub(crate) fn returned(&mut self, _: &mut Game<C>, _: Letter) {}

        pub(crate) fn granted(&mut self, _: &mut Game<C>, _: Letter, _: u32) {}

        pub(crate) fn stepped(&mut self, _: &mut Game<C>, _: Step, _: Score) {}

        pub(crate) fn won(&mut self, _: &mut Game<C>, _: Letter) {}
    }

    impl<M: ?Sized> Setup<'_, M> {
        pub(crate) fn book_counts(&self) -> [usize; 2] {
            [0; 2]
        }
    }
}
