//! Stands between embassy-net and any Ethernet driver, to mend two habits of smoltcp's.
//!
//! smoltcp forgets a quiet machine after a minute, and then holds up every datagram until that
//! machine answers. So it is reminded of each client, with an ARP reply that no client has to send.
//!
//! It also drops a datagram without a word if it can't fragment it, or if the next overwrites its
//! fragments. So the server is told when the last frame of each has reached the driver.

use crate::frame::{self, EthernetAddress, Machine};
use crate::neighbours::Neighbours;
use core::cell::Cell;
use core::net::Ipv4Addr;
use core::task::Context;
use embassy_net::driver::{Capabilities, Driver, HardwareAddress, LinkState, RxToken, TxToken};
use embassy_sync::{blocking_mutex::raw::NoopRawMutex, signal::Signal};
use embassy_time::{Duration, Instant};

/// Half of the time for which smoltcp trusts what it knows.
const BETWEEN_REMINDERS: Duration = Duration::from_secs(30);

const _: () = assert!(embassy_smoltcp::config::IFACE_NEIGHBOR_CACHE_COUNT > Neighbours::CAPACITY);

/// What a [`Watchful`] driver and the server share.
pub struct Watch {
    pub(crate) port: u16,
    /// Raised when a datagram from the port has gone to the driver, whole.
    pub(crate) sent: Signal<NoopRawMutex, ()>,
    /// About how many datagrams are in the socket, which embassy-net doesn't tell.
    pub(crate) waiting: Cell<usize>,
    /// The server's address, until the LAN has been told of it. Another machine may have had it.
    pub(crate) unannounced: Cell<Option<Ipv4Addr>>,
}

impl Watch {
    pub const fn new(port: u16) -> Self {
        Self { port, sent: Signal::new(), waiting: Cell::new(0), unannounced: Cell::new(None) }
    }
}

struct Clients {
    neighbours: Neighbours,
    /// The address that they write to.
    server: Ipv4Addr,
    /// How many of the most recent smoltcp has yet to be reminded of.
    untold: usize,
}

/// The driver to give to `embassy_net::new`.
pub struct Watchful<'w, D> {
    driver: D,
    watch: &'w Watch,
    clients: Clients,
    remind_at: Instant,
}

impl<'w, D: Driver> Watchful<'w, D> {
    pub fn new(driver: D, watch: &'w Watch) -> Self {
        let clients =
            Clients { neighbours: Neighbours::new(), server: Ipv4Addr::UNSPECIFIED, untold: 0 };
        Self { driver, watch, clients, remind_at: Instant::MIN }
    }
}

impl<D: Driver> Driver for Watchful<'_, D> {
    type RxToken<'a>
        = Arrival<'a, D::RxToken<'a>>
    where
        Self: 'a;
    type TxToken<'a>
        = Departure<'a, D::TxToken<'a>>
    where
        Self: 'a;

    /// smoltcp takes in all that has arrived before it sends, so reminders need no timer.
    fn receive(&mut self, cx: &mut Context) -> Option<(Self::RxToken<'_>, Self::TxToken<'_>)> {
        let Self { driver, watch, clients, remind_at } = self;
        let HardwareAddress::Ethernet(mac) = driver.hardware_address() else {
            panic!("the driver is not for Ethernet")
        };
        let me = |ip| Machine { mac: EthernetAddress(mac), ip };
        if let Some(ip) = watch.unannounced.get() {
            let everyone = Machine { mac: EthernetAddress::BROADCAST, ip };
            let announce = |bytes: &mut [u8]| frame::emit_is_at(me(ip), everyone, bytes);
            driver.transmit(cx)?.consume(frame::ARP_BYTES, announce);
            watch.unannounced.set(None);
        }
        let known = clients.neighbours.as_slice();
        if Instant::now() >= *remind_at {
            clients.untold = known.len();
            *remind_at = Instant::now() + BETWEEN_REMINDERS;
        }
        if clients.untold > 0 {
            let reply = Departure { token: driver.transmit(cx)?, watch };
            let from = known[known.len() - clients.untold];
            clients.untold -= 1;
            return Some((Arrival(Source::Reminder { from, to: me(clients.server) }), reply));
        }
        let (token, reply) = driver.receive(cx)?;
        let arrival = Arrival(Source::Wire { token, watch, clients });
        Some((arrival, Departure { token: reply, watch }))
    }

    fn transmit(&mut self, cx: &mut Context) -> Option<Self::TxToken<'_>> {
        Some(Departure { token: self.driver.transmit(cx)?, watch: self.watch })
    }

    fn link_state(&mut self, cx: &mut Context) -> LinkState {
        self.driver.link_state(cx)
    }

    fn capabilities(&self) -> Capabilities {
        self.driver.capabilities()
    }

    fn hardware_address(&self) -> HardwareAddress {
        self.driver.hardware_address()
    }
}

/// A frame on its way in.
pub struct Arrival<'a, T>(Source<'a, T>);

enum Source<'a, T> {
    Wire { token: T, watch: &'a Watch, clients: &'a mut Clients },
    Reminder { from: Machine, to: Machine },
}

impl<T: RxToken> RxToken for Arrival<'_, T> {
    fn consume<R, F: FnOnce(&mut [u8]) -> R>(self, read: F) -> R {
        match self.0 {
            Source::Wire { token, watch, clients } => token.consume(|bytes| {
                if let Some((from, to)) = frame::datagram_ends(bytes)
                    && to.port() == watch.port
                {
                    watch.waiting.update(|count| count + 1);
                    clients.server = *to.ip();
                    clients.untold = usize::from(clients.neighbours.learn(from));
                }
                read(bytes)
            }),
            Source::Reminder { from, to } => {
                let mut bytes = [0; frame::ARP_BYTES];
                frame::emit_is_at(from, to, &mut bytes);
                read(&mut bytes)
            }
        }
    }
}

/// A frame on its way out.
pub struct Departure<'a, T> {
    token: T,
    watch: &'a Watch,
}

impl<T: TxToken> TxToken for Departure<'_, T> {
    fn consume<R, F: FnOnce(&mut [u8]) -> R>(self, len: usize, write: F) -> R {
        self.token.consume(len, |bytes| {
            let result = write(bytes);
            if frame::ends_datagram_from(self.watch.port, bytes) {
                self.watch.sent.signal(());
            }
            result
        })
    }
}
