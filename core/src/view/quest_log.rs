//! The quest book and the quest records, as far as a client has been told.

use super::storage::Storage;
use crate::bits;
use crate::buffer::Empty;
use crate::capacity::Capacity;
use crate::game::{Letter, MAX_PLAYERS};
use crate::quest::{Achievements, Book, Progress};
use crate::round::Round;
use crate::wire::sync::Page;

#[derive(Clone)]
pub(crate) struct QuestLog<S: Storage> {
    pub(crate) progress: Progress,
    book: S::Book,
    /// A bit for each page of the book that hasn't come.
    missing_pages: [u32; 2],
    achievements: [Achievements; MAX_PLAYERS],
}

impl<S: Storage> QuestLog<S> {
    pub(super) const fn new() -> Self {
        Self {
            progress: Progress::new(),
            book: Empty::EMPTY,
            missing_pages: [0; 2],
            achievements: [Achievements { quests: 0, tasks: 0 }; _],
        }
    }

    pub(super) fn clear(&mut self) {
        self.forget_progress();
        self.expect_book(0);
        self.achievements.fill(Achievements::default());
    }

    pub(crate) fn forget_progress(&mut self) {
        self.progress = Progress::new();
    }

    pub(crate) fn expect_book(&mut self, len: u16) {
        self.book.clear();
        self.missing_pages = [0; 2];
        let _fits = self.book.resize(len.into(), 0);
        for page in 0..self.book.len().div_ceil(Page::BOOK_BYTES) {
            bits::insert(&mut self.missing_pages, page);
        }
    }

    pub(crate) fn take_page(&mut self, index: u8, bytes: &[u8]) {
        let page = self.book.chunks_mut(Page::BOOK_BYTES).nth(index.into()).unwrap_or_default();
        page.iter_mut().zip(bytes).for_each(|(slot, byte)| *slot = *byte);
        bits::remove(&mut self.missing_pages, index.into());
    }

    pub(crate) fn take_achievements(&mut self, player: usize, completed: Achievements) {
        if let Some(achievements) = self.achievements.get_mut(player) {
            *achievements = completed;
        }
    }

    pub(super) fn book(&self) -> Option<Book<'_>> {
        (self.missing_pages == [0; 2]).then(|| Book::from_bytes(&self.book).ok())?
    }

    pub(super) fn achievements(&self, letter: Letter) -> Achievements {
        self.achievements.get(letter.index()).copied().unwrap_or_default()
    }

    pub(super) fn copy<C: Capacity>(&mut self, round: &Round<C>, viewer: Option<Letter>) {
        self.clear();
        let Some(book) = round.book() else { return };
        let _fits = self.book.extend_from_slice(book.as_bytes());
        let records = round.players().filter_map(|player| round.progress(player.letter));
        for (achievements, progress) in self.achievements.iter_mut().zip(records) {
            *achievements = progress.completed();
        }
        if let Some(progress) = viewer.and_then(|letter| round.progress(letter)) {
            self.progress.experience = progress.experience;
            let _fits = self.progress.quests.extend_from_slice(&progress.quests);
            let _fits = self.progress.tasks.extend_from_slice(&progress.tasks);
        }
    }
}
