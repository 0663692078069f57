//! Makes TOML of a faulty book, one line at a time, and says what each line should have been.
//!
//! A parser stops at its first error. Mending that line and asking again finds the rest.

use super::fault::{At, Faults};
use crate::files::closest;
use toml::de::DeTable;

const QUEST: &str = "[[quest]]";
const TASK: &str = "[[quest.task]]";
/// A book's text, in which each line remembers where it stood in the file.
pub(super) struct Draft {
    lines: Vec<At<String>>,
    /// Whether something was left out, so that whatever seems to be missing may not be.
    pub(super) has_gaps: bool,
}

/// The text of a file however an editor saved it, or the line at which it stops being text.
pub(super) fn decode(file: &[u8]) -> Result<String, usize> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&bytes.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
    };
    let text = match file {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        _ => String::from_utf8(file.into()).map_err(|error| {
            file[..error.utf8_error().valid_up_to()].split(|b| *b == b'\n').count()
        })?,
    };
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    Ok(text.replace('\r', "\n").replace('\u{a0}', " "))
}

/// The header that a line is, or was meant to be.
pub(super) fn header(line: &str) -> Option<&'static str> {
    let inside = line.trim_start().strip_prefix('[')?.split('#').next()?;
    let letters: String = inside.chars().filter(|c| !" \t[].-_".contains(*c)).collect();
    match closest(&letters, ["quest", "questtask", "task"].into_iter())? {
        "quest" => Some(QUEST),
        _ => Some(TASK),
    }
}

impl Draft {
    pub(super) fn new(text: &str) -> Self {
        let lines = (1..).zip(text.split('\n')).map(|(line, text)| At { line, value: text.into() });
        Self { lines: lines.collect(), has_gaps: false }
    }

    /// The text, and a way from an offset in it to a line of the file.
    pub(super) fn text(&self) -> (String, impl Fn(usize) -> usize) {
        let (mut text, mut starts) = (String::new(), Vec::new());
        for line in &self.lines {
            starts.push(text.len());
            text.extend([&line.value, "\n"]);
        }
        (text, move |offset| self.lines[starts.partition_point(|at| *at <= offset) - 1].line)
    }

    /// Returns whether the text is TOML.
    pub(super) fn mend(&mut self, faults: &mut Faults) -> bool {
        let (text, line_at) = self.text();
        let Err(error) = DeTable::parse(&text) else { return true };
        faults.add(line_at(error.span().unwrap_or_default().start), error.message());
        false
    }
}
