//! The latest lines of chat, and who may hear them.

use super::members::Member;
use crate::buffer::{Empty, take_first};
use crate::capacity::Capacity;
use crate::game::Letter;
use crate::server::{Address, Event, Observer, RateLimit, Server};
use crate::table::Table;
use crate::time::Millis;
use crate::wire::lobby::{ChatLine, Report, Speaker};

/// Lines are numbered from 0, and the oldest makes way for a new one.
pub(super) struct Chat<C: Capacity> {
    lines: C::Seats<ChatLine>,
    forgotten: u32,
    /// For all together, as anyone can come back as someone new.
    limit: RateLimit<40, 250>,
}

impl<C: Capacity> Chat<C> {
    pub(super) const fn new() -> Self {
        Self { lines: Empty::EMPTY, forgotten: 0, limit: RateLimit::UNUSED }
    }

    pub(super) fn start(&self) -> u32 {
        self.forgotten
    }

    /// The number that the next line will have.
    pub(super) fn end(&self) -> u32 {
        self.forgotten.saturating_add(self.lines.len() as u32)
    }

    pub(super) fn since(&self, first: u32) -> impl Iterator<Item = (u32, &ChatLine)> {
        (self.forgotten..self.end())
            .zip(self.lines.iter())
            .filter(move |(number, _)| *number >= first)
    }

    fn push(&mut self, line: ChatLine) {
        if self.lines.is_full() {
            take_first(&mut self.lines);
            self.forgotten = self.forgotten.saturating_add(1);
        }
        let _has_room = self.lines.push(line);
    }
}

impl<A: Address, C: Capacity, const BOTS: usize> Table<A, C, BOTS> {
    /// Says a line as the host. Returns `false` if it looks blank, or is longer than
    /// [`ChatLine::MAX_BYTES`].
    pub fn say(
        &mut self,
        text: &str,
        mut observer: impl FnMut(&Server<A, C>, Event<'_, A>),
    ) -> bool {
        let Some(line) = ChatLine::new(Speaker::Host, false, text.as_bytes()) else { return false };
        self.publish(line, &mut observer);
        true
    }

    /// Takes a member's line, unless it has been taken already. One that comes too soon is left for
    /// the client to send again.
    pub(super) fn take_line(
        &mut self,
        now: Millis,
        index: usize,
        report: &Report<'_>,
        observer: Observer<'_, A, C>,
    ) {
        let is_aside = self.lobby.members.get(index).is_some_and(|it| self.is_onlooker(it));
        let Some(member) = self.lobby.members.get_mut(index) else { return };
        let is_new = !report.line.is_empty() && report.line_number > member.lines_taken;
        if !is_new || !member.chat_limit.take(now) || !self.lobby.chat.limit.take(now) {
            return;
        }
        member.lines_taken = report.line_number;
        if let Some(line) = ChatLine::new(member.speaker.clone(), is_aside, report.line) {
            self.publish(line, observer);
        }
    }

    fn publish(&mut self, line: ChatLine, observer: Observer<'_, A, C>) {
        observer(&self.server, Event::Said(&line));
        self.lobby.chat.push(line);
    }

    /// Whether a round is on, and this member may be watching it. An idle player watches too.
    fn is_onlooker(&self, member: &Member<A>) -> bool {
        let is_on = !self.round().is_over() && !self.has_yet_to_begin();
        let mut watching = self.server.seats().filter(|seat| seat.letter().is_none());
        is_on && (member.name().is_none() || watching.any(|seat| seat.address == member.address))
    }

    /// Whether the client at this address is in a round that is on, and so hears no asides.
    pub(super) fn is_in_play(&self, address: A) -> bool {
        !self.round().is_over() && self.letter_at(address).is_some()
    }

    pub(super) fn letter_at(&self, address: A) -> Option<Letter> {
        self.server.seats().find(|seat| seat.address == address)?.letter()
    }
}
