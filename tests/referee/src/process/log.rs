//! A file with all that a program has printed on one stream, for `--keep`.

use crate::plain;
use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;

const MOST_BYTES: usize = 8 << 20;

pub(super) struct Log {
    path: PathBuf,
    /// Made with the first output, so that a silent stream leaves none.
    file: Option<File>,
    bytes: usize,
}

impl Log {
    pub(super) fn new(path: PathBuf) -> Self {
        // An earlier run's must not pass for this one's.
        let _ = std::fs::remove_file(&path);
        Self { path, file: None, bytes: 0 }
    }

    /// All is escaped but line ends, so that the file is safe to `cat`.
    pub(super) fn write(&mut self, output: &[u8]) -> io::Result<()> {
        if output.is_empty() || self.bytes > MOST_BYTES {
            return Ok(());
        }
        let kept = &output[..output.len().min(MOST_BYTES - self.bytes)];
        self.bytes += output.len();
        let lines = kept.split(|byte| *byte == b'\n');
        let lines = lines.map(|line| plain::escaped(line.strip_suffix(b"\r").unwrap_or(line)));
        let mut text = lines.collect::<Vec<_>>().join("\n");
        if self.bytes > MOST_BYTES {
            text += &format!("\n(all after the first {} MiB is left out)\n", MOST_BYTES >> 20);
        }
        match &mut self.file {
            Some(file) => file,
            None => self.file.insert(File::create(&self.path)?),
        }
        .write_all(text.as_bytes())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_plain_text_and_says_where_it_stops() {
        let folder = tempfile::tempdir().unwrap();
        let mut log = Log::new(folder.path().join("log"));
        log.write(b"one\x1b[2J\r\n").unwrap();
        (0..3).for_each(|_| log.write(&vec![b'x'; MOST_BYTES / 2]).unwrap());
        let text = std::fs::read_to_string(folder.path().join("log")).unwrap();
        assert!(text.starts_with("one\\x1b[2J\nxx") && text.len() < MOST_BYTES + 99);
        assert!(text.ends_with("x\n(all after the first 8 MiB is left out)\n"));
    }
}
