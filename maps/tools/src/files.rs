//! Reads the files that people name on a command line.

use anyhow::{Result, anyhow, bail};
use nuggets_core::map::MAX_FILE_BYTES;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// Reads a map or a quest book. An endless or huge one is refused after its first MiB.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| anyhow!("{}: {}", path.display(), plain(&error)))?;
    if bytes.len() > MAX_FILE_BYTES {
        bail!("{}: the file is over the limit of 1 MiB", path.display());
    }
    Ok(bytes)
}

/// An I/O error without its `(os error N)`.
pub fn plain(error: &io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or_default().into()
}

/// Escapes control characters, so that one line stays one line and can't drive a terminal.
pub fn printable(text: &str) -> String {
    let escape =
        |c: char| if c.is_control() { c.escape_default().collect() } else { c.to_string() };
    text.chars().map(escape).collect()
}

/// The first of `known` that is nearest to `typed`, if it is within a slip of the fingers.
pub(crate) fn closest<'a>(typed: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    // A distance takes the product of the lengths to find.
    let short = |word: &str| (word.len() <= 100).then(|| word.to_lowercase());
    let typed = short(typed)?;
    let close = known.filter_map(|word| {
        let (folded, len) = (short(word)?, word.chars().count());
        let is_in_reach = typed.chars().count().abs_diff(len) <= 2;
        let distance = is_in_reach.then(|| strsim::damerau_levenshtein(&typed, &folded))?;
        (distance <= 2 && distance < len).then_some((distance, word))
    });
    close.min_by_key(|(distance, _)| *distance).map(|(_, word)| word)
}

/// `; did you mean ...?` if one of `known` is close to `typed`.
pub(crate) fn suggestion<'a>(typed: &str, known: impl Iterator<Item = &'a str>) -> String {
    closest(typed, known).map(|word| format!("; did you mean \"{word}\"?")).unwrap_or_default()
}
