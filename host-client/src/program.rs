//! The command line of `nuggets`.

use crate::remote::{self, RemoteArgs};
use crate::replay::{self, ReplayArgs};
use crate::solo::{self, SoloArgs};
use clap::{Args, Parser, Subcommand};
use nuggets_core::bot::Skill;
use nuggets_desktop::cli::parse_skill;
use nuggets_server::GameArgs;
use std::process::ExitCode;

const USAGE: &str = "nuggets [OPTIONS]                play against bots
       nuggets HOST PORT NAME [--bot]   join a server
       nuggets HOST PORT                watch a server
       nuggets find                     list the games on this network
       nuggets status HOST PORT         see who plays there
       nuggets scores HOST PORT         see its ladder
       nuggets web HOST PORT            let browsers join it
       nuggets career                   your level, badges and records
       nuggets replay FILE              watch or export a recording";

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
    #[arg(long, default_value = "normal", value_parser = parse_skill, help_heading = solo::HEADING)]
    skill: Skill,
    #[command(flatten)]
    game: GameArgs,
}

#[derive(Subcommand)]
enum Tool {
    /// List the games that are advertised on the local network
    Find {
        /// How long to listen, from 1 to 60
        #[arg(long, value_name = "SECONDS", default_value_t = 2, allow_negative_numbers = true)]
        #[arg(value_parser = nuggets_desktop::cli::whole_number(1_u8, 60))]
        wait: u8,
    },
    /// Show a server's map, rules and players, without taking a seat
    Status(Inquiry),
    /// Show a server's ladder
    Scores(Inquiry),
    /// Show your level, badges and records
    Career,
    /// Watch a recorded game
    Replay(ReplayArgs),
    /// Let people join a server from a browser or a phone
    #[cfg(feature = "web")]
    Web(crate::web::WebArgs),
}

#[derive(Args)]
struct Inquiry {
    /// The server's name or address
    #[arg(value_parser = remote::parse_host)]
    host: String,
    /// The port that the server printed
    #[arg(value_parser = remote::parse_port, allow_negative_numbers = true)]
    port: u16,
    /// Print it as JSON
    #[arg(long)]
    json: bool,
}

/// Runs `nuggets`.
pub fn main() -> ExitCode {
    nuggets_desktop::cli::run(|cli: Cli| match cli.tool {
        Some(Tool::Find { wait }) => crate::find::run(wait),
        Some(Tool::Status(it)) => crate::status::run(&it.host, it.port, it.json),
        Some(Tool::Scores(it)) => crate::scores::run(&it.host, it.port, it.json),
        Some(Tool::Career) => crate::career::show(),
        Some(Tool::Replay(args)) => replay::run(&args),
        #[cfg(feature = "web")]
        Some(Tool::Web(args)) => crate::web::run(args),
        None if cli.remote.is_given() => remote::run(cli.remote, cli.skill),
        None => solo::run(&cli.solo, &cli.game, cli.skill),
    })
}
