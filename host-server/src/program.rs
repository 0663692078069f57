//! The command line of `nuggets-server`.

use crate::cli::{self, parse_seed, print, random_seed, whole_number};
use crate::host::{Command, Host, Settings};
use crate::log::Log;
use crate::rota::GameArgs;
use crate::signals;
use crate::tools::Tool;
use anyhow::Result;
use clap::{Args, Parser};
use std::net::{IpAddr, Ipv4Addr};
use std::path::PathBuf;
use std::process::ExitCode;

/// Hosts a game of Nuggets over UDP, for classic clients and our own.
#[derive(Parser)]
#[command(name = "nuggets-server", version, args_conflicts_with_subcommands = true)]
#[command(disable_help_subcommand = true)]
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

#[derive(Args)]
#[group(id = "serve")]
struct ServeArgs {
    /// A map file, or one of: mine, closet, temple, warren, citadel, random [default: mine]
    map: Option<PathBuf>,
    /// The same map, seed and keys give the same game [default: picked and logged]
    #[arg(value_parser = parse_seed, allow_negative_numbers = true)]
    seed: Option<u64>,
    /// The same as SEED
    #[arg(long = "seed", value_name = "N", conflicts_with = "seed")]
    #[arg(value_parser = parse_seed, allow_negative_numbers = true)]
    flagged_seed: Option<u64>,
    /// The UDP port [default: any free one]
    #[arg(long, value_name = "N", value_parser = whole_number(0, u16::MAX), allow_negative_numbers = true)]
    port: Option<u16>,
    /// Listen on this IP address only [default: all, IPv4 and IPv6]
    #[arg(long, value_name = "ADDR", value_parser = parse_address)]
    bind: Option<IpAddr>,
    /// Wait for more players when the last one leaves
    #[arg(long)]
    keep_open: bool,
    /// Turn classic clients away, so that forged addresses can't draw traffic
    #[arg(long)]
    no_classic: bool,
    /// Turn spectators away
    #[arg(long)]
    no_spectators: bool,
    /// A sync client that is silent for this long has left [default: 120]
    #[arg(long, value_name = "SECONDS", value_parser = whole_number(2, u16::MAX), allow_negative_numbers = true)]
    timeout: Option<u16>,
}

fn parse_address(text: &str) -> Result<IpAddr, &'static str> {
    if text.eq_ignore_ascii_case("localhost") {
        return Ok(Ipv4Addr::LOCALHOST.into());
    }
    let bare = text.trim_start_matches('[').trim_end_matches(']');
    bare.parse()
        .map_err(|_| "give an IP address such as 127.0.0.1 or ::1, and the port with --port")
}

/// Runs `nuggets-server`.
pub fn main() -> ExitCode {
    cli::run(run)
}

fn run(cli: Cli) -> Result<ExitCode> {
    match (cli.tool, cli.resume) {
        (Some(tool), _) => return tool.run(),
        (None, Some(recording)) => serve(Host::resume(&recording, Log::to_stderr(cli.verbose))?)?,
        (None, None) => serve(start(&cli.serve, &cli.game, cli.verbose)?)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn start(args: &ServeArgs, choices: &GameArgs, is_verbose: bool) -> Result<Host> {
    let seed = args.seed.or(args.flagged_seed).map_or_else(random_seed, Ok)?;
    let mut rota = choices.load(args.map.as_slice(), seed)?;
    if args.keep_open {
        rota.keep_open();
    }
    let mut settings =
        Settings { bind: args.bind, port: args.port.unwrap_or(0), ..Settings::default() };
    let options = &mut settings.options;
    (options.no_classic, options.no_spectators) = (args.no_classic, args.no_spectators);
    options.timeout_seconds = args.timeout.unwrap_or(options.timeout_seconds);
    let notes = [rota.warnings(), &[format!("seed {seed}")]].concat();
    let mut host = Host::with_log(rota, settings, Log::to_stderr(is_verbose))?;
    notes.iter().for_each(|line| host.log().warn(line));
    Ok(host)
}

fn serve(mut host: Host) -> Result<()> {
    let (remote, mut is_first) = (host.remote(), true);
    // A second interrupt doesn't wait for the standings to be acknowledged.
    signals::on_interrupt(move || {
        remote.send(if std::mem::take(&mut is_first) {
            Command::Close
        } else {
            Command::StopWithin(0)
        });
    })?;
    print(format_args!("Nuggets is listening on port {}\n", host.port()))?;
    host.run()?;
    let summary = host.round().summary().to_string();
    drop(host);
    print(summary)
}
