//! Carries datagrams between the core's client and a server, at whichever address answers.

mod link;
mod server;

pub(crate) use server::{Server, address_for_friends};

use crate::app::LinkStatus;
use crate::credential::Credential;
use anyhow::{Result, bail};
use link::Link;
use mio::{Events, Poll, Token, Waker};
use nuggets_core::client::Phase;
use nuggets_core::{Client, MAX_DATAGRAM, Millis, Name};
use nuggets_desktop::Clock;
use nuggets_desktop::cli::password;
use nuggets_desktop::random::random_bytes;
use nuggets_session::{Channel, Password};
use std::collections::VecDeque;
use std::fmt;
use std::io::{self, ErrorKind};
use std::net::SocketAddr;
use std::sync::Arc;

/// With a second for saying goodbye, this keeps a failure within ten seconds.
const GIVE_UP_MS: Millis = 8600;
/// An address that is silent for this long is joined by the next.
const NEXT_ADDRESS_MS: Millis = 1000;
const NEW_ROUTE_MS: Millis = 2000;

/// What it takes to offer a private session, with the sync protocol inside.
struct Offer {
    credential: nuggets_session::Credential,
    nonce: [u8; 8],
    challenge: [u8; 8],
    password: Option<Password>,
}

impl Offer {
    fn new(kept: Option<&Credential>, password: Option<Password>) -> Result<Self> {
        let credential = match kept {
            Some(kept) => nuggets_session::Credential::kept(kept.secret),
            None => nuggets_session::Credential::guest(random_bytes()?),
        };
        Ok(Self { credential, nonce: random_bytes()?, challenge: random_bytes()?, password })
    }
}

/// Dropping it leaves the game, so the server is told even after an error or a panic.
pub(crate) struct Connection {
    server_name: String,
    name: Option<Name>,
    /// `None` to speak only the classic protocol.
    offer: Option<Offer>,
    wants_lobby: bool,
    /// Holds the credential's lock.
    _credential: Option<Credential>,
    /// The first is the one that counts. Any others are being tried, or being left.
    links: Vec<Link>,
    untried: VecDeque<SocketAddr>,
    next_try_at: Millis,
    /// `None` once an address has answered.
    give_up_at: Option<Millis>,
    route_checked_at: Millis,
    has_unread: bool,
    poll: Poll,
    waker: Arc<Waker>,
    clock: Clock,
    buffer: Vec<u8>,
}

impl Connection {
    /// Sends nothing until the first [`Self::exchange`].
    pub(crate) fn new(
        server: Server,
        name: Option<Name>,
        offers_sync: bool,
        credential: Option<Credential>,
    ) -> Result<Self> {
        Self::with_password(server, name, offers_sync, credential, password())
    }

    /// With a password that isn't this process's own.
    pub(crate) fn with_password(
        server: Server,
        name: Option<Name>,
        offers_sync: bool,
        credential: Option<Credential>,
        password: Option<Password>,
    ) -> Result<Self> {
        let poll = Poll::new()?;
        let mut connection = Self {
            server_name: server.name,
            name,
            offer: if offers_sync {
                Some(Offer::new(credential.as_ref(), password)?)
            } else {
                None
            },
            wants_lobby: false,
            _credential: credential,
            links: Vec::new(),
            untried: server.addresses.into(),
            next_try_at: 0,
            give_up_at: Some(GIVE_UP_MS.saturating_sub(server.look_up_time.as_millis() as Millis)),
            route_checked_at: 0,
            has_unread: false,
            waker: Arc::new(Waker::new(poll.registry(), Token(1))?),
            poll,
            clock: Clock::default(),
            buffer: vec![0; MAX_DATAGRAM + 1],
        };
        if let Err(error) = connection.try_next_address() {
            bail!(explain(&error, &connection.server_name).to_string());
        }
        Ok(connection)
    }

    /// For a person, who can chat and say when they are ready. Call it before the first exchange.
    pub(crate) fn enter_lobby(&mut self) {
        self.wants_lobby = self.offer.is_some();
        if self.wants_lobby {
            self.client_mut().enter_lobby();
        }
    }

    /// Ends a [`Self::wait`] from another thread.
    pub(crate) fn waker(&self) -> Arc<Waker> {
        Arc::clone(&self.waker)
    }

    /// For another socket whose news is to end a [`Self::wait`].
    #[cfg(feature = "web")]
    pub(crate) fn registry(&self) -> &mio::Registry {
        self.poll.registry()
    }

