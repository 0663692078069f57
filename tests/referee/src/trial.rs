//! A program under judgement, and what is learnt of it from one scenario to the next.

use crate::finding::{Fault, Outcome, Stop};
use crate::process::{self, Process, Setup, Stopwatch};
use crate::progress::Progress;
use crate::verdict::Role;
use crate::{launch, plain};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::{Duration, Instant};

/// It follows children, as the command may be a script that starts the program.
const VALGRIND: [&str; 5] =
    ["valgrind", "-q", "--leak-check=full", "--trace-children=yes", "--vgdb=no"];

pub(crate) struct Trial<'a> {
    pub(crate) name: String,
    /// Its place among the programs that are judged.
    pub(crate) index: usize,
    pub(crate) role: Role,
    pub(crate) command: Vec<String>,
    /// Where it runs.
    pub(crate) folder: PathBuf,
    /// For its maps and its temporary files.
    pub(crate) scratch: tempfile::TempDir,
    /// Where maps and transcripts are left.
    pub(crate) keep: Option<PathBuf>,
    pub(crate) time_limit: Duration,
    pub(crate) deadline: Instant,
    /// The checks to run, or none for all.
    pub(crate) only: Vec<String>,
    pub(crate) jobs: usize,
    pub(crate) uses_valgrind: bool,
    /// How many tries outside the checks there have been.
    pub(crate) asides: AtomicUsize,
    pub(crate) progress: &'a Progress,
    /// Whether a player has joined and moved.
    pub(crate) has_played: AtomicBool,
    /// The kinds of fault that have been waited out in full once.
    pub(crate) familiar: Mutex<Vec<Fault>>,
}

impl Trial<'_> {
    fn words(&self, arguments: &[&str]) -> Vec<String> {
        let valgrind = if self.uses_valgrind { &VALGRIND[..] } else { &[] };
        let valgrind = valgrind.iter().map(|word| (*word).into());
        valgrind.chain(launch::fill(self.role, &self.command, arguments)).collect()
    }

    pub(crate) fn spawn(&self, arguments: &[&str], setup: &Setup) -> Outcome<Process> {
        process::check_time(self.deadline)?;
        let words = self.words(arguments);
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).current_dir(&self.folder);
        if std::env::var_os("UBSAN_OPTIONS").is_none() {
            command.env("UBSAN_OPTIONS", "print_stacktrace=1");
        }
        // Curses believes LINES and COLUMNS over the window.
        command.env("TERM", "xterm").env_remove("LINES").env_remove("COLUMNS");
        command.env("TMPDIR", self.scratch.path());
        Process::spawn(command, setup, self.deadline).map_err(|error| {
            Stop::Unjudged(format!("{} can't be run: {error}", plain::quoted(&words[0])))
        })
    }

    /// The command as a person would type it, with our files by their bare names.
    pub(crate) fn command_line(&self, arguments: &[&str]) -> String {
        let short = |word| Path::new(word).strip_prefix(self.scratch.path()).ok()?.to_str();
        let arguments: Vec<_> = arguments.iter().map(|word| short(word).unwrap_or(word)).collect();
        plain::escaped(shell_words::join(self.words(&arguments)))
    }

    /// How long a program may work before its first sign of life: it may be building itself.
    pub(crate) fn is_start_overdue(&self, watch: &Stopwatch) -> bool {
        let limit = self.time_limit.max(Duration::from_secs(100));
        watch.working > limit / 4 || watch.asleep > limit / 10
    }

    /// Whether the like has been seen before, so that a long wait would teach nothing.
    pub(crate) fn is_familiar(&self, fault: &Fault) -> bool {
        self.familiar.lock().expect("no scenario panics").iter().any(|seen| seen.covers(fault))
    }

    pub(crate) fn remember(&self, fault: &Fault) {
        if !self.is_familiar(fault) {
            self.familiar.lock().expect("no scenario panics").push(fault.clone());
        }
    }
}
