//! The sync protocol: the offer, and the datagrams that follow it.

mod parts;
mod seal;
pub(crate) mod tiles;

pub(crate) use parts::{Intro, Page, Part, Topic, emit_counted};
pub(crate) use seal::{Key, SEAL_BYTES};

use crate::bytes::{Reader, Writer};
use crate::game::Letter;

/// No sync datagram is longer.
pub(crate) const MAX_DATAGRAM: usize = 1200;

const VERSION: u8 = 1;
const OFFER_MAGIC: [u8; 4] = *b"SYNC";
/// An offer is padded to this, so that the answer is never the longer.
const INVITE_BYTES: usize = 42;

const JOIN: u8 = 0x81;
const REPORT: u8 = 0x82;
const INVITE: u8 = 0x90;
const PROBE: u8 = 0x91;
const DISMISS: u8 = 0x92;
const UPDATE: u8 = 0x93;
const PAGES: u8 = 0x94;

const PING: u8 = 1;
const LEAVE: u8 = 2;
const HAS_COOKIE: u8 = 4;
const NOBODY: u8 = 0xff;

/// Chosen by the client, and echoed in the invite.
pub(crate) type Nonce = [u8; 8];
/// Names a session. The server derives the session's token from it.
pub(crate) type Ticket = [u8; 8];
/// Sent to an address, and so proves that the address receives.
pub(crate) type Cookie = [u8; 8];

/// Appends an offer to a classic `PLAY` or `SPECTATE`.
pub(crate) fn emit_offer(nonce: Nonce, out: &mut Writer<'_>) {
    out.u8(0);
    out.bytes(&OFFER_MAGIC);
    out.u8(VERSION);
    out.bytes(&nonce);
    out.claim(INVITE_BYTES - OFFER_MAGIC.len() - 1 - nonce.len()).fill(0);
}

/// Reads what follows the NUL. A client that offers a later version also speaks ours.
pub(crate) fn parse_offer(extension: &[u8]) -> Option<Nonce> {
    let mut fields = Reader(extension);
    let is_offer = fields.array()? == OFFER_MAGIC && fields.u8()? >= VERSION;
    fields.array().filter(|_| is_offer && extension.len() >= INVITE_BYTES)
}

/// The answer to an offer: the only sync datagram without a seal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Invite {
    pub(crate) nonce: Nonce,
    pub(crate) ticket: Ticket,
    pub(crate) token: Key,
    pub(crate) cookie: Cookie,
}

impl Invite {
    pub(crate) fn parse(datagram: &[u8]) -> Option<Self> {
        let mut fields = Reader(datagram);
        (fields.array()? == [INVITE, VERSION]).then_some(())?;
        let (nonce, ticket) = (fields.array()?, fields.array()?);
        Some(Self { nonce, ticket, token: Key(fields.array()?), cookie: fields.array()? })
    }

    pub(crate) fn emit(&self, out: &mut Writer<'_>) {
        for field in
            [&[INVITE, VERSION][..], &self.nonce, &self.ticket, &self.token.0, &self.cookie]
        {
            out.bytes(field);
        }
    }
}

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

/// A sealed datagram from a client.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ToServer<'a> {
    Join {
        ticket: Ticket,
        cookie: Cookie,
        /// `None` to spectate.
        name: Option<&'a [u8]>,
    },
    Report(Report<'a>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Report<'a> {
    pub(crate) seat: u8,
    /// Rises with every report that the client sends.
    pub(crate) counter: u32,
    pub(crate) newest_update: Serial,
    pub(crate) is_ping: bool,
    pub(crate) is_leaving: bool,
    /// Changes whenever `follows` does.
    pub(crate) switches: u8,
    pub(crate) follows: Option<Letter>,
    pub(crate) cookie: Option<Cookie>,
    /// How many keys came before these.
    pub(crate) first_key: u32,
    pub(crate) keys: &'a [u8],
    /// A page's number, then how many tiles the client knows in it, as a `u16`.
    pub(crate) receipts: &'a [[u8; 3]],
}

impl<'a> ToServer<'a> {
    /// Doesn't check the seal, as only the contents say which token to check it with.
    pub(crate) fn parse(datagram: &'a [u8]) -> Option<Self> {
        let mut fields = Reader(seal::body(datagram)?);
        Some(match fields.u8()? {
            JOIN => {
                let (ticket, cookie) = (fields.array()?, fields.array()?);
                let name = if fields.u8()? == 0 { None } else { Some(fields.counted()?) };
                Self::Join { ticket, cookie, name }
            }
            REPORT => {
                let [seat, flags, switches, follows] = fields.array()?;
                Self::Report(Report {
                    seat,
                    is_ping: flags & PING != 0,
                    is_leaving: flags & LEAVE != 0,
                    switches,
                    follows: Letter::from_index(follows.into()),
                    counter: fields.varint()?,
                    newest_update: Serial::parse(&mut fields)?,
                    cookie: if flags & HAS_COOKIE != 0 { Some(fields.array()?) } else { None },
                    first_key: fields.varint()?,
                    keys: fields.counted()?,
                    receipts: parts::counted(&mut fields)?,
                })
            }
            _ => return None,
        })
    }

    pub(crate) fn emit(&self, token: &Key, out: &mut Writer<'_>) {
        match self {
            Self::Join { ticket, cookie, name } => {
                out.u8(JOIN);
                out.bytes(ticket);
                out.bytes(cookie);
                out.u8(name.is_some().into());
                if let Some(name) = name {
                    out.counted(name);
                }
            }
            Self::Report(report) => {
                let flags = (u8::from(report.is_ping) * PING)
                    | (u8::from(report.is_leaving) * LEAVE)
                    | (u8::from(report.cookie.is_some()) * HAS_COOKIE);
                let follows = report.follows.map_or(NOBODY, |letter| letter.index() as u8);
                out.bytes(&[REPORT, report.seat, flags, report.switches, follows]);
                out.varint(report.counter);
                report.newest_update.emit(out);
                out.bytes(report.cookie.as_slice().as_flattened());
                out.varint(report.first_key);
                out.counted(report.keys);
                emit_counted(report.receipts.iter().copied(), out);
            }
        }
        token.seal(out);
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
}

impl Dismissal {
    pub(crate) const ALL: [Self; 6] = [
        Self::Left,
        Self::TimedOut,
        Self::Full,
        Self::NoName,
        Self::NoSpectators,
        Self::AlreadyOver,
    ];
}

/// A sealed datagram from the server. [`Part`]s follow an `Update` or `Pages`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ToClient {
    /// Send this back, to prove that the address receives.
    Probe(Cookie),
    Dismiss(Dismissal),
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
        let mut fields = Reader(seal::body(datagram).filter(|_| token.has_sealed(datagram))?);
        let head = match fields.u8()? {
            PROBE => Self::Probe(fields.array()?),
            DISMISS => Self::Dismiss(*Dismissal::ALL.get(usize::from(fields.u8()?))?),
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
            Self::Dismiss(why) => out.bytes(&[DISMISS, why as u8]),
            Self::Update { switches, serial, keys_applied } => {
                out.bytes(&[UPDATE, switches]);
                serial.emit(out);
                out.varint(keys_applied);
            }
            Self::Pages { switches } => out.bytes(&[PAGES, switches]),
        }
    }
}
