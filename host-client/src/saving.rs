//! Writes recordings and their exports, never over another file.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

/// Writes a new file in the working directory, and returns its name.
pub(crate) fn save(recording: &[u8]) -> io::Result<String> {
    let mut names = (1_u32..).map(|number| format!("round-{number}.nuggets"));
    let name = names.find(|name| fs::symlink_metadata(name).is_err()).unwrap_or_default();
    write_new(name.as_ref(), recording)?;
    Ok(name)
}

/// A failed write leaves no part of the file.
pub(crate) fn write_new(path: &Path, bytes: &[u8]) -> io::Result<()> {
    File::create_new(path)?.write_all(bytes).inspect_err(|_| _ = fs::remove_file(path))
}
