//! The lobby's two datagrams. Each is sealed with the token of one of the client's sessions.

use crate::bytes::{Reader, Writer};
use crate::wire::sync::{Key, MAX_DATAGRAM, SEAL_BYTES, Ticket, sealed_body};

const REPORT: u8 = 0x84;
const UPDATE: u8 = 0x98;

const PING: u8 = 1;
const LEAVE: u8 = 2;
const WANTS_LADDER: u8 = 4;

const BOARD: u8 = 1;
const CHAT: u8 = 2;
const LADDER: u8 = 3;

/// Chosen by a client, and the same in all its rounds.
pub(crate) type MemberId = [u8; 8];

/// What a client tells the lobby. Each repeats all that still holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Report<'a> {
    pub(crate) ticket: Ticket,
    pub(crate) member: MemberId,
    /// Rises with every report.
    pub(crate) counter: u32,
    pub(crate) is_ping: bool,
    pub(crate) is_leaving: bool,
    /// The run of the server that the next two refer to.
    pub(crate) run: u32,
    pub(crate) board_version: u32,
    /// The number of the next line of chat that the client lacks.
    pub(crate) next_line: u32,
    /// The round that the player is ready for; 0 for none.
    pub(crate) ready_for: u32,
    /// The first rung that is wanted.
    pub(crate) ladder_from: Option<u8>,
    /// Counts the client's own lines, from 1.
    pub(crate) line_number: u32,
    /// Its oldest line that the table hasn't taken; empty if there is none.
    pub(crate) line: &'a [u8],
}

impl<'a> Report<'a> {
    /// Doesn't check the seal, as only the contents say which token to check it with.
    pub(crate) fn parse(datagram: &'a [u8]) -> Option<Self> {
        let mut fields = Reader(sealed_body(datagram)?);
        let [REPORT, flags, first_rung] = fields.array()? else { return None };
        Some(Self {
            is_ping: flags & PING != 0,
            is_leaving: flags & LEAVE != 0,
            ladder_from: (flags & WANTS_LADDER != 0).then_some(first_rung),
            ticket: fields.array()?,
            member: fields.array()?,
            counter: fields.varint()?,
            run: fields.varint()?,
            board_version: fields.varint()?,
            next_line: fields.varint()?,
            ready_for: fields.varint()?,
            line_number: fields.varint()?,
            line: fields.counted()?,
        })
    }

    pub(crate) fn emit(&self, token: &Key, out: &mut Writer<'_>) {
        let flags = (u8::from(self.is_ping) * PING)
            | (u8::from(self.is_leaving) * LEAVE)
            | (u8::from(self.ladder_from.is_some()) * WANTS_LADDER);
        out.bytes(&[REPORT, flags, self.ladder_from.unwrap_or(0)]);
        out.bytes(&self.ticket);
        out.bytes(&self.member);
        let Self { counter, run, board_version, next_line, ready_for, line_number, .. } = *self;
        for number in [counter, run, board_version, next_line, ready_for, line_number] {
            out.varint(number);
        }
        out.counted(self.line);
        token.seal(out);
    }
}

/// What a table tells one client. [`Part`]s follow it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Update {
    /// The counter of the newest report taken in. With `serial`, it orders updates across restarts.
    pub(crate) answers: u32,
    pub(crate) serial: u32,
    /// Differs each time that the server is started, when boards and lines are numbered anew.
    pub(crate) run: u32,
    /// How many of the client's own lines the table has taken.
    pub(crate) lines_taken: u32,
    /// The oldest line that the table still has for this client.
    pub(crate) oldest_line: u32,
    /// Every line for this client from the one that it lacked up to this number is in the update.
    pub(crate) next_line: u32,
    /// The milliseconds left of the lobby's countdown.
    pub(crate) starts_in: Option<u32>,
}

/// A piece of an update, still to be parsed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part<'a> {
    /// With its version.
    Board(u32, Reader<'a>),
    /// With its number.
    Chat(u32, Reader<'a>),
    Ladder(Reader<'a>),
    /// From a later release.
    Unknown,
}

impl Update {
    /// The most that [`Self::emit`] writes.
    pub(crate) const MAX_BYTES: usize = 1 + 7 * 5;

    /// `None` unless the seal is right.
    pub(crate) fn open<'a>(
        datagram: &'a [u8],
        token: &Key,
    ) -> Option<(Self, impl Iterator<Item = Part<'a>> + use<'a>)> {
        let mut fields = Reader(sealed_body(datagram)?);
        if fields.u8()? != UPDATE || !token.has_sealed(datagram) {
            return None;
        }
        let update = Self {
            answers: fields.varint()?,
            serial: fields.varint()?,
            run: fields.varint()?,
            lines_taken: fields.varint()?,
            oldest_line: fields.varint()?,
            next_line: fields.varint()?,
            starts_in: fields.varint()?.checked_sub(1),
        };
        Some((update, core::iter::from_fn(move || Part::parse(&mut fields))))
    }

    /// Leaves the datagram open for parts, and unsealed.
    pub(crate) fn emit(&self, out: &mut Writer<'_>) {
        let Self { answers, serial, run, lines_taken, oldest_line, next_line, starts_in } = *self;
        let starts_in = starts_in.map_or(0, |millis| millis.saturating_add(1));
        out.u8(UPDATE);
        for number in [answers, serial, run, lines_taken, oldest_line, next_line, starts_in] {
            out.varint(number);
        }
    }
}

impl<'a> Part<'a> {
    fn parse(fields: &mut Reader<'a>) -> Option<Self> {
        let (tag, len) = (fields.u8()?, fields.u16()?);
        let mut value = Reader(fields.bytes(len.into())?);
        Some(match tag {
            BOARD => Self::Board(value.varint()?, value),
            CHAT => Self::Chat(value.varint()?, value),
            LADDER => Self::Ladder(value),
            _ => Self::Unknown,
        })
    }

    /// This and the next two return whether the part fits. If not, they write nothing.
    pub(crate) fn emit_board(
        version: u32,
        out: &mut Writer<'_>,
        write: impl FnOnce(&mut Writer<'_>),
    ) -> bool {
        emit_part(BOARD, Some(version), out, write)
    }

    pub(crate) fn emit_chat(
        number: u32,
        out: &mut Writer<'_>,
        write: impl FnOnce(&mut Writer<'_>),
    ) -> bool {
        emit_part(CHAT, Some(number), out, write)
    }

    pub(crate) fn emit_ladder(out: &mut Writer<'_>, write: impl FnOnce(&mut Writer<'_>)) -> bool {
        emit_part(LADDER, None, out, write)
    }
}

fn emit_part(
    tag: u8,
    number: Option<u32>,
    out: &mut Writer<'_>,
    write: impl FnOnce(&mut Writer<'_>),
) -> bool {
    let start = out.len();
    out.bytes(&[tag, 0, 0]);
    if let Some(number) = number {
        out.varint(number);
    }
    write(out);
    let len = out.len().wrapping_sub(start + 3);
    out.patch(start + 1, len as u8);
    out.patch(start + 2, (len >> 8) as u8);
    let fits = out.len() + SEAL_BYTES <= MAX_DATAGRAM;
    if !fits {
        out.seek(start);
    }
    fits
}
