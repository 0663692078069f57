//! Lists of small values: a count, and then that many.

use crate::bytes::{Reader, Writer};
use core::marker::PhantomData;

/// A value of a fixed length on the wire.
pub(crate) trait Item: Sized {
    const BYTES: usize;

    /// `None` for a value that means nothing, which the list then leaves out.
    fn parse(fields: &mut Reader<'_>) -> Option<Self>;
    fn emit(self, out: &mut Writer<'_>);
}

/// A list as it was received, read one item at a time.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Items<'a, T>(Reader<'a>, PhantomData<T>);

impl<'a, T: Item> Items<'a, T> {
    pub(super) fn parse(fields: &mut Reader<'a>) -> Option<Self> {
        let count = usize::from(fields.u8()?);
        Some(Self(Reader(fields.bytes(count * T::BYTES)?), PhantomData))
    }
}

impl<T: Item> Iterator for Items<'_, T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        loop {
            if let Some(item) = T::parse(&mut Reader(self.0.bytes(T::BYTES)?)) {
                return Some(item);
            }
        }
    }
}

pub(super) fn emit(items: impl Iterator<Item: Item>, out: &mut Writer<'_>) {
    let (count_at, mut count) = (out.len(), 0u8);
    out.u8(0);
    for item in items {
        item.emit(out);
        count = count.wrapping_add(1);
    }
    out.patch(count_at, count);
}

/// The value of the extension with this tag, among all that are left in `fields`. Each is a tag and
/// counted bytes, so those that aren't known are passed over.
pub(super) fn extension(mut fields: Reader<'_>, wanted: u8) -> Option<Reader<'_>> {
    loop {
        let (tag, value) = (fields.u8()?, fields.counted()?);
        if tag == wanted {
            return Some(Reader(value));
        }
    }
}
