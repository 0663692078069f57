//! Runs `serve` as a user would, and plays against the emulated chip over loopback.

use anyhow::{Context, Result, ensure};
use nuggets_core::client::{Ending, Notice, Phase, View};
use nuggets_core::quest::Status;
use nuggets_core::{Client, Input, Letter, MAX_DATAGRAM, MAX_PLAYERS, Move, Round, Setup};
use nuggets_firmware_checks::{longest_name, towards_gold};
use std::io::{BufRead, BufReader, Read};
use std::net::{Ipv4Addr, UdpSocket};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

const SERVE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../serve");
const SEED: u64 = 7;
const PATIENCE: Duration = Duration::from_secs(20);
const MOST_KEYS: usize = 2000;

nuggets_core::capacity!(Citadel { rows: 42, columns: 146 });

/// Tests that build different maps take turns, as they share a build directory.
static BUILDING: Mutex<()> = Mutex::new(());

struct Chip {
    process: Child,
    output: BufReader<ChildStdout>,
    port: u16,
}

impl Chip {
    fn boot(map: &str) -> Result<Self> {
        let _turn = BUILDING.lock().unwrap_or_else(PoisonError::into_inner);
        let mut process =
            Command::new(SERVE).args([map, &SEED.to_string()]).stdout(Stdio::piped()).spawn()?;
        let mut output = BufReader::new(process.stdout.take().context("no output")?);
        let mut lines = output.by_ref().lines().map_while(Result::ok);
        let port = lines.find_map(|line| line.strip_prefix("port ")?.parse().ok());
        Ok(Self { process, output, port: port.context("serve printed no port")? })
    }

    fn connect(&self) -> Result<UdpSocket> {
        let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?;
        socket.connect((Ipv4Addr::LOCALHOST, self.port))?;
        socket.set_nonblocking(true)?;
        Ok(socket)
    }

    /// Ends when the last process that could print has gone.
    fn remaining_output(&mut self) -> Result<String> {
        Ok(std::io::read_to_string(&mut self.output)?)
    }
}

impl Drop for Chip {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

/// Clients of the chip, beside the same game played on the desktop.
struct Table {
    chip: Chip,
    twin: Box<Round<Citadel>>,
    /// By letter, and then the spectators.
    clients: Vec<(UdpSocket, Box<Client>)>,
    start: Instant,
}

impl Table {
    fn new(map: &str) -> Result<Self> {
        let mut twin = Box::<Round<Citadel>>::default();
        let text = nuggets_maps::by_name(map).context("no such map")?.text;
        twin.start(&Setup::new(text.as_bytes(), SEED))?;
        Ok(Self { chip: Chip::boot(map)?, twin, clients: Vec::new(), start: Instant::now() })
    }

    fn now(&self) -> u64 {
        self.start.elapsed().as_millis() as u64
    }

    /// Every other client offers sync.
    fn join(&mut self) -> Result<()> {
        let (mut client, index) = (Box::<Client>::default(), self.clients.len());
        let name = longest_name(index).filter(|_| index < MAX_PLAYERS);
        if let Some(name) = &name {
            self.twin.apply(Input::Join(name));
        }
        let offers_sync = index % 2 == 0;
        if offers_sync {
            client.call_with_offer(self.now(), name, [index as u8; 8]);
        } else {
            client.call(self.now(), name);
        }
        self.clients.push((self.chip.connect()?, client));
        self.agree()?;
        ensure!(self.clients[index].1.is_synced() == offers_sync, "the wrong protocol");
        Ok(())
    }

    fn press(&mut self, player: Letter, key: Move) -> Result<()> {
        self.twin.apply(Input::Move(player, key));
        ensure!(self.clients[player.index()].1.press(key).is_ok(), "keys are piling up");
        self.agree()
    }

    /// Waits until every client shows what the desktop would.
    fn agree(&mut self) -> Result<()> {
        let (deadline, mut truth) = (Instant::now() + PATIENCE, Box::<View>::default());
        let over = Phase::Ended(Ending::GameOver { has_next_round: false });
        for index in 0..self.clients.len() {
            truth.show(&self.twin, Letter::from_index(index));
            let is_over = self.twin.is_over();
            let agrees = |client: &Client| {
                let is_same = |pos| client.view().symbol(pos) == truth.symbol(pos);
                if is_over { client.phase() == over } else { truth.size().positions().all(is_same) }
            };
            while !agrees(&self.clients[index].1) {
                ensure!(Instant::now() < deadline, "client {index} differs from the desktop");
                self.exchange();
            }
        }
        Ok(())
    }

