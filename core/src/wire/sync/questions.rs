//! A client may ask whether tiles that it can't judge by itself are in sight.

use super::list::{self, Items};
use super::topics::Cell;
use crate::bytes::{Reader, Writer};

/// An extension of a Report.
const QUESTION: u8 = 1;

/// Which of `cells` are in sight from `from`?
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Question {
    /// Changes whenever the rest does.
    pub(crate) number: u8,
    pub(crate) from: Cell,
    pub(crate) cells: heapless::Vec<Cell, { Self::MOST }, u8>,
}

impl Question {
    pub(crate) const MOST: usize = 32;
    /// The longest question takes the room of so many receipts.
    pub(crate) const IN_RECEIPTS: usize = 24;

    pub(super) fn parse(extensions: Reader<'_>) -> Option<Self> {
        let mut fields = list::extension(extensions, QUESTION)?;
        let (number, from) = (fields.u8()?, Cell(fields.u16()?));
        let mut cells = heapless::Vec::new();
        Items::parse(&mut fields)?.for_each(|cell| _ = cells.push(cell));
        Some(Self { number, from, cells })
    }

    pub(super) fn emit(&self, out: &mut Writer<'_>) {
        out.u8(QUESTION);
        out.measured(|out| {
            out.u8(self.number);
            out.u16(self.from.0);
            list::emit(self.cells.iter().copied(), out);
        });
    }
}

/// It is sent once. A client that doesn't get it asks again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SightAnswer {
    pub(crate) number: u8,
    /// How many of the question's cells it covers, from the first.
    pub(crate) count: u8,
    /// Bit n is set if the nth cell is in sight. Bytes need no padding where the server keeps them.
    pub(crate) in_sight: [u8; 4],
}

impl SightAnswer {
    pub(super) const TAG: u8 = 0xff;

    pub(super) fn parse(mut fields: Reader<'_>) -> Option<Self> {
        Some(Self { number: fields.u8()?, count: fields.u8()?, in_sight: fields.array()? })
    }

    pub(crate) fn emit(self, out: &mut Writer<'_>) {
        out.u8(Self::TAG);
        out.measured(|out| {
            out.bytes(&[self.number, self.count]);
            out.bytes(&self.in_sight);
        });
    }

    /// Whether each cell that it covers is in sight.
    pub(crate) fn verdicts(self) -> impl Iterator<Item = bool> {
        let bits = u32::from_le_bytes(self.in_sight);
        (0..u32::BITS.min(self.count.into())).map(move |index| bits >> index & 1 != 0)
    }
}
