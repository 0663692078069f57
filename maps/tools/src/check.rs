//! The report of `nuggets-server check`.

use crate::faults::{ENOUGH_SPOTS, Flaw, flaws};
use crate::files::printable;
use nuggets_core::map::{Character, Map, MapError, Tile, characters};
use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

/// More faults than this are counted, but not shown.
const SHOWN: usize = 1000;
/// A longer line is shown around its fault only.
const EXCERPT: usize = 100;

struct Fault {
    /// Whether the server would refuse the map for it.
    is_fatal: bool,
    /// Line and column.
    place: Option<(u32, u32)>,
    cause: String,
}

/// The faults of one file. Print it to see them.
pub struct Report {
    name: String,
    lines: BTreeMap<u32, Vec<char>>,
    faults: Vec<Fault>,
    /// The size, the rooms and the spots, if the map got that far.
    measures: Option<String>,
}

/// Checks a map file or a built-in map.
pub fn check_map(name: &Path) -> Report {
    let shown_name = printable(&name.display().to_string());
    let mut report =
        Report { name: shown_name, lines: BTreeMap::new(), faults: Vec::new(), measures: None };
    match crate::load::read(name, 0) {
        Ok(file) => report.inspect(&file),
        Err(error) => {
            let text = printable(&error.to_string());
            report.add(
                true,
                None,
                text.strip_prefix(&format!("{}: ", report.name)).unwrap_or(&text),
            );
        }
    }
    report
}

impl Report {
    /// Whether it has no error, and if `is_strict` no warning either.
    pub fn passes(&self, is_strict: bool) -> bool {
        !self.faults.iter().any(|fault| fault.is_fatal || is_strict)
    }

    fn add(&mut self, is_fatal: bool, place: Option<(u32, u32)>, cause: impl fmt::Display) {
        self.faults.push(Fault { is_fatal, place, cause: cause.to_string() });
    }

    fn inspect(&mut self, file: &[u8]) {
        let (mut map, mended) = (Box::<Map>::default(), self.read_characters(file));
        match map.load(mended.as_bytes()) {
            Ok(()) if map.room_spots() < ENOUGH_SPOTS => {
                let spots = map.room_spots();
                self.add(false, None, format!("{spots} room spots are too few for 26 players and 30 piles, which take {ENOUGH_SPOTS}"));
            }
            Ok(()) => {}
            Err(error @ MapError::TooFewSpots) => self.add(true, None, error),
            Err(error) => return self.add(true, None, error),
        }
        for (pos, flaw) in flaws(&map) {
            let cause = match flaw {
                Flaw::Gap => "a gap in the wall: floor touches rock here".into(),
                Flaw::PassageAtCorner => {
                    "a passage meets a corner; make it meet a side of the room".into()
                }
                Flaw::CutOff(spots) => format!(
                    "this room ({}) is cut off, so the game leaves it out",
                    count(spots, "spot")
                ),
            };
            self.add(false, Some((u32::from(pos.row) + 1, u32::from(pos.column) + 1)), cause);
        }
        self.faults.sort_by_key(|fault| (fault.place.is_none(), fault.place));

        let size = map.size();
        let passages = size.positions().filter(|pos| map.tile(*pos) == Tile::Passage).count();
        let [rooms, spots] = [map.rooms(), map.room_spots()].map(usize::from);
        let counts =
            [count(rooms, "room"), count(spots, "room spot"), count(passages, "passage spot")];
        self.measures = Some(format!("{}x{}, {}", size.rows, size.columns, counts.join(", ")));
    }

    /// Reports each run of stray characters, and returns the map with a wall for each, so that
    /// the other faults can be found too.
    fn read_characters(&mut self, file: &[u8]) -> String {
        let (mut mended, mut last_line, mut after_stray) = (String::new(), 1, None);
        for character @ Character { line, column, symbol, .. } in characters(file) {
            let is_stray = Tile::from_symbol(symbol).is_none();
            if is_stray && after_stray.replace((line, column + 1)) != Some((line, column)) {
                self.add(true, Some((line, column)), MapError::BadCharacter(character));
            }
            mended.extend((last_line..line).map(|_| '\n'));
            mended.push(if is_stray { Tile::Corner.symbol() } else { symbol });
            last_line = line;
            let shown = if symbol == ' ' || symbol.is_ascii_graphic() { symbol } else { '?' };
            self.lines.entry(line).or_default().push(shown);
        }
        mended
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

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = &self.name;
        for Fault { is_fatal, place, cause } in self.faults.iter().take(SHOWN) {
            let severity = if *is_fatal { "error" } else { "warning" };
            if let Some((line, column)) = *place {
                writeln!(f, "{name}:{line}:{column}: {severity}: {cause}")?;
                self.show_place(line, column, f)?;
            } else {
                writeln!(f, "{name}: {severity}: {cause}")?;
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_built_in_maps_have_no_faults() {
        for map in nuggets_maps::ALL {
            let report = check_map(Path::new(map.name));
            assert!(report.passes(true), "{report}");
        }
    }

    #[test]
    fn every_fault_is_shown_at_its_place() {
        let mut report =
            Report { name: "m".into(), lines: BTreeMap::new(), faults: vec![], measures: None };
        report.inspect(b"Hi\r\n+- +\r\n|..|\t\r\n+--+");
        let expected = "\
m:1:1: error: 'H' is not a tile; remove it (a map has only spaces and - | + . #)
     1 | Hi
       | ^
m:2:3: warning: a gap in the wall: floor touches rock here
     2 | +- +
       |   ^
m:3:5: error: a tab is not a tile; replace it with spaces
     3 | |..|?
       |     ^
m: warning: 2 room spots are too few for 26 players and 30 piles, which take 60
m: 4x5, 1 room, 2 room spots, 0 passage spots; 4 faults; the server would refuse it
";
        assert_eq!(report.to_string(), expected);
    }
}
