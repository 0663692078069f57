//! Who plays, as far as a client has been told.

use crate::capacity::Capacity;
use crate::game::{Letter, MAX_PLAYERS, Name};
use crate::round::{Round, Standing};

#[derive(Clone)]
pub(crate) struct Row {
    /// Names and purses travel apart, and either may come first.
    pub(crate) name: Option<Name>,
    pub(crate) purse: u16,
    pub(crate) is_playing: bool,
    pub(crate) level: u8,
}

impl Row {
    const UNKNOWN: Self = Self { name: None, purse: 0, is_playing: false, level: 0 };
}

#[derive(Clone)]
pub(crate) struct Roster {
    pub(crate) rows: [Row; MAX_PLAYERS],
    pub(crate) joined: usize,
}

impl Roster {
    pub(super) const fn new() -> Self {
        Self { rows: [Row::UNKNOWN; MAX_PLAYERS], joined: 0 }
    }

    pub(super) fn clear(&mut self) {
        self.rows.fill(Row::UNKNOWN);
        self.joined = 0;
    }

    pub(super) fn players(&self) -> impl Iterator<Item = Standing<'_>> + Clone {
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

    pub(super) fn copy<C: Capacity>(&mut self, round: &Round<C>) {
        self.joined = round.players().count();
        for (row, player) in self.rows.iter_mut().zip(round.players()) {
            let Standing { purse, is_playing, level, .. } = player;
            let name = Name::recorded(player.name.as_bytes());
            *row = Row { name, purse, is_playing, level };
        }
    }
}
