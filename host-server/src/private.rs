//! Small files that only their owner may read.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

/// Replaces the file in one step, so that a crash leaves the old one or the new. With `is_durable`,
/// so does a power cut. Gives the file, open for writing.
pub(crate) fn replace(path: &Path, text: &str, is_durable: bool) -> io::Result<File> {
    let draft = path.with_added_extension("new");
    let _ = fs::remove_file(&draft);
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let mut file = options.write(true).create_new(true).open(&draft)?;
    let written = file.write_all(text.as_bytes());
    let synced = written.and_then(|()| if is_durable { file.sync_data() } else { Ok(()) });
    synced.and_then(|()| fs::rename(&draft, path)).inspect_err(|_| _ = fs::remove_file(&draft))?;
    Ok(file)
}
