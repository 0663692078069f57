//! Reads a datagram, once, and works out whom it is from.

use super::address::is_same_caller;
use super::sessions::{Link, Session};
use super::sync::{HandshakeReply, Purpose};
use super::{Address, Objection, Server};
use crate::capacity::Capacity;
use crate::game::{Letter, Move, Name};
use crate::wire::classic;
#[cfg(feature = "lobby")]
use crate::wire::lobby::{self, LadderPage};
use crate::wire::status::Status;
use crate::wire::sync::{Cookie, Join, NoSession, Offer, Report, ToServer};

/// What a datagram asks for. Any seal on it has been checked.
pub(crate) enum Request<'a> {
    /// Someone without a seat asks for one.
    Seat(Applicant<'a>),
    /// From the classic client in this seat.
    Classic(u8, Result<Command, Objection>),
    /// From the sync client in the report's seat.
    Report(Report<'a>),
    /// The sync client that was given this seat repeats its join.
    JoinAgain(u8, Cookie),
    /// A step of the sync handshake, which changes nothing and has this answer.
    Handshake(HandshakeReply),
    /// Asks a table for its status, with this nonce.
    Status([u8; 8]),
    /// Asks a table for its ladder, with this nonce, from this rung on.
    #[cfg(feature = "lobby")]
    Ladder([u8; 8], u8),
    /// From a client in a table's lobby.
    #[cfg(feature = "lobby")]
    Lobby(lobby::Report<'a>),
    /// It gets no answer.
    Ignored(Objection),
}

/// What a seated classic client can ask for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Command {
    Move(Move),
    Quit,
    /// It repeats its `PLAY` or `SPECTATE`.
    WelcomeAgain,
}

/// Someone who asks for a seat.
pub(crate) struct Applicant<'a> {
    pub(crate) role: Role,
    pub(crate) protocol: Protocol<'a>,
}

pub(crate) enum Role {
    Player(Name),
    /// A player whose name is blank.
    Nameless,
    Spectator,
}

pub(crate) enum Protocol<'a> {
    /// With the length of the request, up to 255. Nothing shows that the address receives.
    Classic(u8),
    /// The address has proved that it receives.
    Sync(Join<'a>),
}

impl Role {
    fn of(typed_name: Option<&[u8]>) -> Self {
        match typed_name {
            Some(typed) => Name::new(typed).map_or(Self::Nameless, Self::Player),
            None => Self::Spectator,
        }
    }
}

impl<'a> Applicant<'a> {
    /// `None` for a classic client.
    pub(crate) fn join(&self) -> Option<&Join<'a>> {
        match &self.protocol {
            Protocol::Sync(join) if crate::features::sync::IS_ON => Some(join),
            _ => None,
        }
    }
}

