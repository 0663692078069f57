//! Two boards, on a radio that loses frames.

use crate::bench::{A, BOTH, Bench};
use nuggets_core::Millis;
use nuggets_handheld::{Guest, Handheld};
use nuggets_serial::{Error, Fragmented, LONGEST_FRAME, Link};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::SplitMix64 as Dice;
use std::collections::VecDeque;
use std::convert::Infallible;

#[derive(Default)]
struct Radio {
    leaving: Vec<Vec<u8>>,
    arrived: VecDeque<Vec<u8>>,
    heard: Option<Vec<u8>>,
}

impl Link for Radio {
    type Error = Infallible;

    fn send(&mut self, frame: &[u8]) -> Result<(), Error<Infallible>> {
        assert!(frame.len() <= LONGEST_FRAME);
        self.leaving.push(frame.into());
        Ok(())
    }

    fn receive(&mut self) -> Result<Option<&[u8]>, Error<Infallible>> {
        self.heard = self.arrived.pop_front();
        Ok(self.heard.as_deref())
    }
}

struct Pair {
    host: Box<Handheld>,
    guest: Box<Guest>,
    /// The host's, and the guest's.
    benches: [Bench; 2],
    links: [Fragmented<Radio>; 2],
    loss: f64,
    dice: Dice,
}

impl Pair {
    fn new(seed: u64, loss: f64) -> Self {
        Self {
            host: Box::default(),
            guest: Box::default(),
            benches: [seed, seed + 500].map(Bench::with_buttons),
            links: [(); 2].map(|()| Fragmented::new(Radio::default())),
            loss,
            dice: Dice::seed_from_u64(seed),
        }
    }

    fn wait(&mut self, time: Millis) {
        for _ in 0..time / 10 {
            self.host.poll_as_host(&mut self.benches[0], &mut self.links[0]);
            self.guest.poll(&mut self.benches[1], &mut self.links[1]);
            for (from, to) in [(0, 1), (1, 0)] {
                let mut frames = std::mem::take(&mut self.links[from].link.leaving);
                frames.retain(|_| !self.dice.random_bool(self.loss));
                self.links[to].link.arrived.extend(frames);
                self.benches[from].now += 10;
            }
        }
    }

    fn fetch_for(&mut self, seconds: u32) {
        for _ in 0..seconds {
            if !self.host.round().is_over() {
                self.benches.iter_mut().for_each(|bench| bench.buttons = Some(BOTH));
                self.wait(1000);
            }
        }
    }

    /// Whether each board shows the map, and not the dot that looks for the other.
    fn shows_map(&self) -> [bool; 2] {
        self.benches.each_ref().map(|bench| bench.leds.0[2][2] == 9)
    }

    /// Both must scroll the round's standings. Returns the purse that the guest calls its own.
    fn finish(&mut self) -> u16 {
        self.fetch_for(600);
        self.benches.iter_mut().for_each(|bench| bench.scroll = Default::default());
        self.wait(40_000);
        let rows = self.host.round().standings().map(|row| format!("{}{}", row.letter, row.purse));
        let standings = Vec::from_iter(rows).join(" ");
        let [host, guest] =
            self.benches.each_ref().map(|it| it.scroll.result().expect(&it.scroll.text));
        assert_eq!([host.1, guest.1], [standings.as_str(); 2]);
        guest.0[4..].parse().unwrap()
    }
}

#[test]
fn rounds_end_alike_on_both_through_loss_and_a_cut() {
    let mut guests_gold = 0;
    for seed in 0..10 {
        let mut pair = Pair::new(seed, 0.2);
        for _ in 0..2 {
            pair.wait(8000);
            assert_eq!(pair.shows_map(), [true; 2], "seed {seed}");
            pair.loss = 1.0;
            pair.wait(4000);
            assert!(!pair.shows_map()[1]);
            pair.loss = 0.2;
            let purse = pair.finish();
            let rows = Vec::from_iter(pair.host.round().standings());
            assert_eq!(rows.iter().find(|row| row.name == "guest").unwrap().purse, purse);
            assert_eq!(rows.iter().filter(|row| row.is_bot).count(), 2);
            guests_gold += purse;
            pair.benches[0].buttons = Some(A);
        }
    }
    assert!(guests_gold > 500, "the guest found {guests_gold} of 5,000 nuggets");
}

#[test]
fn nobody_moves_until_the_other_board_is_there() {
    let mut pair = Pair::new(1, 1.0);
    pair.wait(10);
    pair.fetch_for(300);
    assert_eq!((pair.shows_map(), pair.host.round().unclaimed()), ([false; 2], 250));
    pair.loss = 0.0;
    pair.wait(5000);
    assert_eq!(pair.shows_map(), [true; 2]);
}

#[test]
fn either_board_can_be_switched_off_and_on_in_a_round() {
    for is_host in [false, true] {
        let mut pair = Pair::new(2, 0.0);
        pair.wait(7000);
        if is_host {
            *pair.host = Handheld::new()
        } else {
            *pair.guest = Guest::new()
        }
        pair.wait(8000);
        assert_eq!(pair.shows_map(), [true; 2], "the host: {is_host}");
        pair.finish();
    }
}

#[test]
fn a_guest_who_sits_out_rounds_or_is_cut_off_for_minutes_is_in_the_next() {
    let mut pair = Pair::new(3, 0.0);
    for round in 0..5 {
        pair.wait(6000);
        assert_eq!(pair.shows_map(), [true; 2], "round {round}");
        pair.loss = if round == 3 { 1.0 } else { 0.0 };
        pair.wait(300_000);
        pair.loss = 0.0;
        pair.benches[0].buttons = Some(A);
    }
}
