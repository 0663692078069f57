//! From the command line to the exit code.

use crate::cli::{Cli, Options, Task};
use crate::map::Map;
use crate::marking::{self, Marker};
use crate::process::{INTERRUPTION, system};
use crate::progress::Progress;
use crate::team::Judge;
use crate::verdict::{FORMAT, Report, Role, Status, Verdict};
use crate::{client, plain, report, rubric, server};
use anyhow::{Context, Result, bail, ensure};
use clap::{CommandFactory, Parser};
use rustix::process::{Resource, Rlimit};
use serde_json::Value;
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::Ordering;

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
    let progress = |options: &Options| Progress::start(options.each.len().max(1), options.quiet);
    match task {
        Task::Server { map, seed, options } => {
            let maps = own_maps(&map)?;
            let repeated_options = |check: &str| {
                let mut words = Vec::new();
                let mut paths = maps.iter().zip(&map);
                if let Some((_, path)) =
                    paths.find(|(m, _)| server::own_map_check(&m.name) == check)
                {
                    words.extend(["--map".into(), path.display().to_string()]);
                }
                if seed != 1 {
                    words.extend(["--seed".into(), seed.to_string()]);
                }
                words
            };
            judge_all(&Judge {
                role: Role::Server,
                options: &options,
                progress: progress(&options),
                run_checks: &|trial| server::judge(trial, &maps, seed),
                repeated_options: &repeated_options,
            })
        }
        Task::Client(options) => judge_all(&Judge {
            role: Role::Client,
            options: &options,
            progress: progress(&options),
            run_checks: &client::judge,
            repeated_options: &|_| Vec::new(),
        }),
        Task::Table { saved, marking } => {
            let reports = saved.iter().map(|path| read_report(path)).collect::<Result<Vec<_>>>()?;
            let mut programs: Vec<_> = reports.into_iter().flat_map(|it| it.programs).collect();
            let marker = Marker::new(&marking, marking::teams(&programs).len(), None)?;
            for program in
                programs.iter_mut().filter(|it| it.mark.is_none() || marking.rubric.is_some())
            {
                marker.mark(program);
            }
            marker.write_files(&programs)?;
            print(&report::tables(&programs)).map(|()| worst(&programs))
        }
        Task::Rules => print(&report::rules()).map(|()| Status::Pass),
        Task::Rubric => print(rubric::COURSE).map(|()| Status::Pass),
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

/// A saved report may have been tampered with, so its text is escaped again.
fn escape_strings(value: &mut Value, key: &str) {
    match value {
        Value::String(text) if ["error", "reason"].contains(&key) => *text = plain::paragraph(text),
        Value::String(text) => *text = plain::escaped(&*text),
        Value::Array(items) => items.iter_mut().for_each(|item| escape_strings(item, key)),
        Value::Object(fields) => fields.iter_mut().for_each(|(key, it)| escape_strings(it, key)),
        _ => {}
    }
}

fn read_report(path: &Path) -> Result<Report> {
    let read = || {
        let parsed = serde_json::from_reader(io::BufReader::new(File::open(path)?));
        let report: Report = parsed
            .and_then(|mut value| {
                escape_strings(&mut value, "");
                serde_json::from_value(value)
            })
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

fn is_stdout(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Now, so that a mistake doesn't cost a whole class's results.
fn check_options(options: &Options) -> Result<()> {
    let paths = || [&options.json, &options.junit].into_iter().flatten();
    let on_stdout = paths().filter(|path| is_stdout(path)).count();
    ensure!(on_stdout < 2, "--json and --junit can't both go to stdout; give one of them a FILE");
    paths().filter(|path| !is_stdout(path)).try_for_each(|path| marking::check_writable(path))?;
    if options.valgrind {
        let version = std::process::Command::new("valgrind").arg("--version").output();
        version.context("--valgrind needs valgrind, which can't be run; is it installed?")?;
    }
    Ok(())
}

fn judge_all(judge: &Judge) -> Result<Status> {
    let options = judge.options;
    let is_class = !options.each.is_empty();
    let marker = Marker::new(&options.marking, options.each.len().max(1), Some(judge.role))?;
    check_options(options)?;
    prepare()?;

    let shows_text = ![&options.json, &options.junit].into_iter().flatten().any(|it| is_stdout(it));
    let folders = options.each.iter().map(|folder| Some(folder.as_path()));
    let mut programs = Vec::new();
    for (index, folder) in folders.chain((!is_class).then_some(None)).enumerate() {
        let mut verdict = judge.verdict(index, folder)?;
        ensure!(INTERRUPTION.load(Ordering::Relaxed) == 0, "interrupted");
        marker.mark(&mut verdict);
        if shows_text && is_class {
            print(&report::team(&[&verdict]))?;
        } else if shows_text && verdict.error.is_none() {
            print(&report::text(&verdict))?;
            if options.marking.rubric.is_some() {
                print(&report::mark(&verdict))?;
            }
        }
        programs.push(verdict);
    }
    if shows_text && is_class {
        print(&report::tables(&programs))?;
    }

    let report = Report { format: FORMAT, programs };
    let json = serde_json::to_string_pretty(&report)? + "\n";
    for (path, text) in [(&options.json, json), (&options.junit, report::junit(&report.programs)?)]
    {
        match path {
            Some(path) if is_stdout(path) => print(&text)?,
            Some(path) => marking::write(path, &text)?,
            None => {}
        }
    }
    marker.write_files(&report.programs)?;
    match &report.programs[0].error {
        Some(error) if !is_class => bail!("{error}"),
        _ => Ok(worst(&report.programs)),
    }
}
