//! Asking a table how its game stands, without taking a seat.
//!
//! ```
//! use nuggets_core::status::Status;
//! use nuggets_core::{Setup, Table, server::Options, table::Plan};
//!
//! let (mut table, mut buffer) = (Box::<Table<u8>>::default(), [0; 2048]);
//! table.open(Plan::default());
//! table.start(0, &Setup::new(b"|....|", 7), Options::default())?;
//!
//! let nonce = *b"at whim!";
//! table.handle(0, 1, &Status::request(nonce), |_, _| {});
//! let len = table.poll_transmit(0, &mut buffer).unwrap().len;
//! let status = Status::parse(nonce, &buffer[..len]).unwrap();
//! assert_eq!((status.round, status.unclaimed, status.players().count()), (1, 250, 0));
//! # Ok::<(), nuggets_core::SetupError>(())
//! ```

#[cfg(feature = "lobby")]
use super::lobby::RoundInfo;
use super::sync::MAX_DATAGRAM;
use crate::bytes::{Reader, Writer};
use crate::capacity::{Capacity, smaller};
use crate::game::{Letter, Name};

const REQUEST: u8 = 0x83;
const REPLY: u8 = 0x95;
/// Names are cut to this, so that 26 fit a reply that is no longer than its request.
const NAME_BYTES: usize = 36;

/// It is also longer than any one-line classic message.
pub(crate) const fn longest_status<C: Capacity>() -> usize {
    let head = 1 + 8 + 5 + 2 + 2 + (1 + Name::MAX_BYTES) + 2;
    #[cfg(feature = "lobby")]
    let head = head + RoundInfo::RULES_BYTES;
    head + C::LIMITS.players * (5 + smaller(C::LIMITS.name_bytes, NAME_BYTES))
}

/// Where a round is in its life.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Nobody is there, or nobody may move yet.
    Waiting,
    /// The race is on.
    Playing,
    /// The standings are final.
    Over,
}

/// One player in a [`Status`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Attendee {
    /// Their letter.
    pub letter: Letter,
    /// Cut to 36 bytes.
    pub name: Option<Name>,
    /// Their nuggets.
    pub purse: u16,
    /// Whether they are still on the map.
    pub is_playing: bool,
    /// Whether it is one of the table's own bots.
    pub is_bot: bool,
}

/// How a table's game stands. All its text is safe to print.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Status<'a> {
    /// What the host calls the map.
    pub map: Option<Name>,
    /// Counted from 1.
    pub round: u32,
    /// How far that round is.
    pub stage: Stage,
    /// The nuggets still on the map.
    pub unclaimed: u16,
    /// Such a table doesn't tell its players.
    pub has_password: bool,
    /// The rules in play, if the table has the feature `lobby`.
    #[cfg(feature = "lobby")]
    pub info: Option<RoundInfo>,
    pub(crate) players: Reader<'a>,
}

impl<'a> Status<'a> {
    /// The datagram that asks. `nonce` must be fresh random bytes. It is padded, so that the reply
    /// is never the longer.
    pub fn request(nonce: [u8; 8]) -> [u8; MAX_DATAGRAM] {
        let mut request = [0; MAX_DATAGRAM];
        let mut out = Writer::new(&mut request);
        out.u8(REQUEST);
        out.bytes(&nonce);
        request
    }

    pub(crate) fn parse_request(datagram: &[u8]) -> Option<[u8; 8]> {
        let mut fields = Reader(datagram);
        (datagram.len() == MAX_DATAGRAM && fields.u8()? == REQUEST).then(|| fields.array())?
    }

    /// `None` unless the datagram answers the request with this nonce.
    pub fn parse(nonce: [u8; 8], datagram: &'a [u8]) -> Option<Self> {
        let mut fields = Reader(datagram);
        if fields.u8()? != REPLY || fields.array()? != nonce {
            return None;
        }
        let (round, [stage, flags], unclaimed) = (fields.varint()?, fields.array()?, fields.u16()?);
        let stage = *[Stage::Waiting, Stage::Playing, Stage::Over].get(usize::from(stage))?;
        let (map, len) = (Name::recorded(fields.counted()?), fields.u16()?);
        let players = Reader(fields.bytes(len.into())?);
        Some(Self {
            #[cfg(feature = "lobby")]
            info: RoundInfo::parse_rules(map.clone(), &mut fields),
            map,
            round,
            stage,
            unclaimed,
            has_password: flags & 1 != 0,
            players,
        })
    }

    /// Richest first.
    pub fn players(&self) -> impl Iterator<Item = Attendee> + use<'a> {
        let mut fields = self.players;
        core::iter::from_fn(move || {
            let ([letter, flags], purse) = (fields.array()?, fields.u16()?);
            let (letter, name) =
                (Letter::from_index(letter.into())?, Name::recorded(fields.counted()?));
            Some(Attendee {
                letter,
                name,
                purse,
                is_playing: flags & 1 != 0,
                is_bot: flags & 2 != 0,
            })
        })
    }

    pub(crate) fn emit(
        &self,
        nonce: [u8; 8],
        players: impl Iterator<Item = Attendee>,
        out: &mut Writer<'_>,
    ) {
        out.u8(REPLY);
        out.bytes(&nonce);
        out.varint(self.round);
        out.bytes(&[self.stage as u8, self.has_password.into()]);
        out.u16(self.unclaimed);
        out.counted(self.map.as_ref().map_or("", Name::as_str).as_bytes());
        let len_at = out.len();
        out.u16(0);
        for Attendee { letter, name, purse, is_playing, is_bot } in players {
            out.bytes(&[letter.index() as u8, u8::from(is_playing) | u8::from(is_bot) << 1]);
            out.u16(purse);
            let name = name.as_ref().map_or("", Name::as_str);
            out.counted(
                name.as_bytes().get(..name.floor_char_boundary(NAME_BYTES)).unwrap_or_default(),
            );
        }
        let len = out.len().wrapping_sub(len_at + 2);
        out.patch(len_at, len as u8);
        out.patch(len_at + 1, (len >> 8) as u8);
        #[cfg(feature = "lobby")]
        if let Some(info) = &self.info {
            info.emit_rules(out);
        }
    }
}
