//! Descriptions: an extension after a book's last label, where older readers never look.

use super::{Book, BookError};
use crate::bytes::{Reader, Writer};
use crate::text;

const DESCRIPTIONS: u8 = 1;

impl<'a> Book<'a> {
    /// The longest description, in bytes. With them all, a book must still fit [`Self::MAX_BYTES`].
    pub const MAX_DESCRIPTION: usize = 500;

    /// Copies the book into `buffer` with these descriptions: one for each quest, then one for
    /// each task. Any may be empty, and the last ones may be left out.
    ///
    /// ```
    /// use nuggets_core::quest::{Book, Quest, Task};
    ///
    /// let (mut bare, mut whole) = ([0; 100], [0; 100]);
    /// let book = Book::write(&[Quest::default()], &[Task::default()], &mut bare)?;
    /// let book = book.describe(&["", "Look north."], &mut whole)?;
    /// assert_eq!((book.quest_description(0), book.task_description(0)), ("", "Look north."));
    /// # Ok::<(), nuggets_core::quest::BookError>(())
    /// ```
    ///
    /// # Errors
    /// If a description is too long or has control characters, or the book no longer fits.
    pub fn describe<'b>(
        &self,
        descriptions: &[&str],
        buffer: &'b mut [u8],
    ) -> Result<Book<'b>, BookError> {
        if !descriptions.iter().all(|description| is_fit_to_show(description)) {
            return Err(BookError::Malformed);
        }
        let mut out = Writer::new(buffer);
        out.bytes(self.split_extensions().0);
        if descriptions.iter().any(|description| !description.is_empty()) {
            out.u8(DESCRIPTIONS);
            out.u16(descriptions.iter().map(|text| 2 + text.len()).sum::<usize>() as u16);
            for description in descriptions {
                out.u16(description.len() as u16);
                out.text(description);
            }
        }
        let len = out.len();
        Book::from_bytes(buffer.get(..len).ok_or(BookError::Malformed)?)
    }

    /// What the book says of a quest beyond its title. Empty if nothing.
    pub fn quest_description(&self, id: u8) -> &'a str {
        if id < self.quest_count() { self.description(id.into()).unwrap_or_default() } else { "" }
    }

    /// What the book says of a task beyond its title. Empty if nothing.
    pub fn task_description(&self, id: u8) -> &'a str {
        let index = usize::from(self.quest_count()) + usize::from(id);
        if id < self.task_count() { self.description(index).unwrap_or_default() } else { "" }
    }

    /// Descriptions are validated only here, so a server, which never shows them, skips the cost.
    fn description(&self, index: usize) -> Option<&'a str> {
        let mut extensions = Reader(self.split_extensions().1);
        let mut all = core::iter::from_fn(|| Some((extensions.u8()?, sized(&mut extensions)?)));
        let mut texts = Reader(all.find(|(kind, _)| *kind == DESCRIPTIONS)?.1);
        let text = core::iter::from_fn(|| sized(&mut texts)).nth(index)?;
        core::str::from_utf8(text).ok().filter(|text| is_fit_to_show(text))
    }
}

fn sized<'a>(fields: &mut Reader<'a>) -> Option<&'a [u8]> {
    let len = fields.u16()?;
    fields.bytes(len.into())
}

fn is_fit_to_show(description: &str) -> bool {
    description.len() <= Book::MAX_DESCRIPTION && description.chars().all(text::is_plain)
}
