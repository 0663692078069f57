//! The pieces of state that an update carries.
//!
//! A [`Topic`] is small and is replaced whole, so the newest update wins. A [`Page`] only ever
//! grows, so pages can arrive in any order, any number of times.

use super::tiles;
use crate::bytes::{Reader, Writer};
use crate::game::{Letter, MAX_PLAYERS};
use crate::map::Size;

/// State that every update repeats, from when it changes until that is acknowledged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Topic {
    Intro,
    Scene,
    Standings,
    Progress,
    End,
}

impl Topic {
    pub(crate) const ALL: [Self; 5] =
        [Self::Intro, Self::Scene, Self::Standings, Self::Progress, Self::End];
    const FIRST_TAG: u8 = 0xf0;

    pub(crate) fn emit_tag(self, out: &mut Writer<'_>) {
        out.u8(Self::FIRST_TAG + self as u8);
    }
}

/// State that is sent until the client gives a receipt for it. Its number is also its tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Page {
    Tiles(u8),
    Name(Letter),
    Book(u8),
}

impl Page {
    pub(crate) const COUNT: usize = 128;
    pub(crate) const BOOK_BYTES: usize = crate::wire::BOOK_PAGE_BYTES;
    const FIRST_NAME: usize = 64;
    const FIRST_BOOK: usize = Self::FIRST_NAME + MAX_PLAYERS;

    pub(crate) fn from_number(number: usize) -> Option<Self> {
        match number {
            ..Self::FIRST_NAME => Some(Self::Tiles(number as u8)),
            Self::FIRST_BOOK..Self::COUNT => Some(Self::Book((number - Self::FIRST_BOOK) as u8)),
            _ => Letter::from_index(number - Self::FIRST_NAME).map(Self::Name),
        }
    }

    pub(crate) fn number(self) -> usize {
        match self {
            Self::Tiles(block) => block.into(),
            Self::Name(letter) => Self::FIRST_NAME + letter.index(),
            Self::Book(index) => Self::FIRST_BOOK + usize::from(index),
        }
    }
}

#[cfg(feature = "quests")]
const _: () =
    assert!(crate::quest::Book::MAX_BYTES <= (Page::COUNT - Page::FIRST_BOOK) * Page::BOOK_BYTES);

/// What never changes in a session.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Intro {
    /// A player's seat is the index of their letter.
    pub(crate) seat: u8,
    pub(crate) size: Size,
    pub(crate) sight_radius: Option<u16>,
    pub(crate) timeout_seconds: u16,
    pub(crate) book_bytes: u16,
}

impl Intro {
    fn parse(fields: &mut Reader<'_>) -> Option<Self> {
        Some(Self {
            seat: fields.u8()?,
            size: Size { rows: fields.u16()?, columns: fields.u16()? },
            sight_radius: Some(fields.u16()?).filter(|radius| *radius > 0),
            timeout_seconds: fields.u16()?,
            book_bytes: fields.u16()?,
        })
    }

    pub(crate) fn emit(&self, out: &mut Writer<'_>) {
        let (Size { rows, columns }, radius) = (self.size, self.sight_radius.unwrap_or(0));
        out.u8(self.seat);
        for number in [rows, columns, radius, self.timeout_seconds, self.book_bytes] {
            out.u16(number);
        }
    }
}

/// A part as it was received. Records are raw, with numbers little-endian.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part<'a> {
    Intro(Intro),
    Scene {
        /// A letter's index, and a cell.
        players: &'a [[u8; 3]],
        /// A cell.
        piles: &'a [[u8; 2]],
    },
    Standings {
        unclaimed: u16,
        is_held: bool,
        players_awaited: u8,
        /// By letter: whether they are playing, a level, and a purse.
        rows: &'a [[u8; 4]],
    },
    Progress {
        experience: u32,
        /// A quest, its status, and steps.
        quests: &'a [[u8; 4]],
        /// A task, whether it is completed, and a count.
        tasks: &'a [[u8; 4]],
    },
    End {
        has_next_round: bool,
        /// By letter: the quests completed as 16 bits, and the tasks as 64.
        achievements: &'a [[u8; 10]],
    },
    Page(Page, &'a [u8]),
}

impl<'a> Part<'a> {
    pub(super) fn parse(fields: &mut Reader<'a>) -> Option<Self> {
        let tag = fields.u8()?;
        if let Some(page) = Page::from_number(tag.into()) {
            let Page::Tiles(_) = page else { return Some(Self::Page(page, fields.counted()?)) };
            let codes = fields.bytes(fields.0.iter().position(|code| *code == tiles::END)?)?;
            fields.u8()?;
            return Some(Self::Page(page, codes));
        }
        Some(match Topic::ALL.get(usize::from(tag.checked_sub(Topic::FIRST_TAG)?))? {
            Topic::Intro => Self::Intro(Intro::parse(fields)?),
            Topic::Scene => Self::Scene { players: counted(fields)?, piles: counted(fields)? },
            Topic::Standings => Self::Standings {
                unclaimed: fields.u16()?,
                is_held: fields.u8()? != 0,
                players_awaited: fields.u8()?,
                rows: counted(fields)?,
            },
            Topic::Progress => Self::Progress {
                experience: fields.varint()?,
                quests: counted(fields)?,
                tasks: counted(fields)?,
            },
            Topic::End => {
                Self::End { has_next_round: fields.u8()? != 0, achievements: counted(fields)? }
            }
        })
    }
}

/// A count byte, then that many records.
pub(super) fn counted<'a, const N: usize>(fields: &mut Reader<'a>) -> Option<&'a [[u8; N]]> {
    let count = usize::from(fields.u8()?);
    Some(fields.bytes(count * N)?.as_chunks().0)
}

pub(crate) fn emit_counted<const N: usize>(
    records: impl Iterator<Item = [u8; N]>,
    out: &mut Writer<'_>,
) {
    let (count_at, mut count) = (out.len(), 0u8);
    out.u8(0);
    for record in records {
        out.bytes(&record);
        count = count.wrapping_add(1);
    }
    let end = out.len();
    out.seek(count_at);
    out.u8(count);
    out.seek(end);
}
