//! Judges one team's program, from its build to its verdict.

use crate::cli::{DEFAULT_JOBS, Options};
use crate::process::system;
use crate::progress::Progress;
use crate::rules::Rule;
use crate::trial::Trial;
use crate::verdict::{Role, Run, Status, Verdict};
use crate::weighing::Weighing;
use crate::{building, launch, plain};
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

/// What is the same for every team.
pub(crate) struct Judge<'a> {
    pub(crate) role: Role,
    pub(crate) options: &'a Options,
    pub(crate) progress: Progress,
    pub(crate) run_checks: &'a dyn Fn(&Trial) -> Result<Vec<Run>>,
    /// The role's own options, as the command that repeats a check needs them.
    pub(crate) repeated_options: &'a dyn Fn(&str) -> Vec<String>,
}

struct Team<'a> {
    index: usize,
    name: String,
    folder: &'a Path,
    keep: Option<PathBuf>,
}

impl Judge<'_> {
    /// With no folder, the program is in the current one.
    pub(crate) fn verdict(&self, index: usize, folder: Option<&Path>) -> Result<Verdict> {
        let (options, start) = (self.options, Instant::now());
        let given = plain::escaped(shell_words::join(&options.command));
        let folder_name = folder.map(|folder| plain::escaped(&*folder.to_string_lossy()));
        let subfolder = folder_name.as_deref().map(plain::file_name).unwrap_or_default();
        let keep = options.keep.as_ref().map(|keep| keep.join(subfolder));
        if let Some(keep) = &keep {
            std::fs::create_dir_all(keep.join("output"))
                .with_context(|| format!("--keep {}", keep.display()))?;
        }
        let own_name = if given.is_empty() { self.role.name().into() } else { given.clone() };
        let name = folder_name.clone().unwrap_or(own_name);
        let team = Team { index, name, folder: folder.unwrap_or(Path::new(".")), keep };

        let (mut runs, mut command) = (Vec::new(), given);
        let outcome = self.prepare(&team, &mut runs).and_then(|words| {
            let Some(words) = words else { return Ok(false) };
            command = plain::escaped(shell_words::join(&words));
            self.try_program(&team, words, &mut runs)
        });
        self.progress.clear();

        let weighing = Weighing::new(&runs, &options.allow);
        let checks = weighing.checks();
        let worst = checks.iter().map(|check| check.status).max().unwrap_or(Status::NotJudged);
        Ok(Verdict {
            name: team.name,
            role: Some(self.role),
            status: if outcome.is_err() { worst.max(Status::NotJudged) } else { worst },
            can_play: matches!(outcome, Ok(true)),
            error: outcome.err().map(|error| format!("{error:#}")),
            seconds: (start.elapsed().as_secs_f64() * 10.0).round() / 10.0,
            rules: weighing.rules(),
            findings: weighing.findings(|check| self.repeat(check, folder_name.as_deref())),
            mark: None,
            command,
            checks,
        })
    }

    /// Builds the program and gives its command, unless the build left nothing to judge.
    fn prepare(&self, team: &Team, runs: &mut Vec<Run>) -> Result<Option<Vec<String>>> {
        let resolve = || launch::resolve(self.role, &self.options.command, team.folder);
        let Some(build) = self.options.build.as_ref().filter(|_| team.folder.is_dir()) else {
            return resolve().map(Some);
        };
        self.progress.show_stage(team.index, &team.name, "building");
        // A file's time comes from a coarser clock.
        let before = SystemTime::now() - Duration::from_millis(20);
        let run = building::build(build, team.folder, team.keep.as_deref());
        let has_failed = run.stop.is_some();
        runs.push(run);
        if !has_failed {
            return resolve().map(Some);
        }
        // It may have failed on something else. A program from before is not this submission's.
        let is_new = |command: &Vec<String>| {
            let modified = team.folder.join(&command[0]).metadata().and_then(|it| it.modified());
            modified.is_ok_and(|time| time >= before)
        };
        Ok(resolve().ok().filter(is_new))
    }

    /// Returns whether it can be played.
    fn try_program(&self, team: &Team, command: Vec<String>, runs: &mut Vec<Run>) -> Result<bool> {
        let options = self.options;
        let trial = Trial {
            name: team.name.clone(),
            index: team.index,
            role: self.role,
            command,
            folder: team.folder.into(),
            scratch: tempfile::Builder::new().prefix("referee").tempdir()?,
            keep: team.keep.clone(),
            time_limit: options.time_limit(),
            deadline: Instant::now() + options.time_limit(),
            only: options.only.clone(),
            jobs: options.jobs.into(),
            uses_valgrind: options.valgrind,
            asides: 0.into(),
            progress: &self.progress,
            has_played: false.into(),
            familiar: Default::default(),
        };
        self.progress.show_stage(team.index, &team.name, "starting");
        let checked = (self.run_checks)(&trial);
        system::kill_orphans();
        runs.extend(checked?);
        Ok(trial.has_played.into_inner())
    }

    /// The command that runs one check again.
    fn repeat(&self, check: &str, folder: Option<&str>) -> String {
        let options = self.options;
        let mut words = vec!["nuggets-referee".into(), self.role.name().into()];
        words.extend((self.repeated_options)(check));
        let mut add = |option: &str, value: String| words.extend([option.into(), value]);
        match &options.build {
            Some(build) if check == Rule::Build.text().home => add("--build", build.clone()),
            _ => add("--only", check.into()),
        }
        if let Some(seconds) = options.time_limit {
            add("--time-limit", seconds.to_string());
        }
        if options.jobs != DEFAULT_JOBS {
            add("--jobs", options.jobs.to_string());
        }
        if let Some(folder) = folder {
            add(
                "--each",
                if folder.starts_with('-') { format!("./{folder}") } else { folder.into() },
            );
        }
        if options.valgrind {
            words.push("--valgrind".into());
        }
        if !options.command.is_empty() {
            words.push("--".into());
            words.extend(options.command.iter().cloned());
        }
        plain::escaped(shell_words::join(words))
    }
}
