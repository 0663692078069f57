//! Says on stderr how far the judging has come, and how long the rest will take.

use std::io::{IsTerminal, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// Where stderr is a log, a line for each scenario would bury everything else.
const BETWEEN_LOG_LINES: Duration = Duration::from_secs(5);

pub(crate) struct Progress {
    is_quiet: bool,
    programs: usize,
    started_at: Instant,
    logged_at: Mutex<Instant>,
}

impl Progress {
    pub(crate) fn start(programs: usize, is_quiet: bool) -> Self {
        let started_at = Instant::now();
        Self { is_quiet, programs, started_at, logged_at: started_at.into() }
    }

    /// For the program with this index and name, before its scenarios begin.
    pub(crate) fn show_stage(&self, index: usize, name: &str, stage: &str) {
        self.show(&self.line(index, name, stage, 0.0));
    }

    pub(crate) fn show_count(&self, index: usize, name: &str, done: usize, all: usize) {
        let is_due = self.logged_at.lock().expect("nothing panics").elapsed() >= BETWEEN_LOG_LINES;
        if is_due || done == all || std::io::stderr().is_terminal() {
            let stage = format!("{done}/{all} scenarios");
            self.show(&self.line(index, name, &stage, done as f64 / all as f64));
        }
    }

    pub(crate) fn clear(&self) {
        if !self.is_quiet && std::io::stderr().is_terminal() {
            let _ = std::io::stderr().write_all(b"\r\x1b[K");
        }
    }

    /// `share` is how much of this program is done.
    fn line(&self, index: usize, name: &str, stage: &str, share: f64) -> String {
        let name: String = name.chars().take(28).collect();
        let mut line = format!("{name}: {stage}");
        if self.programs > 1 {
            line = format!("[{}/{}] {line}", index + 1, self.programs);
        }
        let done = (index as f64 + share) / self.programs as f64;
        if let Some(left) = time_left(self.started_at.elapsed(), done) {
            line += &format!(", about {left} left");
        }
        line
    }

    /// On a terminal it is one line that changes.
    fn show(&self, line: &str) {
        if self.is_quiet {
            return;
        }
        *self.logged_at.lock().expect("nothing panics") = Instant::now();
        let mut stderr = std::io::stderr();
        let text =
            if stderr.is_terminal() { format!("\r\x1b[K{line}") } else { format!("{line}\n") };
        let _ = stderr.write_all(text.as_bytes());
    }
}

/// At the pace so far. `done` is between 0 and 1.
fn time_left(elapsed: Duration, done: f64) -> Option<String> {
    if done <= 0.0 || done >= 1.0 {
        return None;
    }
    let seconds = (elapsed.as_secs_f64() * (1.0 - done) / done).ceil() as u64;
    Some(if seconds < 100 {
        format!("{seconds} s")
    } else {
        format!("{} min", seconds.div_ceil(60))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_time_left_follows_the_pace_so_far() {
        let left = |done| time_left(Duration::from_secs(30), done);
        assert_eq!([left(0.75), left(0.125)], [Some("10 s".into()), Some("4 min".into())]);
        assert_eq!([left(0.0), left(1.0)], [None, None]);
    }
}
