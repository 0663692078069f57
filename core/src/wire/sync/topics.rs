//! The topics of an update. Each is generic over its lists, so that the server writes it straight
//! from the game, and the client reads it straight from the datagram.

use super::list::{self, Item, Items};
use crate::bytes::{Reader, Writer};
use crate::features::heist;
use crate::game::{Achievements, Letter, Letters, QuestRecord, Status, TaskRecord};
use crate::map::Size;

/// State that every update repeats, from when it changes until that is acknowledged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Topic {
    Intro,
    Scene,
    Standings,
    Progress,
    End,
    Clock,
    Heist,
}

impl Topic {
    /// Those that this build knows.
    pub(crate) const ALL: &[Self] = {
        let all = &[
            Self::Intro,
            Self::Scene,
            Self::Standings,
            Self::Progress,
            Self::End,
            Self::Clock,
            Self::Heist,
        ];
        if heist::IS_ON { all } else { all.split_at(Self::Clock as usize).0 }
    };
    pub(super) const FIRST_TAG: u8 = 0xf0;

    pub(super) fn emit_tag(self, out: &mut Writer<'_>) {
        out.u8(Self::FIRST_TAG + self as u8);
    }
}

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
    pub(super) fn parse(fields: &mut Reader<'_>) -> Option<Self> {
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
        Topic::Intro.emit_tag(out);
        out.u8(self.seat);
        for number in [rows, columns, radius, self.timeout_seconds, self.book_bytes] {
            out.u16(number);
        }
    }
}

/// A place, as an offset into a classic display.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cell(pub(crate) u16);

impl Item for Cell {
    const BYTES: usize = 2;

    fn parse(fields: &mut Reader<'_>) -> Option<Self> {
        fields.u16().map(Self)
    }

    fn emit(self, out: &mut Writer<'_>) {
        out.u16(self.0);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Sighting(pub(crate) Letter, pub(crate) Cell);

impl Item for Sighting {
    const BYTES: usize = 3;

    fn parse(fields: &mut Reader<'_>) -> Option<Self> {
        Some(Self(Letter::from_index(fields.u8()?.into())?, Cell::parse(fields)?))
    }

    fn emit(self, out: &mut Writer<'_>) {
        out.u8(self.0.index() as u8);
        self.1.emit(out);
    }
}

/// Who and what is in sight.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Scene<P, G> {
    pub(crate) players: P,
    pub(crate) piles: G,
}

impl<'a> Scene<Items<'a, Sighting>, Items<'a, Cell>> {
    pub(super) fn parse(fields: &mut Reader<'a>) -> Option<Self> {
        Some(Self { players: Items::parse(fields)?, piles: Items::parse(fields)? })
    }
}

impl<P: Iterator<Item = Sighting>, G: Iterator<Item = Cell>> Scene<P, G> {
    pub(crate) fn emit(self, out: &mut Writer<'_>) {
        Topic::Scene.emit_tag(out);
        list::emit(self.players, out);
        list::emit(self.piles, out);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Row {
    pub(crate) is_playing: bool,
    pub(crate) level: u8,
    pub(crate) purse: u16,
}

impl Item for Row {
    const BYTES: usize = 4;

    fn parse(fields: &mut Reader<'_>) -> Option<Self> {
        Some(Self { is_playing: fields.u8()? != 0, level: fields.u8()?, purse: fields.u16()? })
    }

    fn emit(self, out: &mut Writer<'_>) {
        out.bytes(&[self.is_playing.into(), self.level]);
        out.u16(self.purse);
    }
}

/// What everyone is told.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Standings<R> {
    pub(crate) unclaimed: u16,
    pub(crate) is_held: bool,
    pub(crate) players_awaited: u8,
    /// By letter.
    pub(crate) rows: R,
}

impl<'a> Standings<Items<'a, Row>> {
    pub(super) fn parse(fields: &mut Reader<'a>) -> Option<Self> {
        let (unclaimed, [is_held, players_awaited]) = (fields.u16()?, fields.array()?);
        let rows = Items::parse(fields)?;
        Some(Self { unclaimed, is_held: is_held != 0, players_awaited, rows })
    }
}

impl<R: Iterator<Item = Row>> Standings<R> {
    pub(crate) fn emit(self, out: &mut Writer<'_>) {
        Topic::Standings.emit_tag(out);
        out.u16(self.unclaimed);
        out.bytes(&[self.is_held.into(), self.players_awaited]);
        list::emit(self.rows, out);
    }
}

/// Follows the standings, unless it is [`Self::NONE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Company {
    pub(crate) bots: Letters,
    pub(crate) spectators: u8,
}

