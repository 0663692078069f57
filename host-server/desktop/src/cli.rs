//! Command-line habits that both programs share.

use crate::manual::ManualArgs;
use crate::{ErrorList, printable};
use anyhow::{Context, Result};
use clap::{Args, FromArgMatches, Parser};
use nuggets_core::bot::Skill;
use nuggets_session::Password;
use std::io::Write;
use std::process::ExitCode;

/// A program's whole `main`: parses the command line, runs `program`, and reports any error in one
/// line. A write past `ulimit -f` then fails like one to a full disk, rather than kill the process.
/// It adds the flags `--completions` and `--man`.
pub fn run<T: Parser>(program: impl FnOnce(T) -> Result<ExitCode>) -> ExitCode {
    let result = crate::signals::survive_file_size_limit().and_then(|()| {
        let command = ManualArgs::augment_args(T::command());
        let matches = parse_args(&command);
        match ManualArgs::from_arg_matches(&matches)?.render(command)? {
            Some(manual) => print(manual).map(|()| ExitCode::SUCCESS),
            None => program(T::from_arg_matches(&matches)?),
        }
    });
    exit_code(T::command().get_name(), result)
}

/// Parses the command line, or exits with a complaint of one line.
fn parse_args(command: &clap::Command) -> clap::ArgMatches {
    command.clone().try_get_matches().unwrap_or_else(|error| {
        if !error.use_stderr() {
            error.exit();
        }
        let cause = crate::usage::explain(&error, command);
        complain(command.get_name(), &format!("{cause} (see --help)"));
        std::process::exit(2)
    })
}

fn exit_code(program: &str, result: Result<ExitCode>) -> ExitCode {
    result.unwrap_or_else(|error| {
        match error.downcast_ref() {
            Some(ErrorList(lines)) => lines.iter().for_each(|line| complain(program, line)),
            None => complain(program, &format!("{error:#}")),
        }
        ExitCode::FAILURE
    })
}

fn complain(program: &str, cause: &str) {
    let _ = writeln!(std::io::stderr(), "{program}: {}", printable(cause));
}

/// Reads a number from `least` to `most`, for clap. Whatever is wrong, the error gives that range.
pub fn whole_number<T>(least: T, most: T) -> impl Fn(&str) -> Result<T, String> + Clone
where
    T: Copy + PartialOrd + std::str::FromStr + std::fmt::Display,
{
    move |text| {
        let number = text.parse().ok().filter(|number| (least..=most).contains(number));
        number.ok_or_else(|| format!("give a whole number from {least} to {most}"))
    }
}

/// Reads a seed, for clap.
///
/// # Errors
/// With the range of seeds.
pub fn parse_seed(text: &str) -> Result<u64, String> {
    text.parse().map_err(|_| format!("a seed is a whole number from 0 to {}", u64::MAX))
}

/// Reads a bot's skill, for clap.
///
/// # Errors
/// With the names of the skills.
pub fn parse_skill(text: &str) -> Result<Skill, &'static str> {
    Skill::named(text).ok_or("a skill is easy, normal or hard")
}

/// The password in `NUGGETS_PASSWORD`, unless that is unset or empty. Line ends, which come from
/// the file that it was kept in, are no part of it.
pub fn password() -> Option<Password> {
    let mut typed = std::env::var_os("NUGGETS_PASSWORD")?.into_encoded_bytes();
    typed.retain(|byte| !matches!(byte, b'\r' | b'\n'));
    if typed.is_empty() { None } else { Some(Password::new(&typed)) }
}

/// The value of `--rounds`: a number, or `None` for `forever`.
#[derive(Clone, Copy, Debug)]
pub struct Rounds(pub Option<u32>);

impl std::str::FromStr for Rounds {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.parse() {
            Ok(rounds @ 1..) => Ok(Self(Some(rounds))),
            _ if text == "forever" => Ok(Self(None)),
            _ => Err(format!("give a number from 1 to {}, or forever", u32::MAX)),
        }
    }
}

/// Writes to stdout.
///
/// # Errors
/// If that fails, but not for a reader that has stopped listening, like `head`.
pub fn print(text: impl std::fmt::Display) -> Result<()> {
    let mut stdout = std::io::stdout();
    match stdout.write_all(text.to_string().as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(error).context("can't write to stdout")
        }
        _ => Ok(()),
    }
}
