//! The sealed datagrams of a session.

use super::handshake::{Cookie, Ticket, VERSION};
use super::list::{self, Items};
use super::parts::{Part, Receipt};

use super::questions::Question;
use super::seal::{Key, sealed_body};
use crate::bytes::{Reader, Writer};
use crate::game::Letter;

const JOIN: u8 = 0x81;
const REPORT: u8 = 0x82;
const PROBE: u8 = 0x91;
const DISMISS: u8 = 0x92;
const UPDATE: u8 = 0x93;
const PAGES: u8 = 0x94;

const PING: u8 = 1;
const LEAVE: u8 = 2;
const HAS_COOKIE: u8 = 4;
const NOBODY: u8 = 0xff;

/// The extension of a Join.
#[cfg(feature = "lobby")]
const MEMBER: u8 = 1;
/// The extension of a Dismiss.
const NEXT_ROUND: u8 = 1;

/// Orders a server's updates to one client, across restarts of the server.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Serial {
    pub(crate) restarts: u32,
    pub(crate) number: u32,
}

impl Serial {
    fn parse(fields: &mut Reader<'_>) -> Option<Self> {
        Some(Self { restarts: fields.varint()?, number: fields.varint()? })
    }

    fn emit(self, out: &mut Writer<'_>) {
        out.varint(self.restarts);
        out.varint(self.number);
    }
}

/// Asks for a seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Join<'a> {
    pub(crate) ticket: Ticket,
    pub(crate) cookie: Cookie,
    /// `None` to spectate.
    pub(crate) name: Option<&'a [u8]>,
    /// The client's id in the lobby, if it wants to be there.
    #[cfg(feature = "lobby")]
    pub(crate) member: Option<[u8; 8]>,
}

impl<'a> Join<'a> {
    fn parse(fields: &mut Reader<'a>) -> Option<Self> {
        let (ticket, cookie) = (fields.array()?, fields.array()?);
        let name = if fields.u8()? == 0 { None } else { Some(fields.counted()?) };
        let [VERSION] = fields.array()? else { return None };
        Some(Self {
            ticket,
            cookie,
            name,
            #[cfg(feature = "lobby")]
            member: list::extension(*fields, MEMBER).and_then(|mut id| id.array()),
        })
    }

    pub(crate) fn emit(&self, token: &Key, out: &mut Writer<'_>) {
        out.u8(JOIN);
        out.bytes(&self.ticket);
        out.bytes(&self.cookie);
        out.u8(self.name.is_some().into());
        if let Some(name) = self.name {
            out.counted(name);
        }
        out.u8(VERSION);
        #[cfg(feature = "lobby")]
        if let Some(member) = self.member {
            out.u8(MEMBER);
            out.counted(&member);
        }
        token.seal(out);
    }
}

/// What a seated client sends: its keys, and what it has received.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Report<'a, R = Items<'a, Receipt>> {
    pub(crate) seat: u8,
    /// Rises with every report that the client sends.
    pub(crate) counter: u32,
    pub(crate) newest_update: Serial,
    pub(crate) is_ping: bool,
    pub(crate) is_leaving: bool,
    /// How often `follows` has changed.
    pub(crate) switches: u8,
    pub(crate) follows: Option<Letter>,
    pub(crate) cookie: Option<Cookie>,
    /// How many keys came before these.
    pub(crate) first_key: u32,
    pub(crate) keys: &'a [u8],
    pub(crate) receipts: R,
    pub(crate) question: Option<Question>,
}

impl<'a> Report<'a> {
    fn parse(fields: &mut Reader<'a>) -> Option<Self> {
        let [seat, flags, switches, follows] = fields.array()?;
        Some(Self {
            seat,
            is_ping: flags & PING != 0,
            is_leaving: flags & LEAVE != 0,
            switches,
            follows: Letter::from_index(follows.into()),
            counter: fields.varint()?,
            newest_update: Serial::parse(fields)?,
            cookie: if flags & HAS_COOKIE != 0 { Some(fields.array()?) } else { None },
            first_key: fields.varint()?,
            keys: fields.counted()?,
            receipts: Items::parse(fields)?,
            question: Question::parse(*fields),
        })
    }
}