    fn exchange(&mut self) {
        let (now, mut buffer) = (self.now(), vec![0; MAX_DATAGRAM]);
        for (socket, client) in &mut self.clients {
            while let Ok(len) = socket.recv(&mut buffer) {
                client.handle(now, &buffer[..len]);
            }
            while let Ok(len) = client.poll_transmit(now, &mut buffer) {
                // The chip may have finished already. Any other loss shows as a disagreement.
                let _ = socket.send(&buffer[..len]);
            }
        }
        std::thread::yield_now();
    }

    /// The players take turns to fetch a pile.
    fn play_to_the_end(&mut self) -> Result<()> {
        let (mut view, mut turn) = (Box::<View>::default(), 0);
        for _ in 0..MOST_KEYS {
            let player = Letter::from_index(turn % MAX_PLAYERS).context("no such letter")?;
            view.show(&self.twin, None);
            let Some(way) = towards_gold(&view, player) else { break };
            let before = self.twin.unclaimed();
            self.press(player, Move::Step(way))?;
            turn += usize::from(self.twin.unclaimed() < before);
        }
        ensure!(self.twin.is_over(), "gold is left after {MOST_KEYS} keys");
        Ok(())
    }
}

#[test]
fn a_full_table_of_both_protocols_plays_the_same_game_as_on_the_desktop() -> Result<()> {
    let mut table = Table::new("mine")?;
    for _ in 0..MAX_PLAYERS + 2 {
        table.join()?;
    }
    table.play_to_the_end()?;

    let summary = table.twin.summary().to_string();
    for (_, client) in &table.clients {
        assert_eq!(client.explanation().trim_end(), summary.trim_end());
    }
    assert!(table.chip.remaining_output()?.ends_with(&summary));
    assert!(table.chip.process.wait()?.success());
    let mut notices =
        table.clients.iter_mut().flat_map(|(_, c)| std::iter::from_fn(|| c.poll_notice()));
    assert!(notices.any(|notice| matches!(notice, Notice::Quest(_, Status::Completed))));
    Ok(())
}

#[test]
fn the_largest_built_in_map_fits_and_killing_serve_leaves_no_emulator() -> Result<()> {
    let mut table = Table::new("citadel")?;
    table.join()?;
    table.join()?;

    table.chip.process.kill()?;
    table.chip.process.wait()?;
    UdpSocket::bind((Ipv4Addr::LOCALHOST, table.chip.port)).context("the port is still held")?;
    Ok(())
}

/// What `serve` says as it fails.
fn refusal(map: &str, seed: &str) -> Result<String> {
    let _turn = BUILDING.lock().unwrap_or_else(PoisonError::into_inner);
    let mut file = tempfile::NamedTempFile::new()?;
    std::io::Write::write_all(&mut file, map.as_bytes())?;
    let output =
        Command::new("timeout").args(["600", SERVE]).arg(file.path()).arg(seed).output()?;
    ensure!(!output.status.success() && output.stdout.is_empty(), "it was served");
    Ok(String::from_utf8(output.stderr)?)
}

#[test]
fn a_map_too_large_to_send_or_to_hold_fails_the_build() -> Result<()> {
    let floor = |rows| (".".repeat(99) + "\n").repeat(rows);
    assert!(refusal(&floor(82), "1")?.contains("too large for this chip: a 82x99 screen takes"));
    assert!(refusal(&floor(70), "1")?.contains("too large for this chip: it has more tiles"));
    Ok(())
}

#[test]
fn a_bad_map_or_seed_is_refused_with_its_cause() -> Result<()> {
    assert!(refusal("...\n.x.\n", "1")?.contains(":2:2: 'x' is not a tile"));
    for seed in ["", "-1", "1,arg=2", "18446744073709551616"] {
        assert!(refusal("...\n", seed)?.contains("a seed is a whole number"));
    }
    Ok(())
}
