//! From the command line to the exit code.

use crate::cli::{Cli, DEFAULT_JOBS, Options, Task};
use crate::map::Map;
use crate::process::{INTERRUPTION, system};
use crate::progress::Progress;
use crate::trial::Trial;
use crate::verdict::{FORMAT, Report, Run, Status, Verdict};
use crate::weighing::Weighing;
use crate::{client, plain, report, server};
use anyhow::{Context, Result, bail, ensure};
use clap::{CommandFactory, Parser};
use rustix::process::{Resource, Rlimit};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Instant;

/// The whole program.
pub fn main() -> ExitCode {
    let outcome = match Cli::parse() {
        Cli { task: Some(task), .. } => run(task),
        Cli { completions, man, .. } => manual(completions, man.flatten()).map(|()| Status::Pass),
    };
    match (INTERRUPTION.load(Ordering::Relaxed), outcome) {
        (0, Ok(Status::Pass)) => 0,
        (0, Ok(Status::Fail)) => 1,
        (0, Ok(Status::NotJudged)) => 2,
        (0, Err(error)) => {
            let lines = plain::paragraph(&format!("{error:#}"));
            let _ = writeln!(io::stderr(), "nuggets-referee: {lines}");
            2
        }
        (signal, _) => 128 + signal as u8,
    }
    .into()
}

fn manual(shell: Option<clap_complete::Shell>, folder: Option<PathBuf>) -> Result<()> {
    let (mut command, mut text) = (Cli::command(), Vec::new());
    match (shell, folder) {
        (Some(shell), _) => {
            clap_complete::generate(shell, &mut command, "nuggets-referee", &mut text);
        }
        (_, Some(folder)) => fs::create_dir_all(&folder)
            .and_then(|()| clap_mangen::generate_to(command, &folder))
            .with_context(|| folder.display().to_string())?,
        (None, None) => clap_mangen::Man::new(command).render(&mut text)?,
    }
    print(&String::from_utf8(text)?)
}

fn run(task: Task) -> Result<Status> {
    match task {
        Task::Server { map, seed, options } => {
            let maps = own_maps(&map)?;
            let repeat = |check: &str| {
                let mut words = vec!["server".into()];
                let mut paths = maps.iter().zip(&map);
                if let Some((_, path)) =
                    paths.find(|(m, _)| server::own_map_check(&m.name) == check)
                {
                    words.extend(["--map".into(), path.display().to_string()]);
                }
                words.extend(
                    (seed != 1).then(|| ["--seed".into(), seed.to_string()]).into_iter().flatten(),
                );
                words
            };
            judge_all(&options, &|trial| server::judge(trial, &maps, seed), &repeat)
        }
        Task::Client(options) => judge_all(&options, &client::judge, &|_| vec!["client".into()]),
        Task::Table { reports } => {
            let reports =
                reports.iter().map(|path| read_report(path)).collect::<Result<Vec<_>>>()?;
            let programs: Vec<_> = reports.into_iter().flat_map(|report| report.programs).collect();
            print(&report::table(&programs)).map(|()| worst(&programs))
        }
        Task::Rules => print(&report::rules()).map(|()| Status::Pass),
    }
}

/// Each gets a name that no other map has, as they are copied into one folder.
fn own_maps(paths: &[PathBuf]) -> Result<Vec<Map>> {
    let mut maps = paths.iter().map(|path| Map::load(path)).collect::<Result<Vec<_>>>()?;
    let mut names =
        vec![Map::hall().name, Map::edge().name, Map::pillars().name, Map::doors().name];
    for map in &mut maps {
        while names.contains(&map.name) {
            map.name.insert_str(0, "own-");
        }
        names.push(map.name.clone());
    }
    Ok(maps)
}

fn read_report(path: &Path) -> Result<Report> {
    let read = || {
        let report: Report = serde_json::from_reader(io::BufReader::new(File::open(path)?))
            .context("this is no report from --json")?;
        ensure!(report.format == FORMAT, "its format is {}, not {FORMAT}", report.format);
        Ok(report)
    };
    read().with_context(|| path.display().to_string())
}

fn worst(programs: &[Verdict]) -> Status {
    programs.iter().map(|program| program.status).max().unwrap_or(Status::NotJudged)
}

/// A reader that has gone, such as `head`, changes no verdict.
fn print(text: &str) -> Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

fn prepare() -> Result<()> {
    for signal in [SIGINT, SIGTERM, SIGHUP, SIGQUIT] {
        signal_hook::flag::register_usize(signal, Arc::clone(&INTERRUPTION), signal as usize)?;
    }
    system::adopt_orphans();
    // A program that crashes in every check would leave a core file for each.
    let cores = rustix::process::getrlimit(Resource::Core);
    Ok(rustix::process::setrlimit(Resource::Core, Rlimit { current: Some(0), ..cores })?)
}

type Judge<'a> = &'a dyn Fn(&Trial) -> Result<Vec<Run>>;
/// The first words of the command that repeats a check.
type Repeat<'a> = &'a dyn Fn(&str) -> Vec<String>;

