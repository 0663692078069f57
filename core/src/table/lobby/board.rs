//! Draws up the lobby's board, and notices when it has changed.

use super::members::Member;
use crate::capacity::Capacity;
use crate::game::{Letter, Letters, Name};
use crate::server::Address;
use crate::table::Table;
use crate::table::stages::Stage;
use crate::time::Millis;
use crate::wire::lobby::{self, Board, Presence, RoundInfo, Row};

/// Whatever changes a board without a word from a member or the host. It is cheap to compare.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Outline {
    stage: lobby::Stage,
    round: u32,
    is_paused: bool,
    ends_at: Option<Millis>,
    playing: Letters,
    bots: Letters,
    members_here: usize,
    expected: usize,
}

impl Outline {
    pub(super) const BLANK: Self = Self {
        stage: lobby::Stage::Closed,
        round: 0,
        is_paused: false,
        ends_at: None,
        playing: Letters::NONE,
        bots: Letters::NONE,
        members_here: 0,
        expected: 0,
    };
}

impl<A: Address, C: Capacity, const BOTS: usize> Table<A, C, BOTS> {
    pub(super) fn note_any_change(&mut self, now: Millis) {
        // This runs at every key.
        if self.lobby.members.is_empty() {
            return;
        }
        self.lobby.totals.forget_last_evening(now);
        let outline = Outline {
            stage: self.lobby_stage(),
            round: self.round_in_view(),
            is_paused: self.is_held_by_host,
            ends_at: self.countdown_ends_at(),
            playing: self.round().game.playing,
            bots: self.round().game.bots,
            members_here: self.lobby.members.iter().filter(|member| member.is_here(now)).count(),
            expected: self.queue.addresses().count(),
        };
        if core::mem::replace(&mut self.lobby.outline, outline) != outline {
            self.lobby.note_change();
        }
    }

    fn lobby_stage(&self) -> lobby::Stage {
        match self.stage {
            Stage::Gathering { .. } if self.lobby.countdown.is_on => lobby::Stage::Starting,
            _ if self.is_lobby_open() => lobby::Stage::Open,
            _ => lobby::Stage::Closed,
        }
    }

    pub(in crate::table) fn round_info(&self) -> RoundInfo {
        RoundInfo::new(
            self.map_name.clone(),
            self.round().rules(),
            !self.round().book_bytes().is_empty(),
        )
    }

    pub(super) fn board(&self, now: Millis, reader: &Member<A>) -> Board {
        let (round, here) =
            (self.round(), || self.lobby.members.iter().filter(|it| it.is_here(now)));
        let mut board = Board {
            stage: self.lobby_stage(),
            round: self.round_in_view(),
            is_paused: self.is_held_by_host,
            players_awaited: if round.is_over() { 0 } else { round.game.players_awaited() },
            spectators: here().filter(|member| member.name().is_none()).count() as u8,
            current: self.round_info(),
            next: if round.is_over() {
                self.lobby.next.as_ref().cloned()
            } else {
                Some(self.round_info())
            },
            rows: heapless::Vec::new(),
        };

        let mut listed = Letters::NONE;
        for member in here() {
            let Some(name) = member.name() else { continue };
            let is_ready = member.ready_for == board.round;
            let presence = if is_ready { Presence::Ready } else { Presence::NotReady };
            let mut row = self.row(name, member.identity, false, presence);
            row.is_me = member.address == reader.address;
            row.letter = self.letter_at(member.address).or(row.letter);
            row.letter.into_iter().for_each(|letter| listed.set(letter, true));
            let _has_room = board.rows.push(row);
        }
        // People come first, as there may be more names than rows.
        let others = round.players().filter(|it| it.is_playing && !listed.contains(it.letter));
        for player in others.clone().filter(|it| !it.is_bot).chain(others.filter(|it| it.is_bot)) {
            let Some(name) = Name::recorded(player.name.as_bytes()) else { continue };
            let identity = self.registry.identity(player.letter).map(|identity| identity.player);
            let is_away = round.is_over() && !player.is_bot && !self.is_expected(player.letter);
            let presence = if is_away { Presence::Away } else { Presence::Ready };
            let row = Row {
                letter: Some(player.letter),
                ..self.row(&name, identity, player.is_bot, presence)
            };
            let _has_room = board.rows.push(row);
        }
        board
    }

    fn is_expected(&self, letter: Letter) -> bool {
        self.server
            .seats()
            .any(|seat| seat.letter() == Some(letter) && self.queue.has(seat.address))
    }

    fn row(&self, name: &Name, identity: Option<[u8; 8]>, is_bot: bool, presence: Presence) -> Row {
        let total = self.lobby.totals.of(name, identity, is_bot);
        Row {
            name: name.clone(),
            // In a new round, their old letter may be someone else's.
            letter: if self.round().is_over() {
                total.and_then(|total| total.letter)
            } else {
                None
            },
            presence,
            is_bot,
            is_me: false,
            wins: total.map_or(0, |total| total.wins),
            gold: total.map_or(0, |total| total.gold),
        }
    }
}
