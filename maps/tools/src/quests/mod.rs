//! Turns a quest book's TOML into the compiled form that the core plays.

mod compile;
mod fault;
mod ids;
mod order;
mod source;
#[cfg(test)]
mod tests;

use anyhow::{Result, anyhow};
use nuggets_core::map::Map;

/// Compiles the quest book in `file` for `map`, into bytes for
/// [`Book::from_bytes`](nuggets_core::quest::Book::from_bytes).
///
/// ```
/// let mut map = Box::<nuggets_core::map::Map>::default();
/// map.load(nuggets_maps::DEFAULT.text.as_bytes())?;
/// let error = nuggets_map_tools::compile_quests("mine.toml", b"\n[[qeust]]", &map).unwrap_err();
/// assert!(error.to_string().starts_with("mine.toml:2: unknown key \"qeust\""));
/// # Ok::<(), anyhow::Error>(())
/// ```
///
/// # Errors
/// One line, which starts with `file_name` and the line of the fault.
pub fn compile_quests(file_name: &str, file: &[u8], map: &Map) -> Result<Vec<u8>> {
    let text = source::decode(file).map_err(|line| {
        anyhow!("{file_name}:{line}: this is not UTF-8 text; save the file as UTF-8")
    })?;
    source::parse(&text).and_then(|book| compile::compile(&book, map)).map_err(|fault| {
        let line = text.bytes().take(fault.span.start).filter(|byte| *byte == b'\n').count() + 1;
        anyhow!("{file_name}:{line}: {}", crate::files::printable(&fault.cause))
    })
}