    pub(crate) fn now(&self) -> Millis {
        self.clock.now()
    }

    pub(crate) fn client(&self) -> &Client {
        &self.links[0].client
    }

    pub(crate) fn client_mut(&mut self) -> &mut Client {
        &mut self.links[0].client
    }

    pub(crate) fn is_spectator(&self) -> bool {
        self.name.is_none()
    }

    /// Why no datagram gets through, if the system has said.
    fn trouble(&self) -> Option<Trouble> {
        if self.links.iter().any(|link| link.trouble.is_none() && !has_ended(link)) {
            return None;
        }
        Some(explain(self.links[0].trouble.as_ref()?, &self.server_name))
    }

    pub(crate) fn status(&self) -> LinkStatus {
        let trouble = self.trouble().map(|trouble| trouble.cause);
        let is_private = self.links[0].channel.is_private();
        LinkStatus { server_name: self.server_name.clone(), trouble, is_private }
    }

    pub(crate) fn leave(&mut self) {
        let now = self.now();
        self.give_up_at = None;
        self.untried.clear();
        self.links.iter_mut().for_each(|link| link.client.leave(now));
    }

    /// Asks the same address for a seat as a newcomer, as a classic client must for each round.
    pub(crate) fn call_again(&mut self) {
        self.give_up_at = Some(self.now() + GIVE_UP_MS);
        let link = self.links.swap_remove(0);
        self.links.clear();
        self.call(link);
    }

    fn call(&mut self, mut link: Link) {
        let (now, name, client) = (self.now(), self.name.clone(), &mut link.client);
        match &self.offer {
            Some(offer) => {
                client.call_with_offer(now, name, offer.nonce);
                if self.wants_lobby {
                    client.enter_lobby();
                }
                link.channel =
                    Channel::new(offer.credential.clone(), offer.password.clone(), offer.challenge);
            }
            None => client.call(now, name),
        }
        client.stop_calling_at(self.give_up_at.unwrap_or(now));
        self.links.push(link);
    }

    /// Fails if no address that is left can even be sent to.
    fn try_next_address(&mut self) -> io::Result<()> {
        let mut result = Ok(());
        while let Some(address) = self.untried.pop_front() {
            result = Link::open(address, self.poll.registry()).map(|link| self.call(link));
            if result.is_ok() {
                let left = self.give_up_at.unwrap_or(0).saturating_sub(self.now());
                let share = left / (self.untried.len() as Millis + 2);
                self.next_try_at = self.now() + share.min(NEXT_ADDRESS_MS);
                break;
            }
        }
        result
    }

    /// Takes in what has come, and sends what is due.
    pub(crate) fn exchange(&mut self) -> Result<()> {
        let now = self.now();
        self.has_unread = false;
        for link in &mut self.links {
            self.has_unread |= link.receive(now, &mut self.buffer);
        }
        let chosen = self.choose_address(now);
        if self.client().out_of_contact(now).is_some()
            && now >= self.route_checked_at + NEW_ROUTE_MS
        {
            self.route_checked_at = now;
            let _no_route_yet = self.links[0].follow_new_route(self.poll.registry());
        }
        let now = self.now();
        self.links.iter_mut().try_for_each(|link| link.transmit(now))?;
        chosen
    }

    /// The first address to answer wins. The others may have taken the call, so they are left.
    fn choose_address(&mut self, now: Millis) -> Result<()> {
        let Some(give_up_at) = self.give_up_at else { return Ok(()) };
        if now >= give_up_at {
            bail!(self.trouble().map(|trouble| trouble.to_string()).unwrap_or(format!(
                "no answer from {}; check the host and the port, that the server is running, and that no firewall blocks UDP",
                self.server_name
            )));
        } else if let Some(winner) =
            self.links.iter().position(|link| link.client.phase() != Phase::Calling)
        {
            self.links.swap(0, winner);
            self.links.iter_mut().skip(1).for_each(|link| link.client.leave(now));
            self.untried.clear();
            self.give_up_at = None;
        } else if now >= self.next_try_at || self.trouble().is_some() {
            let _others_remain = self.try_next_address();
        }
        Ok(())
    }

