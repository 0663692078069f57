//! Runs the checks of one program, several at a time.

use crate::finding::{Fault, Observation, Outcome, Stop, Symptom, Transcript};
use crate::plain;
use crate::process::{self, Process, Setup, Stopwatch};
use crate::rules::Rule;
use crate::verdict::Run;
use anyhow::{Result, bail};
use std::cell::RefCell;
use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// A program under judgement.
pub(crate) struct Trial {
    pub(crate) name: String,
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
    pub(crate) is_quiet: bool,
}

pub(crate) struct Check<'a> {
    pub(crate) name: String,
    pub(crate) about: &'static str,
    play: Box<dyn Fn(&Case) + Sync + 'a>,
}

impl<'a> Check<'a> {
    pub(crate) fn new(name: &str, about: &'static str, play: impl Fn(&Case) + Sync + 'a) -> Self {
        Self { name: name.into(), about, play: Box::new(play) }
    }

    fn unplayed(&self) -> Run {
        Run { name: self.name.clone(), about: self.about.into(), ..Run::default() }
    }
}

impl Trial {
    pub(crate) fn spawn(&self, arguments: &[&str], setup: &Setup) -> Outcome<Process> {
        process::check_time(self.deadline)?;
        let mut command = Command::new(&self.command[0]);
        command.args(&self.command[1..]).args(arguments).current_dir(&self.folder);
        // Curses believes LINES and COLUMNS over the window.
        command.env("TERM", "xterm").env_remove("LINES").env_remove("COLUMNS");
        command.env("TMPDIR", self.scratch.path());
        Process::spawn(command, setup, self.deadline).map_err(|error| {
            Stop::Unjudged(format!("{} can't be run: {error}", plain::quoted(&self.command[0])))
        })
    }

    /// The command as a person would type it, with our files by their bare names.
    pub(crate) fn command_line(&self, arguments: &[&str]) -> String {
        let short = |word| Path::new(word).strip_prefix(self.scratch.path()).ok()?.to_str();
        let arguments = arguments.iter().map(|word| short(word).unwrap_or(word));
        plain::escaped(shell_words::join(self.command.iter().map(String::as_str).chain(arguments)))
    }

    /// How long a program may work before its first sign of life: it may be building itself.
    pub(crate) fn is_start_overdue(&self, watch: &Stopwatch) -> bool {
        let limit = self.time_limit.max(Duration::from_secs(100));
        watch.working > limit / 4 || watch.asleep > limit / 10
    }

    pub(crate) fn chosen<'a>(&self, mut checks: Vec<Check<'a>>) -> Result<Vec<Check<'a>>> {
        let names: Vec<_> = checks.iter().map(|check| check.name.clone()).collect();
        if let Some(unknown) = self.only.iter().find(|name| !names.contains(name)) {
            bail!("--only {}: the checks are {}", plain::escaped(unknown), names.join(", "));
        }
        checks.retain(|check| self.only.is_empty() || self.only.contains(&check.name));
        Ok(checks)
    }

    pub(crate) fn run(&self, checks: &[Check], jobs: usize) -> Vec<Run> {
        // The last take the longest, so they start first.
        let (waiting, done) = (Mutex::new(checks.iter().enumerate().rev()), Mutex::new(Vec::new()));
        let next = || waiting.lock().expect("no check panics").next();
        let work = || {
            while let Some((index, check)) = next() {
                let run = self.run_one(check);
                let mut done = done.lock().expect("no check panics");
                done.push((index, run));
                self.show_progress(&format!("{}/{} {}", done.len(), checks.len(), check.name));
            }
        };
        std::thread::scope(|scope| (0..jobs).for_each(|_| drop(scope.spawn(work))));
        let mut done = done.into_inner().expect("no check panics");
        done.sort_by_key(|(index, _)| *index);
        done.into_iter().map(|(_, run)| run).collect()
    }

    fn run_one(&self, check: &Check) -> Run {
        let case = Case::new(self, check.unplayed());
        (check.play)(&case);
        if let (Some(keep), Some(transcript)) = (&self.keep, &case.transcript) {
            let path = keep.join(format!("{}.log", check.name));
            case.attempt(|| Ok(std::fs::write(path, transcript.borrow().text())?));
        }
        case.into_run()
    }

    /// On a terminal it is one line that changes, and an empty `stage` clears it.
    pub(crate) fn show_progress(&self, stage: &str) {
        let name: String = self.name.chars().take(40).collect();
        let line = match (std::io::stderr().is_terminal(), stage) {
            _ if self.is_quiet => return,
            (false, "") => return,
            (false, _) => format!("{name}: {stage}\n"),
            (true, "") => "\r\x1b[K".into(),
            (true, _) => format!("\r\x1b[K{name}: {stage}"),
        };
        let _ = std::io::stderr().write_all(line.as_bytes());
    }
}

