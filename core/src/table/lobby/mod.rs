//! All that a table does beside its rounds: the lobby, chat, the evening's totals, the ladder and
//! bans. `no_lobby.rs` lists what the rest of the table calls here.

mod bans;
mod board;
mod chat;
mod countdown;
mod letters;
mod link;
mod members;
mod totals;

pub use bans::{Ban, MOST_BANS};
pub use members::Visitor;

use super::Table;
use crate::buffer::{Empty, take_first};
use crate::capacity::Capacity;
use crate::maybe::Maybe;
use crate::server::Address;
use crate::wire::lobby::{MOST_RUNGS, MemberId, RoundInfo, Rung};
use board::Outline;
use chat::Chat;
use countdown::Countdown;
use letters::Arrival;
use members::Member;
use totals::Totals;

pub(super) struct Lobby<A: Copy, C: Capacity> {
    countdown: Countdown,
    members: C::Seats<Member<A>>,
    /// How many lines were taken from each of the last members to be removed. One who comes back may
    /// not have heard that their last was.
    removed: C::Seats<(MemberId, u32)>,
    spectators_numbered: u16,
    arrivals: C::Players<Arrival<A>>,
    chat: Chat<C>,
    totals: Totals<C>,
    next: Maybe<RoundInfo>,
    /// Rises whenever the board may have changed.
    board_version: u32,
    outline: Outline,
    has_ladder: bool,
    ladder: C::Seats<Rung>,
    /// Who has asked for the ladder from outside: their nonces, and the first rung wanted.
    inquirers: heapless::Deque<(A, [u8; 8], u8), 2>,
    bans: heapless::Vec<Ban, MOST_BANS, u16>,
}

impl<A: Copy, C: Capacity> Lobby<A, C> {
    pub(super) const fn new() -> Self {
        Self {
            countdown: Countdown::NONE,
            members: Empty::EMPTY,
            removed: Empty::EMPTY,
            spectators_numbered: 0,
            arrivals: Empty::EMPTY,
            chat: Chat::new(),
            totals: Totals::new(),
            next: Maybe::Nothing,
            board_version: 0,
            outline: Outline::BLANK,
            has_ladder: false,
            ladder: Empty::EMPTY,
            inquirers: heapless::Deque::new(),
            bans: heapless::Vec::new(),
        }
    }

    fn remove_members(&mut self, is_to_go: impl Fn(&Member<A>) -> bool) {
        for member in self.members.iter().filter(|member| is_to_go(member)) {
            if self.removed.is_full() {
                take_first(&mut self.removed);
            }
            let _has_room = self.removed.push((member.id, member.lines_taken));
        }
        self.members.retain(|member| !is_to_go(member));
    }

    fn note_change(&mut self) {
        self.board_version = self.board_version.wrapping_add(1);
    }

    fn ladder(&self) -> Option<&[Rung]> {
        self.has_ladder.then_some(&self.ladder)
    }
}

impl<A: Address, C: Capacity, const BOTS: usize> Table<A, C, BOTS> {
    /// Tells the lobby what the round after this one will be.
    pub fn announce(&mut self, next: RoundInfo) {
        self.lobby.next = Maybe::Just(next);
        self.lobby.note_change();
    }

    /// Gives the table the top of the host's ladder, to tell whoever asks. It keeps as many rungs as
    /// it has seats, up to [`MOST_RUNGS`].
    pub fn post_ladder(&mut self, rungs: impl IntoIterator<Item = Rung>) {
        self.lobby.has_ladder = true;
        self.lobby.ladder.clear();
        for rung in rungs.into_iter().take(MOST_RUNGS) {
            let _has_room = self.lobby.ladder.push(rung);
        }
    }
}
