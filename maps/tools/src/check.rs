//! Checks maps and quest books.

use crate::faults::{ENOUGH_SPOTS, Flaw, flaws};
use crate::load::read;
use crate::other_file::OtherFile;
use crate::quests::check_book;
use crate::report::Severity::{Error, Warning};
use crate::report::{Report, count};
use nuggets_core::Rules;
use nuggets_core::map::{Character, Map, MapError, Tile, characters};
use nuggets_desktop::printable;
use std::path::Path;

/// Checks map files, built-in maps and quest books. Each book is checked against each of the maps,
/// or on its own if there are none. The reports on maps come first.
pub fn check(names: &[impl AsRef<Path>]) -> Vec<Report> {
    check_with_rules(names, &Rules::CLASSIC)
}

/// As [`check`], with warnings of what can't be done by these rules.
pub fn check_with_rules(names: &[impl AsRef<Path>], rules: &Rules) -> Vec<Report> {
    let (mut reports, mut maps, mut books) = (Vec::new(), Vec::new(), Vec::new());
    for path in names.iter().map(AsRef::as_ref) {
        let name = path.display().to_string();
        let mut report = Report::new(&name);
        match read(path, 0).map(|file| (OtherFile::detect(path, &file), file)) {
            Ok((Some(OtherFile::Book), file)) => {
                books.push((name, file));
                continue;
            }
            Ok((Some(other_file), _)) => report.add(Error, None, other_file),
            Ok((None, file)) => {
                maps.extend(inspect(&file, &mut report).map(|map| (printable(&name), map)))
            }
            Err(error) => report.add(Error, None, printable(&error.root_cause().to_string())),
        }
        reports.push(report);
    }
    for (name, file) in &books {
        reports.extend(maps.is_empty().then(|| check_book(name, file, None, rules)));
        reports.extend(maps.iter().map(|(on, map)| check_book(name, file, Some((on, map)), rules)));
    }
    reports
}

/// Returns the map, if it can be played.
fn inspect(file: &[u8], report: &mut Report) -> Option<Box<Map>> {
    let (mut map, mended) = (Box::<Map>::default(), read_characters(file, report));
    match map.load(mended.as_bytes()) {
        Ok(()) if map.room_spots() < ENOUGH_SPOTS => {
            let spots = map.room_spots();
            report.add(Warning, None, format!("{spots} room spots are too few for 26 players and 30 piles, which take {ENOUGH_SPOTS}"));
        }
        Ok(()) => {}
        Err(error @ MapError::TooFewSpots) => report.add(Error, None, error),
        Err(error) => {
            report.add(Error, None, error);
            return None;
        }
    }
    for (pos, flaw) in flaws(&map) {
        let cause = match flaw {
            Flaw::Gap => "a gap in the wall: floor touches rock here".into(),
            Flaw::PassageAtCorner => {
                "a passage meets a corner; make it meet a side of the room".into()
            }
            Flaw::CutOff(spots) => {
                format!(
                    "this room ({}) is cut off, so the game leaves it out",
                    count(spots, "spot")
                )
            }
        };
        report.add(Warning, Some((u32::from(pos.row) + 1, Some(u32::from(pos.column) + 1))), cause);
    }

    let size = map.size();
    let passages = size.positions().filter(|pos| map.tile(*pos) == Tile::Passage).count();
    let [rooms, spots] = [map.rooms(), map.room_spots()].map(usize::from);
    let counts = [count(rooms, "room"), count(spots, "room spot"), count(passages, "passage spot")];
    report.measures = Some(format!("{}x{}, {}", size.rows, size.columns, counts.join(", ")));
    report.passes(false).then_some(map)
}

/// Reports each run of stray characters, and returns the map with a wall for each, so that the
/// other faults can be found too.
fn read_characters(file: &[u8], report: &mut Report) -> String {
    let (mut mended, mut last_line, mut after_stray) = (String::new(), 1, None);
    for character @ Character { line, column, symbol, .. } in characters(file) {
        let is_stray = Tile::from_symbol(symbol).is_none();
        if is_stray && after_stray.replace((line, column + 1)) != Some((line, column)) {
            report.add(Error, Some((line, Some(column))), MapError::BadCharacter(character));
        }
        mended.extend((last_line..line).map(|_| '\n'));
        mended.push(if is_stray { Tile::Corner.symbol() } else { symbol });
        last_line = line;
        let shown = if symbol == ' ' || symbol.is_ascii_graphic() { symbol } else { '?' };
        report.lines.entry(line).or_default().push(shown);
    }
    mended
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_built_in_maps_have_no_faults() {
        for map in nuggets_maps::ALL {
            let report = &check(&[map.name])[0];
            assert!(report.passes(true), "{report}");
        }
    }

    #[test]
    fn every_fault_is_shown_at_its_place() {
        let mut report = Report::new("m");
        inspect(b"Hi\r\n+- +\r\n|..|\t\r\n+--+", &mut report);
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
