//! Looks up a server's addresses.

use anyhow::{Result, anyhow, bail};
use std::net::{IpAddr, Ipv4Addr, SocketAddr, ToSocketAddrs};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

/// A look-up this quick needs no word.
const QUIET_LOOK_UP: Duration = Duration::from_millis(300);
const LONGEST_LOOK_UP: Duration = Duration::from_secs(6);

#[derive(Clone)]
pub(crate) struct Server {
    /// For people.
    pub(crate) name: String,
    pub(crate) addresses: Vec<SocketAddr>,
    /// Counts against the time allowed for connecting.
    pub(super) look_up_time: Duration,
}

impl Server {
    pub(crate) fn loopback(port: u16) -> Self {
        let addresses = vec![(Ipv4Addr::LOCALHOST, port).into()];
        Self { name: "your own game".into(), addresses, look_up_time: Duration::ZERO }
    }

    pub(crate) fn find(host: &str, port: u16) -> Result<Self> {
        let (start, (found, answer)) = (Instant::now(), mpsc::channel());
        let bare = host.trim_start_matches('[').trim_end_matches(']').to_owned();
        // The system's look-up has no time limit, and can't be stopped.
        std::thread::spawn(move || found.send((bare, port).to_socket_addrs()));
        let answer = answer.recv_timeout(QUIET_LOOK_UP).or_else(|_: RecvTimeoutError| {
            crate::console::warn(&format!("looking up {host}..."));
            answer.recv_timeout(LONGEST_LOOK_UP)
        });
        let advice = "check its spelling, and this machine's network";
        let answer =
            answer.map_err(|_| anyhow!("no answer to the look-up of \"{host}\"; {advice}"))?;
        let mut addresses = Vec::new();
        for address in answer.into_iter().flatten() {
            if !addresses.contains(&address) {
                addresses.push(address);
            }
        }
        if addresses.is_empty() {
            bail!("can't find the host \"{host}\"; {advice}");
        }
        let name = format!("{} port {port}", nuggets_desktop::printable(host));
        Ok(Self { name, addresses, look_up_time: start.elapsed() })
    }
}

/// The address that others on the network most likely reach this machine at.
pub(crate) fn address_for_friends() -> IpAddr {
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default().into_iter();
    let usable = interfaces.filter(|at| !at.is_loopback() && !at.is_link_local());
    let best = usable.min_by_key(|at| (!at.is_oper_up(), at.ip().is_ipv6()));
    best.map_or(Ipv4Addr::LOCALHOST.into(), |at| at.ip())
}