/// One check of one program, as it runs.
pub(crate) struct Case<'a> {
    pub(crate) trial: &'a Trial,
    run: RefCell<Run>,
    transcript: Option<RefCell<Transcript>>,
}

impl<'a> Case<'a> {
    pub(crate) fn new(trial: &'a Trial, run: Run) -> Self {
        Self { trial, run: run.into(), transcript: trial.keep.as_ref().map(|_| RefCell::default()) }
    }

    pub(crate) fn into_run(self) -> Run {
        self.run.into_inner()
    }

    /// The program didn't get going even once. A crash is its own fault. Anything else may as well
    /// be the command's, so it couldn't be run.
    pub(crate) fn never_started(
        self,
        stop: Stop,
        checks: &[Check],
        hint: &str,
    ) -> Result<Vec<Run>> {
        let Some(seen) = self.into_run().observations.pop() else {
            let Stop::Unjudged(reason) = stop else { bail!("it didn't start") };
            bail!(reason);
        };
        if seen.fault.rule != Rule::Crash {
            let lines = [seen.exchange, seen.last_output].concat().join("\n");
            bail!("{} Is the command right? Note that {hint}.\n{lines}", seen.fault.detail);
        }
        let stopped = |check: &Check| Run { stops: vec![stop.clone()], ..check.unplayed() };
        let mut runs: Vec<_> = checks.iter().map(stopped).collect();
        runs[0].observations.push(seen);
        Ok(runs)
    }

    /// Plays one scenario. If it stops, the next can still be played.
    pub(crate) fn attempt(&self, scenario: impl FnOnce() -> Outcome) {
        if let Err(stop) = scenario() {
            self.run.borrow_mut().stops.push(stop);
        }
    }

    /// Something couldn't be judged, whether or not the scenario goes on.
    pub(crate) fn give_up(&self, reason: &str) -> Stop {
        self.attempt(|| Err(Stop::Unjudged(reason.into())));
        Stop::Unjudged(reason.into())
    }

    pub(crate) fn log(&self, line: impl FnOnce() -> String) {
        if let Some(transcript) = &self.transcript {
            transcript.borrow_mut().push(line());
        }
    }

    /// Whether this check has already seen the like, so that waiting would teach nothing.
    pub(crate) fn knows(&self, fault: &Fault) -> bool {
        self.run.borrow().observations.iter().any(|seen| seen.fault.is_like(fault))
    }

    /// Returns the stop to give, if there is no going on.
    pub(crate) fn record(&self, observation: Observation) -> Stop {
        let Fault { rule, cause, detail, .. } = &observation.fault;
        self.log(|| format!("!! {}: {detail}", rule.text().id));
        let stop = Stop::Broken(*rule, cause);
        self.run.borrow_mut().observations.push(observation);
        stop
    }

    /// For a fault that shows before any message.
    pub(crate) fn record_start(&self, fault: Fault, arguments: &[&str], process: &Process) -> Stop {
        let exchange = vec![format!("$ {}", self.trial.command_line(arguments))];
        self.record(Observation { fault, exchange, length: 0, last_output: process.last_output() })
    }

    /// The program should refuse `arguments`, which are `what`. `has_started` tells if it didn't.
    pub(crate) fn expect_refusal(
        &self,
        arguments: &[&str],
        what: &'static str,
        if_started: Rule,
        mut has_started: impl FnMut(&mut Process, &Stopwatch) -> bool,
    ) -> Outcome {
        self.log(|| format!("$ {}", self.trial.command_line(arguments)));
        let mut process = self.trial.spawn(arguments, &Setup::default())?;
        let mut watch = Stopwatch::start();
        while process.ending.is_none() && !has_started(&mut process, &watch) {
            if self.trial.is_start_overdue(&watch) {
                return Err(Stop::Unjudged(format!("given {what}, it neither started nor ended")));
            }
            process.pump([].iter(), &mut watch)?;
        }
        let wrong = |how| Fault::new(Rule::Arguments, format!("Given {what}, it {how}."));
        let fault = match process.ending {
            None => Fault::new(if_started, format!("Given {what}, it started all the same.")),
            Some(_) if let Some(crash) = process.crash(what) => crash,
            Some(ending) if ending.success() => wrong("exited with 0").with_symptom(Symptom::Exit),
            Some(_) if process.last_output().is_empty() => wrong("exited without a word"),
            Some(_) => return Ok(()),
        };
        self.record_start(fault, arguments, &process);
        Ok(())
    }
}
