//! The top of a host's ladder, a page at a time.

use crate::bytes::{Reader, Writer};
use crate::game::Name;
use crate::wire::sync::{MAX_DATAGRAM, SEAL_BYTES};

const REQUEST: u8 = 0x85;
const REPLY: u8 = 0x97;

/// The most rungs that a table tells of.
pub const MOST_RUNGS: usize = 90;

/// One player's place on a ladder.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Rung {
    pub name: Name,
    pub is_bot: bool,
    pub wins: u32,
    pub rounds: u32,
    pub gold: u32,
    /// The most nuggets in one round.
    pub best: u16,
}

/// Some rungs of a ladder, in its order. Their names are safe to print.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LadderPage<'a> {
    /// Whether the host keeps a ladder.
    pub is_kept: bool,
    /// Whether it is told only to those who have shown the password.
    pub is_withheld: bool,
    /// How many rungs come before these.
    pub first: u8,
    /// How many rungs there are on all the pages.
    pub total: u8,
    pub(crate) rungs: Reader<'a>,
}

impl<'a> LadderPage<'a> {
    /// The datagram that asks a table, without taking a seat. `nonce` must be fresh random bytes. It
    /// is padded, so that the reply is never the longer.
    pub fn request(nonce: [u8; 8], first: u8) -> [u8; MAX_DATAGRAM] {
        let mut request = [0; MAX_DATAGRAM];
        let mut out = Writer::new(&mut request);
        out.u8(REQUEST);
        out.bytes(&nonce);
        out.u8(first);
        request
    }

    /// Gives the nonce, and the first rung that is wanted.
    pub(crate) fn parse_request(datagram: &[u8]) -> Option<([u8; 8], u8)> {
        let mut fields = Reader(datagram);
        if datagram.len() != MAX_DATAGRAM || fields.u8()? != REQUEST {
            return None;
        }
        Some((fields.array()?, fields.u8()?))
    }

    /// `None` unless the datagram answers the request with this nonce.
    pub fn parse_reply(nonce: [u8; 8], datagram: &'a [u8]) -> Option<Self> {
        let mut fields = Reader(datagram);
        if fields.u8()? != REPLY || fields.array()? != nonce {
            return None;
        }
        Self::parse(fields)
    }

    /// A page follows this.
    pub(crate) fn begin_reply(nonce: [u8; 8], out: &mut Writer<'_>) {
        out.u8(REPLY);
        out.bytes(&nonce);
    }

    /// This page's rungs.
    pub fn rungs(&self) -> impl Iterator<Item = Rung> + use<'a> {
        let mut fields = self.rungs;
        core::iter::from_fn(move || {
            Some(Rung {
                name: Name::recorded(fields.counted()?)?,
                is_bot: fields.u8()? & 1 != 0,
                wins: fields.varint()?,
                rounds: fields.varint()?,
                gold: fields.varint()?,
                best: fields.u16()?,
            })
        })
    }

    pub(crate) fn parse(mut fields: Reader<'a>) -> Option<Self> {
        let [flags, first, total] = fields.array()?;
        Some(Self {
            is_kept: flags & 1 != 0,
            is_withheld: flags & 2 != 0,
            first,
            total,
            rungs: fields,
        })
    }

    /// Writes as many of the rungs from `first` on as fit the datagram.
    pub(crate) fn emit(
        ladder: Option<&[Rung]>,
        is_withheld: bool,
        first: u8,
        out: &mut Writer<'_>,
    ) {
        let told = if is_withheld { &[] } else { ladder.unwrap_or_default() };
        out.bytes(&[
            u8::from(ladder.is_some()) | u8::from(is_withheld) << 1,
            first,
            told.len() as u8,
        ]);
        for rung in told.iter().skip(first.into()) {
            let start = out.len();
            out.counted(rung.name.as_str().as_bytes());
            out.u8(rung.is_bot.into());
            [rung.wins, rung.rounds, rung.gold].into_iter().for_each(|number| out.varint(number));
            out.u16(rung.best);
            if out.len() + SEAL_BYTES > MAX_DATAGRAM {
                return out.seek(start);
            }
        }
    }
}
