//! A game of one's own: a server and its bots in this process, over loopback.

use crate::bot::{self, Rival, Skill};
use crate::connection::{Connection, Server};
use crate::play::{Exit, Organiser, Session};
use crate::program::{parse_name, warn};
use anyhow::{Result, anyhow, ensure};
use clap::Args;
use clap::builder::{OsStringValueParser, TypedValueParser};
use nuggets_core::client::Ending;
use nuggets_core::quest::{Book, Mission};
use nuggets_core::server::Options;
use nuggets_core::{Millis, Name};
use nuggets_server::internal::{
    Command, Endpoint, Game, GameArgs, Host, Log, Remote, Until, is_random, parse_seed,
    random_seed, refuse_to_overwrite,
};
use std::net::{IpAddr, Ipv4Addr};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle};

pub(crate) const HEADING: &str = "Against bots";

/// How long a friend who doesn't acknowledge the standings can keep the host waiting.
const SUMMARY_GRACE_MS: Millis = 2000;

const BOT_NAMES: [&str; 25] = [
    "Flint", "Pyrite", "Quartz", "Mica", "Slate", "Jasper", "Onyx", "Galena", "Basalt", "Agate",
    "Cobalt", "Garnet", "Shale", "Topaz", "Beryl", "Gneiss", "Opal", "Talc", "Zircon", "Pumice",
    "Jade", "Chalk", "Marble", "Gypsum", "Spinel",
];

#[derive(Args)]
#[group(id = "solo")]
pub(crate) struct SoloArgs {
    /// A map file, or one of: mine, closet, temple, warren, citadel, random [default: mine]
    #[arg(long, help_heading = HEADING)]
    map: Option<PathBuf>,
    /// The first round's seed; each later round takes the next number
    #[arg(long, value_name = "N", value_parser = parse_seed, allow_negative_numbers = true, help_heading = HEADING)]
    seed: Option<u64>,
    /// Your name [default: your login name]
    #[arg(long = "name", value_name = "NAME", help_heading = HEADING)]
    #[arg(value_parser = OsStringValueParser::new().try_map(parse_name))]
    own_name: Option<Name>,
    /// How many bots, up to 25
    #[arg(long, value_name = "N", default_value_t = 3, help_heading = HEADING)]
    #[arg(value_parser = clap::value_parser!(u8).range(..=25), allow_negative_numbers = true)]
    bots: u8,
    /// Let friends join over the network
    #[arg(long, help_heading = HEADING)]
    open: bool,
    /// The UDP port for --open [default: any free one]
    #[arg(long = "port", value_name = "N", requires = "open", help_heading = HEADING)]
    open_port: Option<u16>,
}

pub(crate) fn run(args: &SoloArgs, choices: &GameArgs, skill: Skill) -> Result<ExitCode> {
    let mut seed = args.seed.map_or_else(random_seed, Ok)?;
    let (mut game, warning) = choices.load(args.map.as_deref(), seed)?;
    game.start()?;
    let (wanted, present) = (game.rules.wait_for, args.bots + 1);
    ensure!(
        args.open || wanted <= present,
        "--wait-for {wanted} would wait for ever, as only {present} can join; add --open or more --bots"
    );
    ensure!(
        !(args.map.as_deref().is_some_and(is_random) && game.book.is_some_and(names_a_spot)),
        "the book has a visit-room-at, but --map random makes a new map for each round"
    );
    choices.record.as_deref().map(refuse_to_overwrite).transpose()?;
    warning.inspect(|warning| warn(warning));

    let address = (!args.open).then_some(Ipv4Addr::LOCALHOST.into());
    let (log, warnings) = Log::warnings_only();
    let host = Host::new(Endpoint::bind(address, args.open_port.unwrap_or(0))?, log)?;
    let invitation =
        args.open.then(|| format!("nuggets {} {} NAME", address_for_friends(), host.port()));
    let (port, remote) = (host.port(), host.remote());
    let table = Table { port, remote, invitation, warnings, bots: args.bots, skill };

    let name = args.own_name.clone().unwrap_or_else(login_name);
    let mut round = Round::start(&table, host, &game, choices.record.as_deref())?;
    let mut session = Session::open(Connection::new(Server::loopback(port), Some(name), true)?)?;
    while matches!(session.play_round(&mut round)?, Ending::GameOver { .. })
        && session.offer_next_round(&round)? == Exit::NextRound
    {
        seed = seed.wrapping_add(1);
        (game, _) = choices.load(args.map.as_deref(), seed)?;
        let record = choices.record.as_deref().map(next_free_name);
        round = Round::start(&table, round.stop()?, &game, record.as_deref())?;
        session.call_again()?;
    }
    session.close()
}