impl<R: Iterator<Item = Receipt>> Report<'_, R> {
    pub(crate) fn emit(self, token: &Key, out: &mut Writer<'_>) {
        let flags = (u8::from(self.is_ping) * PING)
            | (u8::from(self.is_leaving) * LEAVE)
            | (u8::from(self.cookie.is_some()) * HAS_COOKIE);
        let follows = self.follows.map_or(NOBODY, |letter| letter.index() as u8);
        out.bytes(&[REPORT, self.seat, flags, self.switches, follows]);
        out.varint(self.counter);
        self.newest_update.emit(out);
        out.bytes(self.cookie.as_slice().as_flattened());
        out.varint(self.first_key);
        out.counted(self.keys);
        list::emit(self.receipts, out);
        self.question.iter().for_each(|question| question.emit(out));
        token.seal(out);
    }
}

/// A sealed datagram from a client.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum ToServer<'a> {
    Join(Join<'a>),
    Report(Report<'a>),
}

impl<'a> ToServer<'a> {
    /// Doesn't check the seal, as only the contents say which token to check it with.
    pub(crate) fn parse(datagram: &'a [u8]) -> Option<Self> {
        let mut fields = Reader(sealed_body(datagram)?);
        match fields.u8()? {
            JOIN => Join::parse(&mut fields).map(Self::Join),
            REPORT => Report::parse(&mut fields).map(Self::Report),
            _ => None,
        }
    }
}

/// Why a client has no seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dismissal {
    Left,
    TimedOut,
    Full,
    NoName,
    NoSpectators,
    AlreadyOver,
    Removed,
    /// The table has a password, and the client has no private session to show it in.
    NotPrivate,
    Idle,
    NoPassword,
    WrongPassword,
    #[cfg(feature = "lobby")]
    Banned,
    /// A reason from a later release.
    Other,
}

impl Dismissal {
    pub(crate) const ALL: &[Self] = &[
        Self::Left,
        Self::TimedOut,
        Self::Full,
        Self::NoName,
        Self::NoSpectators,
        Self::AlreadyOver,
        Self::Removed,
        Self::NotPrivate,
        Self::Idle,
        Self::NoPassword,
        Self::WrongPassword,
        #[cfg(feature = "lobby")]
        Self::Banned,
    ];
}

/// When another round will begin at this address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NextRound {
    InMillis(u32),
    /// When the host says.
    Untimed,
}

/// A sealed datagram from the server. [`Part`]s follow an `Update` or `Pages`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ToClient {
    /// Send this back, to prove that the address receives.
    Probe(Cookie),
    Dismiss(Dismissal, Option<NextRound>),
    Update {
        switches: u8,
        serial: Serial,
        keys_applied: u32,
    },
    /// The pages that didn't fit an update.
    Pages {
        switches: u8,
    },
}

impl ToClient {
    /// `None` unless the seal is right.
    pub(crate) fn open<'a>(
        datagram: &'a [u8],
        token: &Key,
    ) -> Option<(Self, impl Iterator<Item = Part<'a>> + use<'a>)> {
        let mut fields = Reader(sealed_body(datagram)?);
        if !token.has_sealed(datagram) {
            return None;
        }
        let head = match fields.u8()? {
            PROBE => Self::Probe(fields.array()?),
            DISMISS => {
                let why = Dismissal::ALL.get(usize::from(fields.u8()?));
                let next_round = list::extension(fields, NEXT_ROUND).map(|mut value| {
                    value.varint().map_or(NextRound::Untimed, NextRound::InMillis)
                });
                Self::Dismiss(why.copied().unwrap_or(Dismissal::Other), next_round)
            }
            UPDATE => Self::Update {
                switches: fields.u8()?,
                serial: Serial::parse(&mut fields)?,
                keys_applied: fields.varint()?,
            },
            PAGES => Self::Pages { switches: fields.u8()? },
            _ => return None,
        };
        Some((head, core::iter::from_fn(move || Part::parse(&mut fields))))
    }

    /// Leaves the datagram open for parts, and unsealed.
    pub(crate) fn emit(self, out: &mut Writer<'_>) {
        match self {
            Self::Probe(cookie) => {
                out.u8(PROBE);
                out.bytes(&cookie);
            }
            Self::Dismiss(why, next_round) => {
                out.bytes(&[DISMISS, why as u8]);
                if let Some(next_round) = next_round {
                    out.u8(NEXT_ROUND);
                    out.measured(|out| {
                        if let NextRound::InMillis(millis) = next_round {
                            out.varint(millis);
                        }
                    });
                }
            }
            Self::Update { switches, serial, keys_applied } => {
                out.bytes(&[UPDATE, switches]);
                serial.emit(out);
                out.varint(keys_applied);
            }
            Self::Pages { switches } => out.bytes(&[PAGES, switches]),
        }
    }
}
