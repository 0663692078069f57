//! What a server that lasts can take. Linux only, as it reads `/proc`.
//!
//! `cargo bench -p nuggets-tests --bench club -- soak|flood|tables [N]`

use anyhow::{Context, Result, bail, ensure};
use mio::net::UdpSocket;
use mio::{Events, Interest, Poll, Token};
use nuggets_core::client::Phase;
use nuggets_core::map::Direction;
use nuggets_core::view::Occupant;
use nuggets_core::{Client, Input, MAX_DATAGRAM, Millis, Move, Name};
use nuggets_server::Recording;
use nuggets_tests::Dice;
use nuggets_tests::classic::Peer;
use nuggets_tests::programs::{Program, server_path};
use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};
use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::process::Command;
use std::time::{Duration, Instant};

fn main() -> Result<()> {
    let args: Vec<_> = std::env::args().skip(1).filter(|arg| arg != "--bench").collect();
    let number = args.get(1).map(|number| number.parse()).transpose()?;
    match args.first().map(String::as_str) {
        Some("soak") => soak(number.unwrap_or(10_000)),
        Some("flood") => {
            ["0", "30"].into_iter().try_for_each(|pace| flood(number.unwrap_or(20_000), pace))
        }
        Some("tables") => tables(number.context("how many tables?")?),
        Some(_) => bail!("usage: soak [ROUNDS] | flood [KEYS A SECOND] | tables N"),
        None => Ok(()),
    }
}

fn cpu_time(process: u32) -> Result<Duration> {
    let stat = std::fs::read_to_string(format!("/proc/{process}/schedstat"))?;
    Ok(Duration::from_nanos(stat.split(' ').next().context("no schedstat")?.parse()?))
}

/// Two bots that are clients play against three in the server, with every round recorded.
fn soak(rounds: u32) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let state = folder.path().to_str().context("the folder's name")?;
    let flags = "--rounds forever --interval 0 --max-pace 0 --bots 3 --maps closet,random,mine \
        --max-piles 2 --state-limit 16 --state";
    let server = Program::server(flags.split_whitespace().chain([state]));
    let flags = ["Ada", "--bot", "--skill", "hard", "--pace", "0", "--rounds", "forever"];
    let bots = [(); 2].map(|()| Program::joining(server.port(), &flags));
    println!(
        "| rounds | server, KiB | descriptors | a client, KiB | folder, KiB |\n|--:|--:|--:|--:|--:|"
    );
    let count = |path: String| std::fs::read_dir(path).map(Iterator::count);
    let round = || {
        let who = Program::server(["who", state]).finish().stdout;
        std::thread::sleep(Duration::from_millis(200));
        who.split(' ').nth(1).and_then(|number| number.parse::<u32>().ok())
    };
    for wanted in (1..=10).map(|tenth| rounds * tenth / 10) {
        while round().context("the server has gone")? < wanted {}
        let used = Command::new("du").args(["-sk", state]).output()?.stdout;
        let used = String::from_utf8(used)?.split('\t').next().unwrap_or_default().to_owned();
        let (own, descriptors) =
            (server.memory_kib("VmRSS")?, count(format!("/proc/{}/fd", server.id()))?);
        println!(
            "| {wanted} | {own} | {descriptors} | {} | {used} |",
            bots[0].memory_kib("VmRSS")?
        );
    }
    Ok(())
}

/// One classic player floods for five seconds, while 25 others press ten keys a second each.
fn flood(rate: u32, pace: &str) -> Result<()> {
    const KEYS: u32 = 50;
    let folder = tempfile::tempdir()?;
    let [map, recording] = ["map.txt", "game.nuggets"].map(|name| folder.path().join(name));
    std::fs::write(&map, format!("{}\n", ".".repeat(79)).repeat(21))?;
    let flags = ["1", "--gold", "1", "--max-pace", pace, "--record"];
    let server = Program::spawn(Command::new(server_path()).arg(&map).args(flags).arg(&recording));
    let players: Vec<_> = (0..26).map(|_| Peer::player(server.port(), "player").0).collect();
    let (start, mut flooded, mut pressed) = (Instant::now(), 0, 0);
    while pressed < 25 * KEYS {
        let seconds = start.elapsed().as_secs_f64();
        while f64::from(flooded) < seconds * f64::from(rate) {
            players[0].send(["KEY h", "KEY l"][flooded as usize % 2]);
            flooded += 1;
        }
        if f64::from(pressed) < seconds * 250.0 {
            players[1 + pressed as usize % 25].send(["KEY j", "KEY k"][pressed as usize / 25 % 2]);
            pressed += 1;
        }
        std::thread::sleep(Duration::from_micros(500));
    }
    std::thread::sleep(Duration::from_secs(1));
    let (mut played, share) = ([0; 2], cpu_time(server.id())?.div_duration_f64(start.elapsed()));
    for (entry, _) in Recording::open(&recording)?.entries() {
        if let Input::Move(letter, _) = entry.input() {
            played[usize::from(letter.index() > 0)] += 1;
        }
    }
    let [pests, others] = played;
    println!(
        "--max-pace {pace}: {others} of the others' {pressed} keys, {pests} of the flood's {flooded}, {:.0}% of a core",
        100.0 * share
    );
    Ok(())
}

