//! One game's set-up, owned.

use anyhow::Result;
use nuggets_core::quest::Book;
use nuggets_core::{Round, Rules, Setup};
use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

/// All that decides a game before its first input.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Game {
    /// What people call the map. Recordings before version 3 don't say.
    pub name: String,
    /// In its clean form.
    pub map: Vec<u8>,
    /// For the dice.
    pub seed: u64,
    /// House rules.
    pub rules: Rules,
    /// The quests, if there are any.
    pub book: Option<Book<'static>>,
}

impl Game {
    /// For the core.
    pub fn setup(&self) -> Setup<'_> {
        let mut setup = Setup::new(&self.map, self.seed);
        setup.rules = self.rules;
        setup.book = self.book;
        setup
    }

    /// The game as it begins.
    ///
    /// # Errors
    /// If the rules or the book don't suit the map.
    pub fn start(&self) -> Result<Box<Round>> {
        let mut round = Box::<Round>::default();
        round.start(&self.setup())?;
        Ok(round)
    }
}

/// A round borrows its book for good, so each different book is kept once for the whole process.
pub(crate) fn keep_book(bytes: &[u8]) -> Result<Book<'static>> {
    static KEPT: Mutex<BTreeSet<&'static [u8]>> = Mutex::new(BTreeSet::new());
    Book::from_bytes(bytes)?;
    let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    let book = kept.get(bytes).copied().unwrap_or_else(|| bytes.to_vec().leak());
    kept.insert(book);
    Ok(Book::from_bytes(book)?)
}
