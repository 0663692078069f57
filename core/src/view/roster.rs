//! What a client knows beyond the map: who plays, and the quests.

use crate::capacity::Capacity;
use crate::game::{Letter, MAX_PLAYERS, Name};
use crate::round::{Round, Standing};
#[cfg(feature = "quests")]
use crate::{
    capacity::List,
    quest::{Achievements, Book, Progress},
};

#[derive(Clone)]
pub(crate) struct Row {
    /// Names and purses travel apart, and either may come first.
    pub(crate) name: Option<Name>,
    pub(crate) purse: u16,
    pub(crate) is_playing: bool,
    pub(crate) level: u8,
    #[cfg(feature = "quests")]
    pub(crate) achievements: Achievements,
}

impl Row {
    const UNKNOWN: Self = Self {
        name: None,
        purse: 0,
        is_playing: false,
        level: 1,
        #[cfg(feature = "quests")]
        achievements: Achievements { quests: 0, tasks: 0 },
    };
}

#[derive(Clone)]
pub(crate) struct Roster {
    pub(crate) rows: [Row; MAX_PLAYERS],
    pub(crate) joined: usize,
    #[cfg(feature = "quests")]
    pub(crate) progress: Progress,
    #[cfg(feature = "quests")]
    pub(crate) book: heapless::Vec<u8, { Book::MAX_BYTES }>,
    /// A bit for each page of the book that hasn't come.
    #[cfg(feature = "quests")]
    pub(crate) missing_pages: [u32; 2],
}

impl Roster {
    pub(crate) const fn new() -> Self {
        Self {
            rows: [Row::UNKNOWN; MAX_PLAYERS],
            joined: 0,
            #[cfg(feature = "quests")]
            progress: Progress::new(),
            #[cfg(feature = "quests")]
            book: heapless::Vec::new(),
            #[cfg(feature = "quests")]
            missing_pages: [0; 2],
        }
    }

    pub(crate) fn clear(&mut self) {
        self.rows.fill(Row::UNKNOWN);
        self.joined = 0;
        #[cfg(feature = "quests")]
        {
            self.progress = Progress::new();
            self.book.clear();
            self.missing_pages = [0; 2];
        }
    }

    pub(crate) fn players(&self) -> impl Iterator<Item = Standing<'_>> + Clone {
        self.rows.iter().take(self.joined).enumerate().filter_map(|(index, row)| {
            Some(Standing {
                letter: Letter::from_index(index)?,
                name: row.name.as_ref().map_or("", Name::as_str),
                purse: row.purse,
                is_playing: row.is_playing,
                level: row.level,
            })
        })
    }

    #[cfg(feature = "quests")]
    pub(crate) fn book(&self) -> Option<Book<'_>> {
        (self.missing_pages == [0; 2]).then(|| Book::from_bytes(&self.book).ok())?
    }

    #[cfg(feature = "quests")]
    pub(crate) fn achievements(&self, letter: Letter) -> Achievements {
        self.rows.get(letter.index()).map(|row| row.achievements).unwrap_or_default()
    }

    #[cfg_attr(not(feature = "quests"), allow(unused_variables))]
    pub(crate) fn copy<C: Capacity>(&mut self, round: &Round<C>, viewer: Option<Letter>) {
        self.clear();
        self.joined = round.game.players.len();
        for ((row, player), standing) in
            self.rows.iter_mut().zip(round.game.players.iter()).zip(round.players())
        {
            *row = Row {
                name: Name::recorded(player.name.as_str().as_bytes()),
                purse: standing.purse,
                is_playing: standing.is_playing,
                level: standing.level,
                #[cfg(feature = "quests")]
                achievements: player.progress.completed(),
            };
        }
        #[cfg(feature = "quests")]
        if let Some(book) = round.book() {
            let _fits = self.book.extend_from_slice(book.as_bytes());
            if let Some(progress) = viewer.and_then(|letter| round.progress(letter)) {
                self.progress.experience = progress.experience;
                progress.quests.iter().all(|record| self.progress.quests.add(*record));
                progress.tasks.iter().all(|record| self.progress.tasks.add(*record));
            }
        }
    }
}
