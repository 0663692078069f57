//! Carries datagrams between the core's client and a server, at whichever address answers.

mod link;
mod server;

pub(crate) use server::Server;

use anyhow::{Result, bail};
use link::Link;
use mio::{Events, Poll, Token, Waker};
use nuggets_core::client::Phase;
use nuggets_core::{Client, MAX_DATAGRAM, Millis, Name};
use nuggets_server::internal::{Clock, plain, random_bytes};
use std::collections::VecDeque;
use std::io::ErrorKind;
use std::net::SocketAddr;
use std::sync::Arc;

/// With a second for saying goodbye, this keeps a failure within ten seconds.
const GIVE_UP_MS: Millis = 8600;
/// An address that is silent for this long is joined by the next.
const NEXT_ADDRESS_MS: Millis = 1000;
const NEW_ROUTE_MS: Millis = 2000;
const SUMMARY_MS: Millis = 3000;

pub(crate) const SUMMARY_LOST: &str =
    "GAME OVER: all the gold is taken, but the summary never came.";

/// Dropping it leaves the game, so the server is told even after an error or a panic.
pub(crate) struct Connection {
    pub(crate) server_name: String,
    name: Option<Name>,
    /// The nonce to offer the sync protocol with.
    offer: Option<[u8; 8]>,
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
    pub(crate) fn new(server: Server, name: Option<Name>, offers_sync: bool) -> Result<Self> {
        let poll = Poll::new()?;
        let mut connection = Self {
            server_name: server.name,
            name,
            offer: offers_sync.then(random_bytes).transpose()?,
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
            bail!("can't reach {}: {}", connection.server_name, plain(&error));
        }
        Ok(connection)
    }

    /// Ends a [`Self::wait`] from another thread.
    pub(crate) fn waker(&self) -> Arc<Waker> {
        Arc::clone(&self.waker)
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

    /// Whether the system says that nothing listens at the server's address.
    pub(crate) fn is_refused(&self) -> bool {
        self.links.iter().all(|link| link.is_refused || link.is_done()) && self.links[0].is_refused
    }

    pub(crate) fn heard_at(&self) -> Millis {
        self.links[0].heard_at
    }

    /// With no gold left, when to stop waiting for a classic summary, which is sent only once.
    pub(crate) fn summary_deadline(&self) -> Option<Millis> {
        let (client, view) = (self.client(), self.client().view());
        let is_over = !client.is_synced() && view.unclaimed() == Some(0);
        (is_over && client.phase() == Phase::Playing).then_some(self.heard_at() + SUMMARY_MS)
    }

    /// Whether the client has ended, or is leaving a server that isn't there.
    pub(crate) fn is_done(&self) -> bool {
        self.links[0].is_done()
    }

    pub(crate) fn leave(&mut self) {
        let now = self.now();
        self.give_up_at = None;
        self.untried.clear();
        self.links.iter_mut().for_each(|link| link.client.leave(now));
    }

    /// Makes the next [`Self::call_again`] that of a newcomer.
    pub(crate) fn renew_offer(&mut self) -> Result<()> {
        self.offer = Some(random_bytes()?);
        Ok(())
    }

    /// Asks the same address for a seat in its next round.
    pub(crate) fn call_again(&mut self) {
        self.call(0);
    }

    fn call(&mut self, link: usize) {
        let (now, name, client) = (self.now(), self.name.clone(), &mut self.links[link].client);
        match self.offer {
            Some(nonce) => client.call_with_offer(now, name, nonce),
            None => client.call(now, name),
        }
    }

    /// Fails if no address that is left can even be sent to.
    fn try_next_address(&mut self) -> std::io::Result<()> {
        let mut result = Ok(());
        while let Some(address) = self.untried.pop_front() {
            result = Link::open(address, self.poll.registry()).map(|link| self.links.push(link));
            if result.is_ok() {
                self.call(self.links.len() - 1);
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
        self.links.iter_mut().for_each(|link| link.transmit(now));
        chosen
    }

    /// The first address to answer wins. The others may have taken the call, so they are left.
    fn choose_address(&mut self, now: Millis) -> Result<()> {
        let Some(give_up_at) = self.give_up_at else { return Ok(()) };
        if let Some(winner) =
            self.links.iter().position(|link| link.client.phase() != Phase::Calling)
        {
            self.links.swap(0, winner);
            self.links.iter_mut().skip(1).for_each(|link| link.client.leave(now));
            self.untried.clear();
            self.give_up_at = None;
        } else if now >= give_up_at {
            let name = &self.server_name;
            if self.is_refused() {
                bail!(
                    "nothing is listening at {name}; check that the server is running, and the port that it printed"
                );
            }
            bail!(
                "no answer from {name}; check the host and the port, that the server is running, and that no firewall blocks UDP"
            );
        } else if now >= self.next_try_at || self.is_refused() {
            let _others_remain = self.try_next_address();
        }
        Ok(())
    }

    /// Sleeps until a datagram, a wake, a timer of its own, or `deadline`.
    pub(crate) fn wait(&mut self, deadline: Option<Millis>) -> Result<()> {
        let now = self.now();
        let timers = self.links.iter().filter_map(|link| link.client.poll_at(now));
        let next_try = (!self.untried.is_empty()).then_some(self.next_try_at);
        let others = [deadline, self.give_up_at, next_try, self.has_unread.then_some(now)];
        let deadline = timers.chain(others.into_iter().flatten()).min();
        match self.clock.nap(deadline, |nap| self.poll.poll(&mut Events::with_capacity(8), nap)) {
            Err(error) if error.kind() != ErrorKind::Interrupted => Err(error.into()),
            _ => Ok(()),
        }
    }

    /// Returns when the client has a seat, or has been refused one.
    pub(crate) fn join_now(&mut self) -> Result<()> {
        self.exchange_until(|this| {
            !matches!(this.client().phase(), Phase::Calling | Phase::Joining)
        })
    }

    fn exchange_until(&mut self, is_reached: impl Fn(&Self) -> bool) -> Result<()> {
        loop {
            self.exchange()?;
            if is_reached(self) {
                return Ok(());
            }
            self.wait(None)?;
        }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        if !self.links.is_empty() {
            self.leave();
            let _ = self.exchange_until(|this| this.links.iter().all(Link::is_done));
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
        Connection::new(server, Name::new(b"Ada"), false).unwrap()
    }

    #[test]
    fn it_tries_every_address_and_leaves_the_one_that_was_too_slow() {
        let (closed, slow, quick) = (listener().local_addr().unwrap(), listener(), listener());
        let mut connection =
            calling(vec![closed, slow.local_addr().unwrap(), quick.local_addr().unwrap()]);
        let server =
            std::thread::spawn(move || quick.send_to(b"OK C", hear(&quick, b"PLAY Ada")).unwrap());
        connection.join_now().unwrap();
        server.join().unwrap();
        assert_eq!(connection.client().view().letter().unwrap().to_char(), 'C');
        assert_eq!(hear(&slow, b"PLAY Ada"), hear(&slow, b"KEY Q"));
    }

    #[test]
    fn a_panic_still_tells_the_server() {
        let server = listener();
        let mut connection = calling(vec![server.local_addr().unwrap()]);
        let player = std::thread::spawn(move || {
            connection.join_now().unwrap();
            panic!("on purpose");
        });
        let from = hear(&server, b"PLAY Ada");
        server.send_to(b"OK A", from).unwrap();
        assert_eq!(hear(&server, b"KEY Q"), from);
        assert!(player.join().is_err());
    }
}
