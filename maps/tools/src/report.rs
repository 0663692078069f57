//! What a check found in one file.

use nuggets_desktop::printable;
use std::collections::BTreeMap;
use std::fmt;

/// More faults than this are counted, but not shown.
const SHOWN: usize = 1000;
/// A longer line is shown around its fault only.
const EXCERPT: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Severity {
    /// The server would refuse the file.
    Error,
    Warning,
}

/// A line, and in a map a column.
type Place = Option<(u32, Option<u32>)>;

#[derive(Debug)]
struct Fault {
    severity: Severity,
    place: Place,
    cause: String,
}

/// The faults of one file. Print it to see them.
#[derive(Debug, Default)]
pub struct Report {
    name: String,
    faults: Vec<Fault>,
    /// The lines of a map, to show each fault in.
    pub(crate) lines: BTreeMap<u32, Vec<char>>,
    /// The trees of a book.
    pub(crate) drawing: Vec<String>,
    /// What the file holds, if the check got that far.
    pub(crate) measures: Option<String>,
}

impl Report {
    pub(crate) fn new(name: &str) -> Self {
        Self { name: printable(name), ..Self::default() }
    }

    /// Whether it has no error, and if `is_strict` no warning either.
    pub fn passes(&self, is_strict: bool) -> bool {
        !self.faults.iter().any(|fault| fault.severity == Severity::Error || is_strict)
    }

    pub(crate) fn add(&mut self, severity: Severity, place: Place, cause: impl fmt::Display) {
        self.faults.push(Fault { severity, place, cause: cause.to_string() });
    }

    fn show_place(&self, line: u32, column: u32, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = self.lines.get(&line).map_or(&[][..], Vec::as_slice);
        let index = column as usize - 1;
        let skipped = if index < EXCERPT { 0 } else { index - EXCERPT / 2 };
        let excerpt: String = text.iter().skip(skipped).take(EXCERPT).collect();
        writeln!(f, "{line:>6} | {}", excerpt.trim_end())?;
        writeln!(f, "       | {:>1$}", '^', index - skipped + 1)
    }
}

pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = &self.name;
        self.drawing.iter().try_for_each(|line| writeln!(f, "{line}"))?;
        let mut faults: Vec<_> = self.faults.iter().collect();
        faults.sort_by_key(|fault| (fault.place.is_none(), fault.place));
        for Fault { severity, place, cause } in faults.into_iter().take(SHOWN) {
            let severity = if *severity == Severity::Error { "error" } else { "warning" };
            match *place {
                Some((line, Some(column))) => {
                    writeln!(f, "{name}:{line}:{column}: {severity}: {cause}")?;
                    self.show_place(line, column, f)?;
                }
                Some((line, None)) => writeln!(f, "{name}:{line}: {severity}: {cause}")?,
                None => writeln!(f, "{name}: {severity}: {cause}")?,
            }
        }
        let verdict = match self.faults.len() {
            0 => "no faults".into(),
            faults @ ..=SHOWN => count(faults, "fault"),
            faults => format!("{faults} faults, of which the first {SHOWN} are shown"),
        };
        let measures =
            self.measures.as_ref().map(|measures| format!("{measures}; ")).unwrap_or_default();
        let refusal = if self.passes(false) { "" } else { "; the server would refuse it" };
        writeln!(f, "{name}: {measures}{verdict}{refusal}")
    }
}
