//! Someone at a client: where they are, what they pressed, and what befalls their link.

use super::network::Address;
use super::station::Station;
use crate::Dice;
use nuggets_core::client::Phase;
use nuggets_core::map::Direction;
use nuggets_core::{Letter, Millis, Move, Name};
use nuggets_session::Credential;
use rand::RngExt;
use rand::seq::IndexedRandom;
use std::collections::VecDeque;
use std::ops::Range;

pub(super) struct Person {
    pub(super) client: Station,
    /// `None` for a spectator.
    pub(super) name: Option<Name>,
    pub(super) is_classic: bool,
    pub(super) address: Address,
    /// The letter that the server gave their name.
    pub(super) letter: Option<Letter>,
    /// What they pressed, and the server hasn't played.
    pub(super) unplayed: VecDeque<Move>,
    /// When their link is down.
    pub(super) outages: Vec<Range<Millis>>,
    pub(super) has_asked_to_leave: bool,
    pub(super) has_followed: bool,
    pub(super) next_act_at: Millis,
}

impl Person {
    pub(super) fn new(
        address: Address,
        is_player: bool,
        is_classic: bool,
        dice: &mut Dice,
    ) -> Self {
        let padding = "é".repeat(dice.random_range(0..24));
        let name =
            if is_player { Name::new(format!("P{address}{padding}").as_bytes()) } else { None };
        let mut client = Station::new();
        if is_classic {
            client.call(0, name.clone())
        } else {
            let credential = dice.random_bool(0.8).then(|| Credential::guest(dice.random()));
            client.offer(0, name.clone(), (credential, None), dice)
        }
        Self {
            client,
            name,
            is_classic,
            address,
            letter: None,
            unplayed: VecDeque::new(),
            outages: Vec::new(),
            has_asked_to_leave: false,
            has_followed: false,
            next_act_at: 0,
        }
    }

    pub(super) fn is_playing(&self) -> bool {
        self.client.phase() == Phase::Playing
    }

    /// Whether their link was down at any time in `span`.
    pub(super) fn is_cut_off(&self, span: Range<Millis>) -> bool {
        self.outages.iter().any(|outage| outage.start <= span.end && span.start < outage.end)
    }

    /// Whether their link goes down for good.
    pub(super) fn vanishes(&self) -> bool {
        self.outages.iter().any(|outage| outage.end == Millis::MAX)
    }

    /// A player presses a key, and a spectator may follow someone.
    pub(super) fn act(&mut self, dice: &mut Dice) {
        if self.name.is_some() {
            let way = *Direction::ALL.choose(dice).unwrap();
            self.press(if dice.random_bool(0.2) { Move::Sprint(way) } else { Move::Step(way) });
        } else if dice.random_bool(0.1) {
            let playing = self.client.view().standings().filter(|row| row.is_playing);
            let viewers: Vec<_> = playing.map(|row| Some(row.letter)).chain([None]).collect();
            self.has_followed |= self.client.follow(*viewers.choose(dice).unwrap());
        }
    }

    fn press(&mut self, key: Move) {
        let view = self.client.view();
        let is_sure = !self.is_classic && self.client.keys_waiting() == 0 && view.wait().is_none();
        let ahead = view.me().map(|me| me.step(key.direction()));
        let expected = ahead.filter(|ahead| is_sure && view.tile(*ahead).is_spot());
        if self.client.press(key).is_ok() {
            self.unplayed.push_back(key);
            if expected.is_some() && matches!(key, Move::Step(_)) {
                assert_eq!(self.client.view().me(), expected, "one's own step shows at once");
            }
        }
    }
}
