//! Serves classic clients.

use super::allowance::Limited;
use super::sessions::{CLASSIC_SPECTATOR, Link};
use super::{Address, Answer, Departure, Observer, Server};
use crate::bytes::Writer;
use crate::capacity::Capacity;
use crate::game::{Letter, Move, Name};
use crate::round::{Input, Outcome, Round};
use crate::time::Millis;
use crate::wire::classic::{self, Reply, Request};

// The messages that a client can be owed, in the order that they are sent.
const OK: u8 = 1;
const GRID: u8 = 2;
const GOLD: u8 = 4;
const DISPLAY: u8 = 8;
const GOODBYE: u8 = 16;
const SUMMARY: u8 = 32;

#[derive(Clone, Copy)]
pub(super) struct Owed {
    messages: u8,
    complaint: Option<Complaint>,
    /// The `n` of the next `GOLD`.
    collected: u16,
}

impl Owed {
    const fn new(messages: u8) -> Self {
        Self { messages, complaint: None, collected: 0 }
    }

    fn welcome(is_player: bool) -> Self {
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
enum Complaint {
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

impl<A: Address, C: Capacity> Server<A, C> {
    pub(super) fn handle_classic(
        &mut self,
        now: Millis,
        from: A,
        datagram: &[u8],
        observer: Observer<'_, A, C>,
    ) {
        let request = Request::parse(classic::split(datagram).0);
        if let Some(number) = self.classic_seat(from) {
            if !self.round.is_over()
                && let Err(complaint) = self.serve_seated(now, number, from, request, observer)
                && self.limiter.allows(now, Limited::Error, from)
                && let Some(owed) = self.owed(number)
            {
                owed.complaint = Some(complaint);
            }
        } else if let Some(request @ (Request::Play(_) | Request::Spectate)) = request
            && let Err(refusal) = self.serve_stranger(now, from, request, datagram.len(), observer)
            && self.limiter.allows(now, Limited::Refusal, from)
        {
            self.answer(from, Answer::Classic(refusal));
        }
    }

    pub(super) fn classic_seat(&self, address: A) -> Option<u8> {
        let mut here = self.sessions.iter().filter(|s| s.address == address && s.is_seated());
        here.find(|session| matches!(session.link, Link::Classic(_))).map(|session| session.number)
    }

    fn owed(&mut self, number: u8) -> Option<&mut Owed> {
        self.sessions.get_mut(number)?.classic()
    }

    fn serve_stranger(
        &mut self,
        now: Millis,
        from: A,
        request: Request<'_>,
        request_len: usize,
        observer: Observer<'_, A, C>,
    ) -> Result<(), Refusal> {
        if self.options.no_classic {
            return Err(Refusal::NoClassic(request_len.try_into().unwrap_or(u8::MAX)));
        }
        let name = match request {
            _ if self.round.is_over() => return Err(Refusal::AlreadyOver),
            Request::Play(typed) => Some(Name::new(typed).ok_or(Refusal::NoName)?),
            _ if self.options.no_spectators => return Err(Refusal::NoSpectators),
            _ => None,
        };
        if name.is_some() && !self.round.game.has_letter_left() {
            return Err(Refusal::Full);
        }
        if !self.limiter.allows(now, Limited::Welcome, from) {
            return Ok(());
        }
        // A goodbye that is still owed to this address would now end the wrong session.
        for number in 0..CLASSIC_SPECTATOR {
            let session = self.sessions.get_mut(number).filter(|session| session.address == from);
            if let Some(owed) = session.and_then(|session| session.classic()) {
                *owed = Owed::new(0);
            }
        }
        let link = Link::Classic(Owed::welcome(name.is_some()));
        match name {
            Some(name) => {
                self.admit(now, &name, from, link, observer).then_some(()).ok_or(Refusal::Full)
            }
            None => {
                self.dismiss_spectator(now, Departure::Replaced, observer);
                self.seat(CLASSIC_SPECTATOR, from, link, observer);
                Ok(())
            }
        }
    }

    fn dismiss_spectator(&mut self, now: Millis, why: Departure, observer: Observer<'_, A, C>) {
        let seated = self.sessions.get_mut(CLASSIC_SPECTATOR).filter(|session| session.is_seated());
        let Some(session) = seated else { return };
        session.link = Link::Classic(Owed::new(0));
        let address = session.address;
        let goodbye =
            if why == Departure::Quit { Refusal::StoppedWatching } else { Refusal::Replaced };
        self.answer(address, Answer::Classic(goodbye));
        self.unseat(now, CLASSIC_SPECTATOR, why, observer);
    }

    fn serve_seated(
        &mut self,
        now: Millis,
        number: u8,
        from: A,
        request: Option<Request<'_>>,
        observer: Observer<'_, A, C>,
    ) -> Result<(), Complaint> {
        let letter = Letter::from_index(number.into());
        // The address is equal, but may carry more, such as where the datagram arrived.
        if let Some(session) = self.sessions.get_mut(number) {
            session.address = from;
        }
        let has_name = |letter, typed| {
            let player = self.round.game.player(letter);
            player.zip(Name::new(typed)).is_some_and(|(player, name)| player.name == name)
        };
        match (request.ok_or(Complaint::UnknownMessage)?, letter) {
            (Request::Key(b"Q"), None) => self.dismiss_spectator(now, Departure::Quit, observer),
            (Request::Key(b"Q"), Some(_)) => {
                if let Some(owed) = self.owed(number) {
                    *owed = Owed::new(GOODBYE);
                }
                self.unseat(now, number, Departure::Quit, observer);
            }
            (Request::Key(_), None) => return Err(Complaint::SpectatorKey),
            (Request::Key(&[key]), Some(letter)) => {
                let key = Move::from_key(key.into()).ok_or(Complaint::UnknownKey)?;
                if self.play(now, Input::Move(letter, key), observer) == Outcome::Waiting {
                    return Err(Complaint::Waiting);
                }
            }
            (Request::Key(_), Some(_)) => return Err(Complaint::UnknownKey),
            (Request::Play(typed), Some(letter)) if has_name(letter, typed) => {
                self.welcome_again(now, number, from);
            }
            (Request::Spectate, None) => self.welcome_again(now, number, from),
            (Request::Play(_) | Request::Spectate, _) => return Err(Complaint::AlreadyJoined),
        }
        Ok(())
    }

    fn welcome_again(&mut self, now: Millis, number: u8, from: A) {
        if self.limiter.allows(now, Limited::Welcome, from)
            && let Some(owed) = self.owed(number)
        {
            *owed = Owed::welcome(number != CLASSIC_SPECTATOR);
        }
    }
}
