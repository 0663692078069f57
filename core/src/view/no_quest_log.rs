//! Stands in for the quest log in a build without quests.

use crate::capacity::Capacity;
use crate::game::{Achievements, Letter};
use crate::round::Round;
use core::marker::PhantomData;

#[derive(Clone)]
pub(crate) struct QuestLog<S>(PhantomData<S>);

impl<S> QuestLog<S> {
    pub(super) const fn new() -> Self {
        Self(PhantomData)
    }

    pub(super) fn clear(&mut self) {}
    pub(crate) fn forget_progress(&mut self) {}
    pub(crate) fn expect_book(&mut self, _len: u16) {}
    pub(crate) fn take_page(&mut self, _index: u8, _bytes: &[u8]) {}
    pub(crate) fn take_achievements(&mut self, _player: usize, _: Achievements) {}
    pub(super) fn copy<C: Capacity>(&mut self, _: &Round<C>, _viewer: Option<Letter>) {}
}
