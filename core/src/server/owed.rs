//! What a classic client is owed, in a few bits.

use crate::bytes::Writer;
use crate::capacity::Capacity;
use crate::game::Letter;
use crate::round::Round;
use crate::wire::classic::{self, Reply};

// The messages that a client can be owed, in the order that they are sent.
const OK: u8 = 1;
const GRID: u8 = 2;
const GOLD: u8 = 4;
const DISPLAY: u8 = 8;
pub(super) const GOODBYE: u8 = 16;
const SUMMARY: u8 = 32;

#[derive(Clone, Copy)]
pub(super) struct Owed {
    messages: u8,
    pub(super) complaint: Option<Complaint>,
    /// The `n` of the next `GOLD`.
    collected: u16,
}

impl Owed {
    pub(super) const fn new(messages: u8) -> Self {
        Self { messages, complaint: None, collected: 0 }
    }

    pub(super) fn welcome(is_player: bool) -> Self {
        Self::new(GRID | GOLD | DISPLAY | if is_player { OK } else { 0 })
    }

    pub(super) fn resumed(is_over: bool) -> Self {
        Self::new(GOLD | DISPLAY | if is_over { SUMMARY } else { 0 })
    }

    pub(super) fn is_nothing(&self) -> bool {
        self.messages == 0 && self.complaint.is_none()
    }

    pub(super) fn note<C: Capacity>(&mut self, round: &Round<C>, is_mover: bool) {
        let changes = &round.game.changes;
        self.messages |= (u8::from(changes.gold) * GOLD)
            | (u8::from(changes.board) * DISPLAY)
            | (u8::from(round.is_over()) * SUMMARY);
        if is_mover {
            self.collected = self.collected.saturating_add(changes.collected);
        }
    }

    /// Writes nothing if nothing is owed.
    pub(super) fn emit_next<C: Capacity>(
        &mut self,
        round: &Round<C>,
        letter: Option<Letter>,
        out: &mut Writer<'_>,
    ) {
        let next = self.messages & self.messages.wrapping_neg();
        if let Some(complaint) = self.complaint.take_if(|_| next == 0 || next > DISPLAY) {
            return Reply::Error(complaint.reason().as_bytes()).emit(out);
        }
        self.messages &= !next;
        let reply = match next {
            OK => Reply::Ok(letter),
            GRID => Reply::Grid(round.map().size()),
            GOLD => Reply::Gold {
                collected: core::mem::take(&mut self.collected).into(),
                purse: letter.and_then(|l| round.game.player(l)).map_or(0, |p| p.purse.into()),
                unclaimed: round.unclaimed().into(),
            },
            DISPLAY => return round.emit_display(letter, out),
            GOODBYE => Reply::Quit(classic::THANKS_FOR_PLAYING.as_bytes()),
            SUMMARY => return round.emit_summary(out),
            _ => return,
        };
        reply.emit(out);
    }
}

#[derive(Clone, Copy)]
pub(super) enum Complaint {
    UnknownMessage,
    UnknownKey,
    SpectatorKey,
    AlreadyJoined,
    Waiting,
}

impl Complaint {
    fn reason(self) -> &'static str {
        match self {
            Self::UnknownMessage => "unknown message",
            Self::UnknownKey => "unknown keystroke",
            Self::SpectatorKey => "a spectator's only key is Q",
            Self::AlreadyJoined => "already joined with another name or role",
            Self::Waiting => "the game has not started",
        }
    }
}

/// A `QUIT` to someone without a seat.
#[derive(Clone, Copy)]
pub(super) enum Refusal {
    NoName,
    Full,
    NoSpectators,
    AlreadyOver,
    Replaced,
    StoppedWatching,
    /// With the length of their request, which the answer mustn't pass.
    NoClassic(u8),
}

impl Refusal {
    pub(super) fn emit(self, out: &mut Writer<'_>) {
        let explanation = match self {
            Self::NoName => classic::NO_NAME,
            Self::Full => classic::FULL,
            Self::NoSpectators => classic::NO_SPECTATORS,
            Self::AlreadyOver => classic::ALREADY_OVER,
            Self::Replaced => classic::REPLACED,
            Self::StoppedWatching => classic::THANKS_FOR_WATCHING,
            Self::NoClassic(room) => ["This server takes no classic clients.", "sync only"]
                .into_iter()
                .find(|text| "QUIT ".len() + text.len() <= room.into())
                .unwrap_or_default(),
        };
        Reply::Quit(explanation.as_bytes()).emit(out);
    }
}