impl<A: Address, C: Capacity> Server<A, C> {
    // Not inlined: its frame would otherwise lie on the stack under every move.
    #[cfg_attr(target_os = "none", inline(never))]
    pub(crate) fn parse<'a>(&self, from: A, datagram: &'a [u8]) -> Request<'a> {
        if let Some(request) = self.parse_sealed(from, datagram) {
            return request;
        }
        if let Some(nonce) = Status::parse_request(datagram) {
            return Request::Status(nonce);
        }
        #[cfg(feature = "lobby")]
        if let Some(request) = self.parse_for_lobby(datagram) {
            return request;
        }
        let (text, extension) = classic::split(datagram);
        let message = classic::Request::parse(text);
        if let Some(seat) = self.classic_seat(from) {
            return Request::Classic(seat, self.parse_command(seat, message));
        }
        let typed_name = match message {
            Some(classic::Request::Play(typed)) => Some(typed),
            Some(classic::Request::Spectate) => None,
            Some(classic::Request::Key(_)) => return Request::Ignored(Objection::Stranger),
            None => return Request::Ignored(Objection::UnknownMessage),
        };
        if self.sync_settings().is_some()
            && let Some(offer) = Offer::parse(extension)
        {
            return Request::Handshake(HandshakeReply::Invite(offer));
        }
        // Anyone can replay a session's first message, so only a sealed join may name its caller.
        if from.caller().is_some() {
            return Request::Ignored(Objection::UnknownMessage);
        }
        let protocol = Protocol::Classic(datagram.len().try_into().unwrap_or(u8::MAX));
        Request::Seat(Applicant { role: Role::of(typed_name), protocol })
    }

    /// `None` if it is to be read as classic text after all.
    fn parse_sealed<'a>(&self, from: A, datagram: &'a [u8]) -> Option<Request<'a>> {
        let sync_settings = self.sync_settings()?;
        match ToServer::parse(datagram)? {
            ToServer::Join(join) if sync_settings.token(&join.ticket).has_sealed(datagram) => {
                let mut sessions = self.sessions.iter();
                if let Some(session) = sessions.find(|it| it.seat().ticket == Some(join.ticket)) {
                    let again = Request::JoinAgain(session.number, join.cookie);
                    return is_same_caller(session.address, from).then_some(again);
                }
                if join.cookie != Purpose::Join.cookie(sync_settings, &join.ticket, from) {
                    return Some(Request::Handshake(HandshakeReply::Probe(
                        join.ticket,
                        Purpose::Join,
                    )));
                }
                let role = Role::of(join.name);
                Some(Request::Seat(Applicant { role, protocol: Protocol::Sync(join) }))
            }
            ToServer::Join(_) => None,
            ToServer::Report(report) => {
                let is_sender = |session: &Session<A>| {
                    let Some(replicator) = session.replicator() else { return false };
                    is_same_caller(session.address, from)
                        && sync_settings.token(&replicator.ticket).has_sealed(datagram)
                };
                if self.sessions.get(report.seat).is_some_and(is_sender) {
                    Some(Request::Report(report))
                } else if report.is_ping && self.classic_seat(from).is_none() {
                    Some(Request::Handshake(HandshakeReply::NoSession(NoSession::answering(
                        datagram,
                    ))))
                } else {
                    None
                }
            }
        }
    }

    #[cfg(feature = "lobby")]
    fn parse_for_lobby<'a>(&self, datagram: &'a [u8]) -> Option<Request<'a>> {
        // Without the sync protocol, the host's buffer may be too small for a page of the ladder.
        self.sync_settings()?;
        if let Some((nonce, first)) = LadderPage::parse_request(datagram) {
            return Some(Request::Ladder(nonce, first));
        }
        let report = lobby::Report::parse(datagram)?;
        self.token(&report.ticket)?.has_sealed(datagram).then_some(Request::Lobby(report))
    }

    fn classic_seat(&self, address: A) -> Option<u8> {
        let mut here = self.sessions.iter().filter(|s| s.address == address && s.is_seated());
        here.find(|session| matches!(session.link, Link::Classic(_))).map(|session| session.number)
    }

    fn parse_command(
        &self,
        seat: u8,
        message: Option<classic::Request<'_>>,
    ) -> Result<Command, Objection> {
        use classic::Request::{Key, Play, Spectate};

        let player = Letter::from_index(seat.into()).and_then(|it| self.round.game.player(it));
        match (message.ok_or(Objection::UnknownMessage)?, player) {
            (Key(b"Q"), _) => Ok(Command::Quit),
            (Key(_), None) => Err(Objection::SpectatorKey),
            (Key(&[key]), Some(_)) => {
                Move::from_key(key.into()).map(Command::Move).ok_or(Objection::UnknownKey)
            }
            (Key(_), Some(_)) => Err(Objection::UnknownKey),
            (Play(typed), Some(player)) if Name::new(typed).is_some_and(|it| player.name == it) => {
                Ok(Command::WelcomeAgain)
            }
            (Spectate, None) => Ok(Command::WelcomeAgain),
            (Play(_) | Spectate, _) => Err(Objection::AlreadyJoined),
        }
    }
}
