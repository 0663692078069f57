//! What a program tells a host before it starts.

use crate::net::AddressRange;
use nuggets_core::Millis;
use nuggets_core::server::Options;
use nuggets_core::table::Plan;
use nuggets_session::Password;
use std::net::IpAddr;

/// A [`Plan::max_pace`] for games among strangers: about as fast as a held key repeats.
pub const FAIR_PACE: u16 = 30;

/// Where and how a [`Host`](crate::Host) serves. The default is one round, on any free port of every address.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Settings {
    /// The one address to listen on.
    pub bind: Option<IpAddr>,
    /// 0 takes any free one.
    pub port: u16,
    /// Who is let in. The host draws the secret.
    pub options: Options,
    /// Where classic clients may come from, besides nearby addresses and this machine's subnets.
    pub classic_from: Vec<AddressRange>,
    /// What players and spectators must know. The host sets [`Plan::has_password`] from it.
    pub password: Option<Password>,
    /// The rounds and the bots.
    pub plan: Plan,
    /// Whether each round waits for [`Command::Hold`](crate::Command::Hold) to let it begin.
    pub starts_held: bool,
    /// Whether each round waits for its players to be ready.
    pub lobby: Lobby,
    /// Whether each round is also recorded in memory, for [`Remote::recording`](crate::Remote::recording).
    pub keeps_recording: bool,
}

/// How long a round waits for its players to be ready. There is chat in any case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Lobby {
    /// Nobody is asked.
    #[default]
    Off,
    /// At most so long.
    Countdown(Millis),
    /// Until they are, or the host says.
    Untimed,
}
