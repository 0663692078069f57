//! Clients of a chip, beside the same game played on the desktop.

use crate::process::SEED;
use anyhow::{Context, Result, ensure};
use nuggets_core::client::{Ending, Phase};
use nuggets_core::view::View;
use nuggets_core::{Client, Input, Letter, MAX_DATAGRAM, MAX_PLAYERS, Move, Round, Setup};
use nuggets_firmware_checks::{longest_name, next_datagram, towards_gold};
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_secs(20);
const MOST_KEYS: usize = 2000;

nuggets_core::capacity!(pub Citadel { rows: 42, columns: 146 });

/// How numbered clients reach the chip.
pub trait Wiring {
    fn add_client(&mut self) -> Result<()>;
    fn send(&mut self, client: usize, datagram: &[u8]);
    fn receive(&mut self, client: usize, buffer: &mut [u8]) -> Option<usize>;
    /// Moves along whatever is on its way.
    fn carry(&mut self) {}
    fn is_plugged_in(&self, _client: usize) -> bool {
        true
    }
}

pub struct Twin<W> {
    pub wiring: W,
    pub round: Box<Round<Citadel>>,
    /// By letter, and then the spectators.
    pub clients: Vec<Box<Client>>,
    start: Instant,
}

impl<W: Wiring> Twin<W> {
    pub fn new(wiring: W, map: &str) -> Result<Self> {
        let mut round = Box::<Round<Citadel>>::default();
        let text = nuggets_maps::by_name(map).context("no such map")?.text;
        round.start(&Setup::new(text.as_bytes(), SEED))?;
        Ok(Self { wiring, round, clients: Vec::new(), start: Instant::now() })
    }

    fn now(&self) -> u64 {
        self.start.elapsed().as_millis() as u64
    }

    /// Every other client offers sync.
    pub fn join(&mut self) -> Result<()> {
        let (mut client, index) = (Box::<Client>::default(), self.clients.len());
        let name = if index < MAX_PLAYERS { longest_name(index) } else { None };
        if let Some(name) = &name {
            self.round.apply(Input::Join(name));
        }
        let offers_sync = index % 2 == 0;
        if offers_sync {
            client.call_with_offer(self.now(), name, [index as u8; 8]);
        } else {
            client.call(self.now(), name);
        }
        self.wiring.add_client()?;
        self.clients.push(client);
        self.agree()?;
        ensure!(self.clients[index].is_synced() == offers_sync, "the wrong protocol");
        Ok(())
    }

    pub fn press(&mut self, player: Letter, key: Move) -> Result<()> {
        self.round.apply(Input::Move(player, key));
        ensure!(self.clients[player.index()].press(key).is_ok(), "keys are piling up");
        self.agree()
    }

    /// Waits until every client that is plugged in shows what the desktop would.
    fn agree(&mut self) -> Result<()> {
        let (deadline, mut truth) = (Instant::now() + PATIENCE, Box::<View>::default());
        let is_over = self.round.is_over();
        for index in 0..self.clients.len() {
            truth.show(&self.round, Letter::from_index(index));
            let agrees = |client: &Client| {
                if is_over {
                    return matches!(client.phase(), Phase::Ended(Ending::GameOver { .. }));
                }
                let is_same = |pos| client.view().symbol(pos) == truth.symbol(pos);
                client.keys_waiting() == 0 && truth.size().positions().all(is_same)
            };
            while self.wiring.is_plugged_in(index) && !agrees(&self.clients[index]) {
                ensure!(Instant::now() < deadline, "client {index} differs from the desktop");
                self.exchange();
            }
        }
        Ok(())
    }

    pub fn exchange(&mut self) {
        let (now, mut buffer) = (self.now(), vec![0; MAX_DATAGRAM]);
        for (index, client) in self.clients.iter_mut().enumerate() {
            while let Some(len) = self.wiring.receive(index, &mut buffer) {
                client.handle(now, &buffer[..len]);
            }
            while let Some(len) = next_datagram(client, now, &mut buffer) {
                self.wiring.send(index, &buffer[..len]);
            }
        }
        self.wiring.carry();
        std::thread::sleep(Duration::from_millis(1));
    }

    /// The players take turns to fetch a pile, until no more than `left` nuggets are unclaimed.
    pub fn play_until(&mut self, left: u16) -> Result<()> {
        let (mut view, mut turn) = (Box::<View>::default(), 0);
        for _ in 0..MOST_KEYS {
            let before = self.round.unclaimed();
            if before <= left {
                return Ok(());
            }
            let player = Letter::from_index(turn % MAX_PLAYERS).context("no such letter")?;
            view.show(&self.round, None);
            let way = towards_gold(&view, player).context("no gold is in reach")?;
            self.press(player, Move::Step(way))?;
            turn += usize::from(self.round.unclaimed() < before);
        }
        anyhow::bail!("gold is left after {MOST_KEYS} keys")
    }

    /// Returns the summary, which every client must have been given.
    pub fn play_to_the_end(&mut self) -> Result<String> {
        self.play_until(0)?;
        let summary = self.round.summary().to_string();
        for client in &self.clients {
            assert_eq!(client.explanation().trim_end(), summary.trim_end());
        }
        Ok(summary)
    }
}
