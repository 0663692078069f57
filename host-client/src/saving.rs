//! Saves the recording of a round that has just been played.

use std::fs::{self, File};
use std::io::{self, Write};

/// Writes a new file in the working directory, and returns its name.
pub(crate) fn save(recording: &[u8]) -> io::Result<String> {
    let mut names = (1_u32..).map(|number| format!("round-{number}.nuggets"));
    let name = names.find(|name| fs::symlink_metadata(name).is_err()).unwrap_or_default();
    File::create_new(&name)?.write_all(recording).inspect_err(|_| _ = fs::remove_file(&name))?;
    Ok(name)
}
