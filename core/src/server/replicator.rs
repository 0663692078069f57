//! What one sync client hasn't acknowledged, and when to tell it. It holds no copy of a screen:
//! whatever is owed is written afresh from the game.

use super::objection::Objection;
use super::sight_answer::answer;
use crate::bits;
use crate::capacity::Capacity;
use crate::features::{heist, quests, sync};
use crate::game::Letter;
use crate::map::Tile;
use crate::round::Round;
use crate::time::{Millis, Recent};
use crate::wire::sync::{Page, Receipt, Report, SightAnswer, Ticket, Topic};

/// What others do is gathered for this long after a datagram, to share the next one.
const GATHER_MS: u32 = 50;
const RESEND_MS: u32 = 300;
/// A client that is silent for this long is sent nothing until it speaks again.
const QUIET_MS: u32 = 5000;

type Pages = [u32; Page::COUNT / 32];

#[derive(Clone)]
pub(super) struct Replicator {
    pub(super) ticket: Ticket,
    pub(super) idle_rounds: u8,
    pub(super) heard_at: Recent,
    sent_at: Recent,
    /// When the oldest page without a receipt was last sent.
    pages_at: Recent,
    /// Of the newest report taken in.
    counter: u32,
    /// Of the newest update sent.
    serial: u32,
    /// The newest update that the client says it has.
    acknowledged: u32,
    /// For each topic, the first update that has it as it is now; 0 if it was never owed.
    topics: [u32; Topic::ALL.len()],
    unreceipted: Pages,
    unsent: Pages,
    /// How often its address has changed.
    pub(super) address_changes: u8,
    must_reply: bool,
    /// Whether the last datagram had no room for all the pages.
    is_overflowing: bool,
    pub(super) switches: u8,
    follows: Option<Letter>,
    /// For the next update.
    pub(super) answer: Option<SightAnswer>,
}

impl Replicator {
    /// Owes everything.
    pub(super) fn new<C: Capacity>(
        now: Millis,
        ticket: Ticket,
        idle_rounds: u8,
        round: &Round<C>,
    ) -> Self {
        let mut replicator = Self {
            ticket,
            idle_rounds,
            heard_at: Recent::new(now),
            sent_at: Recent::ZERO,
            pages_at: Recent::ZERO,
            counter: 0,
            serial: 0,
            acknowledged: 0,
            topics: [0; _],
            unreceipted: [0; _],
            unsent: [0; _],
            address_changes: 0,
            must_reply: true,
            is_overflowing: false,
            switches: 0,
            follows: None,
            answer: None,
        };
        replicator.owe(Topic::Intro);
        replicator.owe(Topic::Standings);
        if round.clock().is_some() {
            replicator.owe(Topic::Clock);
        }
        replicator.owe_view(now, round);
        for player in round.players() {
            replicator.owe_page(now, Page::Name(player.letter).number());
        }
        for index in 0..round.book_bytes().len().div_ceil(Page::BOOK_BYTES) {
            replicator.owe_page(now, Page::Book(index as u8).number());
        }
        replicator
    }

    /// Whose view a client in this seat has; `None` for the whole map.
    pub(super) fn viewer(&self, seat: u8) -> Option<Letter> {
        Letter::from_index(seat.into()).or(self.follows)
    }

    pub(super) fn has_had_report(&self) -> bool {
        self.counter > 0
    }

    fn first_update_with(&self, topic: Topic) -> u32 {
        self.topics.get(topic as usize).copied().unwrap_or(0)
    }

    pub(super) fn is_owed(&self, topic: Topic) -> bool {
        self.first_update_with(topic) > self.acknowledged
    }

    /// Whether the client has acknowledged the end of the game.
    pub(super) fn is_done(&self) -> bool {
        self.first_update_with(Topic::End) > 0 && !self.is_owed(Topic::End)
    }

    pub(super) fn owe(&mut self, topic: Topic) {
        if let Some(first) = self.topics.get_mut(topic as usize) {
            *first = self.serial.saturating_add(1);
        }
    }

    fn owe_page(&mut self, now: Millis, number: usize) {
        if self.unreceipted == [0; _] {
            self.pages_at = Recent::new(now);
        }
        bits::insert(&mut self.unreceipted, number);
        bits::insert(&mut self.unsent, number);
    }

    fn owe_view<C: Capacity>(&mut self, now: Millis, round: &Round<C>) {
        self.owe(Topic::Scene);
        self.owe(Topic::Progress);
        if round.heist().is_some() {
            self.owe(Topic::Heist);
        }
        let size = round.map().size();
        for block in 0..size.cells().div_ceil(1 << size.block_shift()) {
            self.owe_page(now, block);
        }
    }

    /// The end comes last, so a client that has it has everything.
    fn owe_end_when_ready<C: Capacity>(&mut self, round: &Round<C>) {
        if round.is_over() && self.unreceipted == [0; _] && self.first_update_with(Topic::End) == 0
        {
            self.owe(Topic::End);
        }
    }

