//! A bot against classic servers that aren't ours, in simulated time.

use super::*;
use crate::bot::{Rival, Router, Skill};
use crate::testing::name;
use std::collections::VecDeque;
use std::format;
use std::prelude::rust_2024::*;

const MAP: &str = "\
+----------------------+
|@..........*..........|
|....*...............*.|
|..........+--+........|
|.*........|  |...*....|
|..........+--+........|
|.......*............*.|
+----------------------+
";
const STRIDE: isize = 25;

struct Foreign {
    tiles: Vec<u8>,
    purse: usize,
    /// How long it takes for each step of a sprint, or `None` if it refuses them.
    step_ms: Option<Millis>,
    /// What it makes of each picture, given the time.
    draw: fn(&str, Millis) -> String,
    outbox: VecDeque<(Millis, String)>,
    blocked_keys: u32,
}

impl Foreign {
    fn new(step_ms: Option<Millis>, draw: fn(&str, Millis) -> String) -> Self {
        let outbox = [(0, "OK A".into())].into();
        let mut server =
            Self { tiles: MAP.into(), purse: 0, step_ms, draw, outbox, blocked_keys: 0 };
        server.show(0);
        server
    }

    fn show(&mut self, at: Millis) {
        let left = self.tiles.iter().filter(|tile| **tile == b'*').count();
        let picture = (self.draw)(str::from_utf8(&self.tiles).unwrap(), at);
        self.outbox.push_back((at, format!("GOLD 0 {} {left}", self.purse)));
        self.outbox.push_back((at, format!("DISPLAY\n{picture}")));
        if left == 0 {
            self.outbox.push_back((at, "QUIT GAME OVER:".into()));
        }
    }

    fn press(&mut self, now: Millis, key: u8) {
        let mut at = self.outbox.back().map_or(now, |(at, _)| now.max(*at)) + 1;
        let Some(index) = "ykuh lbjn".find(char::from(key.to_ascii_lowercase())) else { return };
        if key.is_ascii_uppercase() && self.step_ms.is_none() {
            return self.outbox.push_back((at, "NO unrecognized keystroke".into()));
        }
        let offset = (index as isize / 3 - 1) * STRIDE + index as isize % 3 - 1;
        for step in 0..if key.is_ascii_uppercase() { 99 } else { 1 } {
            let from = self.tiles.iter().position(|tile| *tile == b'@').unwrap();
            let to = from.strict_add_signed(offset);
            if !b".*".contains(&self.tiles[to]) {
                self.blocked_keys += u32::from(step == 0);
                return;
            }
            self.purse += usize::from(self.tiles[to] == b'*');
            self.tiles[from] = b'.';
            self.tiles[to] = b'@';
            self.show(at);
            at += self.step_ms.unwrap_or(0);
        }
    }

    /// Returns how the bot ended, when, and what it said.
    fn play(&mut self, pace: Millis, seed: u64) -> (Ending, Millis, String) {
        let (mut client, mut router) = (Box::<Client>::default(), Box::<Router>::default());
        let mut rival: Box<Rival> = Box::new(Rival::new(Skill::Hard, seed));
        let mut pilot = Pilot::new(pace, seed).checking_the_server();
        let mut buffer = [0; Client::MAX_DATAGRAM];
        client.call(0, Some(name("Ada")));
        for now in 0..600_000 {
            while let Some((_, message)) = self.outbox.pop_front_if(|(at, _)| *at <= now) {
                client.handle(now, message.as_bytes());
            }
            pilot.steer(now, &mut client, |view| rival.key(view, &mut router));
            while let Ok(len) = client.poll_transmit(now, &mut buffer) {
                if let [b'K', b'E', b'Y', b' ', key] = buffer[..len] {
                    self.press(now, key);
                }
            }
            if let Phase::Ended(ending) = client.phase() {
                return (ending, now, client.explanation().into());
            }
        }
        std::panic!("it plays for ever");
    }
}

const FINISHED: Ending = Ending::GameOver { has_next_round: false };

fn as_it_is(picture: &str, _: Millis) -> String {
    picture.into()
}

#[test]
fn it_waits_for_the_end_of_a_sprint_that_is_shown_step_by_step() {
    for (seed, step_ms) in (0..12).zip([1, 10, 100].into_iter().cycle()) {
        let mut server = Foreign::new(Some(step_ms), as_it_is);
        assert_eq!(server.play(0, seed).0, FINISHED, "seed {seed}");
        assert_eq!(server.blocked_keys, 0, "it chose a key from a spot that it had left");
    }
}

#[test]
fn it_walks_where_sprints_are_refused() {
    for seed in 0..6 {
        let (ending, at, _) = Foreign::new(None, as_it_is).play(100, seed);
        assert!(ending == FINISHED && at < 30_000, "seed {seed}: {ending:?} at {at}");
    }
}

#[test]
fn it_gives_up_on_garbled_displays_within_half_a_minute() {
    let junk: fn(&str, Millis) -> String = |picture, _| picture.replace(['.', '*'], ".\x01");
    let letters: fn(&str, Millis) -> String = |picture, _| picture.replace(['.', '*'], ".U");
    let rolling: fn(&str, Millis) -> String = |picture, now| {
        let mut rows: Vec<_> = picture.split_inclusive('\n').collect();
        rows.rotate_left(now as usize % 8);
        rows.concat().replace('*', ".")
    };
    for (draw, pace) in [junk, letters, rolling].into_iter().flat_map(|it| [(it, 0), (it, 300)]) {
        let mut server = Foreign::new(Some(0), draw);
        // Out of reach, so that no lucky step finds any.
        server.tiles = MAP.replace('*', ".").replace("|  |", "|**|").into();
        let (ending, at, why) = server.play(pace, 1);
        assert!(ending == Ending::GaveUp && at < 30_000, "{ending:?} at {at}: {why}");
    }
}
