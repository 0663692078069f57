//! The client's end of a table's [lobby](crate::lobby).

use super::{Client, Phase};
use crate::buffer::take_first;
use crate::bytes::Writer;
use crate::maybe::Maybe;
use crate::time::Millis;
use crate::view::Storage;
use crate::wire::lobby::{
    Board, ChatLine, LadderPage, MOST_RUNGS, MemberId, Part, Report, Rung, Speaker, Stage, Update,
};
use crate::wire::sync::{Key, Ticket};

const HEARTBEAT_MS: Millis = 2000;
const RESEND_MS: Millis = 300;
/// Nothing answers a goodbye, so it is sent several times over.
const GOODBYES: u8 = 3;
const LINES_TO_SAY: usize = 4;
const LINES_TO_READ: usize = 16;

/// Why a line of chat can't be sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NotSaid {
    /// It looks blank, or is over [`ChatLine::MAX_BYTES`].
    NoLine,
    /// Four lines are waiting for the table to take them.
    TooFast,
}

pub(super) struct LobbyLink {
    member: Maybe<MemberId>,
    /// Of the latest session in which the table has spoken from its lobby, or given a seat.
    key: Maybe<(Ticket, Key)>,
    counter: u32,
    /// The newest update's [`Update::answers`] and serial.
    newest: (u32, u32),
    sent_at: Millis,
    heard_at: Millis,
    must_send: bool,
    /// The counter of the report that was the first to ask for something, until that is answered.
    asked_in: Option<u32>,
    goodbyes: u8,

    run: u32,
    board: Maybe<Board>,
    board_version: u32,
    starts_at: Option<Millis>,
    ready_for: u32,

    next_line: Option<u32>,
    lines_missed: u32,
    to_read: heapless::Vec<ChatLine, LINES_TO_READ, u8>,
    to_say: heapless::Vec<ChatLine, LINES_TO_SAY, u8>,
    lines_taken: u32,

    wants_ladder: bool,
    has_ladder: bool,
    ladder: heapless::Vec<Rung, MOST_RUNGS, u8>,
}

impl LobbyLink {
    pub(super) const fn new() -> Self {
        Self {
            member: Maybe::Nothing,
            key: Maybe::Nothing,
            counter: 0,
            newest: (0, 0),
            sent_at: 0,
            heard_at: 0,
            must_send: false,
            asked_in: None,
            goodbyes: 0,
            run: 0,
            board: Maybe::Nothing,
            board_version: 0,
            starts_at: None,
            ready_for: 0,
            next_line: None,
            lines_missed: 0,
            to_read: heapless::Vec::new(),
            to_say: heapless::Vec::new(),
            lines_taken: 0,
            wants_ladder: false,
            has_ladder: false,
            ladder: heapless::Vec::new(),
        }
    }

    pub(super) fn member(&self) -> Option<MemberId> {
        self.member.get()
    }

    /// The next report is sent at once, and repeated until it is answered.
    fn ask(&mut self) {
        self.must_send = true;
        self.asked_in = Some(self.counter.saturating_add(1));
    }

    fn awaits_answer(&self) -> bool {
        self.asked_in.is_some() || self.wants_ladder || !self.to_say.is_empty()
    }

