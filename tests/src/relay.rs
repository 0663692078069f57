//! A bad network on loopback, between one client and a server.

use crate::Dice;
use nuggets_core::MAX_DATAGRAM;
use rand::{RngExt, SeedableRng};
use std::collections::BinaryHeap;
use std::net::{Ipv4Addr, UdpSocket};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// What happens to each datagram, either way.
#[derive(Clone, Copy, Debug, Default)]
pub struct Weather {
    pub loss: f64,
    pub duplication: f64,
    /// Each copy is delayed by up to this, on its own, which also reorders them.
    pub delay_ms: u64,
}

impl Weather {
    /// The delay of each copy that arrives.
    pub fn copies(self, dice: &mut Dice) -> Vec<u64> {
        let copies = if dice.random_bool(self.loss) {
            0
        } else {
            1 + usize::from(dice.random_bool(self.duplication))
        };
        (0..copies).map(|_| dice.random_range(0..=self.delay_ms)).collect()
    }
}

#[derive(Default)]
struct Switches {
    is_down: AtomicBool,
    must_move: AtomicBool,
    must_stop: AtomicBool,
    lost: AtomicUsize,
    longest: AtomicUsize,
}

/// Dropping it stops it.
pub struct Relay {
    port: u16,
    switches: Arc<Switches>,
}

fn socket() -> UdpSocket {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    socket.set_nonblocking(true).unwrap();
    socket
}

impl Relay {
    pub fn to(server_port: u16, weather: Weather, seed: u64) -> Self {
        let (front, switches) = (socket(), Arc::<Switches>::default());
        let relay =
            Self { port: front.local_addr().unwrap().port(), switches: Arc::clone(&switches) };
        std::thread::spawn(move || carry(&front, server_port, weather, seed, &switches));
        relay
    }

    /// Where the client should call.
    pub fn port(&self) -> u16 {
        self.port
    }

    pub fn set_down(&self, is_down: bool) {
        self.switches.is_down.store(is_down, Relaxed);
    }

    /// From now on the server sees the client at another address.
    pub fn change_address(&self) {
        self.switches.must_move.store(true, Relaxed);
    }

    pub fn lost(&self) -> usize {
        self.switches.lost.load(Relaxed)
    }

    /// The length of the longest datagram so far.
    pub fn longest(&self) -> usize {
        self.switches.longest.load(Relaxed)
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.switches.must_stop.store(true, Relaxed);
    }
}

fn carry(front: &UdpSocket, server_port: u16, weather: Weather, seed: u64, switches: &Switches) {
    let (mut back, mut client, mut dice) = (socket(), None, Dice::seed_from_u64(seed));
    let (mut buffer, mut under_way) = (vec![0; MAX_DATAGRAM], BinaryHeap::new());
    while !switches.must_stop.load(Relaxed) {
        if switches.must_move.swap(false, Relaxed) {
            back = socket();
        }
        for (socket, is_to_server) in [(front, true), (&back, false)] {
            while let Ok((len, from)) = socket.recv_from(&mut buffer) {
                client = is_to_server.then_some(from).or(client);
                // A classic `QUIT` is never repeated, so its loss would leave the outcome to chance.
                let is_spared = buffer[..len].starts_with(b"QUIT");
                let mut delays = if is_spared { vec![0] } else { weather.copies(&mut dice) };
                delays.retain(|_| !switches.is_down.load(Relaxed));
                switches.lost.fetch_add(delays.is_empty().into(), Relaxed);
                switches.longest.fetch_max(len, Relaxed);
                for delay in delays {
                    let due = std::cmp::Reverse(Instant::now() + Duration::from_millis(delay));
                    under_way.push((due, is_to_server, buffer[..len].to_vec()));
                }
            }
        }
        while under_way.peek().is_some_and(|(due, ..)| due.0 <= Instant::now()) {
            let _lost = match (under_way.pop().unwrap(), client) {
                ((_, false, datagram), Some(client)) => front.send_to(&datagram, client),
                ((.., datagram), _) => back.send_to(&datagram, (Ipv4Addr::LOCALHOST, server_port)),
            };
        }
        std::thread::sleep(Duration::from_micros(500));
    }
}
