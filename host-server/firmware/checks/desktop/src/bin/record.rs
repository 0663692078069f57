//! Plays a scripted game of 26 players in virtual time, writes its tape, and prints the digest that
//! a chip must match. Beside the tape it leaves the map, baked with a sight table.

use anyhow::{Context, Result, bail, ensure};
use nuggets_core::client::Phase;
use nuggets_core::map::{Direction, Map};
use nuggets_core::quest::Book;
use nuggets_core::view::View;
use nuggets_core::{Client, Letter, MAX_DATAGRAM, MAX_PLAYERS, Millis, Move, Server, Setup};
use nuggets_firmware_checks::{longest_name, next_datagram, towards_gold};
use nuggets_map_tools::{SightTable, bake};
use nuggets_replay::{Digest, address, options};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro128StarStar;
use std::net::SocketAddrV4;

const USAGE: &str = "usage: record classic|quests|sync TAPE [MAP]";
const SEED: u64 = 1;
/// Players wander for this many keys, and then head for the gold.
const RANDOM_KEYS: usize = 1500;
const MOST_KEYS: usize = 5000;
/// About ten keys a second for each player.
const MS_PER_KEY: Millis = 4;

/// A server and its clients on a perfect network. A client's port is its index.
struct Table {
    server: Box<Server<SocketAddrV4>>,
    clients: Vec<Client>,
    now: Millis,
    buffer: Vec<u8>,
    tape: Vec<u8>,
    digest: Digest,
}

impl Table {
    fn new(map: &[u8], has_quests: bool) -> Result<Self> {
        let mut setup = Setup::new(map, SEED);
        if has_quests {
            let mut loaded = Box::<Map>::default();
            loaded.load(map)?;
            let quests = nuggets_maps::QUESTS.as_bytes();
            let book = nuggets_map_tools::compile_quests("quests.toml", quests, &loaded)?;
            setup.book = Some(Book::from_bytes(book.leak())?);
        }
        let mut server = Box::<Server<_>>::default();
        server.start(&setup, options())?;
        let mut tape = SEED.to_le_bytes().to_vec();
        write_bytes(&mut tape, map);
        write_bytes(&mut tape, setup.book.map_or(&[], |book| book.as_bytes()));
        let (buffer, digest) = (vec![0; MAX_DATAGRAM], Digest::default());
        Ok(Self { server, clients: Vec::new(), now: 0, buffer, tape, digest })
    }

    /// The first 26 to join play, and the rest watch.
    fn join(&mut self, offers_sync: bool) -> Result<()> {
        let (mut client, index) = (Client::new(), self.clients.len());
        let name = if index < MAX_PLAYERS { longest_name(index) } else { None };
        if offers_sync {
            client.call_with_offer(self.now, name, [index as u8; 8]);
        } else {
            client.call(self.now, name);
        }
        self.clients.push(client);
        self.pass_time();
        let client = &self.clients[index];
        ensure!((client.phase(), client.is_synced()) == (Phase::Playing, offers_sync), "no seat");
        Ok(())
    }

    fn pass_time(&mut self) {
        self.now += MS_PER_KEY;
        let mut datagram = [0; Client::MAX_DATAGRAM];
        for port in 0..self.clients.len() {
            while let Some(len) = next_datagram(&mut self.clients[port], self.now, &mut datagram) {
                self.turn(port as u16, &datagram[..len]);
            }
        }
        self.turn(0, &[]);
    }

    fn turn(&mut self, port: u16, datagram: &[u8]) {
        self.tape.extend(self.now.to_le_bytes());
        self.tape.extend(port.to_le_bytes());
        write_bytes(&mut self.tape, datagram);
        if !datagram.is_empty() {
            self.server.handle(self.now, address(port), datagram, |_, _| {});
        }
        self.digest.drain(
            &mut self.server,
            self.now,
            &mut self.buffer,
            &mut (),
            |port, datagram| {
                self.clients[usize::from(port)].handle(self.now, datagram);
            },
        );
    }

    fn play(&mut self) -> Result<()> {
        let (mut dice, mut view) =
            (Xoshiro128StarStar::seed_from_u64(SEED), Box::<View>::default());
        for keys in 0..MOST_KEYS {
            if self.server.is_finished(self.now) {
                return Ok(());
            }
            let player = keys % MAX_PLAYERS;
            let way = Direction::ALL[usize::from(dice.random_range(0..8u8))];
            let key = if keys < RANDOM_KEYS {
                Some(if dice.random_ratio(1, 10) { Move::Sprint(way) } else { Move::Step(way) })
            } else {
                view.show(self.server.round(), None);
                Letter::from_index(player).and_then(|me| towards_gold(&view, me)).map(Move::Step)
            };
            if let Some(key) = key {
                ensure!(self.clients[player].press(key).is_ok(), "keys are piling up");
            }
            // The paths that no move takes: errors and a goodbye.
            if keys == RANDOM_KEYS {
                self.turn(0, b"PLAY a latecomer");
                self.turn(1, b"KEY ?");
                self.clients[2].leave(self.now);
            }
            self.pass_time();
        }
        bail!("the game didn't finish in {MOST_KEYS} keys")
    }
}

fn write_bytes(tape: &mut Vec<u8>, bytes: &[u8]) {
    tape.extend((bytes.len() as u16).to_le_bytes());
    tape.extend(bytes);
}

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    let (has_quests, speaks_sync) = match arguments.next().as_deref() {
        Some("classic") => (false, false),
        Some("quests") => (true, false),
        Some("sync") => (true, true),
        _ => bail!(USAGE),
    };
    let tape = arguments.next().context(USAGE)?;
    let map = arguments.next().map_or(Ok(nuggets_maps::DEFAULT.text.into()), std::fs::read)?;

    let mut table = Table::new(&map, has_quests)?;
    for _ in 0..MAX_PLAYERS + if speaks_sync { 2 } else { 0 } {
        table.join(speaks_sync)?;
    }
    table.join(false)?;
    table.play()?;
    table.digest.finish(&table.server, table.now);
    std::fs::write(format!("{tape}.baked"), bake(table.server.round().map(), SightTable::With)?)?;
    std::fs::write(tape, table.tape)?;
    println!("{}", table.digest);
    Ok(())
}
