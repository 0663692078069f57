//! `nuggets find`: the games that are advertised on the local network.

use crate::console::{print_lines, warn};
use crate::status;
use anyhow::{Context, Result, ensure};
use if_addrs::{IfAddr, Interface};
use mdns_sd::{ResolvedService, ScopedIp, ServiceDaemon, ServiceEvent};
use nuggets_core::status::Status;
use nuggets_core::{MAX_DATAGRAM, Name};
use nuggets_desktop::printable;
use nuggets_server::SERVICE_TYPE;
use std::collections::BTreeMap;
use std::net::{IpAddr, SocketAddr, SocketAddrV6};
use std::process::ExitCode;
use std::time::{Duration, Instant};

const MOST_GAMES: usize = 64;
/// How often a game is asked for its status, at its addresses in turn.
const ATTEMPTS: usize = 3;

struct Game {
    title: Option<Name>,
    /// The best first, and never empty.
    addresses: Vec<SocketAddr>,
}

pub(crate) fn run(seconds: u8) -> Result<ExitCode> {
    let games = listen(Duration::from_secs(seconds.into())).context("can't look for games")?;
    ensure!(
        !games.is_empty(),
        "no game answered in {seconds} s; a server is found only if it has --advertise"
    );
    let nonce = nuggets_desktop::random::random_bytes()?;
    let mut entries: Vec<_> = std::thread::scope(|scope| {
        let asking: Vec<_> = games.iter().map(|game| scope.spawn(|| game.entry(nonce))).collect();
        asking.into_iter().flat_map(|thread| thread.join()).collect()
    });
    entries.sort();
    print_lines(&entries.join("\n"));
    Ok(ExitCode::SUCCESS)
}

fn listen(time: Duration) -> Result<Vec<Game>> {
    let (deadline, interfaces) = (Instant::now() + time, if_addrs::get_if_addrs()?);
    let daemon = ServiceDaemon::new()?;
    let (events, mut games, mut has_more) = (daemon.browse(SERVICE_TYPE)?, BTreeMap::new(), false);
    // The channel gives what it holds even when it is too late, and a flood would keep it filled.
    while Instant::now() < deadline
        && let Ok(event) = events.recv_deadline(deadline)
    {
        match event {
            ServiceEvent::ServiceResolved(service) => match Game::of(&service, &interfaces) {
                Some(game) if games.len() < MOST_GAMES || games.contains_key(&service.fullname) => {
                    games.insert(service.fullname, game);
                }
                game => has_more |= game.is_some(),
            },
            ServiceEvent::ServiceRemoved(_, name) => _ = games.remove(&name),
            _ => {}
        }
    }
    let _ = daemon.shutdown();
    if has_more {
        warn(&format!("there are more games than the {MOST_GAMES} that are listed"));
    }
    Ok(games.into_values().collect())
}

impl Game {
    fn of(service: &ResolvedService, interfaces: &[Interface]) -> Option<Self> {
        let on_link = |address| on_link(address, service.port, interfaces);
        let mut addresses: Vec<_> = service.addresses.iter().filter_map(on_link).collect();
        // One that friends can use too, and then one that is short.
        addresses.sort_by_key(|address| (address.ip().is_loopback(), *address));
        let title = service.get_property_val("title").flatten().and_then(Name::new);
        (!addresses.is_empty() && service.port > 0).then_some(Self { title, addresses })
    }

    /// How the game stands, and the command that joins it at an address which answers.
    fn entry(&self, nonce: [u8; 8]) -> String {
        let mut reply = vec![0; MAX_DATAGRAM];
        let answer = self.addresses.iter().cycle().take(ATTEMPTS).find_map(|address| {
            let len = status::ask(*address, &Status::request(nonce), &mut reply).ok()?;
            Some((*address, describe(&Status::parse(nonce, &reply[..len])?)))
        });
        let silence = "it doesn't answer; a firewall may be closing its port";
        let (address, state) = answer.unwrap_or((self.addresses[0], silence.into()));
        let host = match address {
            SocketAddr::V6(it) if it.scope_id() != 0 => format!("{}%{}", it.ip(), it.scope_id()),
            _ => address.ip().to_string(),
        };
        let title = printable(self.title.as_ref().map_or("Nuggets", Name::as_str));
        format!("{title}: {state}\n    nuggets {host} {} NAME", address.port())
    }
}

/// Anyone can advertise any address, so only one on the link that it was heard on is believed.
fn on_link(address: &ScopedIp, port: u16, interfaces: &[Interface]) -> Option<SocketAddr> {
    let (heard_on, socket) = match address {
        ScopedIp::V4(ip) => (ip.interface_ids(), SocketAddr::from((*ip.addr(), port))),
        ScopedIp::V6(ip) if ip.addr().is_unicast_link_local() => {
            return Some(SocketAddrV6::new(*ip.addr(), port, 0, ip.scope_id().index).into());
        }
        ScopedIp::V6(ip) => (std::slice::from_ref(ip.scope_id()), (*ip.addr(), port).into()),
        _ => return None,
    };
    let is_heard_on = |own: &&Interface| heard_on.iter().any(|id| Some(id.index) == own.index);
    let shares_subnet = |own: &Interface| match (&own.addr, socket.ip()) {
        (IfAddr::V4(own), IpAddr::V4(ip)) => own.ip & own.netmask == ip & own.netmask,
        (IfAddr::V6(own), IpAddr::V6(ip)) => own.ip & own.netmask == ip & own.netmask,
        _ => false,
    };
    interfaces.iter().filter(is_heard_on).any(shares_subnet).then_some(socket)
}

fn describe(status: &Status<'_>) -> String {
    let people = status.players().filter(|player| player.is_playing && !player.is_bot).count();
    let who = match people {
        _ if status.has_password => "needs a password".into(),
        0 => "nobody playing".into(),
        _ => format!("{people} playing"),
    };
    format!("round {}{}, {who}", status.round, status::on_map(status))
}

#[cfg(test)]
mod tests {
    use super::*;
    use mdns_sd::{InterfaceId, ScopedIpV4};

    #[test]
    fn an_address_counts_only_on_the_link_where_it_was_heard() {
        let interfaces = if_addrs::get_if_addrs().unwrap();
        let loopback = interfaces.iter().find(|it| it.is_loopback()).unwrap().index.unwrap();
        let counts = |address: [u8; 4], index| {
            let heard = ScopedIpV4::new(address.into(), InterfaceId { name: String::new(), index });
            on_link(&ScopedIp::V4(heard), 7777, &interfaces).is_some()
        };
        assert!(counts([127, 0, 0, 2], loopback));
        assert!(!counts([127, 0, 0, 1], loopback + 1) && !counts([192, 0, 2, 1], loopback));
    }
}
