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

/// `; did you mean ...?` if one of `known` is close to `typed`.
pub(crate) fn suggestion<'a>(typed: &str, known: impl Iterator<Item = &'a str>) -> String {
    let distance =
        |word: &&str| strsim::damerau_levenshtein(&typed.to_lowercase(), &word.to_lowercase());
    let is_close = |word: &&str| distance(word) <= 2 && distance(word) < word.chars().count();
    let closest = known.min_by_key(distance).filter(is_close);
    closest.map(|word| format!("; did you mean \"{word}\"?")).unwrap_or_default()
}
