//! Hosts games from the command line: the flags, the signals and stdout.

use crate::advert::{Advert, parse_title};
use crate::control;
use crate::host::Host;
use crate::log::Log;
use crate::net::AddressRange;
use crate::printer::Printer;
use crate::remote::{Command, Order};
use crate::rota::GameArgs;
use crate::settings::{FAIR_PACE, Lobby, Settings};
use crate::state::State;
use anyhow::{Result, bail};
use clap::Args;
use nuggets_core::bot::Skill;
use nuggets_desktop::cli;
use nuggets_desktop::cli::{parse_seed, parse_skill, password, whole_number};
use nuggets_desktop::signals::{self, Signal};
use std::net::{IpAddr, Ipv4Addr};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// How long a reader of stdout who has stopped can hold up the start, or the end after a signal.
const READER_PATIENCE: Duration = Duration::from_secs(1);

const LOBBY_SECONDS: u16 = 60;
const LASTING: &str = "A server that lasts";

#[derive(Args)]
#[group(id = "serve")]
pub(crate) struct ServeArgs {
    /// A map file, or one of: mine, closet, temple, warren, citadel, random [default: mine]
    map: Option<PathBuf>,
    /// The same map, seed and keys give the same game [default: picked and logged]
    #[arg(value_parser = parse_seed, allow_negative_numbers = true)]
    seed: Option<u64>,
    /// The same as SEED; each later round takes the next number
    #[arg(long = "seed", value_name = "N", conflicts_with = "seed")]
    #[arg(value_parser = parse_seed, allow_negative_numbers = true)]
    flagged_seed: Option<u64>,
    /// The UDP port [default: any free one]
    #[arg(long, value_name = "N", value_parser = whole_number(0, u16::MAX), allow_negative_numbers = true)]
    port: Option<u16>,
    /// Listen on this IP address only [default: all, IPv4 and IPv6]
    #[arg(long, value_name = "ADDR", value_parser = parse_address)]
    bind: Option<IpAddr>,
    /// Let `nuggets find` list this game on the local network
    #[arg(long, value_name = "TITLE", value_parser = parse_title)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "")]
    advertise: Option<String>,
    /// Wait for more players when the last one leaves
    #[arg(long)]
    keep_open: bool,
    /// Take classic clients from here too, and not only from nearby; they can't prove an address
    #[arg(
        long,
        value_name = "RANGE|anywhere",
        value_delimiter = ',',
        conflicts_with = "no_classic"
    )]
    classic_from: Vec<AddressRange>,
    /// Turn all classic clients away
    #[arg(long)]
    no_classic: bool,
    /// Turn spectators away
    #[arg(long)]
    no_spectators: bool,
    /// A sync client, or if the server lasts any player, has left after this much silence [default: 120]
    #[arg(long, value_name = "SECONDS", value_parser = whole_number(2, u16::MAX), allow_negative_numbers = true)]
    timeout: Option<u16>,

    /// How many rounds to play [default: 1, or one for each of --maps]
    #[arg(long, value_name = "N|forever", allow_negative_numbers = true, help_heading = LASTING)]
    rounds: Option<cli::Rounds>,
    /// The time between two rounds, if nobody is in the lobby [default: 10]
    #[arg(long, value_name = "SECONDS", value_parser = whole_number(0_u16, 3600))]
    #[arg(allow_negative_numbers = true, help_heading = LASTING)]
    interval: Option<u16>,
    /// The longest that a round waits for its players to be ready; 0 asks nobody [default: --interval
    /// if given, else 60 if the server lasts, else 0]
    #[arg(long, value_name = "SECONDS", value_parser = whole_number(0_u16, 3600))]
    #[arg(allow_negative_numbers = true, help_heading = LASTING)]
    lobby: Option<u16>,
    /// The maps to play in turn, each with any rules of its own: mine,temple+heist+time=90
    #[arg(long, value_name = "A,B,...", value_delimiter = ',', conflicts_with = "map", help_heading = LASTING)]
    maps: Vec<PathBuf>,
    /// How many bots join each round, up to 25
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = whole_number(0_u8, 25))]
    #[arg(allow_negative_numbers = true, help_heading = LASTING)]
    bots: u8,
    /// How well they play: easy, normal or hard [default: normal]
    #[arg(long, value_parser = parse_skill, help_heading = LASTING)]
    skill: Option<Skill>,
    /// Keep recordings and results here, and resume from here after a restart
    #[arg(long, value_name = "DIR", conflicts_with = "record", help_heading = LASTING)]
    state: Option<PathBuf>,
    /// Show spectators the piles, though a ladder is kept
    #[arg(long, conflicts_with = "no_spectators", help_heading = LASTING)]
    open_spectators: bool,
    /// The most that DIR may hold
    #[arg(long, value_name = "MIB", default_value_t = 256, requires = "state")]
    #[arg(value_parser = whole_number(1_u64, 1 << 20), allow_negative_numbers = true, help_heading = LASTING)]
    state_limit: u64,
    /// The most keys a second from one player; 0 for any [default: 30 if it lasts, else 0]
    #[arg(long, value_name = "KEYS", value_parser = whole_number(0, u16::MAX), allow_negative_numbers = true, help_heading = LASTING)]
    max_pace: Option<u16>,
}

