//! Whole games in virtual time, over lines of 115,200 baud that drop and flip bytes.

use embedded_io::{ErrorType, Read, ReadReady, Write};
use nuggets_core::bot::{Rival, Router, Skill};
use nuggets_core::client::{Ending, Phase, Pilot};
use nuggets_core::server::Options;
use nuggets_core::view::Compact;
use nuggets_core::{Client, Name, Server, Setup};
use nuggets_serial::{Error, Line, Link, run_client, run_server};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Dice;
use std::collections::VecDeque;
use std::convert::Infallible;

const BYTES_PER_MS: usize = 11;

nuggets_core::capacity!(Two { players: 2 });

#[derive(Default)]
struct Port {
    arrived: VecDeque<u8>,
    leaving: VecDeque<u8>,
}

impl ErrorType for Port {
    type Error = Infallible;
}

impl ReadReady for Port {
    fn read_ready(&mut self) -> Result<bool, Infallible> {
        Ok(!self.arrived.is_empty())
    }
}

impl Read for Port {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, Infallible> {
        Ok(std::io::Read::read(&mut self.arrived, buffer).unwrap())
    }
}

impl Write for Port {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, Infallible> {
        self.leaving.extend(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> Result<(), Infallible> {
        Ok(())
    }
}

/// Carries a millisecond's bytes. One in 400 is lost, and one in 400 has a bit flipped. Returns how
/// many were harmed.
fn carry(from: &mut Port, to: &mut Port, dice: &mut Dice) -> usize {
    let mut harmed = 0;
    for byte in from.leaving.drain(..from.leaving.len().min(BYTES_PER_MS)) {
        let fate = dice.random_range(0..400);
        match fate {
            0 => {}
            1 => to.arrived.push_back(byte ^ 1 << dice.random_range(0..8)),
            _ => to.arrived.push_back(byte),
        }
        harmed += usize::from(fate < 2);
    }
    harmed
}

fn play(seed: u64) {
    let (mut server, mut options) = (Box::<Server<u8, Two>>::default(), Options::default());
    options.no_classic = true;
    options.secret = Some([7; 16]);
    server.start(&Setup::new(nuggets_maps::DEFAULT.text.as_bytes(), seed), options).unwrap();
    let mut lines = [(); 2].map(|()| Line::new(Port::default()));
    let mut players = [1, 2].map(|number| {
        let mut client = Box::<Client<1680, Compact>>::default();
        client.call_with_offer(0, Name::new(&[b'0' + number]), [number; 8]);
        let (skill, seed) = (Skill::Hard, number.into());
        (
            client,
            Line::new(Port::default()),
            Rival::<Two>::new(skill, seed),
            Pilot::new(skill.pace(), seed),
        )
    });

    let (mut dice, mut router, mut buffer) = (Dice::seed_from_u64(seed), Router::new(), [0; 1200]);
    let (mut now, mut harmed) = (0, 0);
    while !players.iter().all(|(client, ..)| matches!(client.phase(), Phase::Ended(_))) {
        now += 1;
        assert!(now < 600_000, "seed {seed}: the game doesn't end");
        run_server(now, &mut server, &mut lines, &mut buffer).unwrap();
        for ((client, line, bot, pilot), far_end) in players.iter_mut().zip(&mut lines) {
            pilot.steer(now, client, |view| bot.key(view, &mut router));
            run_client(now, client, line).unwrap();
            harmed += carry(&mut line.port, &mut far_end.port, &mut dice);
            harmed += carry(&mut far_end.port, &mut line.port, &mut dice);
        }
    }

    assert!(harmed > 50, "seed {seed}: only {harmed} bytes were harmed");
    assert_eq!(server.round().unclaimed(), 0);
    for (client, ..) in players {
        assert!(matches!(client.phase(), Phase::Ended(Ending::GameOver { .. })), "seed {seed}");
        assert_eq!(
            client.explanation().trim_end(),
            server.round().summary().to_string().trim_end()
        );
    }
}

#[test]
fn two_bots_finish_their_games_through_dropped_and_flipped_bytes() {
    (0..20).for_each(play);
}

fn framed(datagram: &[u8]) -> Vec<u8> {
    let mut line = Line::new(Port::default());
    line.send(datagram).unwrap();
    line.port.leaving.into()
}

fn received(bytes: &[u8]) -> Vec<Vec<u8>> {
    let mut line = Line::new(Port { arrived: bytes.to_vec().into(), ..Port::default() });
    std::iter::from_fn(|| line.receive().unwrap().map(<[u8]>::to_vec)).collect()
}

#[test]
fn a_damaged_frame_is_dropped_and_the_next_gets_through() {
    let (first, next) = (framed(b"PLAY Ada\0SYNC\0\0"), framed(b"next"));
    for index in 1..first.len() - 1 {
        let mut shortened = first.clone();
        shortened.remove(index);
        assert_eq!(received(&[&shortened[..], &next].concat()), [b"next"]);
        for bit in 0..8 {
            let mut flipped = first.clone();
            flipped[index] ^= 1 << bit;
            assert_eq!(received(&[&flipped[..], &next].concat()), [b"next"]);
        }
    }
    assert_eq!(received(&[&[0x55; 5000][..], &next].concat()), [b"next"]);
}

#[test]
fn the_longest_sync_datagram_fits_and_a_longer_one_is_refused() {
    for byte in [0, 0xff] {
        assert_eq!(received(&framed(&[byte; 1200])), [[byte; 1200]]);
    }
    assert!(matches!(Line::new(Port::default()).send(&[1; 1201]), Err(Error::TooLong)));
}
