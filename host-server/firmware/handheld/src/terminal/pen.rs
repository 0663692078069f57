//! Writes to a VT100 in few bytes, by knowing where its cursor is and which ink it has.

use core::fmt::{self, Write};
use nuggets_core::Letter;

/// The eight colours that every serial terminal has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ink {
    Plain,
    Faint,
    Strong,
    Gold,
    Rival(Letter),
}

impl Ink {
    fn code(self) -> &'static str {
        match self {
            Self::Plain => "",
            Self::Faint => "2",
            Self::Strong => "1",
            Self::Gold => "1;33",
            Self::Rival(letter) => ["1;36", "1;32", "1;35"][letter.index() % 3],
        }
    }
}

/// Takes bytes to the terminal, and says whether it could.
pub(super) type Line<'a> = &'a mut dyn FnMut(&[u8]) -> bool;

/// It trusts nothing about the terminal from one frame to the next but plain ink, so noise that
/// moves the cursor spoils only one frame.
pub(super) struct Pen<'a> {
    line: Line<'a>,
    /// A row and a column, from 0.
    cursor: Option<(u16, u16)>,
    ink: Ink,
    has_written: bool,
}

impl<'a> Pen<'a> {
    pub(super) fn new(line: Line<'a>) -> Self {
        Self { line, cursor: None, ink: Ink::Plain, has_written: false }
    }

    pub(super) fn has_written(&self) -> bool {
        self.has_written
    }

    pub(super) fn clear_screen(&mut self) -> fmt::Result {
        // The first two bytes end any sequence or other alphabet that noise began.
        self.write_str("\x18\x0f\x1b(B\x1b[m\x1b[H\x1b[2J")?;
        self.cursor = Some((0, 0));
        self.ink = Ink::Plain;
        Ok(())
    }

    /// Blanks a row from `column` on, and leaves the cursor there.
    pub(super) fn clear_from(&mut self, row: u16, column: u16) -> fmt::Result {
        self.go_to(row, column)?;
        self.write_str("\x1b[K")?;
        self.cursor = Some((row, column));
        Ok(())
    }

    pub(super) fn go_to(&mut self, row: u16, column: u16) -> fmt::Result {
        let along = |(at, from): (u16, u16)| (at == row).then(|| column as i16 - from as i16);
        match self.cursor.and_then(along) {
            Some(0) => {}
            Some(back @ -3..0) => (back..0).try_for_each(|_| self.write_str("\x08"))?,
            Some(1) => self.write_str("\x1b[C")?,
            Some(forward @ 2..) => write!(self, "\x1b[{forward}C")?,
            _ => write!(self, "\x1b[{};{}H", row + 1, column + 1)?,
        }
        self.cursor = Some((row, column));
        Ok(())
    }

    pub(super) fn dip(&mut self, ink: Ink) -> fmt::Result {
        let (cursor, old) = (self.cursor, core::mem::replace(&mut self.ink, ink));
        if old != ink {
            let reset = if old == Ink::Plain || ink == Ink::Plain { "" } else { "0;" };
            write!(self, "\x1b[{reset}{}m", ink.code())?;
        }
        self.cursor = cursor;
        Ok(())
    }

    pub(super) fn put(&mut self, row: u16, column: u16, ink: Ink, symbol: char) -> fmt::Result {
        self.go_to(row, column)?;
        self.dip(ink)?;
        self.write_char(symbol)?;
        self.cursor = Some((row, column + 1));
        Ok(())
    }

    /// Writes in `ink`, and goes back to plain.
    pub(super) fn inked(&mut self, ink: Ink, text: impl fmt::Display) -> fmt::Result {
        self.dip(ink)?;
        write!(self, "{text}")?;
        self.dip(Ink::Plain)
    }
}

impl Write for Pen<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.cursor = None;
        self.has_written = true;
        let mut send = |byte: &u8| match byte {
            b'\n' => (self.line)(b"\r\n"),
            _ => (self.line)(core::slice::from_ref(byte)),
        };
        if text.as_bytes().iter().all(&mut send) { Ok(()) } else { Err(fmt::Error) }
    }
}
