//! Who plays, as far as a client has been told.

use super::storage::Storage;
use crate::buffer::{Empty, holding};
use crate::capacity::Capacity;
use crate::game::{Letter, Letters, MAX_PLAYERS};
use crate::round::{Round, Standing};
use crate::wire::sync::Receipt;

#[derive(Clone)]
pub(crate) struct Row<S: Storage> {
    /// Names and purses travel apart, and either may come first.
    name: S::Name,
    /// What the client acknowledges the name with. It is for the whole name, as `name` may be cut.
    pub(crate) receipt: u16,
    pub(crate) purse: u16,
    pub(crate) is_playing: bool,
    pub(crate) level: u8,
}

impl<S: Storage> Row<S> {
    const UNKNOWN: Self =
        Self { name: Empty::EMPTY, receipt: 0, purse: 0, is_playing: false, level: 0 };

    pub(crate) fn set_name(&mut self, name: &str) {
        self.name = holding(name);
        self.receipt = Receipt::count_for(name);
    }
}

#[derive(Clone)]
pub(crate) struct Roster<S: Storage> {
    pub(crate) rows: [Row<S>; MAX_PLAYERS],
    pub(crate) joined: usize,
    pub(crate) bots: Letters,
    pub(crate) spectators: u8,
}

impl<S: Storage> Roster<S> {
    pub(super) const fn new() -> Self {
        Self { rows: [Row::UNKNOWN; MAX_PLAYERS], joined: 0, bots: Letters::NONE, spectators: 0 }
    }

    pub(super) fn clear(&mut self) {
        self.rows.fill(Row::UNKNOWN);
        self.joined = 0;
        self.bots = Letters::NONE;
        self.spectators = 0;
    }

    pub(super) fn players(&self) -> impl Iterator<Item = Standing<'_>> + Clone {
        self.rows.iter().take(self.joined).enumerate().filter_map(|(index, row)| {
            let letter = Letter::from_index(index)?;
            Some(Standing {
                letter,
                name: &row.name,
                purse: row.purse,
                is_playing: row.is_playing,
                level: row.level,
                is_bot: self.bots.contains(letter),
            })
        })
    }

    pub(crate) fn has_name(&self, letter: Letter) -> bool {
        self.rows.get(letter.index()).is_some_and(|row| !row.name.is_empty())
    }

    pub(super) fn copy<C: Capacity>(&mut self, round: &Round<C>) {
        self.joined = round.players().count();
        self.bots = round.game.bots;
        for (row, player) in self.rows.iter_mut().zip(round.players()) {
            let Standing { purse, is_playing, level, .. } = player;
            *row = Row { name: holding(player.name), receipt: 0, purse, is_playing, level };
        }
    }
}
