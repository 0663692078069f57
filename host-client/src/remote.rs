//! Plays or watches on someone else's server.

use crate::bot::{self, Bot, Rival, Skill};
use crate::connection::{Connection, Server};
use crate::console::{parse_name, print_lines};
use crate::play::{self, Session};
use crate::terminal::Interrupts;
use anyhow::Result;
use clap::Args;
use clap::builder::{OsStringValueParser, TypedValueParser};
use nuggets_core::Name;
use nuggets_server::cli::random_seed;
use std::process::ExitCode;
use std::time::Duration;

const HEADING: &str = "On a server";

#[derive(Args)]
#[group(id = "remote", conflicts_with_all = ["solo", "game"])]
pub(crate) struct RemoteArgs {
    /// The server's name or address
    #[arg(requires = "port", value_parser = parse_host)]
    host: Option<String>,
    /// The port that the server printed
    #[arg(value_parser = parse_port, allow_negative_numbers = true)]
    port: Option<u16>,
    /// Your name; without one you spectate
    #[arg(value_parser = OsStringValueParser::new().try_map(parse_name))]
    name: Option<Name>,
    /// Speak only the classic protocol
    #[arg(long, requires = "host", help_heading = HEADING)]
    classic: bool,
    /// Let a bot play, with no terminal, and print the summary
    #[arg(long, requires = "name", help_heading = HEADING)]
    bot: bool,
    /// Milliseconds between the bot's keys; 0 is as fast as the server answers
    #[arg(long, value_name = "MS", requires = "bot", help_heading = HEADING)]
    #[arg(value_parser = nuggets_server::cli::whole_number(0_u64, 60_000), allow_negative_numbers = true)]
    pace: Option<u64>,
}

fn parse_host(text: &str) -> Result<String, &'static str> {
    let has_port = text.matches(':').count() == 1 || text.contains("]:");
    if has_port { Err("put a space between HOST and PORT, not a colon") } else { Ok(text.into()) }
}

fn parse_port(text: &str) -> Result<u16, &'static str> {
    text.parse().ok().filter(|port| *port > 0).ok_or("a port is a number from 1 to 65535")
}

impl RemoteArgs {
    pub(crate) fn is_given(&self) -> bool {
        self.host.is_some()
    }
}

pub(crate) fn run(args: RemoteArgs, skill: Skill) -> Result<ExitCode> {
    let server = Server::find(&args.host.unwrap_or_default(), args.port.unwrap_or_default())?;
    let mut connection = Connection::new(server, args.name, !args.classic)?;
    if args.bot {
        let interrupts = Interrupts::watch(connection.waker())?;
        let pace = args.pace.map_or(skill.pace(), Duration::from_millis);
        let mut rival = Rival::new(skill, random_seed()?);
        print_lines(&bot::drive(&mut |view| rival.key(view), &mut connection, pace, &|| {
            interrupts.exit_code().is_some()
        })?);
        return Ok(interrupts.exit_code().unwrap_or(ExitCode::SUCCESS));
    }

    Session::open(connection)?.play(&mut play::Guest)
}
