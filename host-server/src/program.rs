//! The command line of `nuggets-server`.

use crate::rota::GameArgs;
use crate::serve::{self, ServeArgs};
use crate::tools::Tool;
use anyhow::Result;
use clap::Parser;
use nuggets_desktop::cli;
use std::path::PathBuf;
use std::process::ExitCode;

/// Hosts a game of Nuggets over UDP, for classic clients and our own.
#[derive(Parser)]
#[command(name = "nuggets-server", version, args_conflicts_with_subcommands = true)]
#[command(
    disable_help_subcommand = true,
    after_help = "NUGGETS_PASSWORD, if set, is a password that players must have set too."
)]
struct Cli {
    #[command(subcommand)]
    tool: Option<Tool>,
    #[command(flatten)]
    serve: ServeArgs,
    /// Log every message too, and why any was ignored or refused
    #[arg(long, short)]
    verbose: bool,
    #[command(flatten)]
    game: GameArgs,
    /// Bring a recorded game back after a crash, on the same port
    #[arg(long, value_name = "FILE", help_heading = "Recording", conflicts_with_all = ["serve", "game"])]
    resume: Option<PathBuf>,
}

/// Runs `nuggets-server`.
pub fn main() -> ExitCode {
    cli::run(run)
}

fn run(cli: Cli) -> Result<ExitCode> {
    match (cli.tool, cli.resume) {
        (Some(tool), _) => return tool.run(),
        (None, Some(recording)) => serve::resume(&recording, cli.verbose)?,
        (None, None) => serve::start(&cli.serve, &cli.game, cli.verbose)?,
    }
    Ok(ExitCode::SUCCESS)
}
