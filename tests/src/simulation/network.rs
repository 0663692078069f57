//! Carries datagrams through the weather, and lets a third party meddle with them.

use crate::Dice;
use crate::relay::Weather;
use nuggets_core::Millis;
use rand::RngExt;
use std::collections::BTreeMap;

/// A machine and its port in one. Nobody is ever at an address from this one up.
pub(super) type Address = u16;
pub(super) const FORGED: Address = 60_000;

#[derive(Clone)]
pub(super) struct Datagram {
    pub(super) is_to_server: bool,
    /// The address of the other end.
    pub(super) client: Address,
    pub(super) bytes: Vec<u8>,
}

impl Datagram {
    /// Anyone can speak the classic protocol in any name, so meddling with it proves nothing.
    /// All of a session's datagrams count as sealed.
    fn is_sealed(&self) -> bool {
        self.bytes.first().is_some_and(|kind| *kind > 0x80 && *kind != 0x90)
    }
}

pub(super) struct Network {
    pub(super) weather: Weather,
    pub(super) junk: f64,
    /// By when they arrive, then by when they were sent.
    under_way: BTreeMap<(Millis, u64), Datagram>,
    sent: u64,
}

impl Network {
    pub(super) fn new(weather: Weather, junk: f64) -> Self {
        Self { weather, junk, under_way: BTreeMap::new(), sent: 0 }
    }

    pub(super) fn heal(&mut self) {
        self.weather = Weather::default();
        self.junk = 0.0;
    }

    pub(super) fn deliver_at(&mut self, time: Millis, datagram: Datagram) {
        self.sent += 1;
        self.under_way.insert((time, self.sent), datagram);
    }

    pub(super) fn send(&mut self, now: Millis, datagram: &Datagram, dice: &mut Dice) {
        for delay in self.weather.copies(dice) {
            self.deliver_at(now + 1 + delay, datagram.clone());
        }
        if dice.random_bool(self.junk) {
            let delay = dice.random_range(0..3000) * u64::from(dice.random_bool(0.7));
            self.deliver_at(now + delay, meddle(datagram.clone(), dice));
        }
    }

    pub(super) fn next_arrival(&self) -> Option<Millis> {
        self.under_way.first_key_value().map(|((time, _), _)| *time)
    }

    pub(super) fn arrival(&mut self, now: Millis) -> Option<Datagram> {
        self.under_way
            .first_entry()
            .filter(|first| first.key().0 <= now)
            .map(|first| first.remove())
    }
}

/// A replay, a replay from a forged address, a damaged copy, or noise.
fn meddle(mut datagram: Datagram, dice: &mut Dice) -> Datagram {
    let (len, is_sealed) = (datagram.bytes.len(), datagram.is_sealed());
    let is_offer = datagram.is_to_server && !is_sealed && datagram.bytes.contains(&0);
    match dice.random_range(0..5) {
        0 if is_sealed => {}
        0 | 1 if datagram.is_to_server && (is_sealed || is_offer) => {
            datagram.client = FORGED + dice.random_range(0..4);
        }
        2 if is_sealed => datagram.bytes[dice.random_range(..len)] ^= 1 << dice.random_range(0..8),
        3 if is_sealed => datagram.bytes.truncate(dice.random_range(..len)),
        4 if is_sealed && datagram.is_to_server => datagram.bytes = b"KEY Q".into(),
        _ => datagram.bytes = (0..dice.random_range(0..1400)).map(|_| dice.random()).collect(),
    }
    datagram
}