fn judge_all(options: &Options, judge: Judge, repeat: Repeat) -> Result<Status> {
    let is_stdout = |path: &PathBuf| path.as_os_str() == "-";
    let on_stdout = [&options.json, &options.junit].into_iter().flatten().filter(|p| is_stdout(p));
    let on_stdout = on_stdout.count();
    ensure!(on_stdout < 2, "--json and --junit can't both go to stdout; give one of them a FILE");
    // Now, so that a path that can't be written doesn't cost a whole class's results.
    for path in [&options.json, &options.junit].into_iter().flatten().filter(|p| !is_stdout(p)) {
        File::options()
            .create(true)
            .append(true)
            .open(path)
            .with_context(|| path.display().to_string())?;
    }
    if options.valgrind {
        let version = std::process::Command::new("valgrind").arg("--version").output();
        version.context("--valgrind needs valgrind, which can't be run; is it installed?")?;
    }
    prepare()?;

    let folders: Vec<_> = options.each.iter().map(|folder| Some(folder.as_path())).collect();
    let mut programs = Vec::new();
    let folders = if folders.is_empty() { vec![None] } else { folders };
    let progress = Progress::start(folders.len(), options.quiet);
    for (index, folder) in folders.into_iter().enumerate() {
        let verdict = judge_one(options, (index, folder), &progress, judge, repeat)?;
        ensure!(INTERRUPTION.load(Ordering::Relaxed) == 0, "interrupted");
        if on_stdout == 0 && (folder.is_some() || verdict.error.is_none()) {
            print(&report::text(&verdict))?;
        }
        programs.push(verdict);
    }
    if on_stdout == 0 && !options.each.is_empty() {
        print(&report::table(&programs))?;
    }

    let report = Report { format: FORMAT, programs };
    let json = serde_json::to_string_pretty(&report)? + "\n";
    for (path, text) in [(&options.json, json), (&options.junit, report::junit(&report.programs)?)]
    {
        match path {
            Some(path) if is_stdout(path) => print(&text)?,
            Some(path) => fs::write(path, text).with_context(|| path.display().to_string())?,
            None => {}
        }
    }
    match &report.programs[0].error {
        Some(error) if options.each.is_empty() => bail!("{error}"),
        _ => Ok(worst(&report.programs)),
    }
}

fn judge_one(
    options: &Options,
    (index, folder): (usize, Option<&Path>),
    progress: &Progress,
    judge: Judge,
    repeat: Repeat,
) -> Result<Verdict> {
    let command = plain::escaped(shell_words::join(&options.command));
    let folder_name = folder.map(|folder| plain::escaped(&*folder.to_string_lossy()));
    let subfolder =
        folder_name.as_ref().map(|name| name.trim_matches(['/', '.']).replace('/', "-"));
    let keep = options.keep.as_ref().map(|keep| keep.join(subfolder.unwrap_or_default()));
    if let Some(keep) = &keep {
        fs::create_dir_all(keep.join("output"))
            .with_context(|| format!("--keep {}", keep.display()))?;
    }
    let (start, time_limit) = (Instant::now(), options.time_limit());
    let trial = Trial {
        name: folder_name.clone().unwrap_or(command.clone()),
        command: options.command.clone(),
        folder: folder.unwrap_or(Path::new(".")).into(),
        scratch: tempfile::Builder::new().prefix("referee").tempdir()?,
        keep,
        time_limit,
        deadline: start + time_limit,
        only: options.only.clone(),
        jobs: options.jobs.into(),
        index,
        progress,
        uses_valgrind: options.valgrind,
        asides: 0.into(),
        has_played: false.into(),
        familiar: Default::default(),
    };
    progress.show_stage(index, &trial.name, "starting");
    let runs = judge(&trial);
    system::kill_orphans();
    progress.clear();

    let repeat = |check: &str| {
        let mut words = [vec!["nuggets-referee".into()], repeat(check)].concat();
        words.extend(["--only".into(), check.into()]);
        if let Some(seconds) = options.time_limit {
            words.extend(["--time-limit".into(), seconds.to_string()]);
        }
        if options.valgrind {
            words.push("--valgrind".into());
        }
        if options.jobs != DEFAULT_JOBS {
            words.extend(["--jobs".into(), options.jobs.to_string()]);
        }
        words.extend(folder_name.iter().flat_map(|name| ["--each".into(), name.clone()]));
        format!("{} -- {command}", plain::escaped(shell_words::join(words)))
    };
    let weighing = Weighing::new(runs.as_deref().unwrap_or_default(), &options.allow);
    let (checks, rules, findings) =
        (weighing.checks(), weighing.rules(), weighing.findings(repeat));
    Ok(Verdict {
        name: trial.name,
        status: checks.iter().map(|check| check.status).max().unwrap_or(Status::NotJudged),
        error: runs.err().map(|error| format!("{error:#}")),
        seconds: (start.elapsed().as_secs_f64() * 10.0).round() / 10.0,
        command,
        can_play: trial.has_played.into_inner(),
        checks,
        rules,
        findings,
    })
}
