//! The pieces of state that an update carries.
//!
//! A [`Topic`] is small and is replaced whole, so the newest update wins. A [`Page`] only ever
//! grows, so pages can arrive in any order, any number of times.

use super::list::{Item, Items};
use super::questions::SightAnswer;
use super::tiles;
use super::topics::{Cell, Company, End, Intro, Progress, Row, Scene, Sighting, Standings, Topic};
use crate::bytes::{Reader, Writer};
use crate::features::heist;
use crate::game::{Achievements, Clock, Letter, MAX_PLAYERS, QuestRecord, TaskRecord};
use crate::map::Tile;

/// State that is sent until the client gives a receipt for it. Its number is also its tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Page {
    Tiles(u8),
    Name(Letter),
    Book(u8),
    /// From a later release, with this number. It gets its receipt, and is otherwise skipped.
    Unknown(u8),
}

impl Page {
    /// How many numbers have a meaning so far.
    pub(crate) const COUNT: usize = 128;
    pub(crate) const BOOK_BYTES: usize = 240;
    const FIRST_NAME: usize = 64;
    const FIRST_BOOK: usize = Self::FIRST_NAME + MAX_PLAYERS;

    pub(crate) fn from_number(number: usize) -> Option<Self> {
        match number {
            ..Self::FIRST_NAME => Some(Self::Tiles(number as u8)),
            Self::FIRST_BOOK..Self::COUNT => Some(Self::Book((number - Self::FIRST_BOOK) as u8)),
            Self::COUNT.. => {
                (number < Topic::FIRST_TAG.into()).then_some(Self::Unknown(number as u8))
            }
            _ => Letter::from_index(number - Self::FIRST_NAME).map(Self::Name),
        }
    }

    pub(crate) fn number(self) -> usize {
        match self {
            Self::Tiles(block) => block.into(),
            Self::Name(letter) => Self::FIRST_NAME + letter.index(),
            Self::Book(index) => Self::FIRST_BOOK + usize::from(index),
            Self::Unknown(number) => number.into(),
        }
    }

    pub(crate) fn emit_tiles(self, block: impl Iterator<Item = Tile>, out: &mut Writer<'_>) {
        out.u8(self.number() as u8);
        tiles::emit(block, out);
    }

    pub(crate) fn emit(self, bytes: &[u8], out: &mut Writer<'_>) {
        out.u8(self.number() as u8);
        out.counted(bytes);
    }
}

/// Says that a page has come, and what the client now holds of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Receipt {
    pub(crate) page: Page,
    pub(crate) count: u16,
}

impl Receipt {
    /// The most in one report.
    pub(crate) const MOST: usize = 128;

    /// The count for a name, which changes when someone takes over its letter.
    pub(crate) fn count_for(name: &str) -> u16 {
        name.bytes().fold(0, |count: u16, byte| count.wrapping_mul(31).wrapping_add(byte.into()))
    }
}

impl Item for Receipt {
    const BYTES: usize = 3;

    fn parse(fields: &mut Reader<'_>) -> Option<Self> {
        Some(Self { page: Page::from_number(fields.u8()?.into())?, count: fields.u16()? })
    }

    fn emit(self, out: &mut Writer<'_>) {
        out.u8(self.page.number() as u8);
        out.u16(self.count);
    }
}

#[cfg(feature = "quests")]
const _: () =
    assert!(crate::quest::Book::MAX_BYTES <= (Page::COUNT - Page::FIRST_BOOK) * Page::BOOK_BYTES);

/// A part as it was received.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Part<'a> {
    Intro(Intro),
    Scene(Scene<Items<'a, Sighting>, Items<'a, Cell>>),
    Standings(Standings<Items<'a, Row>>),
    Company(Company),
    Progress(Progress<Items<'a, QuestRecord>, Items<'a, TaskRecord>>),
    End(End<Items<'a, Achievements>>),
    Clock(Clock),
    /// A briefing, still to be parsed, as it would make every part large.
    Heist(Reader<'a>),
    Page(Page, &'a [u8]),
    SightAnswer(SightAnswer),
    /// A topic from a later release.
    Unknown,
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
        Some(match Topic::ALL.get(usize::from(tag.checked_sub(Topic::FIRST_TAG)?)) {
            Some(Topic::Intro) => Self::Intro(Intro::parse(fields)?),
            Some(Topic::Scene) => Self::Scene(Scene::parse(fields)?),
            Some(Topic::Standings) => Self::Standings(Standings::parse(fields)?),
            Some(Topic::Progress) => Self::Progress(Progress::parse(fields)?),
            Some(Topic::End) => Self::End(End::parse(fields)?),
            Some(Topic::Clock) if heist::IS_ON => {
                Self::Clock(Clock::parse(Reader(fields.counted()?))?)
            }
            _ if tag == Company::TAG => Self::Company(Company::parse(Reader(fields.counted()?))?),
            _ if tag == SightAnswer::TAG => {
                Self::SightAnswer(SightAnswer::parse(Reader(fields.counted()?))?)
            }
            Some(Topic::Heist) if heist::IS_ON => Self::Heist(Reader(fields.counted()?)),
            _ => fields.counted().map(|_| Self::Unknown)?,
        })
    }
}