    fn take_update<'a>(
        &mut self,
        now: Millis,
        update: Update,
        parts: impl Iterator<Item = Part<'a>>,
    ) {
        self.newest = (update.answers, update.serial);
        self.heard_at = now;
        self.asked_in.take_if(|counter| *counter <= update.answers);
        self.starts_at = update.starts_in.map(|left| now.saturating_add(left.into()));
        if core::mem::replace(&mut self.run, update.run) != update.run {
            self.next_line = None;
            self.board_version = 0;
        }
        if update.lines_taken > self.lines_taken && take_first(&mut self.to_say).is_some() {
            self.lines_taken = self.lines_taken.saturating_add(1);
            self.must_send |= !self.to_say.is_empty();
        }

        let lacked = self.next_line;
        self.lines_missed = self
            .lines_missed
            .saturating_add(update.oldest_line.saturating_sub(lacked.unwrap_or(u32::MAX)));
        let mut next_line = update.next_line;
        for part in parts {
            match part {
                Part::Board(version, fields) => {
                    self.board = Board::parse(fields).into();
                    self.board_version = version;
                    self.must_send = true;
                }
                // Its acknowledgement was lost.
                Part::Chat(number, _) if Some(number) < lacked => self.must_send = true,
                Part::Chat(number, fields) if number < next_line => {
                    // One that finds no room isn't acknowledged, and so comes again.
                    let Some(line) = ChatLine::parse(fields) else { continue };
                    if self.to_read.push(line).is_err() {
                        next_line = number;
                    }
                }
                Part::Ladder(fields) if let Some(page) = LadderPage::parse(fields) => {
                    self.take_ladder(&page)
                }
                _ => {}
            }
        }
        self.next_line = lacked.max(Some(next_line));
        // Lines that were kept from this client leave no part, but must be acknowledged too.
        self.must_send |= self.next_line != lacked;
    }

    fn take_ladder(&mut self, page: &LadderPage<'_>) {
        if self.wants_ladder && usize::from(page.first) == self.ladder.len() {
            for rung in page.rungs() {
                self.must_send |= self.ladder.push(rung).is_ok();
            }
            self.has_ladder = page.is_kept;
            self.wants_ladder = self.ladder.len() < usize::from(page.total).min(MOST_RUNGS);
        }
    }
}

impl<const CELLS: usize, S: Storage> Client<CELLS, S> {
    /// Asks for a place in the server's lobby too, where a round may wait for this player to be
    /// [ready](Self::set_ready). Call it straight after [`Self::call_with_offer`].
    pub fn enter_lobby(&mut self) {
        self.lobby.member = self.link.offer.into();
    }

    /// What the lobby shows. `None` on a server that has none, and so no chat either.
    pub fn board(&self) -> Option<&Board> {
        self.lobby.board.as_ref()
    }

    /// How long until the next round, if a countdown is running.
    pub fn starts_in(&self, now: Millis) -> Option<Millis> {
        Some(self.lobby.starts_at?.saturating_sub(now))
    }

    /// Says whether the player is ready for the round on the [board](Self::board).
    pub fn set_ready(&mut self, is_ready: bool) {
        self.lobby.ready_for =
            if is_ready { self.board().map_or(0, |board| board.round) } else { 0 };
        self.lobby.ask();
    }

    /// Whether they have said so.
    pub fn is_ready(&self) -> bool {
        self.board().is_some_and(|board| board.round == self.lobby.ready_for)
    }

    /// Queues a line of chat. It comes back from [`Self::poll_chat`], in its place among the others.
    ///
    /// # Errors
    /// If it is no line, or too many are waiting.
    pub fn say(&mut self, text: &str) -> Result<(), NotSaid> {
        // The table knows who is speaking.
        let line = ChatLine::new(Speaker::Host, false, text.as_bytes()).ok_or(NotSaid::NoLine)?;
        self.lobby.to_say.push(line).map_err(|_| NotSaid::TooFast)?;
        self.lobby.must_send |= self.lobby.to_say.len() == 1;
        Ok(())
    }

    /// How many of the player's lines the table has yet to take.
    pub fn lines_waiting(&self) -> usize {
        self.lobby.to_say.len()
    }

    /// The oldest line of chat not yet taken. Each comes once, and in order.
    pub fn poll_chat(&mut self) -> Option<ChatLine> {
        take_first(&mut self.lobby.to_read)
    }

    /// How many lines the table forgot before this client got them, since the last call.
    pub fn take_lines_missed(&mut self) -> u32 {
        core::mem::take(&mut self.lobby.lines_missed)
    }

    /// Asks for the [ladder](Self::ladder) afresh.
    pub fn fetch_ladder(&mut self) {
        self.lobby.ladder.clear();
        self.lobby.wants_ladder = true;
        self.lobby.ask();
    }

