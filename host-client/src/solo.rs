//! A game of one's own: a table in this process, over loopback.

use crate::app::OwnGame;
use crate::career::{CareerTracker, Choices, Day, USUAL_BOTS};
use crate::connection::{Connection, Server, address_for_friends};
use crate::console::{parse_name, warn};
use crate::play::play;
use crate::terminal::check_screen;
#[cfg(feature = "web")]
use crate::web::Gateway;
use anyhow::{Result, ensure};
use clap::Args;
use clap::builder::{OsStringValueParser, TypedValueParser};
use nuggets_core::bot::Skill;
use nuggets_core::{Millis, Name};
use nuggets_desktop::cli::{parse_seed, password, whole_number};
use nuggets_desktop::printable;
use nuggets_server::{
    AddressRange, Advert, Command, FAIR_PACE, GameArgs, Host, Lobby, Remote, Settings, parse_title,
};
use std::io::IsTerminal;
use std::net::Ipv4Addr;
use std::path::PathBuf;
use std::process::ExitCode;
use std::thread::{self, JoinHandle};

pub(crate) const HEADING: &str = "Against bots";

/// How long a friend who doesn't acknowledge the standings can keep the host waiting.
const SUMMARY_GRACE_MS: Millis = 2000;

#[derive(Args)]
#[group(id = "solo")]
pub(crate) struct SoloArgs {
    /// A map file, or one of: mine, closet, temple, warren, citadel, random [default: mine]
    #[arg(long, help_heading = HEADING)]
    map: Option<PathBuf>,
    /// The first round's seed; each later round takes the next number
    #[arg(long, value_name = "N", value_parser = parse_seed, allow_negative_numbers = true, help_heading = HEADING)]
    seed: Option<u64>,
    /// Play today's map and seed, which are the same for everyone until midnight UTC
    #[arg(long, conflicts_with_all = ["map", "seed", "bots", "skill"], help_heading = HEADING)]
    #[arg(conflicts_with_all = ["gold", "min_piles", "max_piles", "not_classic"])]
    daily: bool,
    /// Your name [default: your login name]
    #[arg(long = "name", value_name = "NAME", help_heading = HEADING)]
    #[arg(value_parser = OsStringValueParser::new().try_map(parse_name))]
    own_name: Option<Name>,
    /// How many bots, up to 25
    #[arg(long, value_name = "N", default_value_t = USUAL_BOTS, help_heading = HEADING)]
    #[arg(value_parser = whole_number(0_u8, 25), allow_negative_numbers = true)]
    bots: u8,
    /// Let friends join over the network
    #[arg(long, help_heading = HEADING)]
    open: bool,
    /// The UDP port for --open [default: any free one]
    #[arg(long = "port", value_name = "N", requires = "open", help_heading = HEADING)]
    #[arg(value_parser = whole_number(0, u16::MAX), allow_negative_numbers = true)]
    open_port: Option<u16>,
    /// With --open, let friends join from a browser too
    #[cfg(feature = "web")]
    #[arg(long, requires = "open", help_heading = HEADING)]
    web: bool,
    /// With --open, let `nuggets find` list this game on the local network
    #[arg(long, value_name = "TITLE", value_parser = parse_title, requires = "open", help_heading = HEADING)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "")]
    advertise: Option<String>,
    /// With --open, take classic clients from here too, and not only from nearby
    #[arg(long, value_name = "RANGE|anywhere", value_delimiter = ',', requires = "open", help_heading = HEADING)]
    classic_from: Vec<AddressRange>,
}

