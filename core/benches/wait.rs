//! The longest that a key can wait for a table's 25 hard bots, on each kind of vast map.
//!
//! A host takes in datagrams between its calls of `handle_timeouts`, so that is the longest call.

mod vast;

use nuggets_core::bot::Skill;
use nuggets_core::server::Options;
use nuggets_core::table::Plan;
use nuggets_core::{MAX_DATAGRAM, Millis, Setup, Table};
use std::time::{Duration, Instant};

/// Of play, in virtual time.
const SPELL_MS: Millis = 20_000;
/// On a wider map, bots only step.
const WIDEST_WITH_SPRINTS: (usize, usize) = (65, 1000);

fn longest_call(map: &str, is_heist: bool) -> Duration {
    let (mut table, mut plan) = (Box::<Table<u8>>::default(), Plan::default());
    plan.bots = 25;
    plan.skill = Skill::Hard;
    table.open(plan);
    let mut setup = Setup::new(map.as_bytes(), 1);
    setup.rules.heist = is_heist;
    table.start(0, &setup, Options::default()).expect("the map is sound");
    table.handle(0, 0, b"PLAY Ada", |_, _| {});

    let (mut now, mut longest, mut buffer) = (0, Duration::ZERO, vec![0; MAX_DATAGRAM]);
    while let Some(next) = table.poll_at(now).filter(|next| *next < SPELL_MS) {
        let start = Instant::now();
        now = next;
        table.handle_timeouts(now, |_, _| {});
        while table.poll_transmit(now, &mut buffer).is_ok() {}
        longest = longest.max(start.elapsed());
    }
    longest
}

fn main() {
    if std::env::args().any(|argument| argument == "--bench") {
        println!("| map | a race, ms | a heist, ms |\n|---|--:|--:|");
        for kind in &vast::KINDS {
            for size @ (rows, columns) in [kind.sizes[0], WIDEST_WITH_SPRINTS] {
                let map = vast::text(kind, size);
                let [race, heist] =
                    [false, true].map(|it| longest_call(&map, it).as_secs_f64() * 1e3);
                println!("| {}, {rows}x{columns} | {race:.0} | {heist:.0} |", kind.name);
            }
        }
    }
}
