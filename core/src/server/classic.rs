//! Serves classic clients.

use super::allowance::Limited;
use super::owed::{Complaint, GOODBYE, Owed, Refusal};
use super::sessions::{CLASSIC_SPECTATOR, Link};
use super::{Address, Answer, Departure, Observer, Server};
use crate::capacity::Capacity;
use crate::game::{Letter, Move, Name};
use crate::round::{Input, Outcome};
use crate::time::Millis;
use crate::wire::classic::{self, Request};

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
