//! Short stories in virtual time, in which each party is woken only when it asks to be.

mod classic;
#[cfg(feature = "lobby")]
mod lobby;
mod seats;
#[cfg(feature = "sync")]
mod sync;

use super::*;
use crate::bot::Skill;
use crate::client::{Ending, Phase};
use crate::server::Caller;
use crate::testing::{letter, name};
use crate::{Client, Move, RoundEnd, Rules};
use std::collections::BTreeMap;
use std::prelude::rust_2024::*;

/// An address, and who has a private session there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Peer(u16, Option<Caller>);

impl core::hash::Hash for Peer {
    fn hash<H: core::hash::Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl Address for Peer {
    fn host(&self) -> u32 {
        self.0.into()
    }

    fn caller(&self) -> Option<Caller> {
        self.1
    }
}

fn plain(address: u16) -> Peer {
    Peer(address, None)
}

struct Club<C: Capacity = Desktop> {
    table: Box<Table<Peer, C>>,
    map: &'static str,
    rules: Rules,
    options: Options,
    now: Millis,
    /// By address. `None` has been switched off.
    clients: Vec<Option<Box<Client>>>,
    callers: BTreeMap<usize, Caller>,
    summaries: Vec<String>,
    /// All that has been delivered to the first client.
    heard_by_first: Vec<Vec<u8>>,
    /// Says, for each datagram in turn, whether it is lost.
    is_lost: Box<dyn FnMut() -> bool>,
}

crate::capacity!(Three { players: 3 });

const MINE: &str = nuggets_maps::DEFAULT.text;

fn plan(rounds: Option<u32>, bots: u8) -> Plan {
    Plan { rounds, bots, skill: Skill::Hard, ..Plan::default() }
}

impl<C: Capacity<Form = crate::form::TextForm>> Club<C> {
    fn new(map: &'static str, plan: Plan) -> Self {
        Self::with(map, plan, |_, _| {})
    }

    fn with(map: &'static str, plan: Plan, adjust: impl FnOnce(&mut Rules, &mut Options)) -> Self {
        let mut rules = Rules::CLASSIC;
        let mut options = Options { secret: Some([3; 16]), ..Options::default() };
        adjust(&mut rules, &mut options);
        let mut table = Box::<Table<Peer, C>>::default();
        table.open(plan);
        let (clients, callers, summaries, heard_by_first) = Default::default();
        let mut club = Self {
            table,
            map,
            rules,
            options,
            now: 0,
            clients,
            callers,
            summaries,
            heard_by_first,
            is_lost: Box::new(|| false),
        };
        club.run(0);
        club
    }

    fn client(&mut self, address: usize) -> &mut Client {
        self.clients[address].as_mut().unwrap()
    }

    fn run(&mut self, duration: Millis) {
        let end = self.now + duration;
        for _ in 0..100_000 {
            self.turn();
            let clients = self.clients.iter().flatten().filter_map(|c| c.poll_at(self.now));
            match clients.chain(self.table.poll_at(self.now)).min().filter(|at| *at <= end) {
                Some(at) => self.now = at,
                None => return self.now = end,
            }
        }
        std::panic!("something spins: {:?}", self.table);
    }

    fn turn(&mut self) {
        let (now, mut buffer) = (self.now, vec![0; 2048]);
        if self.table.wants_round(now) {
            let seed = self.table.round_number().into();
            let setup = Setup { rules: self.rules, ..Setup::new(self.map.as_bytes(), seed) };
            self.table.start(now, &setup, self.options).unwrap();
        }
        self.table.handle_timeouts(now, |_, _| {});
        for address in 0..self.clients.len() {
            while let Some(client) = &mut self.clients[address]
                && let Ok(len) = client.poll_transmit(now, &mut buffer)
            {
                if (self.is_lost)() {
                    continue;
                }
                let from = Peer(address as u16, self.callers.get(&address).copied());
                self.table.handle(now, from, &buffer[..len], |_, _| {});
                self.deliver(&mut buffer);
            }
        }
        self.deliver(&mut buffer);
    }

    fn deliver(&mut self, buffer: &mut [u8]) {
        let now = self.now;
        while let Ok(Transmit { to, len }) = self.table.poll_transmit(now, buffer) {
            let Some(Some(client)) = self.clients.get_mut(usize::from(to.0)) else { continue };
            if (self.is_lost)() {
                continue;
            }
            client.handle(now, &buffer[..len]);
            self.heard_by_first.extend((to.0 == 0).then(|| buffer[..len].to_vec()));
            if let Phase::Ended(Ending::GameOver { has_next_round: true }) = client.phase() {
                self.summaries.push(client.explanation().into());
            }
            if let Phase::Ended(_) = client.phase() {
                client.stay(now);
            }
        }
    }

    fn run_to_the_interval(&mut self) {
        while !self.table.round().is_over() {
            self.run(100);
        }
        self.run(500);
    }

    /// Sends a classic message from an address that no client has, and gives the first answer.
    fn say(&mut self, from: u16, message: &str) -> String {
        self.table.handle(self.now, plain(from), message.as_bytes(), |_, _| {});
        self.heard_by(from).into_iter().next().unwrap_or_default()
    }

    fn heard_by(&mut self, address: u16) -> Vec<String> {
        let (mut buffer, mut heard) = (vec![0; 2048], Vec::new());
        while let Ok(Transmit { to, len }) = self.table.poll_transmit(self.now, &mut buffer) {
            if to.0 == address {
                heard.push(String::from_utf8_lossy(&buffer[..len]).into());
            }
        }
        heard
    }

    fn names(&self) -> Vec<&str> {
        self.table.round().players().map(|row| row.name).collect()
    }
}
