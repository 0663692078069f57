//! Tells the local network of this server, by multicast DNS, for `nuggets find`.

use anyhow::{Context, Result};
use mdns_sd::{IfKind, ServiceDaemon, ServiceInfo};
use nuggets_desktop::random::random_bytes;
use std::net::IpAddr;
use std::time::Duration;

/// The DNS-SD type under which a server advertises its game.
pub const SERVICE_TYPE: &str = "_nuggets._udp.local.";
/// As long as a player's name, since `find` cleans it as one.
const TITLE_BYTES: usize = 50;
const GOODBYE_PATIENCE: Duration = Duration::from_secs(2);

/// Checks an advert's title, for clap.
///
/// # Errors
/// If it is too long.
pub fn parse_title(text: &str) -> Result<String, String> {
    if text.len() > TITLE_BYTES {
        return Err(format!("a title is at most {TITLE_BYTES} bytes"));
    }
    Ok(text.into())
}

/// Lets `nuggets find` list a game. A thread answers until this is dropped, which withdraws it.
pub struct Advert(ServiceDaemon);

impl std::fmt::Debug for Advert {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Advert").finish_non_exhaustive()
    }
}

impl Advert {
    /// `bind` is the address that the server listens on, if not all.
    ///
    /// # Errors
    /// If multicast DNS can't be started.
    pub fn publish(title: &str, bind: Option<IpAddr>, port: u16) -> Result<Self> {
        // A name of its own, so it clashes neither with another game nor with the machine's.
        let label = format!("nuggets-{:08x}", u32::from_le_bytes(random_bytes()?));
        Self::register(&label, title, bind, port).context("can't advertise the game")
    }

    fn register(
        label: &str,
        title: &str,
        bind: Option<IpAddr>,
        port: u16,
    ) -> mdns_sd::Result<Self> {
        let (host, properties) = (format!("{label}.local."), [("title", title)]);
        let mut service = ServiceInfo::new(SERVICE_TYPE, label, &host, (), port, &properties[..])?;
        service.set_interfaces(vec![match bind.map(|address| address.to_canonical()) {
            Some(address) if !address.is_unspecified() => IfKind::Addr(address),
            Some(IpAddr::V4(_)) => IfKind::IPv4,
            _ => IfKind::All,
        }]);
        let advert = Self(ServiceDaemon::new()?);
        advert.0.register(service.enable_addr_auto())?;
        Ok(advert)
    }
}

impl Drop for Advert {
    fn drop(&mut self) {
        if let Ok(said_goodbye) = self.0.shutdown() {
            let _ = said_goodbye.recv_timeout(GOODBYE_PATIENCE);
        }
    }
}