    /// Owes whatever the latest input changed for this client.
    pub(super) fn note<C: Capacity>(
        &mut self,
        now: Millis,
        round: &Round<C>,
        letter: Option<Letter>,
        newcomer: Option<Letter>,
    ) {
        let (changes, viewer) = (&round.game.changes, letter.or(self.follows));
        if viewer.map_or(changes.board, |viewer| changes.views.contains(viewer)) {
            self.owe(Topic::Scene);
            let player = viewer.and_then(|viewer| round.game.player(viewer));
            if let Some(blocks) = player.and_then(|player| sync::get(&player.revealed_blocks)) {
                bits::members(*blocks).for_each(|block| self.owe_page(now, block));
            }
        }
        if sync::get(&changes.standings) == Some(&true) {
            self.owe(Topic::Standings);
        }
        if viewer.zip(quests::get(&changes.progress)).is_some_and(|(v, all)| all.contains(v)) {
            self.owe(Topic::Progress);
        }
        if heist::get(&changes.clock) == Some(&true) {
            self.owe(Topic::Clock);
        }
        if round.heist().is_some_and(|heist| heist.has_changed) {
            self.owe(Topic::Heist);
        }
        if let Some(newcomer) = newcomer {
            self.owe_page(now, Page::Name(newcomer).number());
        }
        // This runs for each seat at every move, so it spares itself the call.
        if round.is_over() {
            self.owe_end_when_ready(round);
        }
    }

    pub(super) fn hear(&mut self, now: Millis, wants_reply: bool) {
        self.heard_at = Recent::new(now);
        self.must_reply |= wants_reply;
    }

    /// Takes in all of a report but its keys.
    pub(super) fn take_in<C: Capacity>(
        &mut self,
        now: Millis,
        report: &Report<'_>,
        round: &Round<C>,
        restarts: u32,
    ) -> Result<(), Objection> {
        if report.counter <= self.counter {
            return Err(Objection::Stale);
        }
        self.counter = report.counter;
        self.hear(now, report.is_ping || report.is_leaving || !report.keys.is_empty());
        // A restart forgets the counter, so a report from before it may be a replay.
        if report.newest_update.restarts != restarts {
            return Ok(());
        }
        self.acknowledged = report.newest_update.number.min(self.serial).max(self.acknowledged);
        if report.switches != self.switches && Letter::from_index(report.seat.into()).is_none() {
            self.switches = report.switches;
            self.follows = report.follows;
            self.owe_view(now, round);
        }
        for receipt in report.receipts.clone() {
            self.take_receipt(now, receipt, round, self.viewer(report.seat));
        }
        self.owe_end_when_ready(round);
        Ok(())
    }

    /// To be called once the report's keys are played, as the question is about where they lead.
    pub(super) fn take_question<C: Capacity>(&mut self, report: &Report<'_>, round: &Round<C>) {
        let asked = report.question.as_ref();
        self.answer = asked.and_then(|asked| answer(asked, round, self.viewer(report.seat)?));
        self.must_reply |= self.answer.is_some();
    }

    fn take_receipt<C: Capacity>(
        &mut self,
        now: Millis,
        Receipt { page, count }: Receipt,
        round: &Round<C>,
        viewer: Option<Letter>,
    ) {
        let expected = match page {
            // Tiles only grow, so a client that knows as many as we do knows the same ones.
            Page::Tiles(block) => {
                known_tiles(round, viewer, block).filter(|tile| *tile != Tile::Rock).count() as u16
            }
            Page::Name(letter) => {
                Receipt::count_for(round.game.player(letter).map_or("", |p| p.name.as_str()))
            }
            _ => 0,
        };
        if count == expected {
            bits::remove(&mut self.unreceipted, page.number());
            bits::remove(&mut self.unsent, page.number());
        } else if let Page::Name(_) = page {
            self.owe_page(now, page.number());
        }
    }

    /// How long until a datagram is due.
    pub(super) fn wait(&self, now: Millis) -> Option<u32> {
        if self.must_reply || self.is_overflowing {
            return Some(0);
        }
        if self.heard_at.age(now) > QUIET_MS {
            return None;
        }
        let newest = self.topics.iter().fold(0, |newest, first| newest.max(*first));
        let pause = if newest > self.serial || self.unsent != [0; _] {
            Some(GATHER_MS)
        } else if newest > self.acknowledged {
            Some(RESEND_MS)
        } else {
            None
        };
        let for_pages = (self.unreceipted != [0; _]).then(|| self.pages_at.wait(now, RESEND_MS));
        pause.map(|pause| self.sent_at.wait(now, pause)).into_iter().chain(for_pages).min()
    }

    /// Begins a datagram. Gives its serial number, or `None` if it only carries on with pages.
    pub(super) fn begin_datagram(&mut self, now: Millis) -> Option<u32> {
        if core::mem::take(&mut self.is_overflowing) {
            return None;
        }
        if self.pages_at.age(now) >= RESEND_MS {
            self.unsent = self.unreceipted;
            self.pages_at = Recent::new(now);
        }
        self.sent_at = Recent::new(now);
        self.must_reply = false;
        self.serial = self.serial.saturating_add(1);
        Some(self.serial)
    }

    /// Offers each unsent page to `write`, until that says it has no room.
    pub(super) fn send_pages(&mut self, mut write: impl FnMut(Page) -> bool) {
        for number in bits::members(self.unsent) {
            if Page::from_number(number).is_some_and(|page| !write(page)) {
                self.is_overflowing = true;
                return;
            }
            bits::remove(&mut self.unsent, number);
        }
    }
}

pub(super) fn known_tiles<C: Capacity>(
    round: &Round<C>,
    viewer: Option<Letter>,
    block: u8,
) -> impl Iterator<Item = Tile> {
    round.map().size().block(block).map(move |cell| round.game.known_tile(viewer, cell))
}