pub(crate) fn run(args: &SoloArgs, choices: &GameArgs, skill: Skill) -> Result<ExitCode> {
    check_screen()?;
    let daily = args.daily.then(Day::today);
    let seed = daily.map(Day::seed).or(args.seed);
    let map = daily.map(|_| "random".into()).or(args.map.clone());
    let rota = choices.load(map.as_slice(), seed)?;
    let chosen = Choices { map: map.as_deref(), bots: args.bots, skill, daily };
    let career = CareerTracker::new(&rota.game(0), &chosen)?;
    let wanted = rota.game(0).rules.wait_for;
    ensure!(
        args.open || wanted <= 1,
        "--wait-for {wanted} would wait for ever, as it counts only people; add --open"
    );
    rota.warnings().iter().for_each(|fault| warn(fault));

    let mut settings = Settings::default();
    settings.bind = (!args.open).then_some(Ipv4Addr::LOCALHOST.into());
    settings.port = args.open_port.unwrap_or(0);
    // A script can't say that it is ready, so its first move starts the round.
    let has_lobby = args.open && std::io::stdin().is_terminal();
    settings.lobby = if has_lobby { Lobby::Untimed } else { Lobby::Off };
    settings.starts_held = !has_lobby;
    let may_save = !args.open && !choices.is_recorded();
    settings.keeps_recording = may_save;
    settings.classic_from = args.classic_from.clone();
    settings.password = password();
    let plan = &mut settings.plan;
    plan.rounds = None;
    plan.interval = None;
    plan.bots = args.bots;
    plan.skill = skill;
    plan.max_pace = if args.open { FAIR_PACE.try_into().ok() } else { None };
    let (mut host, warnings) = Host::new(rota.clone(), settings)?;
    let (port, remote) = (host.port(), host.remote());
    let publish = |title: &str| Advert::publish(title, None, port);
    let _advert = args.advertise.as_deref().map(publish).transpose()?;
    #[cfg(feature = "web")]
    let gateway = args.web.then(|| Gateway::beside(port, address_for_friends())).transpose()?;
    let web = cfg_select! {
        feature = "web" => gateway.as_ref().map(Gateway::invitation),
        _ => None::<crate::screen::lobby::WebInvitation>,
    };
    if let (Some(web), false) = (&web, has_lobby) {
        warn(&format!("friends open {}", web.address));
    }
    let invitation = args.open.then(|| format!("nuggets {} {port} NAME", address_for_friends()));
    let mut server =
        ServerThread { remote: remote.clone(), thread: Some(thread::spawn(move || host.run())) };

    let flags = chosen_flags(&chosen);
    let own_game = OwnGame {
        remote,
        invitation,
        web,
        warnings,
        rota,
        rounds_before: 0,
        flags,
        career,
        has_lobby,
        may_save,
        keepsakes: Vec::new(),
    };
    let name = args.own_name.clone().unwrap_or_else(login_name);
    let connection = Connection::new(Server::loopback(port), Some(name), true, None)?;
    let exit_code = play(connection, Some(own_game));
    server.stop().and(exit_code)
}

/// Dropping it ends the game, so friends get the summary even after an error or a panic.
struct ServerThread {
    remote: Remote,
    thread: Option<JoinHandle<Result<()>>>,
}

impl ServerThread {
    fn stop(&mut self) -> Result<()> {
        self.remote.send(Command::Close);
        self.remote.send(Command::StopWithin(SUMMARY_GRACE_MS));
        self.thread.take().and_then(|thread| thread.join().ok()).unwrap_or(Ok(()))
    }
}

impl Drop for ServerThread {
    fn drop(&mut self) {
        let _ = self.stop();
    }
}

/// Those that stay the same from round to round.
fn chosen_flags(chosen: &Choices<'_>) -> Vec<String> {
    let mut flags = Vec::new();
    if let Some(map) = chosen.map {
        let map = printable(&map.to_string_lossy());
        flags.push(format!("--map {}", shlex::try_quote(&map).unwrap_or_default()));
    }
    if chosen.bots != USUAL_BOTS {
        flags.push(format!("--bots {}", chosen.bots));
    }
    if chosen.skill != Skill::Normal {
        flags.push(format!("--skill {}", chosen.skill.name()));
    }
    flags
}

fn login_name() -> Name {
    let from_environment = ["USER", "LOGNAME", "USERNAME"].into_iter().filter_map(std::env::var_os);
    let mut names =
        from_environment.chain(["Player".into()]).filter_map(|name| parse_name(name).ok());
    names.next().expect("the last is not blank")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_flags_that_repeat_a_game_name_its_map_as_a_shell_takes_it() {
        for (map, flags) in [("random", "--map random"), ("my $map", "--map 'my $map'")] {
            let map = Some(map.as_ref());
            let chosen = Choices { map, bots: USUAL_BOTS, skill: Skill::Normal, daily: None };
            assert_eq!(chosen_flags(&chosen), [flags]);
        }
    }
}
