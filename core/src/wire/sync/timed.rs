//! The topics of a timed round. Each has a length.

use super::list::{self, Item, Items};
use super::topics::Topic;
use crate::bytes::{Reader, Writer};
use crate::game::{Clock, Letter};
use crate::heist::{Briefing, Deed, Load};
use crate::map::Pos;

impl Clock {
    pub(super) fn parse(mut fields: Reader<'_>) -> Option<Self> {
        Some(Self { seconds_left: fields.u16()?, seconds: fields.u16()? })
    }

    pub(crate) fn emit(self, out: &mut Writer<'_>) {
        Topic::Clock.emit_tag(out);
        out.measured(|out| {
            out.u16(self.seconds_left);
            out.u16(self.seconds);
        });
    }
}

impl Item for Pos {
    const BYTES: usize = 4;

    fn parse(fields: &mut Reader<'_>) -> Option<Self> {
        Some(Self { row: fields.u16()?, column: fields.u16()? })
    }

    fn emit(self, out: &mut Writer<'_>) {
        out.u16(self.row);
        out.u16(self.column);
    }
}

impl Item for (Pos, u16) {
    const BYTES: usize = 6;

    fn parse(fields: &mut Reader<'_>) -> Option<Self> {
        Pos::parse(fields).zip(fields.u16())
    }

    fn emit(self, out: &mut Writer<'_>) {
        self.0.emit(out);
        out.u16(self.1);
    }
}

impl Item for Load {
    const BYTES: usize = 3;

    fn parse(fields: &mut Reader<'_>) -> Option<Self> {
        Some(Self { carried: fields.u16()?, is_safe: fields.u8()? != 0 })
    }

    fn emit(self, out: &mut Writer<'_>) {
        out.u16(self.carried);
        out.u8(self.is_safe.into());
    }
}

impl Item for (u8, Deed) {
    const BYTES: usize = 5;

    fn parse(fields: &mut Reader<'_>) -> Option<Self> {
        let ([count, kind, other], nuggets) = (fields.array()?, fields.u16()?);
        let deed = match kind {
            0 => Deed::Found(nuggets),
            1 => Deed::Banked(nuggets),
            2 => Deed::Robbed(Letter::from_index(other.into())?, nuggets),
            3 => Deed::RobbedBy(Letter::from_index(other.into())?, nuggets),
            _ => return None,
        };
        Some((count, deed))
    }

    fn emit(self, out: &mut Writer<'_>) {
        let (kind, other, nuggets) = match self.1 {
            Deed::Found(nuggets) => (0, 0, nuggets),
            Deed::Banked(nuggets) => (1, 0, nuggets),
            Deed::Robbed(victim, nuggets) => (2, victim.index(), nuggets),
            Deed::RobbedBy(robber, nuggets) => (3, robber.index(), nuggets),
        };
        out.bytes(&[self.0, kind, other as u8]);
        out.u16(nuggets);
    }
}

impl Briefing {
    /// Of a list that is longer than ours can be, it keeps the first.
    pub(crate) fn parse(mut fields: Reader<'_>) -> Option<Self> {
        let (fields, mut told) = (&mut fields, Self::default());
        Items::parse(fields)?.for_each(|camp| _ = told.camps.push(camp));
        Items::parse(fields)?.for_each(|rumour| _ = told.rumours.push(rumour));
        Items::parse(fields)?.for_each(|noise| _ = told.noises.push(noise));
        Items::parse(fields)?.for_each(|load| _ = told.loads.push(load));
        told.deed = Items::parse(fields)?.last();
        Some(told)
    }

    pub(crate) fn emit(&self, out: &mut Writer<'_>) {
        Topic::Heist.emit_tag(out);
        out.measured(|out| {
            list::emit(self.camps.iter().copied(), out);
            list::emit(self.rumours.iter().copied(), out);
            list::emit(self.noises.iter().copied(), out);
            list::emit(self.loads.iter().copied(), out);
            list::emit(self.deed.into_iter(), out);
        });
    }
}
