//! Tells a file that is no map at all from a map with faults.

use crate::quests::looks_like_a_book;
use nuggets_core::map::{Character, Tile, characters};
use std::fmt;
use std::path::Path;

/// A title or a few wrong symbols may outnumber the tiles of a very small map.
const FEW_STRAYS: usize = 10;

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum OtherFile {
    Book,
    Recording,
    Binary,
    /// With the first character that is no tile.
    Text(Character),
}

impl OtherFile {
    /// `None` if the file is a map, or tries to be one.
    pub(crate) fn detect(name: &Path, file: &[u8]) -> Option<Self> {
        let marks = || characters(file).filter(|character| !character.symbol.is_whitespace());
        let strays = || marks().filter(|character| Tile::from_symbol(character.symbol).is_none());
        let is_toml = name.extension().is_some_and(|end| end.eq_ignore_ascii_case("toml"));
        let Some(first) = strays().next() else {
            // A book of comments alone has # signs, but no floor.
            return (is_toml && marks().all(|mark| mark.symbol != '.')).then_some(Self::Book);
        };
        let count = strays().count();
        if file.starts_with(b"NUGGETS\x1a") {
            Some(Self::Recording)
        } else if strays().filter(|stray| stray.symbol.is_control()).count() > FEW_STRAYS {
            Some(Self::Binary)
        } else if is_toml || looks_like_a_book(file) {
            Some(Self::Book)
        } else {
            (count > FEW_STRAYS && 2 * count > marks().count()).then_some(Self::Text(first))
        }
    }
}

impl fmt::Display for OtherFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Book => f.write_str("this is a quest book, not a map; give it after --quests"),
            Self::Recording => {
                f.write_str("this is a recording, not a map; watch it with: nuggets replay")
            }
            Self::Binary => {
                f.write_str("this is not a map, nor even plain text; save a map as plain text")
            }
            Self::Text(Character { line, column, .. }) => write!(
                f,
                "this is not a map: from line {line}, column {column}, most of it isn't spaces and - | + . #"
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn detected(name: &str, file: impl AsRef<[u8]>) -> String {
        OtherFile::detect(name.as_ref(), file.as_ref())
            .map(|found| found.to_string())
            .unwrap_or_default()
    }

    #[test]
    fn other_kinds_of_file_are_named() {
        let map = nuggets_maps::DEFAULT.text;
        assert!(detected("quests.toml.txt", nuggets_maps::QUESTS).contains("a quest book"));
        assert!(detected("BOOK.TOML", "id = 1").contains("a quest book"));
        assert!(detected("empty.toml", "").contains("a quest book"));
        assert!(detected("game", format!("NUGGETS\x1a{map}")).contains("a recording"));
        assert!(
            detected("map.docx", (0..=255).collect::<Vec<u8>>()).contains("nor even plain text")
        );
        assert!(detected("notes", "# Notes\n\nBuy more gold.").contains("line 1, column 3"));
    }

    #[test]
    fn a_map_with_faults_is_still_a_map() {
        let map = nuggets_maps::DEFAULT.text;
        for file in [
            format!("The Old Mine, drawn by Ada\n{map}"),
            map.replace("    ", "\t"),
            "Mine\n..".into(),
        ] {
            assert_eq!(detected("map.txt", file), "");
        }
        assert_eq!(detected("map.toml", map), "");
    }
}
