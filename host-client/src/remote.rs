//! Plays or watches on someone else's server.

use crate::bot;
use crate::connection::{Connection, Server};
use crate::console::{parse_name, print_lines, warn};
use crate::credential::Credential;
use crate::play::play;
use crate::terminal::{Interrupts, check_screen};
use anyhow::Result;
use clap::Args;
use clap::builder::{OsStringValueParser, TypedValueParser};
use nuggets_core::bot::{Rival, Router, Skill};
use nuggets_core::client::{Ending, Phase};
use nuggets_core::{Millis, Name};
use nuggets_desktop::cli::Rounds;
use nuggets_desktop::random::random_seed;
use std::process::ExitCode;
use std::time::Duration;

const HEADING: &str = "On a server";

/// A classic server doesn't say when its next round begins.
const ASK_AGAIN_MS: Millis = 1000;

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
    #[arg(value_parser = nuggets_desktop::cli::whole_number(0_u64, 60_000), allow_negative_numbers = true)]
    pace: Option<u64>,
    /// How many rounds the bot stays for [default: 1]
    #[arg(long, value_name = "N|forever", requires = "bot", allow_negative_numbers = true, help_heading = HEADING)]
    rounds: Option<Rounds>,
}

pub(crate) fn parse_host(text: &str) -> Result<String, &'static str> {
    let has_port = text.matches(':').count() == 1 || text.contains("]:");
    if has_port { Err("put a space between HOST and PORT, not a colon") } else { Ok(text.into()) }
}

pub(crate) fn parse_port(text: &str) -> Result<u16, &'static str> {
    text.parse().ok().filter(|port| *port > 0).ok_or("a port is a number from 1 to 65535")
}

impl RemoteArgs {
    pub(crate) fn is_given(&self) -> bool {
        self.host.is_some()
    }
}

pub(crate) fn run(args: RemoteArgs, skill: Skill) -> Result<ExitCode> {
    if !args.bot {
        check_screen()?;
    }
    let port = args.port.unwrap_or_default();
    let server = Server::find(&args.host.unwrap_or_default(), port)?;
    let credential = match &args.name {
        Some(name) if !args.classic => Credential::take(name, &server.addresses),
        _ => None,
    };
    let connection = Connection::new(server, args.name, !args.classic, credential)?;
    if args.bot {
        let pace = Duration::from_millis(args.pace.unwrap_or(skill.pace()));
        return run_bot(connection, skill, pace, args.rounds.unwrap_or(Rounds(Some(1))));
    }
    play(connection, None)
}

fn run_bot(
    mut connection: Connection,
    skill: Skill,
    pace: Duration,
    Rounds(rounds): Rounds,
) -> Result<ExitCode> {
    let interrupts = Interrupts::watch(connection.waker())?;
    let (must_leave, mut played) = (|| interrupts.exit_code().is_some(), 0);
    let mut router = Box::<Router>::default();
    loop {
        let pilot = bot::pilot(pace)?.checking_the_server();
        let mut rival: Box<Rival> = Box::new(Rival::new(skill, random_seed()?));
        let said = bot::drive(
            &mut |view| rival.key(view, &mut router),
            &mut connection,
            pilot,
            &must_leave,
        )?;
        let (now, client) = (connection.now(), connection.client_mut());
        let phase = client.phase();
        let is_over = matches!(phase, Phase::Ended(Ending::GameOver { .. }));
        let is_late = phase == Phase::Ended(Ending::TooLate)
            || (client.found_game_full() && rounds != Some(1));
        played += u32::from(is_over);
        let wants_more = (is_over || is_late) && rounds != Some(played) && !must_leave();
        let asks_blindly = !client.is_synced() && rounds != Some(1);
        let goes_on = wants_more && (asks_blindly || client.stay(now));
        if !(is_late && goes_on) {
            print_lines(&said);
        }
        if goes_on && asks_blindly {
            while connection.now() < now + ASK_AGAIN_MS && !must_leave() {
                connection.wait(Some(now + ASK_AGAIN_MS))?;
                connection.exchange()?;
            }
            connection.call_again();
        } else if goes_on {
            connection
                .exchange_until(|it| it.client().phase() != Phase::Interval || must_leave())?;
        }
        let client = connection.client();
        if !goes_on
            || must_leave()
            || (matches!(client.phase(), Phase::Ended(_)) && client.explanation() == said)
        {
            if wants_more && rounds != Some(1) && !must_leave() {
                warn(&format!("the server has no more rounds; the bot played {played}"));
            }
            return Ok(interrupts.exit_code().unwrap_or(ExitCode::SUCCESS));
        }
    }
}
