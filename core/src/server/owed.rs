//! What a classic client is owed, in a few bits.

use super::objection::Objection;
use super::options::Departure;
use crate::bytes::Writer;
use crate::capacity::Capacity;
use crate::features::heist;
use crate::game::{DrawKnown, Letter};
use crate::round::Round;
use crate::wire::classic::{self, Reply};

// The messages that a client can be owed, in the order that they are sent.
const OK: u8 = 1;
const GRID: u8 = 2;
const GOLD: u8 = 4;
const DISPLAY: u8 = 8;
const ERROR: u8 = 16;
const GOODBYE: u8 = 32;
const SUMMARY: u8 = 64;
const BULLETIN: u8 = 128;

#[derive(Clone, Copy)]
pub(super) struct Owed {
    messages: u8,
    complaint: Objection,
    /// The `n` of the next `GOLD`.
    collected: u16,
}

impl Owed {
    pub(super) const NOTHING: Self = Self::new(0);
    pub(super) const GOODBYE: Self = Self::new(GOODBYE);

    const fn new(messages: u8) -> Self {
        Self { messages, complaint: Objection::UnknownMessage, collected: 0 }
    }

    pub(super) fn welcome(is_player: bool) -> Self {
        Self::new(GRID | GOLD | DISPLAY | if is_player { OK } else { 0 })
    }

    pub(super) fn resumed(is_over: bool) -> Self {
        Self::new(GOLD | DISPLAY | if is_over { SUMMARY } else { 0 })
    }

    pub(super) fn is_nothing(&self) -> bool {
        self.messages == 0
    }

    pub(super) fn complain(&mut self, complaint: Objection) {
        self.messages |= ERROR;
        self.complaint = complaint;
    }

    /// What every classic client is owed for the latest input.
    pub(super) fn news_of<C: Capacity>(round: &Round<C>) -> Self {
        let changes = &round.game.changes;
        Self::new(
            (u8::from(changes.gold) * GOLD)
                | (u8::from(changes.board) * DISPLAY)
                | (u8::from(round.is_over()) * SUMMARY),
        )
    }

    pub(super) fn note(&mut self, news: Self) {
        self.messages |= news.messages;
    }

    pub(super) fn collect(&mut self, nuggets: u16) {
        self.collected = self.collected.saturating_add(nuggets);
    }

    pub(super) fn note_heist<C: Capacity>(&mut self, round: &Round<C>, letter: Option<Letter>) {
        let Some(heist) = round.heist() else { return };
        if round.is_over() {
            self.messages &= !BULLETIN;
        } else if letter.is_some_and(|letter| heist.concerned.contains(letter)) {
            self.messages |= BULLETIN;
        }
    }

    /// Writes the next message of this client's turn, or nothing if its turn is over. `sent` is the
    /// last message of the turn. None comes twice in one turn, so every turn ends.
    pub(super) fn emit_next<C: Capacity>(
        &mut self,
        sent: &mut u8,
        round: &Round<C>,
        (letter, departure): (Option<Letter>, Option<Departure>),
        shows_piles: bool,
        out: &mut Writer<'_>,
        draw_known: impl DrawKnown<C>,
    ) {
        // More gold in the middle of a turn mustn't put off the display.
        let messages = if *sent == GOLD && self.messages & (GOLD | DISPLAY) == GOLD | DISPLAY {
            self.messages & !GOLD
        } else {
            self.messages
        };
        let next = messages & messages.wrapping_neg();
        if next <= *sent {
            return;
        }
        self.messages &= !next;
        *sent = next;
        let reply = match next {
            OK => Reply::Ok(letter),
            GRID => Reply::Grid(round.map().size()),
            GOLD => Reply::Gold {
                collected: core::mem::take(&mut self.collected).into(),
                purse: letter
                    .and_then(|l| round.game.player(l))
                    .map_or(0, |player| (player.purse + round.mode.carried(player.letter)).into()),
                // Clients take 0 for the end of the game, and in a heist more gold will come.
                unclaimed: round.unclaimed().max(round.heist().is_some().into()).into(),
            },
            DISPLAY => return round.emit_display(letter, shows_piles, out, draw_known),
            ERROR => Reply::Error(self.complaint.classic_text().as_bytes()),
            GOODBYE => Reply::Quit(goodbye(departure, true).as_bytes()),
            BULLETIN if heist::IS_ON => return round.emit_bulletin(letter, out),
            _ => return round.emit_summary(out),
        };
        reply.emit(out);
    }
}

pub(super) fn goodbye(why: Option<Departure>, is_player: bool) -> &'static str {
    match why {
        Some(Departure::Removed) => classic::REMOVED,
        #[cfg(feature = "lobby")]
        Some(Departure::Banned) => classic::BANNED,
        Some(Departure::Replaced) => classic::REPLACED,
        Some(Departure::TimedOut) => classic::TIMED_OUT,
        Some(Departure::NoLongerAdmitted) => classic::NO_LONGER_ADMITTED,
        _ if is_player => classic::THANKS_FOR_PLAYING,
        _ => classic::THANKS_FOR_WATCHING,
    }
}
