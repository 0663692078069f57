//! Who is connected: the counts that the limits go by, and the way back to each tab's client.

use super::limits;
use super::messages::Hello;
use mio::Waker;
use nuggets_core::server::Address;
use nuggets_core::{Millis, Name};
use ratatui::layout::Rect;
use std::collections::HashMap;
use std::net::{IpAddr, SocketAddr, TcpStream};
use std::sync::{Arc, mpsc};

/// Counts a connection for as long as it is kept.
pub(super) type Ticket = Arc<()>;

/// A socket for a tab's client: its first, or one after a reload.
pub(super) struct Arrival {
    pub(super) stream: TcpStream,
    pub(super) ticket: Ticket,
    pub(super) area: Rect,
    pub(super) is_private: bool,
}

/// A browser's secret, and a tab's.
pub(super) type Key = ([u8; 16], [u8; 16]);

/// What a new tab's client is made from.
pub(super) struct Newcomer {
    pub(super) credential: [u8; 16],
    pub(super) arrivals: mpsc::Receiver<Arrival>,
}

struct Entry {
    machine: u32,
    name: Option<Name>,
    /// Tells apart the tabs of one browser that play under one name.
    slot: u8,
    arrivals: mpsc::Sender<Arrival>,
    /// `None` until its client is made.
    waker: Option<Arc<Waker>>,
}

pub(super) struct Sessions {
    per_address: u8,
    connections: Vec<(u32, Ticket)>,
    tabs: HashMap<Key, Entry>,
    joins: HashMap<u32, limits::Joins>,
    is_closed: bool,
}

/// An IPv6 machine has a whole /64.
fn machine(address: IpAddr) -> u32 {
    SocketAddr::new(address, 0).host()
}

impl Sessions {
    pub(super) fn new(per_address: u8) -> Self {
        Self {
            per_address,
            connections: Vec::new(),
            tabs: HashMap::new(),
            joins: HashMap::new(),
            is_closed: false,
        }
    }

    /// A proxy's connections are everyone's, so only their total is limited.
    pub(super) fn connect(
        &mut self,
        from: IpAddr,
        may_be_proxy: bool,
    ) -> Result<Ticket, &'static str> {
        self.connections.retain(|(_, ticket)| Arc::strong_count(ticket) > 1);
        let own = self.connections.iter().filter(|(other, _)| *other == machine(from)).count();
        if self.connections.len() >= limits::CONNECTIONS {
            return Err("The gateway has too many connections. Try again in a moment.");
        }
        if !may_be_proxy
            && own >= usize::from(self.per_address) + limits::SPARE_CONNECTIONS_AT_AN_ADDRESS
        {
            return Err("Your address has too many connections. Close some tabs.");
        }
        let ticket = Ticket::default();
        self.connections.push((machine(from), Arc::clone(&ticket)));
        Ok(ticket)
    }

    /// Hands the arrival to its tab's client. `None` if that is running already. The error is for
    /// the person.
    pub(super) fn join(
        &mut self,
        now: Millis,
        from: IpAddr,
        (hello, name): (&Hello, Option<&Name>),
        arrival: Arrival,
    ) -> Result<Option<Newcomer>, String> {
        if self.joins.len() >= 4 * limits::CONNECTIONS {
            self.joins.clear();
        }
        if !self.joins.entry(machine(from)).or_default().take(now) {
            return Err("Your address has joined too often. Wait a minute.".into());
        }
        let key = (hello.secret, hello.tab);
        if let Some(entry) = self.tabs.get(&key) {
            let _is_ending = entry.arrivals.send(arrival);
            entry.waker.iter().for_each(|waker| _ = waker.wake());
            return Ok(None);
        }
        if self.is_closed {
            return Err("The game has ended.".into());
        } else if self.tabs.len() >= limits::PLAYERS.into() {
            return Err(format!("The gateway is full: it takes {} browsers.", limits::PLAYERS));
        } else if self.tabs.values().filter(|it| it.machine == machine(from)).count()
            >= self.per_address.into()
        {
            return Err(format!(
                "The gateway takes {} browsers from one address, and yours has so many.",
                self.per_address
            ));
        }
        let is_taken = |slot: &u8| {
            let mut own = self.tabs.iter().filter(|((secret, _), _)| *secret == hello.secret);
            own.any(|(_, entry)| entry.name.as_ref() == name && entry.slot == *slot)
        };
        let slot = (0..limits::PLAYERS).find(|slot| !is_taken(slot)).unwrap_or_default();
        let (arrivals, receiver) = mpsc::channel();
        let _is_heard = arrivals.send(arrival);
        self.tabs.insert(
            key,
            Entry { machine: machine(from), name: name.cloned(), slot, arrivals, waker: None },
        );
        let credential = u128::from_le_bytes(hello.secret).wrapping_add(slot.into());
        Ok(Some(Newcomer { credential: credential.to_le_bytes(), arrivals: receiver }))
    }

    pub(super) fn set_waker(&mut self, key: &Key, waker: Arc<Waker>) {
        self.tabs.get_mut(key).into_iter().for_each(|entry| entry.waker = Some(Arc::clone(&waker)));
    }

    pub(super) fn remove(&mut self, key: &Key) {
        self.tabs.remove(key);
    }

    /// Has every client leave.
    pub(super) fn close(&mut self) {
        self.is_closed = true;
        self.tabs
            .values()
            .filter_map(|entry| entry.waker.as_ref())
            .for_each(|waker| _ = waker.wake());
    }

    pub(super) fn is_closed(&self) -> bool {
        self.is_closed
    }

    pub(super) fn is_empty(&self) -> bool {
        self.tabs.is_empty()
    }
}
