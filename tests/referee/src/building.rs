//! Builds a submission, as a check of its own.

use crate::finding::{Fault, Observation, Outcome, Stop};
use crate::plain;
use crate::process::{Process, Setup, Stopwatch, system};
use crate::rules::Rule;
use crate::verdict::Run;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

const TIME_LIMIT: Duration = Duration::from_secs(300);
const MOST_LINES: usize = 12;

/// Runs the shell command in `folder`.
pub(crate) fn build(command: &str, folder: &Path, keep: Option<&Path>) -> Run {
    let rules = &[Rule::Build, Rule::BuildWarnings];
    let mut run =
        Run { check: "build".into(), about: "the command of --build", rules, ..Run::default() };
    match judge(command, folder, keep) {
        Ok(Some((fault, last_output))) => {
            if fault.rule == Rule::Build {
                run.stop = Some(Rule::Build.into());
            }
            let exchange = vec![format!("$ {}", plain::escaped(command))];
            run.observations.push(Observation { fault, exchange, length: 0, last_output });
        }
        Ok(None) => {}
        Err(stop) => run.stop = Some(stop),
    }
    system::kill_orphans();
    run
}

/// What is wrong, with the output that shows it.
fn judge(
    command: &str,
    folder: &Path,
    keep: Option<&Path>,
) -> Outcome<Option<(Fault, Vec<String>)>> {
    let mut shell = Command::new("sh");
    // The compiler's words are looked for below.
    shell.args(["-c", command]).current_dir(folder).env("LC_ALL", "C").env("TERM", "dumb");
    let (setup, deadline) =
        (Setup { has_piped_input: true, ..Setup::default() }, Instant::now() + TIME_LIMIT);
    let mut process = Process::spawn(shell, &setup, deadline + TIME_LIMIT)?;
    process.end_input();
    if let Some(keep) = keep {
        process.keep_output(&keep.join("output/build"));
    }
    let mut watch = Stopwatch::start();
    let ending = loop {
        process.pump([].iter(), &mut watch)?;
        match process.ending {
            Some(ending) => break ending,
            None if Instant::now() < deadline => {}
            None => {
                return Err(Stop::Unjudged(format!(
                    "it wasn't built in {} s",
                    TIME_LIMIT.as_secs()
                )));
            }
        }
    };

    let lines = plain::lines(process.stderr.text().as_bytes());
    if !ending.success() {
        let is_error =
            |line: &String| line.contains("error") || line.contains("undefined reference");
        let shown = match lines.iter().position(is_error) {
            Some(first) => lines.into_iter().skip(first).take(MOST_LINES).collect(),
            None => process.last_output(),
        };
        return Ok(Some((Fault::new(Rule::Build, format!("It ended with {ending}.")), shown)));
    }
    let mut warnings = lines.iter().filter(|line| line.contains("warning:"));
    Ok(warnings.next().map(|first| {
        let detail = format!(
            "It gave {}. The first: {first}",
            plain::count(1 + warnings.count(), "warning")
        );
        (Fault::new(Rule::BuildWarnings, detail), Vec::new())
    }))
}
