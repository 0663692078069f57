//! Short stories in virtual time, in which each party is woken only when it asks to be.

mod classic;
#[cfg(feature = "sync")]
mod sync;

use super::*;
use crate::bot::Skill;
use crate::client::{Ending, Phase};
use crate::testing::{letter, name};
use crate::{Client, Move};
use std::prelude::rust_2024::*;

struct Club<C: Capacity = Desktop> {
    table: Box<Table<u16, C>>,
    map: &'static str,
    now: Millis,
    /// By address. `None` has been switched off.
    clients: Vec<Option<Box<Client>>>,
    summaries: Vec<String>,
}

crate::capacity!(Three { players: 3 });

const MINE: &str = nuggets_maps::DEFAULT.text;

fn plan(rounds: Option<u32>, bots: u8) -> Plan {
    Plan { rounds, bots, skill: Skill::Hard, ..Plan::default() }
}

impl<C: Capacity> Club<C> {
    fn new(map: &'static str, plan: Plan) -> Self {
        let mut table = Box::<Table<u16, C>>::default();
        table.open(plan);
        let mut club = Self { table, map, now: 0, clients: vec![], summaries: vec![] };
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
            let options = Options { secret: Some([3; 16]), ..Options::default() };
            let seed = self.table.round_number().into();
            self.table.start(now, &Setup::new(self.map.as_bytes(), seed), options).unwrap();
        }
        self.table.handle_timeouts(now, |_, _| {});
        for address in 0..self.clients.len() {
            while let Some(client) = &mut self.clients[address]
                && let Ok(len) = client.poll_transmit(now, &mut buffer)
            {
                self.table.handle(now, address as u16, &buffer[..len], |_, _| {});
                self.deliver(&mut buffer);
            }
        }
        self.deliver(&mut buffer);
    }

    fn deliver(&mut self, buffer: &mut [u8]) {
        let now = self.now;
        while let Ok(Transmit { to, len }) = self.table.poll_transmit(now, buffer) {
            let Some(Some(client)) = self.clients.get_mut(usize::from(to)) else { continue };
            client.handle(now, &buffer[..len]);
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

    fn names(&self) -> Vec<&str> {
        self.table.round().players().map(|row| row.name).collect()
    }
}
