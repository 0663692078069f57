//! A program's output, of which only the start and the end are kept.

use crate::plain;
use std::io::{ErrorKind, Read};

const KEPT_AT_EACH_END: usize = 32 << 10;
/// More than a pipe holds, so that a program that has ended is read to its end in one go.
const MOST_READS_AT_ONCE: usize = 32;

#[derive(Default)]
pub(crate) struct Output {
    start: Vec<u8>,
    end: Vec<u8>,
    pub(crate) has_gap: bool,
    pub(super) is_closed: bool,
}

impl Output {
    /// Takes what can be had without waiting, and returns it.
    pub(super) fn read(&mut self, mut source: impl Read) -> Vec<u8> {
        let (mut fresh, mut buffer) = (Vec::new(), [0; 4096]);
        for _ in 0..MOST_READS_AT_ONCE {
            match source.read(&mut buffer) {
                Ok(len @ 1..) => fresh.extend(&buffer[..len]),
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                result => {
                    self.is_closed = !result.is_err_and(|e| e.kind() == ErrorKind::WouldBlock);
                    break;
                }
            }
        }
        let (start, end) = fresh.split_at(fresh.len().min(KEPT_AT_EACH_END - self.start.len()));
        self.start.extend(start);
        self.end.extend(end);
        if self.end.len() > 2 * KEPT_AT_EACH_END {
            self.end.drain(..self.end.len() - KEPT_AT_EACH_END);
            self.has_gap = true;
        }
        fresh
    }

    fn bytes(&self) -> Vec<u8> {
        [&self.start[..], if self.has_gap { b"\n...\n" } else { b"" }, &self.end].concat()
    }

    /// For searching, not for showing.
    pub(crate) fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes()).into()
    }

    /// Fit to be shown, each after `label`.
    pub(crate) fn last_lines(&self, label: &str, most: usize) -> Vec<String> {
        let mut lines = plain::lines(&self.bytes());
        lines.retain(|line| !line.is_empty());
        let last = &lines[lines.len().saturating_sub(most)..];
        last.iter().map(|line| format!("{label}: {line}")).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_leaves_its_first_and_last_lines_and_little_else() {
        let mut output = Output::default();
        output.read(&b"first\n"[..]);
        for _ in 0..50 {
            output.read(std::io::repeat(b'x'));
        }
        output.read(&b"\nlast\x1b[2J\r\n"[..]);
        assert!(output.text().starts_with("first") && output.text().len() < 100 << 10);
        assert_eq!(output.last_lines("stdout", 1), [r"stdout: last\x1b[2J"]);
    }
}
