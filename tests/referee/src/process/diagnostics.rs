//! Picks the reports of valgrind and of the sanitizers out of a program's stderr, as it comes.

use crate::plain;

const MOST_REPORTS: usize = 20;
const MOST_LINES: usize = 32;
const LONGEST_LINE: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    /// The program goes on after it.
    Error,
    /// A sanitizer stops the program, or valgrind tells where a signal did.
    Fatal,
    Leak,
}

/// One error, with its stacks.
#[derive(Debug)]
pub(crate) struct Diagnostic {
    pub(crate) kind: Kind,
    /// Fit to be shown.
    pub(crate) lines: Vec<String>,
}

impl Diagnostic {
    /// The first frame that is the program's own, or else the very first.
    pub(crate) fn site(&self) -> String {
        let frames = self.lines.iter().filter_map(|line| {
            let (_, rest) = line.split_once(" 0x").filter(|_| is_frame(line))?;
            let (address, frame) = rest.split_once(' ')?;
            Some((address.trim_end_matches(':'), frame.trim_start_matches("in ")))
        });
        // Valgrind loads the program low, and its libraries, which may have symbols too, above.
        if let Some((_, frame)) = frames.clone().find(|(address, _)| address.len() <= 6) {
            return frame.into();
        }
        let frames = frames.map(|(_, frame)| frame);
        let is_own = |frame: &&str| {
            !["(in /", "vg_replace", "sanitizer/", "(/", "__"].iter().any(|it| frame.contains(it))
        };
        frames.clone().find(is_own).or(frames.clone().next()).unwrap_or("an unknown place").into()
    }
}

fn is_frame(line: &str) -> bool {
    ["at 0x", "by 0x", "#"].iter().any(|start| line.trim_start().starts_with(start))
}

/// What follows `==PID==`, which may come after half a line of the program's own.
fn after_process_id(line: &str) -> Option<&str> {
    line.match_indices("==").find_map(|(at, _)| {
        let rest = &line[at + 2..];
        let after_digits = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        if after_digits.len() == rest.len() { None } else { after_digits.strip_prefix("==") }
    })
}

/// Whose report is being read.
#[derive(Clone, Copy, Default, PartialEq)]
enum Reading {
    #[default]
    Nothing,
    /// It ends with an empty line of valgrind's.
    Valgrind,
    /// It ends with a summary.
    Sanitizer,
    /// It ends with its stack.
    UndefinedBehaviour,
}

#[derive(Default)]
pub(crate) struct Diagnostics {
    pub(crate) reports: Vec<Diagnostic>,
    reading: Reading,
    /// A line of valgrind's, which heads a report if a frame follows.
    heading: Vec<String>,
    unfinished_line: Vec<u8>,
}