    /// Sleeps until a datagram, a wake, a timer of its own, or `deadline`.
    pub(crate) fn wait(&mut self, deadline: Option<Millis>) -> Result<()> {
        let now = self.now();
        let timers = self.links.iter().filter_map(|link| link.channel.poll_at(now, &link.client));
        let next_try = (!self.untried.is_empty()).then_some(self.next_try_at);
        let others = [deadline, next_try, self.has_unread.then_some(now)];
        let deadline = timers.chain(others.into_iter().flatten()).min();
        match self.clock.nap(deadline, |nap| self.poll.poll(&mut Events::with_capacity(8), nap)) {
            Err(error) if error.kind() != ErrorKind::Interrupted => Err(error.into()),
            _ => Ok(()),
        }
    }

    pub(crate) fn exchange_until(&mut self, is_reached: impl Fn(&Self) -> bool) -> Result<()> {
        loop {
            self.exchange()?;
            if is_reached(self) {
                return Ok(());
            }
            self.wait(None)?;
        }
    }
}

fn has_ended(link: &Link) -> bool {
    matches!(link.client.phase(), Phase::Ended(_))
}

/// A failure to reach the server, in words.
pub(crate) struct Trouble {
    cause: String,
    advice: &'static str,
}

impl fmt::Display for Trouble {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}; {}", self.cause, self.advice)
    }
}

pub(crate) fn explain(error: &io::Error, server: &str) -> Trouble {
    match error.kind() {
        // Windows reports a closed port as a reset.
        ErrorKind::ConnectionRefused | ErrorKind::ConnectionReset => Trouble {
            cause: format!("nothing is listening at {server}"),
            advice: "check that the server is running, and the port that it printed",
        },
        ErrorKind::PermissionDenied => Trouble {
            cause: format!("a firewall refuses to send to {server}: {error}"),
            advice: "allow UDP to that port",
        },
        _ => Trouble {
            cause: format!("can't reach {server}: {error}"),
            advice: "check the network, and that no firewall rejects UDP",
        },
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        if !self.links.is_empty() {
            self.leave();
            let _ = self.exchange_until(|this| this.links.iter().all(has_ended));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::net::UdpSocket;
    use std::time::Duration;

    fn listener() -> UdpSocket {
        let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
        socket.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
        socket
    }

    fn hear(socket: &UdpSocket, wanted: &[u8]) -> SocketAddr {
        let mut buffer = [0; 99];
        loop {
            let (len, from) = socket.recv_from(&mut buffer).unwrap();
            if buffer[..len] == *wanted {
                return from;
            }
        }
    }

    fn calling(addresses: Vec<SocketAddr>) -> Connection {
        let server = Server { name: "test".into(), addresses, look_up_time: Duration::ZERO };
        Connection::new(server, Name::new(b"Ada"), false, None).unwrap()
    }

    #[test]
    fn it_tries_every_address_and_leaves_the_one_that_was_too_slow() {
        let (closed, slow, quick) = (listener().local_addr().unwrap(), listener(), listener());
        let mut connection =
            calling(vec![closed, slow.local_addr().unwrap(), quick.local_addr().unwrap()]);
        let server =
            std::thread::spawn(move || quick.send_to(b"OK C", hear(&quick, b"PLAY Ada")).unwrap());
        connection.exchange_until(|it| it.client().phase() == Phase::Playing).unwrap();
        server.join().unwrap();
        assert_eq!(connection.client().view().letter().unwrap().to_char(), 'C');
        assert_eq!(hear(&slow, b"PLAY Ada"), hear(&slow, b"KEY Q"));
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn only_a_closed_port_is_reported_as_nothing_listening() {
        use nix::errno::Errno::{EACCES, ECONNREFUSED, EHOSTUNREACH, EPERM};
        let starts = [ECONNREFUSED, EPERM, EACCES, EHOSTUNREACH]
            .map(|errno| explain(&errno.into(), "it").cause[..18].to_owned());
        let firewall = "a firewall refuses";
        assert_eq!(starts, ["nothing is listeni", firewall, firewall, "can't reach it: No"]);
    }

    #[test]
    fn a_panic_still_tells_the_server() {
        let server = listener();
        let mut connection = calling(vec![server.local_addr().unwrap()]);
        let player = std::thread::spawn(move || {
            connection.exchange_until(|it| it.client().phase() == Phase::Playing).unwrap();
            panic!("on purpose");
        });
        let from = hear(&server, b"PLAY Ada");
        server.send_to(b"OK A", from).unwrap();
        assert_eq!(hear(&server, b"KEY Q"), from);
        assert!(player.join().is_err());
    }
}
