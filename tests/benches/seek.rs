//! Records a game of 100,000 moves on the real server, then times opening it and seeking in it.
//!
//! `cargo bench -p nuggets-tests --bench seek`

use anyhow::Result;
use nuggets_core::view::View;
use nuggets_server::{Recording, Timeline};
use nuggets_tests::Dice;
use nuggets_tests::classic::{Peer, free_steps};
use nuggets_tests::programs::Program;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use std::path::Path;
use std::time::{Duration, Instant};

const MOVES: usize = 100_000;
const PLAYERS: usize = 4;
const SEEKS: usize = 1000;

fn record(path: &Path, dice: &mut Dice) {
    let server = Program::server(["citadel", "1", "--record", path.to_str().unwrap()]);
    let (port, mut players) = (server.port(), Vec::<(Peer, String)>::new());
    let take_displays = |players: &mut [(Peer, String)]| {
        players.iter_mut().for_each(|(peer, display)| *display = peer.next_of("DISPLAY"));
    };
    for _ in 0..PLAYERS {
        let newcomer = Peer::player(port, "walker");
        take_displays(&mut players);
        players.push(newcomer);
    }
    let (mut turns, mut moves) = ((0..PLAYERS).cycle(), 0);
    while moves < MOVES
        && let Some((peer, display)) = turns.next().map(|turn| &players[turn])
    {
        if let Some(key) = free_steps(display.as_bytes()).choose(dice) {
            peer.send([b"KEY ", &[*key][..]].concat());
            take_displays(&mut players);
            moves += 1;
        }
    }
    players.iter().for_each(|(peer, _)| peer.send("KEY Q"));
    server.finish().succeeded();
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let start = Instant::now();
    (work(), start.elapsed())
}

fn main() -> Result<()> {
    if !std::env::args().any(|arg| arg == "--bench") {
        return Ok(());
    }
    let (folder, mut dice) = (tempfile::tempdir()?, Dice::seed_from_u64(1));
    let path = folder.path().join("long.nuggets");
    record(&path, &mut dice);
    println!("{MOVES} moves on citadel take {} bytes", path.metadata()?.len());

    let (timeline, opening) = timed(|| Timeline::new(Recording::open(&path)?));
    let (mut timeline, mut view) = (timeline?, Box::<View>::default());
    let mut seek = |_| {
        let position = dice.random_range(..=timeline.last());
        let show = || {
            timeline.seek(position);
            view.show(timeline.round(), None);
        };
        timed(show).1
    };
    let mut times: Vec<_> = (0..SEEKS).map(&mut seek).collect();
    times.sort();
    println!("opening it, which plays and checks the whole game: {opening:.1?}");
    for (label, time) in [("median", times[SEEKS / 2]), ("slowest", times[SEEKS - 1])] {
        let ratio = opening.as_secs_f64() / time.as_secs_f64();
        println!("{label} of {SEEKS} random seeks: {time:.1?}, 1/{ratio:.0} of that");
    }
    Ok(())
}