struct Walker {
    socket: UdpSocket,
    client: Box<Client<1680>>,
    key_at: Millis,
    /// When each key that isn't acknowledged was due.
    unanswered: VecDeque<Millis>,
}

/// The servers share core 0. Run this on another, with `taskset`.
fn tables(count: u32) -> Result<()> {
    const SETTLE_MS: Millis = 8000;
    const MEASURE_MS: Millis = 20_000;
    let mut command = Command::new("taskset");
    command.args(["-c", "0"]).arg(server_path()).args(["mine", "1", "--rounds", "forever"]);
    let servers: Vec<_> = (0..count).map(|_| Program::spawn(&mut command)).collect();
    let (mut poll, mut dice, mut walkers) = (Poll::new()?, Dice::seed_from_u64(1), Vec::new());
    for port in servers.iter().flat_map(|server| [server.port(); 26]) {
        let (mut socket, mut client) =
            (UdpSocket::bind(([127, 0, 0, 1], 0).into())?, Box::<Client<1680>>::default());
        socket.connect(([127, 0, 0, 1], port).into())?;
        poll.registry().register(&mut socket, Token(walkers.len()), Interest::READABLE)?;
        client.call_with_offer(0, Name::new(b"walker"), dice.random());
        let key_at = dice.random_range(..SETTLE_MS / 2);
        walkers.push(Walker { socket, client, key_at, unanswered: VecDeque::new() });
    }
    let cpu = || servers.iter().map(|server| cpu_time(server.id())).sum::<Result<Duration>>();
    let mut due: BinaryHeap<_> =
        walkers.iter().zip(0..).map(|(it, index)| Reverse((it.key_at, index))).collect();
    let mut wake_at: Vec<_> = walkers.iter().map(|walker| walker.key_at).collect();
    let (start, mut events, mut buffer) =
        (Instant::now(), Events::with_capacity(256), vec![0; MAX_DATAGRAM]);
    let (now, mut latencies, mut before) =
        (|| start.elapsed().as_millis() as Millis, Vec::new(), None);
    while now() < SETTLE_MS + MEASURE_MS {
        if now() >= SETTLE_MS && before.is_none() {
            before = Some((cpu()?, cpu_time(std::process::id())?));
        }
        let nap =
            due.peek().map(|Reverse((at, _))| Duration::from_millis(at.saturating_sub(now())));
        poll.poll(&mut events, nap)?;
        let mut woken: Vec<_> = events.iter().map(|event| event.token().0).collect();
        while let Some(&Reverse((at, index))) = due.peek().filter(|Reverse((at, _))| *at <= now()) {
            due.pop();
            woken.extend((wake_at[index] == at).then_some(index));
        }
        woken.sort_unstable();
        woken.dedup();
        for index in woken {
            wake_at[index] =
                walkers[index].turn(now(), &mut dice, &mut buffer, |key_at, latency| {
                    latencies.extend((key_at >= SETTLE_MS).then_some(latency));
                });
            due.push(Reverse((wake_at[index], index)));
        }
    }
    ensure!(
        walkers.iter().all(|it| it.client.phase() == Phase::Playing),
        "someone lost their seat"
    );
    latencies.extend(walkers.iter().flat_map(|it| &it.unanswered).map(|key_at| now() - key_at));
    latencies.sort();
    let (servers_before, own_before) = before.context("it never settled")?;
    let share = |time: Duration| 100.0 * time.as_secs_f64() * 1000.0 / MEASURE_MS as f64;
    let at = |percent: usize| latencies[(latencies.len() - 1) * percent / 100];
    println!(
        "{count} tables: {} keys, answered in {} ms (median), {} ms (99%), {} ms (worst); the servers took {:.0}% of a core, and the clients {:.0}%",
        latencies.len(),
        at(50),
        at(99),
        at(100),
        share(cpu()? - servers_before),
        share(cpu_time(std::process::id())? - own_before),
    );
    Ok(())
}

impl Walker {
    /// Steps at random, but never on gold, so that the round goes on. A key's wait is counted from
    /// when it was due, so a client that is late hides nothing. Returns when to wake.
    fn turn(
        &mut self,
        now: Millis,
        dice: &mut Dice,
        buffer: &mut [u8],
        mut answered: impl FnMut(Millis, Millis),
    ) -> Millis {
        while let Ok(len) = self.socket.recv(buffer) {
            self.client.handle(now, &buffer[..len]);
        }
        while let Some(key_at) = self
            .unanswered
            .front()
            .copied()
            .filter(|_| self.unanswered.len() > self.client.keys_waiting())
        {
            self.unanswered.pop_front();
            answered(key_at, now - key_at);
        }
        if now >= self.key_at {
            let view = self.client.view();
            let is_free = |way: &Direction| {
                let ahead = view.me().map(|me| me.step(*way));
                ahead.is_some_and(|pos| {
                    view.tile(pos).is_spot() && view.occupant(pos) != Some(Occupant::Gold)
                })
            };
            if let Some(way) = Direction::ALL.into_iter().filter(is_free).choose(dice)
                && self.client.press(Move::Step(way)).is_ok()
            {
                self.unanswered.push_back(self.key_at);
            }
            self.key_at += 100;
        }
        while let Ok(len) = self.client.poll_transmit(now, buffer) {
            let _lost = self.socket.send(&buffer[..len]);
        }
        self.client.poll_at(now).map_or(self.key_at, |at| at.min(self.key_at))
    }
}