fn parse_address(text: &str) -> Result<IpAddr, &'static str> {
    if text.eq_ignore_ascii_case("localhost") {
        return Ok(Ipv4Addr::LOCALHOST.into());
    }
    let bare = text.trim_start_matches('[').trim_end_matches(']');
    bare.parse()
        .map_err(|_| "give an IP address such as 127.0.0.1 or ::1, and the port with --port")
}

impl ServeArgs {
    fn settings(&self) -> Settings {
        let mut settings = Settings {
            bind: self.bind,
            port: self.port.unwrap_or(0),
            classic_from: self.classic_from.clone(),
            password: password(),
            ..Settings::default()
        };
        let Settings { options, plan, .. } = &mut settings;
        options.no_classic = self.no_classic;
        options.no_spectators = self.no_spectators;
        options.hide_piles = self.state.is_some() && !self.open_spectators;
        options.timeout_seconds = self.timeout.unwrap_or(options.timeout_seconds);
        plan.rounds = self.rounds.map_or(Some(self.maps.len().max(1) as u32), |rounds| rounds.0);
        plan.interval = self.interval.map(|seconds| u64::from(seconds) * 1000).or(plan.interval);
        plan.bots = self.bots;
        plan.skill = self.skill.unwrap_or(plan.skill);
        plan.is_lasting = plan.rounds != Some(1) || self.state.is_some();
        let usual_pace = if plan.is_lasting { FAIR_PACE } else { 0 };
        plan.max_pace = self.max_pace.unwrap_or(usual_pace).try_into().ok();
        let usual_wait = if plan.is_lasting { self.interval.unwrap_or(LOBBY_SECONDS) } else { 0 };
        if let seconds @ 1.. = self.lobby.unwrap_or(usual_wait) {
            settings.lobby = Lobby::Countdown(u64::from(seconds) * 1000);
        }
        settings
    }
}

pub(crate) fn start(args: &ServeArgs, choices: &GameArgs, is_verbose: bool) -> Result<()> {
    let seed = args.seed.or(args.flagged_seed);
    let mut rota = choices.load(&[args.map.as_slice(), &args.maps].concat(), seed)?;
    if args.keep_open {
        rota.keep_open();
    }
    let settings = args.settings();
    let is_lasting = settings.plan.is_lasting;
    let mut notes = rota.warnings().to_vec();
    if !is_lasting {
        notes.push(format!("seed {}", rota.game(0).seed));
    }
    let printer = Printer::spawn();
    let mut log = Log::to_stderr(is_verbose, is_lasting, printer.clone());
    let open = |folder: &Path| State::open(folder, args.state_limit << 20, &mut log);
    let state = args.state.as_deref().map(open).transpose()?;
    let mut host = Host::with_state(rota, settings, state, log)?;
    notes.iter().for_each(|line| host.log().warn(line));
    if let Some(folder) = &args.state {
        let remote = host.remote();
        if let Err(error) = control::listen(folder, move |request| remote.ask(request)) {
            host.log().warn(format_args!("warning: {error:#}; who, kick and the like won't work"));
        }
    }
    let publish = |title| Advert::publish(title, args.bind, host.port());
    let _advert = match args.advertise.as_deref().map(publish).transpose() {
        Ok(advert) => advert,
        Err(error) => {
            host.discard();
            return Err(error);
        }
    };
    serve(host, &printer, args.state.is_some())
}

pub(crate) fn resume(recording: &Path, is_verbose: bool) -> Result<()> {
    let printer = Printer::spawn();
    let log = Log::to_stderr(is_verbose, false, printer.clone());
    serve(Host::resume(recording, password(), log)?, &printer, false)
}

fn serve(mut host: Host, printer: &Printer, has_state: bool) -> Result<()> {
    let (remote, was_interrupted) = (host.remote(), Arc::new(AtomicBool::new(false)));
    let flag = Arc::clone(&was_interrupted);
    let mut watched = vec![Signal::Interrupt, Signal::Terminate];
    if !Signal::HangUp.is_ignored() {
        watched.push(Signal::HangUp);
    }
    signals::watch(watched, move |signal| {
        remote.order(match (signal, flag.swap(true, Ordering::Relaxed)) {
            (Signal::Terminate | Signal::HangUp, _) if has_state => Order::Suspend,
            (_, false) => Order::Command(Command::Close),
            // A second one doesn't wait for the standings to be acknowledged.
            (_, true) => Order::Command(Command::StopWithin(0)),
        });
    })?;
    printer.print(format_args!("Nuggets is listening on port {}\n", host.port()));
    if let Some(Err(error)) = printer.receipt().wait(READER_PATIENCE) {
        host.discard();
        return Err(error);
    }
    host.run()?;
    drop(host);
    let receipt = printer.receipt();
    loop {
        match receipt.wait(READER_PATIENCE) {
            Some(result) => return result,
            None if was_interrupted.load(Ordering::Relaxed) => {
                bail!("can't write to stdout: nothing is reading it")
            }
            None => {}
        }
    }
}
