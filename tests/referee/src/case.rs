//! One scenario of one program, as it runs.

use crate::finding::{Fault, Observation, Outcome, Stop, Symptom, Transcript};
use crate::process::diagnostics::Kind;
use crate::process::{Process, Setup, Stopwatch};
use crate::rules::Rule;
use crate::trial::Trial;
use crate::verdict::Run;
use std::cell::{Cell, RefCell};
use std::sync::atomic::Ordering;

pub(crate) struct Case<'a> {
    pub(crate) trial: &'a Trial<'a>,
    /// Its place among the trial's scenarios, or among its asides.
    pub(crate) index: usize,
    run: RefCell<Run>,
    /// Whether its rules have been judged, so that a stop costs nothing.
    is_judged: Cell<bool>,
    transcript: RefCell<Transcript>,
    /// How many copies of the program it has started.
    starts: Cell<usize>,
}

impl<'a> Case<'a> {
    pub(crate) fn new(trial: &'a Trial, index: usize, run: Run) -> Self {
        let is_judged = Cell::new(run.rules.is_empty());
        Self {
            trial,
            index,
            run: run.into(),
            is_judged,
            transcript: RefCell::default(),
            starts: Cell::new(0),
        }
    }

    /// For a try that belongs to no check.
    pub(crate) fn aside(trial: &'a Trial) -> Self {
        Self::new(trial, trial.asides.fetch_add(1, Ordering::Relaxed), Run::default())
    }

    pub(crate) fn finish(self, outcome: Outcome) -> (Run, Transcript) {
        let mut run = self.run.into_inner();
        run.stop = match outcome {
            Err(Stop::Broken(..) | Stop::GameOver) if self.is_judged.get() => None,
            outcome => outcome.err(),
        };
        (run, self.transcript.into_inner())
    }

    pub(crate) fn spawn(&self, arguments: &[&str], setup: &Setup) -> Outcome<Process> {
        let mut process = self.trial.spawn(arguments, setup)?;
        self.starts.set(self.starts.get() + 1);
        if let Some(keep) = &self.trial.keep {
            let check = self.run.borrow().check.clone();
            let check = if check.is_empty() { "aside".into() } else { check };
            let stem = format!("output/{check}-{}-{}", self.index, self.starts.get());
            self.log(|| format!("(what it prints is in {stem}.stdout and .stderr)"));
            process.keep_output(&keep.join(stem));
        }
        Ok(process)
    }

    /// The scenario's rules have been judged. What follows only looks for more faults.
    pub(crate) fn rules_are_judged(&self) {
        self.is_judged.set(true);
    }

    /// The scenario goes on, but can't vouch for this rule.
    pub(crate) fn leave_unjudged(&self, rule: Rule, why: Stop) {
        if !self.is_judged.get() {
            self.run.borrow_mut().gaps.push((rule, why));
        }
    }

    pub(crate) fn log(&self, line: impl FnOnce() -> String) {
        if self.trial.keep.is_some() {
            self.transcript.borrow_mut().push(line());
        }
    }

    /// Whether this scenario has already recorded the like.
    pub(crate) fn knows(&self, fault: &Fault) -> bool {
        self.run.borrow().observations.iter().any(|seen| seen.fault.covers(fault))
    }

    /// Returns the stop to give, if there is no going on.
    pub(crate) fn record(&self, observation: Observation) -> Stop {
        let Fault { rule, cause, detail, .. } = &observation.fault;
        self.log(|| format!("!! {}: {detail}", rule.text().id));
        self.trial.remember(&observation.fault);
        let stop = Stop::Broken(*rule, cause);
        self.run.borrow_mut().observations.push(observation);
        stop
    }

    /// Under `--valgrind`, for a process that is done with. An error that led to a crash is told
    /// with that, and what a program loses by dying is no leak.
    pub(crate) fn record_memory_faults(
        &self,
        process: &Process,
        observe: impl Fn(Fault) -> Observation,
    ) {
        let has_died = self.run.borrow().observations.iter().any(|seen| seen.fault.rule.is_death());
        if !self.trial.uses_valgrind || has_died {
            return;
        }
        for report in &process.diagnostics.reports {
            let rule = match report.kind {
                Kind::Error => Rule::MemoryError,
                Kind::Leak => Rule::Leak,
                Kind::Fatal => continue,
            };
            let site = report.site();
            let detail = format!("Valgrind says, of {site}: {}.", report.lines[0]);
            let fault = Fault { site, ..Fault::new(rule, detail).showing(report.lines.clone()) };
            if !self.knows(&fault) {
                self.record(observe(fault));
            }
        }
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
        let mut process = self.spawn(arguments, &Setup::default())?;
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
            Some(_) if let Some(crash) = process.crash(what) => {
                return Err(self.record_start(crash, arguments, &process));
            }
            Some(ending) if ending.success() => wrong("exited with 0").with_symptom(Symptom::Exit),
            Some(_) if process.last_output().is_empty() => wrong("exited without a word"),
            Some(_) => return Ok(()),
        };
        self.record_start(fault, arguments, &process);
        Ok(())
    }
}
