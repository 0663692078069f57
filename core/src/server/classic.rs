//! Serves classic clients.

use super::allowance::Limited;
use super::owed::{Owed, goodbye};
use super::sessions::{CLASSIC_SPECTATOR, Link};
use super::{Address, Answer, Departure, Objection, Observer, Server};
use crate::bytes::Writer;
use crate::capacity::Capacity;
use crate::game::{Letter, Move, Name};
use crate::round::{Input, Outcome};
use crate::time::Millis;
use crate::wire::classic::{self, Reply, Request};

/// A `QUIT` to someone without a seat.
#[derive(Clone, Copy)]
pub(super) enum Farewell {
    /// With the length of their request. With `no_classic`, the answer mustn't pass it.
    Refused(Objection, u8),
    Spectator(Departure),
}

impl Farewell {
    pub(super) fn emit(self, out: &mut Writer<'_>) {
        let explanation = match self {
            Self::Refused(why @ Objection::NoClassic, room) => [why.classic_text(), "sync only"]
                .into_iter()
                .find(|text| "QUIT ".len() + text.len() <= room.into())
                .unwrap_or_default(),
            Self::Refused(why, _) => why.classic_text(),
            Self::Spectator(why) => goodbye(Some(why), false),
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
    ) -> Option<Objection> {
        let request = Request::parse(classic::split(datagram).0);
        if let Some(number) = self.classic_seat(from) {
            if self.round.is_over() {
                return Some(Objection::AlreadyOver);
            }
            let why = self.serve_seated(now, number, from, request, observer).err()?;
            if !matches!(why, Objection::Blocked | Objection::TooOften)
                && self.limiter.allows(now, Limited::Error, from)
                && let Some(owed) = self.owed(number)
            {
                owed.complain(why);
            }
            return Some(why);
        }
        let why = match request {
            None => return Some(Objection::UnknownMessage),
            Some(Request::Key(_)) => return Some(Objection::Stranger),
            Some(request) => self.serve_stranger(now, from, request, observer).err()?,
        };
        if why != Objection::TooOften && self.limiter.allows(now, Limited::Refusal, from) {
            let room = datagram.len().try_into().unwrap_or(u8::MAX);
            self.answer(from, Answer::Classic(Farewell::Refused(why, room)));
        }
        Some(why)
    }

    pub(crate) fn classic_seat(&self, address: A) -> Option<u8> {
        let mut here = self.sessions.iter().filter(|s| s.address == address && s.is_seated());
        here.find(|session| matches!(session.link, Link::Classic(_))).map(|session| session.number)
    }

    fn serve_stranger(
        &mut self,
        now: Millis,
        from: A,
        request: Request<'_>,
        observer: Observer<'_, A, C>,
    ) -> Result<(), Objection> {
        let name = match request {
            _ if self.door.no_classic => return Err(Objection::NoClassic),
            _ if self.round.is_over() => return Err(Objection::AlreadyOver),
            Request::Play(typed) => Some(Name::new(typed).ok_or(Objection::NoName)?),
            _ if self.door.no_spectators => return Err(Objection::NoSpectators),
            _ => None,
        };
        if name.is_some() && !self.has_letter_left() {
            return Err(Objection::Full);
        }
        if !self.limiter.allows(now, Limited::Welcome, from) {
            return Err(Objection::TooOften);
        }
        // A goodbye that is still owed to this address would now end the wrong session.
        for session in self.sessions.iter_mut().filter(|session| session.address == from) {
            if let Some(owed) = session.classic() {
                *owed = Owed::NOTHING;
            }
        }
        let link = Link::Classic(Owed::welcome(name.is_some()));
        match name {
            Some(name) => self.admit(now, &name, from, link, observer),
            None => {
                self.dismiss(now, CLASSIC_SPECTATOR, Departure::Replaced, observer);
                self.seat(CLASSIC_SPECTATOR, from, link, observer);
                Ok(())
            }
        }
    }

    fn serve_seated(
        &mut self,
        now: Millis,
        number: u8,
        from: A,
        request: Option<Request<'_>>,
        observer: Observer<'_, A, C>,
    ) -> Result<(), Objection> {
        let letter = Letter::from_index(number.into());
        // The address is equal, but may carry more, such as where the datagram arrived.
        if let Some(session) = self.sessions.get_mut(number) {
            session.address = from;
        }
        let has_name = |letter, typed| {
            let player = self.round.game.player(letter);
            player.zip(Name::new(typed)).is_some_and(|(player, name)| player.name == name)
        };
        match (request.ok_or(Objection::UnknownMessage)?, letter) {
            (Request::Key(b"Q"), _) => {
                self.dismiss(now, number, Departure::Quit, observer);
                Ok(())
            }
            (Request::Key(_), None) => Err(Objection::SpectatorKey),
            (Request::Key(&[key]), Some(letter)) => {
                let key = Move::from_key(key.into()).ok_or(Objection::UnknownKey)?;
                match self.play(now, Input::Move(letter, key), observer) {
                    Outcome::Waiting => Err(Objection::Waiting),
                    Outcome::Blocked => Err(Objection::Blocked),
                    _ => Ok(()),
                }
            }
            (Request::Key(_), Some(_)) => Err(Objection::UnknownKey),
            (Request::Play(typed), Some(letter)) if !has_name(letter, typed) => {
                Err(Objection::AlreadyJoined)
            }
            (Request::Play(_), Some(_)) | (Request::Spectate, None) => {
                let is_allowed = self.limiter.allows(now, Limited::Welcome, from);
                let owed = self.owed(number).filter(|_| is_allowed).ok_or(Objection::TooOften)?;
                *owed = Owed::welcome(letter.is_some());
                Ok(())
            }
            (Request::Play(_) | Request::Spectate, _) => Err(Objection::AlreadyJoined),
        }
    }
}
