//! Datagrams over a model of a radio.

use nuggets_serial::{Error, Fragmented, LONGEST_FRAME, Link};
use rand::{RngExt, SeedableRng};
use std::collections::VecDeque;
use std::convert::Infallible;

/// It hears its own frames.
#[derive(Default)]
struct Radio {
    in_the_air: VecDeque<Vec<u8>>,
    heard: Option<Vec<u8>>,
}

impl Link for Radio {
    type Error = Infallible;

    fn send(&mut self, frame: &[u8]) -> Result<(), Error<Infallible>> {
        assert!(frame.len() <= LONGEST_FRAME);
        self.in_the_air.push_back(frame.into());
        Ok(())
    }

    fn receive(&mut self) -> Result<Option<&[u8]>, Error<Infallible>> {
        self.heard = self.in_the_air.pop_front();
        Ok(self.heard.as_deref())
    }
}

fn received(link: &mut impl Link<Error = Infallible>) -> Vec<Vec<u8>> {
    std::iter::from_fn(|| link.receive().unwrap().map(Vec::from)).collect()
}

#[test]
fn every_length_arrives_whole_and_a_longer_one_is_refused() {
    let mut link = Fragmented::<Radio>::new(Radio::default());
    for len in 1..=1200 {
        let datagram = Vec::from_iter((0..len).map(|index| (index % 251) as u8));
        link.send(&datagram).unwrap();
        assert_eq!(received(&mut link), [datagram]);
    }
    assert!(matches!(link.send(&[0; 1201]), Err(Error::TooLong)));
}

#[test]
fn one_that_is_too_long_for_the_receiver_is_dropped_whole() {
    let mut link = Fragmented::<Radio, 512>::new(Radio::default());
    [513, 745, 512].into_iter().for_each(|len| link.send(&vec![7; len]).unwrap());
    assert_eq!(received(&mut link), [[7; 512]]);
}

#[test]
fn lost_repeated_and_late_frames_never_make_a_datagram_that_was_not_sent() {
    let mut dice = rand_xoshiro::SplitMix64::seed_from_u64(1);
    let mut link = Fragmented::<Radio>::new(Radio::default());
    let mut random = |_| Vec::from_iter((0..dice.random_range(1..=1200)).map(|_| dice.random()));
    let sent: Vec<Vec<u8>> = (0..1000).map(&mut random).collect();
    sent.iter().for_each(|datagram| link.send(datagram).unwrap());
    for frame in std::mem::take(&mut link.link.in_the_air) {
        let air = &mut link.link.in_the_air;
        match dice.random_range(0..20) {
            0 => {}
            1 => air.extend([frame.clone(), frame]),
            2 => air.insert(air.len().saturating_sub(3), frame),
            3 => air.extend([vec![], vec![1], frame]),
            _ => air.push_back(frame),
        }
    }
    let arrived = received(&mut link);
    assert!((600..1000).contains(&arrived.len()), "{} arrived", arrived.len());
    assert!(arrived.iter().all(|datagram| sent.contains(datagram)));
}
