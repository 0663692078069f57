//! The command line of `nuggets`.

use crate::bot::Skill;
use crate::remote::{self, RemoteArgs};
use crate::replay;
use crate::solo::{self, SoloArgs};
use anyhow::Result;
use clap::{Parser, Subcommand};
use nuggets_core::Name;
use nuggets_server::internal::{GameArgs, exit_code, parse_args};
use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

const USAGE: &str = "nuggets [OPTIONS]                play against bots
       nuggets HOST PORT NAME [--bot]   join a server
       nuggets HOST PORT                watch a server
       nuggets replay FILE [--summary]  watch a recording";

/// Explore rooms and dark passages, and race for gold. Press ? in the game for the keys.
#[derive(Parser)]
#[command(name = "nuggets", version, override_usage = USAGE)]
#[command(args_conflicts_with_subcommands = true, disable_help_subcommand = true)]
struct Cli {
    #[command(subcommand)]
    tool: Option<Tool>,
    #[command(flatten)]
    remote: RemoteArgs,
    #[command(flatten)]
    solo: SoloArgs,
    /// How well the bots play: easy, normal or hard
    #[arg(long, default_value = "normal", hide_possible_values = true, help_heading = solo::HEADING)]
    skill: Skill,
    #[command(flatten)]
    game: GameArgs,
}

#[derive(Subcommand)]
enum Tool {
    /// Watch a recorded game
    Replay {
        /// A file made with --record
        file: PathBuf,
        /// Only print how it ended
        #[arg(long)]
        summary: bool,
    },
}

/// For clap.
pub(crate) fn parse_name(typed: OsString) -> Result<Name, &'static str> {
    Name::new(typed.as_encoded_bytes()).ok_or("a name can't be blank")
}

/// Runs `nuggets`.
pub fn main() -> ExitCode {
    let cli: Cli = parse_args();
    let result = match cli.tool {
        Some(Tool::Replay { file, summary }) => replay::run(&file, summary),
        None if cli.remote.is_given() => remote::run(cli.remote, cli.skill),
        None => solo::run(&cli.solo, &cli.game, cli.skill),
    };
    exit_code("nuggets", result)
}

/// Prints a whole number of lines. By then there may be no terminal left to print on.
pub(crate) fn print_lines(text: &str) {
    if !text.is_empty() {
        let _ = writeln!(std::io::stdout(), "{}", text.trim_end_matches('\n'));
    }
}

pub(crate) fn warn(warning: &str) {
    let _ =
        writeln!(std::io::stderr(), "nuggets: {}", nuggets_server::internal::printable(warning));
}