impl Company {
    pub(crate) const NONE: Self = Self { bots: Letters::NONE, spectators: 0 };
    pub(super) const TAG: u8 = 0xf7;

    pub(super) fn parse(mut fields: Reader<'_>) -> Option<Self> {
        Some(Self { spectators: fields.u8()?, bots: Letters::from_bits(fields.varint()?) })
    }

    pub(crate) fn emit(self, out: &mut Writer<'_>) {
        out.u8(Self::TAG);
        out.measured(|out| {
            out.u8(self.spectators);
            out.varint(self.bots.bits());
        });
    }
}

impl Item for QuestRecord {
    const BYTES: usize = 4;

    fn parse(fields: &mut Reader<'_>) -> Option<Self> {
        let statuses = [Status::NotStarted, Status::Started, Status::Completed, Status::Failed];
        let (quest, status) = (fields.u8()?, *statuses.get(usize::from(fields.u8()?))?);
        Some(Self { quest, status, steps: fields.u16()? })
    }

    fn emit(self, out: &mut Writer<'_>) {
        out.bytes(&[self.quest, self.status as u8]);
        out.u16(self.steps);
    }
}

impl Item for TaskRecord {
    const BYTES: usize = 4;

    fn parse(fields: &mut Reader<'_>) -> Option<Self> {
        Some(Self::new(fields.u8()?, fields.u8()? != 0, fields.u16()?))
    }

    fn emit(self, out: &mut Writer<'_>) {
        out.bytes(&[self.task(), self.is_completed().into()]);
        out.u16(self.count);
    }
}

/// The viewer's quest records.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Progress<Q, T> {
    pub(crate) experience: u32,
    pub(crate) quests: Q,
    pub(crate) tasks: T,
}

impl<'a> Progress<Items<'a, QuestRecord>, Items<'a, TaskRecord>> {
    pub(super) fn parse(fields: &mut Reader<'a>) -> Option<Self> {
        let experience = fields.varint()?;
        Some(Self { experience, quests: Items::parse(fields)?, tasks: Items::parse(fields)? })
    }
}

impl<Q: Iterator<Item = QuestRecord>, T: Iterator<Item = TaskRecord>> Progress<Q, T> {
    pub(crate) fn emit(self, out: &mut Writer<'_>) {
        Topic::Progress.emit_tag(out);
        out.varint(self.experience);
        list::emit(self.quests, out);
        list::emit(self.tasks, out);
    }
}

impl Item for Achievements {
    const BYTES: usize = 10;

    fn parse(fields: &mut Reader<'_>) -> Option<Self> {
        Some(Self { quests: fields.u16()?, tasks: fields.u64()? })
    }

    fn emit(self, out: &mut Writer<'_>) {
        out.u16(self.quests);
        out.u64(self.tasks);
    }
}

/// The game is over, and the client has all the rest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct End<A> {
    pub(crate) has_next_round: bool,
    /// By letter.
    pub(crate) achievements: A,
}

impl<'a> End<Items<'a, Achievements>> {
    pub(super) fn parse(fields: &mut Reader<'a>) -> Option<Self> {
        Some(Self { has_next_round: fields.u8()? != 0, achievements: Items::parse(fields)? })
    }
}

impl<A: Iterator<Item = Achievements>> End<A> {
    pub(crate) fn emit(self, out: &mut Writer<'_>) {
        Topic::End.emit_tag(out);
        out.u8(self.has_next_round.into());
        list::emit(self.achievements, out);
    }
}