impl Diagnostics {
    pub(super) fn read(&mut self, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|byte| *byte == b'\n') {
            let room = LONGEST_LINE.saturating_sub(self.unfinished_line.len());
            self.unfinished_line.extend(piece.iter().take(room));
            if piece.ends_with(b"\n") {
                let line = std::mem::take(&mut self.unfinished_line);
                self.read_line(String::from_utf8_lossy(&line).trim_end());
            }
        }
    }

    fn read_line(&mut self, line: &str) {
        let tagged = after_process_id(line);
        let text = tagged.unwrap_or(line);
        if self.reading == Reading::UndefinedBehaviour && !is_frame(line) {
            self.reading = Reading::Nothing;
        }
        if text.starts_with("ERROR: LeakSanitizer") {
            self.begin(Kind::Leak, Reading::Sanitizer, text);
        } else if tagged.is_some() && text.contains("Sanitizer: ") && !text.starts_with("Hint") {
            self.begin(Kind::Fatal, Reading::Sanitizer, text);
        } else if tagged.is_none() && line.contains(": runtime error: ") {
            self.begin(Kind::Error, Reading::UndefinedBehaviour, line);
        } else if matches!(self.reading, Reading::Sanitizer | Reading::UndefinedBehaviour) {
            self.extend(text);
            if line.starts_with("SUMMARY: ") {
                self.reading = Reading::Nothing;
            }
        } else if let Some(text) = tagged {
            self.read_valgrind(text.strip_prefix(' ').unwrap_or(text));
        }
    }

    fn read_valgrind(&mut self, text: &str) {
        if text.is_empty() {
            self.reading = Reading::Nothing;
            self.heading.clear();
        } else if self.reading == Reading::Valgrind {
            self.extend(text);
        } else if !is_frame(text) {
            // Its banner has no empty line after it when a report follows at once.
            if !text.starts_with(' ') {
                self.heading.clear();
            }
            self.heading.truncate(MOST_LINES);
            self.heading.push(text.into());
        } else if let [first, rest @ ..] = &std::mem::take(&mut self.heading)[..] {
            let kind = match first {
                _ if first.starts_with("Process terminating") => Kind::Fatal,
                _ if first.contains("definitely lost") => Kind::Leak,
                // What a library keeps for itself is no leak.
                _ if first.contains("in loss record") => return,
                _ => Kind::Error,
            };
            self.begin(kind, Reading::Valgrind, first);
            rest.iter().for_each(|line| self.extend(line));
            self.extend(text);
        }
    }

    fn begin(&mut self, kind: Kind, reading: Reading, line: &str) {
        self.reading = Reading::Nothing;
        if self.reports.iter().filter(|report| report.kind == kind).count() < MOST_REPORTS {
            self.reading = reading;
            self.reports.push(Diagnostic { kind, lines: vec![plain::escaped(line)] });
        }
    }

    fn extend(&mut self, line: &str) {
        if let Some(report) = self.reports.last_mut()
            && self.reading != Reading::Nothing
            && report.lines.len() < MOST_LINES
            && !line.is_empty()
        {
            report.lines.push(plain::escaped(line));
        }
    }

    pub(crate) fn fatal(&self) -> Option<&Diagnostic> {
        self.reports.iter().find(|report| report.kind == Kind::Fatal)
    }

    /// The first report, and the one that ended the program if that is another.
    pub(crate) fn first_and_fatal(&self) -> Vec<String> {
        let mut lines = self.reports.first().map(|first| first.lines.clone()).unwrap_or_default();
        if let Some(fatal) = self.fatal().filter(|fatal| fatal.lines != lines) {
            lines.push(String::new());
            lines.extend(fatal.lines.iter().cloned());
        }
        lines
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sites(text: &str) -> Vec<(Kind, usize, String)> {
        let mut diagnostics = Diagnostics::default();
        text.as_bytes().chunks(7).for_each(|chunk| diagnostics.read(chunk));
        diagnostics.reports.iter().map(|it| (it.kind, it.lines.len(), it.site())).collect()
    }

    #[test]
    fn valgrind_s_reports_are_found_among_a_program_s_own_lines() {
        let text = "\
==7== Command: ./server
half a line==7== Invalid write of size 1
==7==    at 0x48417B4: sprintf (sprintf.c:30)
a == b, says the program
==7==    by 0x1091BD: join (game.c:5)
==7==
==7== 9 bytes in 1 blocks are still reachable in loss record 1 of 2
==7==    at 0x10916A: initscr (lib.c:4)
==7==
==7== 8 bytes in 1 blocks are definitely lost in loss record 2 of 2
==7==    at 0x10916A: draw (grid.c:4)
==7==
";
        let found =
            [(Kind::Error, 3, "join (game.c:5)".into()), (Kind::Leak, 2, "draw (grid.c:4)".into())];
        assert_eq!(sites(text), found);
    }

    #[test]
    fn a_sanitizer_s_report_ends_before_its_legend() {
        let text = "\
grid.c:3:9: runtime error: signed integer overflow
    #0 0x55 in size grid.c:3
more of the log
==9==ERROR: AddressSanitizer: heap-use-after-free on address 0x60
READ of size 4 at 0x60 thread T0
    #0 0x55 in step game.c:12

SUMMARY: AddressSanitizer: heap-use-after-free game.c:12 in step
Shadow byte legend:
==9==ABORTING
";
        let found =
            [(Kind::Error, 2, "size grid.c:3".into()), (Kind::Fatal, 4, "step game.c:12".into())];
        assert_eq!(sites(text), found);
    }
}
