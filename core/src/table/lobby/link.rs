//! Takes in members' reports, and sends each what it hasn't acknowledged.

use super::members::Member;
use crate::bytes::Writer;
use crate::capacity::Capacity;
use crate::server::{Address, Objection, Observer, Transmit};
use crate::table::Table;
use crate::time::Millis;
use crate::wire::lobby::{LadderPage, Part, Report, Update};

/// News is gathered for this long after an update, to share the next one.
const GATHER_MS: Millis = 50;
const RESEND_MS: Millis = 300;

impl<A: Address, C: Capacity, const BOTS: usize> Table<A, C, BOTS> {
    pub(in crate::table) fn take_ladder_request(
        &mut self,
        now: Millis,
        from: A,
        nonce: [u8; 8],
        first: u8,
    ) -> Result<(), Objection> {
        let is_taken = self.server.may_answer(now, from)
            && self.lobby.inquirers.push_back((from, nonce, first)).is_ok();
        if is_taken { Ok(()) } else { Err(Objection::TooOften) }
    }

    pub(in crate::table) fn take_report(
        &mut self,
        now: Millis,
        from: A,
        report: &Report<'_>,
        observer: Observer<'_, A, C>,
    ) -> Result<(), Objection> {
        if self.member_index(report.member, from).is_none() {
            self.enter_from_seat(now, from, report);
        }
        let index = self.member_index(report.member, from).ok_or(Objection::SeatGone)?;
        let seat = self.server.seats().find(|seat| seat.ticket == Some(report.ticket));
        let (run, round, lines) = (self.server.run(), self.round_in_view(), self.lobby.chat.end());
        let is_interval = self.round().is_over();
        let member = self.lobby.members.get_mut(index).ok_or(Objection::SeatGone)?;
        if report.counter <= member.counter {
            return Err(Objection::Stale);
        }
        member.counter = report.counter;
        member.ticket = report.ticket;
        // Only a seat or a join proves a new address. An equal one may carry more, such as a new session.
        if member.address == from || seat.is_some_and(|seat| seat.address == from) {
            member.address = from;
        }
        member.hear(now);
        member.must_reply |= report.is_ping;
        member.ladder_from = report.ladder_from;
        if report.run == run {
            member.board_had = Some(report.board_version);
            member.next_line = member.next_line.max(report.next_line.min(lines));
        }

        let address = member.address;
        let is_news =
            core::mem::replace(&mut member.ready_for, report.ready_for) != report.ready_for;
        if report.is_leaving {
            member.gone_at = now;
            self.queue.remove(address);
        } else if report.ready_for == round && is_interval && member.name().is_some() {
            // Whoever says that they are ready is not idle.
            self.queue.note(now, address, 0);
        }
        if is_news {
            self.lobby.note_change();
        }
        self.take_line(now, index, report, observer);
        Ok(())
    }

    /// When an update is due for a member, if it is owed anything.
    fn update_due_at(&self, now: Millis, member: &Member<A>) -> Option<Millis> {
        let (version, lines) = (self.lobby.board_version, self.lobby.chat.end());
        let pause = if member.must_reply {
            0
        } else if member.board_sent != version || member.lines_sent != lines {
            GATHER_MS
        } else if member.board_had != Some(version) || member.next_line != lines {
            RESEND_MS
        } else {
            return None;
        };
        let due_at = member.sent_at.saturating_add(pause);
        member.is_here(due_at.max(now)).then_some(due_at)
    }

    /// The sooner of `other` and whatever the lobby has to do next.
    pub(in crate::table) fn or_lobby_timer(
        &self,
        now: Millis,
        other: Option<Millis>,
    ) -> Option<Millis> {
        if !self.lobby.inquirers.is_empty() {
            return Some(now);
        }
        let countdown = if self.is_held_for_lobby() { self.countdown_ends_at() } else { None };
        let here = self.lobby.members.iter().filter(|member| member.is_here(now));
        let members = here.map(|member| self.update_due_at(now, member).unwrap_or(member.gone_at));
        members.chain(countdown).chain(other).min()
    }

    pub(in crate::table) fn emit_lobby(
        &mut self,
        now: Millis,
        buffer: &mut [u8],
    ) -> Option<Transmit<A>> {
        let mut out = Writer::new(buffer);
        if let Some((to, nonce, first)) = self.lobby.inquirers.pop_front() {
            LadderPage::begin_reply(nonce, &mut out);
            LadderPage::emit(self.lobby.ladder(), self.plan.has_password, first, &mut out);
            return Some(Transmit { to, len: out.len() });
        }
        let is_due =
            |member: &Member<A>| self.update_due_at(now, member).is_some_and(|at| at <= now);
        let index = self.lobby.members.iter().position(is_due)?;
        let (version, lines) = (self.lobby.board_version, self.lobby.chat.end());
        let member = self.lobby.members.get_mut(index)?;
        member.serial = member.serial.saturating_add(1);
        member.sent_at = now;
        member.must_reply = false;
        member.board_sent = version;
        member.lines_sent = lines;

        let member = self.lobby.members.get(index)?;
        self.emit_update(now, member, &mut out);
        self.server.token(&member.ticket)?.seal(&mut out);
        Some(Transmit { to: member.address, len: out.len() })
    }

    fn emit_update(&self, now: Millis, member: &Member<A>, out: &mut Writer<'_>) {
        // The parts decide what the update begins with, so they are first written only to be measured.
        let mut measure = Writer::new(&mut []);
        measure.seek(Update::MAX_BYTES);
        let next_line = self.emit_news(now, member, self.lobby.chat.end(), &mut measure);
        let left = |at: Millis| at.saturating_sub(now).try_into().unwrap_or(u32::MAX);
        let update = Update {
            answers: member.counter,
            serial: member.serial,
            run: self.server.run(),
            lines_taken: member.lines_taken,
            oldest_line: self.lobby.chat.start(),
            next_line,
            starts_in: self.countdown_ends_at().map(left),
        };
        update.emit(out);
        self.emit_news(now, member, next_line, out);
        if let Some(first) = member.ladder_from {
            Part::emit_ladder(out, |out| LadderPage::emit(self.lobby.ladder(), false, first, out));
        }
    }

    /// Writes the board, and the lines before `end` as far as they fit. Returns where it got to.
    fn emit_news(&self, now: Millis, member: &Member<A>, end: u32, out: &mut Writer<'_>) -> u32 {
        let version = self.lobby.board_version;
        if member.board_had != Some(version) {
            Part::emit_board(version, out, |out| self.board(now, member).emit(out));
        }
        let is_in_play = self.is_in_play(member.address);
        for (number, line) in self.lobby.chat.since(member.next_line) {
            let is_for_them = !(line.is_aside && is_in_play);
            if number == end || (is_for_them && !Part::emit_chat(number, out, |out| line.emit(out)))
            {
                return number;
            }
        }
        end
    }
}
