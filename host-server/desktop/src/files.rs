//! Reads the files that people name on a command line.

use anyhow::{Context, Result};
use nuggets_core::map::MAX_FILE_BYTES;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// Reads a map, a book or a file of settings. An endless or huge one is refused after its first MiB.
///
/// # Errors
/// The path is their context, and the cause is their source.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    read_limited(path).with_context(|| path.display().to_string())
}

fn read_limited(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > MAX_FILE_BYTES {
        return Err(io::Error::other("the file is over the limit of 1 MiB"));
    }
    Ok(bytes)
}
