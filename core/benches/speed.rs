//! Times sight, a step, a sprint and writing a display, with 26 players on each built-in map. Then
//! compares a step on two maps of like rooms, one with ten times the area of the other.

mod walks;

use divan::counter::ItemsCount;
use divan::{Bencher, black_box};
use nuggets_core::map::{Direction, Map};
use nuggets_core::{Letter, MAX_DATAGRAM, MAX_PLAYERS, Move};
use std::time::{Duration, Instant};
use walks::{MOVES, Walk};

const MAPS: [&str; 3] = ["mine", "temple", "citadel"];

fn text(name: &str) -> &'static str {
    nuggets_maps::by_name(name).expect("it is built in").text
}

/// An item is one look around, from each spot in turn.
#[divan::bench(args = MAPS)]
fn sight(bencher: Bencher<'_, '_>, name: &str) {
    let mut map = Box::<Map>::default();
    map.load(text(name).as_bytes()).expect("the map is sound");
    let spots: Vec<_> = map.size().positions().filter(|pos| map.tile(*pos).is_spot()).collect();
    bencher.counter(ItemsCount::new(spots.len())).bench_local(|| {
        spots.iter().for_each(|pos| map.look(*pos, |pos| _ = black_box(pos)));
    });
}

fn moves(bencher: Bencher<'_, '_>, name: &str, kind: fn(Direction) -> Move) {
    let walk = Walk::new(text(name), MAX_PLAYERS, kind);
    let bencher = bencher.counter(ItemsCount::new(MOVES)).with_inputs(|| walk.start.clone());
    bencher.bench_local_refs(|round| walk.play(round));
}

#[divan::bench(args = MAPS)]
fn step(bencher: Bencher<'_, '_>, name: &str) {
    moves(bencher, name, Move::Step);
}

#[divan::bench(args = MAPS)]
fn sprint(bencher: Bencher<'_, '_>, name: &str) {
    moves(bencher, name, Move::Sprint);
}

/// An item is one player's display, after everyone has sprinted about.
#[divan::bench(args = MAPS)]
fn display(bencher: Bencher<'_, '_>, name: &str) {
    let walk = Walk::new(text(name), MAX_PLAYERS, Move::Sprint);
    let (mut round, mut buffer) = (walk.start.clone(), vec![0; MAX_DATAGRAM]);
    walk.play(&mut round);
    bencher.counter(ItemsCount::new(MAX_PLAYERS)).bench_local(|| {
        for viewer in (0..MAX_PLAYERS).map(Letter::from_index) {
            black_box(round.write_display(viewer, black_box(&mut buffer))).expect("it fits");
        }
    });
}

/// So many rooms down and across, all alike and all joined.
fn lattice(down: usize, across: usize) -> String {
    let plot = [
        "+------#------+     ",
        "|.............|     ",
        "#.............######",
        "|.............|     ",
        "+------#------+     ",
        "       #            ",
        "       #            ",
    ];
    plot.map(|row| row.repeat(across).trim_end().to_owned() + "\n").concat().repeat(down)
}

fn compare_areas(players: usize) {
    let walks = [lattice(3, 4), lattice(10, 12)].map(|map| Walk::new(&map, players, Move::Step));
    let mut best = [Duration::MAX; 2];
    for _ in 0..200 {
        for (walk, best) in walks.iter().zip(&mut best) {
            let (mut round, start) = (walk.start.clone(), Instant::now());
            walk.play(&mut round);
            *best = start.elapsed().min(*best);
        }
    }
    let [small, large] = best.map(|time| time.as_nanos() as f64 / MOVES as f64);
    let ratio = large / small;
    println!("{players:>2} playing: {small:.0} ns on 21x80, {large:.0} ns on 70x240: {ratio:.2}x");
}

fn main() {
    divan::main();
    if std::env::args().any(|arg| arg == "--bench") {
        println!("A step on ten times the area, the best of 200 runs of each in turn:");
        [1, MAX_PLAYERS].into_iter().for_each(compare_areas);
    }
}