    /// The rungs that were [fetched](Self::fetch_ladder), or `None` if the host keeps no ladder.
    ///
    /// # Errors
    /// `WouldBlock` until all have come.
    pub fn ladder(&self) -> nb::Result<Option<&[Rung]>, core::convert::Infallible> {
        if self.lobby.wants_ladder {
            return Err(nb::Error::WouldBlock);
        }
        Ok(self.lobby.has_ladder.then_some(&self.lobby.ladder))
    }

    /// Returns whether the datagram was from the lobby.
    pub(super) fn handle_lobby(&mut self, now: Millis, datagram: &[u8]) -> bool {
        let keys =
            [self.session().map(|session| (session.ticket, session.token)), self.lobby.key.get()];
        let opened =
            keys.into_iter().flatten().find_map(|key| Some((key, Update::open(datagram, &key.1)?)));
        let Some((key, (update, parts))) = opened else { return false };
        self.lobby.key = Maybe::Just(key);
        if (update.answers, update.serial) <= self.lobby.newest {
            return true;
        }
        let was_open = self.board().is_some_and(|board| board.stage == Stage::Open);
        self.lobby.take_update(now, update, parts);
        let is_open = self.board().is_some_and(|board| board.stage == Stage::Open);
        if was_open && !is_open && self.is_staying() {
            self.ask_at = now;
        }
        true
    }

    pub(super) fn leave_lobby(&mut self) {
        if self.is_in_lobby() {
            self.lobby.goodbyes = GOODBYES;
        }
    }

    fn is_in_lobby(&self) -> bool {
        self.lobby.key.get().is_some() && !matches!(self.phase(), Phase::Leaving | Phase::Ended(_))
    }

    fn lobby_due_at(&self) -> Option<Millis> {
        let lobby = &self.lobby;
        if lobby.goodbyes > 0 || (lobby.must_send && self.is_in_lobby()) {
            return Some(0);
        }
        let again_at = lobby.sent_at.saturating_add(RESEND_MS);
        let due_at = if lobby.awaits_answer() {
            again_at
        } else {
            again_at.max(lobby.heard_at.saturating_add(HEARTBEAT_MS))
        };
        self.is_in_lobby().then_some(due_at)
    }

    /// The sooner of `other` and the next report.
    pub(super) fn or_lobby_timer(&self, other: Option<Millis>) -> Option<Millis> {
        other.into_iter().chain(self.lobby_due_at()).min()
    }

    /// Writes a report, if one is due and nothing else has been written.
    pub(super) fn emit_lobby(&mut self, now: Millis, out: &mut Writer<'_>) {
        if out.len() > 0 || self.lobby_due_at().is_none_or(|at| now < at) {
            return;
        }
        // A table that has been restarted knows a client only by the ticket of its seat.
        if let Some(session) = self.session().filter(|session| session.intro.is_some()) {
            self.lobby.key = Maybe::Just((session.ticket, session.token));
        }
        let lobby = &mut self.lobby;
        let is_leaving = lobby.goodbyes > 0;
        lobby.goodbyes = lobby.goodbyes.saturating_sub(1);
        lobby.counter = lobby.counter.saturating_add(1);
        lobby.sent_at = now;
        lobby.must_send = false;
        let (Some((ticket, token)), Some(member)) = (lobby.key.get(), lobby.member()) else {
            return;
        };
        let report = Report {
            ticket,
            member,
            counter: lobby.counter,
            is_ping: lobby.awaits_answer() || now >= lobby.heard_at.saturating_add(HEARTBEAT_MS),
            is_leaving,
            run: lobby.run,
            board_version: lobby.board_version,
            next_line: lobby.next_line.unwrap_or(0),
            ready_for: lobby.ready_for,
            ladder_from: lobby.wants_ladder.then_some(lobby.ladder.len() as u8),
            line_number: lobby.lines_taken.saturating_add(1),
            line: lobby.to_say.first().map_or("", ChatLine::text).as_bytes(),
        };
        report.emit(&token, out);
    }
}
