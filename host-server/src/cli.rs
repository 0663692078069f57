//! Command-line habits that both programs share.

#[cfg(unix)]
pub use crate::signals::ignored_signals;

use crate::files::printable;
use crate::manual::ManualArgs;
use anyhow::{Result, anyhow, bail};
use clap::error::{ContextKind, ErrorKind};
use clap::{Args, FromArgMatches, Parser};
use nuggets_core::Password;
use nuggets_core::bot::Skill;
use std::io::Write;
use std::process::ExitCode;

/// The DNS-SD type under which a server advertises its game.
pub const SERVICE_TYPE: &str = "_nuggets._udp.local.";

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
        // clap takes any word too many for a subcommand.
        let text = match error.get(ContextKind::InvalidSubcommand).map(ToString::to_string) {
            Some(word) if command.find_subcommand(&word).is_none() => {
                format!("unexpected argument '{word}'; a name or path with spaces needs quotes")
            }
            Some(word) => format!("'{word}' must come first"),
            None => misplaced_flag(&error, command).unwrap_or_else(|| error.to_string()),
        };
        let is_advice = |line: &&str| line.starts_with("Usage:") || line.starts_with("For more");
        let lines = text.lines().map(str::trim).take_while(|line| !is_advice(line));
        let cause = lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ");
        let cause = cause.trim_start_matches("error: ").replace(" tip: ", "; ");
        complain(command.get_name(), &format!("{cause} (see --help)"));
        std::process::exit(2)
    })
}

/// The server takes by position what the client takes by `--map`.
fn misplaced_flag(error: &clap::Error, command: &clap::Command) -> Option<String> {
    let flag = error.get(ContextKind::InvalidArg)?.to_string();
    let names: Vec<_> = command.get_positionals().map(|arg| arg.get_id().as_str()).collect();
    (error.kind() == ErrorKind::UnknownArgument && names.contains(&flag.strip_prefix("--")?)).then(
        || {
            format!(
                "there is no {flag}; give {} in that order, without flags",
                names.join(" ").to_uppercase()
            )
        },
    )
}

fn exit_code(program: &str, result: Result<ExitCode>) -> ExitCode {
    result.unwrap_or_else(|error| {
        match error.downcast_ref::<nuggets_map_tools::Slips>() {
            Some(slips) => slips.lines().for_each(|slip| complain(program, slip)),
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

pub(crate) fn random_bytes<const N: usize>() -> Result<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes)
        .map_err(|error| anyhow!("the system gave no randomness: {error}"))?;
    Ok(bytes)
}

/// A seed from the system's randomness. It has 64 bits, as all of 32 could be tried against a first
/// screen.
///
/// # Errors
/// If the system has none.
pub fn random_seed() -> Result<u64> {
    Ok(u64::from_le_bytes(random_bytes()?))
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

/// A reader that has stopped listening, like `head`, is no error.
pub(crate) fn print(text: impl std::fmt::Display) -> Result<()> {
    let mut stdout = std::io::stdout();
    match stdout.write_all(text.to_string().as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            bail!("can't write to stdout: {}", crate::files::plain(&error))
        }
        _ => Ok(()),
    }
}
