//! The command line.

use crate::rules::Rule;
use clap::{Args, Parser, Subcommand};
use std::path::PathBuf;
use std::time::Duration;

/// Tells you what is wrong with your own Nuggets server or client.
///
/// It exits with 0 for a pass, 1 for a failure, and 2 if it couldn't run or couldn't judge.
#[derive(Parser)]
#[command(name = "nuggets-referee", version)]
#[command(arg_required_else_help = true, args_conflicts_with_subcommands = true)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) task: Option<Task>,
    /// Print a completion script for your shell
    #[arg(long, value_name = "SHELL", exclusive = true)]
    pub(crate) completions: Option<clap_complete::Shell>,
    /// Print the man page, or write it to FOLDER with one for each command
    #[arg(long, value_name = "FOLDER", exclusive = true)]
    pub(crate) man: Option<Option<PathBuf>>,
}

#[derive(Subcommand)]
pub(crate) enum Task {
    /// Judge a server: nuggets-referee server -- ./server
    Server {
        /// Look from every spot of this map too; may be repeated
        #[arg(long, value_name = "FILE")]
        map: Vec<PathBuf>,
        /// The seed to give the server
        #[arg(long, value_name = "N", default_value_t = 1)]
        #[arg(value_parser = clap::value_parser!(u32).range(1..=1_000_000_000))]
        seed: u32,
        #[command(flatten)]
        options: Options,
    },
    /// Judge a client: nuggets-referee client -- ./client
    Client(Options),
    /// Put reports that --json wrote into one table, and mark them
    Table {
        #[arg(required = true, value_name = "FILE")]
        saved: Vec<PathBuf>,
        #[command(flatten)]
        marking: Marking,
    },
    /// List every rule, with its place in the course's text
    Rules,
    /// Print the course's rubric, to be changed and given to --rubric
    Rubric,
}

#[derive(Args)]
#[command(next_help_heading = "Marking")]
pub(crate) struct Marking {
    /// Mark by this rubric, in place of the course's
    #[arg(long, value_name = "FILE")]
    pub(crate) rubric: Option<PathBuf>,
    /// Write the marks as CSV
    #[arg(long, value_name = "FILE")]
    pub(crate) csv: Option<PathBuf>,
    /// Write Gradescope's results to this .json file, or each team's to PATH/TEAM/results.json
    #[arg(long, value_name = "PATH")]
    pub(crate) gradescope: Option<PathBuf>,
    /// Write each team's mark and findings to FOLDER/TEAM.txt
    #[arg(long, value_name = "FOLDER")]
    pub(crate) reports: Option<PathBuf>,
}

#[derive(Args)]
pub(crate) struct Options {
    /// Run only this check; may be repeated
    #[arg(long, value_name = "CHECK", value_delimiter = ',')]
    pub(crate) only: Vec<String>,
    /// Make a note of this rule, not a failure; may be repeated
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = rule)]
    pub(crate) allow: Vec<Rule>,
    /// Run the command in each of these folders, and end with one table
    #[arg(long, value_name = "FOLDER", num_args = 1..)]
    pub(crate) each: Vec<PathBuf>,
    /// Build the program first, with this shell command
    #[arg(long, value_name = "COMMAND")]
    pub(crate) build: Option<String>,
    /// Write the report as JSON too; with no FILE, to stdout in place of the text
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-")]
    pub(crate) json: Option<PathBuf>,
    /// The same, as JUnit XML
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-")]
    pub(crate) junit: Option<PathBuf>,
    /// Run the program under valgrind, and report its memory errors and leaks
    #[arg(long)]
    pub(crate) valgrind: bool,
    /// Leave the maps, each check's transcript and the program's output in this folder
    #[arg(long, value_name = "FOLDER")]
    pub(crate) keep: Option<PathBuf>,
    /// What isn't done by then is reported as not judged [default: 110, or 900 with --valgrind]
    #[arg(long, value_name = "SECONDS")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    pub(crate) time_limit: Option<u32>,
    /// How many copies of the program may run at once
    #[arg(long, value_name = "N", default_value_t = DEFAULT_JOBS)]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=16))]
    pub(crate) jobs: u8,
    /// Show no progress
    #[arg(long, short)]
    pub(crate) quiet: bool,
    /// Your program. The referee adds MAP SEED for a server, and HOST PORT [NAME] for a client,
    /// or puts them where {map}, {seed}, {host}, {port} and {name} stand. With no command, or for
    /// {program}, it looks for an executable named like `server` or `client`
    #[arg(last = true, value_name = "COMMAND")]
    pub(crate) command: Vec<String>,
    #[command(flatten)]
    pub(crate) marking: Marking,
}

impl Options {
    pub(crate) fn time_limit(&self) -> Duration {
        let default = if self.valgrind { 900 } else { 110 };
        Duration::from_secs(self.time_limit.unwrap_or(default).into())
    }
}

pub(crate) const DEFAULT_JOBS: u8 = 5;

fn rule(id: &str) -> Result<Rule, &'static str> {
    Rule::named(id).ok_or("there is no such rule; `nuggets-referee rules` lists them")
}
