//! What each player has won this evening, and the letter that they had last.

use crate::buffer::{Empty, take_first};
use crate::capacity::Capacity;
use crate::game::{Letter, Name};
use crate::server::Address;
use crate::table::Table;
use crate::time::Millis;

/// An evening is over when no round has ended for so long.
const NIGHT_MS: Millis = 4 * 3_600_000;

#[derive(Clone)]
pub(super) struct Total {
    name: Name,
    identity: Option<[u8; 8]>,
    is_bot: bool,
    pub(super) letter: Option<Letter>,
    pub(super) wins: u16,
    pub(super) gold: u32,
}

impl Total {
    fn is_of(&self, name: &Name, identity: Option<[u8; 8]>, is_bot: bool) -> bool {
        self.name == *name && self.identity == identity && self.is_bot == is_bot
    }
}

/// Those who played longest ago come first, and make way for newcomers.
pub(super) struct Totals<C: Capacity> {
    players: C::Seats<Total>,
    added_at: Millis,
}

impl<C: Capacity> Totals<C> {
    pub(super) const fn new() -> Self {
        Self { players: Empty::EMPTY, added_at: 0 }
    }

    pub(super) fn of(
        &self,
        name: &Name,
        identity: Option<[u8; 8]>,
        is_bot: bool,
    ) -> Option<&Total> {
        self.players.iter().find(|total| total.is_of(name, identity, is_bot))
    }

    pub(super) fn forget_last_evening(&mut self, now: Millis) {
        if now.saturating_sub(self.added_at) > NIGHT_MS {
            self.players.clear();
        }
    }

    fn add(&mut self, mut more: Total) {
        if let Some(before) = self.of(&more.name, more.identity, more.is_bot) {
            more.wins = more.wins.saturating_add(before.wins);
            more.gold = more.gold.saturating_add(before.gold);
        }
        self.players.retain(|total| !total.is_of(&more.name, more.identity, more.is_bot));
        for total in self.players.iter_mut().filter(|total| total.letter == more.letter) {
            total.letter = None;
        }
        if self.players.is_full() {
            take_first(&mut self.players);
        }
        let _has_room = self.players.push(more);
    }
}

impl<A: Address, C: Capacity, const BOTS: usize> Table<A, C, BOTS> {
    /// As on a ladder, only a round that was played out counts, and to leave is to forfeit.
    pub(super) fn add_to_totals(&mut self, now: Millis) {
        let round = self.server.round();
        let is_played_out = round.end().is_some_and(|end| end.is_played_out());
        for row in round.players() {
            let Some(name) = Name::recorded(row.name.as_bytes()) else { continue };
            self.lobby.totals.add(Total {
                name,
                identity: self.registry.identity(row.letter).map(|identity| identity.player),
                is_bot: row.is_bot,
                letter: Some(row.letter),
                wins: (is_played_out && row.has_won(round.players())).into(),
                gold: if is_played_out && row.is_playing { row.purse.into() } else { 0 },
            });
        }
        self.lobby.totals.added_at = now;
    }
}
