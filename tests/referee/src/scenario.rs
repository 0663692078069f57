//! Checks, the scenarios that they are made of, and the running of several at a time.

use crate::case::Case;
use crate::finding::{Observation, Outcome, Stop, Transcript};
use crate::plain;
use crate::rules::Rule;
use crate::trial::Trial;
use crate::verdict::Run;
use anyhow::{Context, Result, bail};
use std::sync::Mutex;

/// One story, played with a fresh copy of the program.
pub(crate) struct Scenario<'a> {
    /// What it vouches for if it reaches its end. With none, it only looks for faults.
    rules: &'static [Rule],
    needs_game: bool,
    play: Box<dyn Fn(&Case) -> Outcome + Sync + 'a>,
}

impl<'a> Scenario<'a> {
    pub(crate) fn new(rules: &'static [Rule], play: impl Fn(&Case) -> Outcome + Sync + 'a) -> Self {
        Self { rules, needs_game: true, play: Box::new(play) }
    }

    /// It is played even if no player can get into a game.
    pub(crate) fn without_game(self) -> Self {
        Self { needs_game: false, ..self }
    }
}

pub(crate) struct Check<'a> {
    name: String,
    about: &'static str,
    scenarios: Vec<Scenario<'a>>,
}

impl<'a> Check<'a> {
    pub(crate) fn new(name: &str, about: &'static str, scenarios: Vec<Scenario<'a>>) -> Self {
        Self { name: name.into(), about, scenarios }
    }

    fn unplayed(&self, scenario: &Scenario) -> Run {
        let (check, about) = (self.name.clone(), self.about);
        Run { check, about, rules: scenario.rules, ..Run::default() }
    }
}

const VALGRIND: &str = "valgrind";
pub(crate) const MEMORY_RULES: &[Rule] = &[Rule::MemoryError, Rule::Leak];

/// The check that `--valgrind` adds. Its scenario must run the program to its exit.
pub(crate) fn valgrind_check<'a>(trial: &Trial, whole_game: Scenario<'a>) -> Option<Check<'a>> {
    trial.uses_valgrind.then(|| Check::new(VALGRIND, "memory errors and leaks", vec![whole_game]))
}

/// Those that `--only` asks for.
pub(crate) fn chosen<'a>(trial: &Trial, mut checks: Vec<Check<'a>>) -> Result<Vec<Check<'a>>> {
    let names: Vec<_> = checks.iter().map(|check| check.name.clone()).collect();
    if let Some(unknown) = trial.only.iter().find(|name| !names.contains(name)) {
        bail!("--only {}: the checks are {}", plain::escaped(unknown), names.join(", "));
    }
    // What valgrind finds in any check counts under its own.
    checks
        .retain(|it| trial.only.is_empty() || trial.only.contains(&it.name) || it.name == VALGRIND);
    Ok(checks)
}

/// What came of a first try to get a player into a game.
#[derive(Default)]
pub(crate) struct Opening {
    /// Those that the scenarios won't come upon again.
    pub(crate) observations: Vec<Observation>,
    /// Why there is no playing, if there isn't.
    pub(crate) stop: Option<Stop>,
}

impl Opening {
    pub(crate) fn stopped(case: Case, stop: Stop) -> Self {
        Self { observations: case.finish(Ok(())).0.observations, stop: Some(stop) }
    }

    /// The program didn't get going even once. A crash is its own fault. Anything else may as well
    /// be the command's, so it couldn't be run.
    pub(crate) fn never_started(case: Case, stop: Stop, hint: &str) -> Result<Self> {
        let opening = Self::stopped(case, stop);
        match (opening.observations.last(), &opening.stop) {
            (Some(seen), _) if seen.fault.rule == Rule::Crash => Ok(opening),
            (Some(seen), _) => {
                let lines = [&seen.exchange[..], &seen.last_output].concat().join("\n");
                bail!("{} Is the command right? Note that {hint}.\n{lines}", seen.fault.detail)
            }
            (None, Some(Stop::Unjudged(reason))) => bail!("{reason}"),
            (None, _) => bail!("it didn't start"),
        }
    }
}

/// Gives one run for each scenario, in their order.
pub(crate) fn run(
    trial: &Trial,
    checks: &[Check],
    jobs: usize,
    opening: Opening,
) -> Result<Vec<Run>> {
    let all = checks.iter().flat_map(|check| check.scenarios.iter().map(move |it| (check, it)));
    let all: Vec<_> = all.collect();
    let is_crash_at_start = matches!(opening.stop, Some(Stop::Broken(_, "starting")));
    let play = |index: usize| {
        let (check, scenario) = all[index];
        let case = Case::new(trial, index, check.unplayed(scenario));
        let outcome = match &opening.stop {
            Some(stop) if scenario.needs_game || is_crash_at_start => Err(stop.clone()),
            _ => (scenario.play)(&case),
        };
        case.finish(outcome)
    };

    // The last take the longest, so they start first.
    let (waiting, done) = (Mutex::new((0..all.len()).rev()), Mutex::new(Vec::new()));
    let next = || waiting.lock().expect("no scenario panics").next();
    let work = || {
        while let Some(index) = next() {
            let result = play(index);
            let mut done = done.lock().expect("no scenario panics");
            done.push((index, result));
            trial.progress.show_count(trial.index, &trial.name, done.len(), all.len());
        }
    };
    std::thread::scope(|scope| (0..jobs).for_each(|_| drop(scope.spawn(work))));
    let mut done = done.into_inner().expect("no scenario panics");
    done.sort_by_key(|(index, _)| *index);

    let (mut runs, transcripts): (Vec<Run>, Vec<_>) = done.into_iter().map(|(_, it)| it).unzip();
    keep_transcripts(trial, &runs, transcripts)?;
    let first = runs.iter().position(|run| run.check == "handshake").unwrap_or(0);
    runs[first].observations.extend(opening.observations);
    Ok(runs)
}

/// One file for each check.
fn keep_transcripts(trial: &Trial, runs: &[Run], transcripts: Vec<Transcript>) -> Result<()> {
    let Some(keep) = &trial.keep else { return Ok(()) };
    let mut transcripts = transcripts.into_iter();
    for runs in runs.chunk_by(|a, b| a.check == b.check) {
        let mut whole = Transcript::default();
        transcripts.by_ref().take(runs.len()).for_each(|part| whole.append(part));
        let path = keep.join(format!("{}.log", runs[0].check));
        std::fs::write(&path, whole.text()).with_context(|| path.display().to_string())?;
    }
    Ok(())
}