fn names_a_spot(book: Book<'_>) -> bool {
    let mut tasks = (0..book.task_count()).filter_map(|id| book.task(id));
    tasks.any(|task| matches!(task.mission, Mission::VisitRoomAt(_)))
}

fn login_name() -> Name {
    let from_environment = ["USER", "LOGNAME", "USERNAME"].into_iter().filter_map(std::env::var_os);
    let mut names =
        from_environment.chain(["Player".into()]).filter_map(|name| parse_name(name).ok());
    names.next().expect("the last is not blank")
}

/// The address that others on the network most likely reach this machine at.
fn address_for_friends() -> IpAddr {
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default().into_iter();
    let usable = interfaces.filter(|at| !at.is_loopback() && !at.is_link_local());
    let best = usable.min_by_key(|at| (!at.is_oper_up(), at.ip().is_ipv6()));
    best.map_or(Ipv4Addr::LOCALHOST.into(), |at| at.ip())
}

/// `game.nuggets` is followed by `game-2.nuggets`, and so on.
fn next_free_name(first: &Path) -> PathBuf {
    let numbered = |number: u64| {
        let mut name = first.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number}"));
        first.with_file_name(name).with_added_extension(first.extension().unwrap_or_default())
    };
    (2..)
        .map(numbered)
        .find(|path| refuse_to_overwrite(path).is_ok())
        .expect("numbers don't run out")
}

/// What stays the same from round to round.
struct Table {
    port: u16,
    remote: Remote,
    invitation: Option<String>,
    warnings: mpsc::Receiver<String>,
    bots: u8,
    skill: Skill,
}

/// The server's thread and the bots' for one round. Dropping it ends the game for any friends.
struct Round<'a> {
    table: &'a Table,
    seed: u64,
    server: Option<JoinHandle<Result<Host>>>,
    bots_must_leave: Arc<AtomicBool>,
}

impl<'a> Round<'a> {
    fn start(table: &'a Table, mut host: Host, game: &Game, record: Option<&Path>) -> Result<Self> {
        let mut options = Options::default();
        options.has_next_round = true;
        host.start(game, options, record)?;
        table.remote.send(Command::Hold(true));
        let server = thread::spawn(move || host.run(Until::Stopped).map(|()| host));
        Ok(Self { table, seed: game.seed, server: Some(server), bots_must_leave: Arc::default() })
    }

    fn stop(&mut self) -> Result<Host> {
        let server = self.server.take().ok_or_else(|| anyhow!("the server has stopped already"))?;
        self.table.remote.send(Command::End);
        self.table.remote.send(Command::StopWithin(SUMMARY_GRACE_MS));
        let host = server.join().map_err(|_| anyhow!("the server failed"))?;
        self.bots_must_leave.store(true, Ordering::Relaxed);
        host
    }
}

impl Drop for Round<'_> {
    fn drop(&mut self) {
        let _ = self.stop();
    }
}

impl Organiser for Round<'_> {
    /// The bots come after the player, who so is A and is sure of a spot.
    fn seated(&mut self) -> Result<()> {
        let Table { port, bots, skill, .. } = *self.table;
        for (number, name) in (0..bots).zip(BOT_NAMES) {
            let name = Name::new(format!("{name} (bot)").as_bytes());
            let mut connection = Connection::new(Server::loopback(port), name, true)?;
            let mut rival = Rival::new(skill, self.seed ^ u64::from(number) << 56);
            let must_leave = Arc::clone(&self.bots_must_leave);
            // One at a time, so that a seed always gives the same landings.
            connection.join_now()?;
            thread::spawn(move || {
                bot::drive(&mut rival, &mut connection, skill.pace(), &|| {
                    must_leave.load(Ordering::Relaxed)
                })
            });
        }
        Ok(())
    }

    fn first_key(&mut self) {
        self.table.remote.send(Command::Hold(false));
    }

    /// Bots wait for a reader, but friends aren't made to.
    fn reading(&mut self, is_open: bool) {
        if self.table.invitation.is_none() {
            self.table.remote.send(Command::Hold(is_open));
        }
    }

    fn is_host(&self) -> bool {
        true
    }

    fn invitation(&self) -> Option<&str> {
        self.table.invitation.as_deref()
    }

    fn seed(&self) -> Option<u64> {
        Some(self.seed)
    }

    fn warning(&mut self) -> Option<String> {
        self.table.warnings.try_recv().ok()
    }
}
