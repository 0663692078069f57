//! Finds a map by its name, and loads it.

use crate::generate::generate;
use crate::other_file::OtherFile;
use crate::suggest::suggestion;
use anyhow::{Result, anyhow};
use nuggets_core::map::{Map, MapError, Size};
use nuggets_desktop::files;
use std::path::Path;

const RANDOM: &str = "random";
const RANDOM_SIZE: Size = Size { rows: 21, columns: 79 };

/// Whether this names a map that is generated from the seed.
pub fn is_random(name: &Path) -> bool {
    name.as_os_str().eq_ignore_ascii_case(RANDOM) && (!name.exists() || name.is_dir())
}

/// A file of that name comes before a built-in map. An error has the name as its context.
pub(crate) fn read(name: &Path, seed: u64) -> Result<Vec<u8>> {
    let text = name.to_string_lossy();
    let cause = match nuggets_maps::by_name(&text) {
        _ if name.exists() && !name.is_dir() => return files::read(name),
        Some(map) => return Ok(map.text.into()),
        None if is_random(name) => return Ok(generate(RANDOM_SIZE, seed).into()),
        None if name.is_dir() => anyhow!("this is a folder, not a map"),
        None if text.contains(['/', '\\', '.']) => return files::read(name),
        None if text.parse::<u64>().is_ok() => {
            anyhow!("no such map; a seed comes after the map, and a port after --port")
        }
        None => {
            let names: Vec<_> =
                nuggets_maps::ALL.iter().map(|map| map.name).chain([RANDOM]).collect();
            let hint = suggestion(&text, names.iter().copied());
            anyhow!("no such file or built-in map ({}){hint}", names.join(", "))
        }
    };
    Err(cause.context(text.into_owned()))
}

/// Loads a map file or a built-in map. `seed` is for the map named `random`.
pub fn load_map(name: &Path, seed: u64) -> Result<Box<Map>> {
    let mut map = Box::<Map>::default();
    let file = read(name, seed)?;
    map.load(&file).map_err(|error| match error {
        _ if let Some(other_file) = OtherFile::detect(name, &file) => {
            anyhow!("{}: {other_file}", name.display())
        }
        MapError::BadCharacter(at) => {
            anyhow!("{}:{}:{}: {error}", name.display(), at.line, at.column)
        }
        _ => anyhow!("{}: {error}", name.display()),
    })?;
    Ok(map)
}

/// Every row at full width, in ASCII.
pub fn clean_text(map: &Map) -> String {
    let mut text = String::new();
    for pos in map.size().positions() {
        text.push(map.tile(pos).symbol());
        text.extend((pos.column + 1 == map.size().columns).then_some('\n'));
    }
    text
}

/// A line for the log, if the game leaves out some floor of the map called `name`.
pub fn cut_off_warning(name: &Path, map: &Map) -> Option<String> {
    let mut cut_off = map.size().positions().filter(|pos| map.is_cut_off(*pos));
    let first = cut_off.next()?;
    Some(format!(
        "warning: {}:{}:{}: this floor is cut off from the rest, so the game leaves it out ({} of the map's room spots)",
        name.display(),
        first.row + 1,
        first.column + 1,
        1 + cut_off.count()
    ))
}
