//! Notices when a classic server's answers leave a bot no way to finish.
//!
//! Datagrams get lost, repeated and delayed, so no single answer proves anything. Only a run of
//! them does.

use super::Client;
use crate::game::Move;
use crate::map::Pos;
use crate::time::Millis;
use crate::view::{Occupant, Storage, View, Viewpoint};

/// With a fifth of all datagrams lost, a run this long is under one in ten million.
const RUN: u32 = 16;
const STUCK_MS: Millis = 5000;
/// By how many the garbled turns must outnumber the sound moves, with no gold found.
const GARBLED_TURNS: u32 = 24;
const MOST_PLAYERS: usize = 26;
/// A bot crosses each known spot a few times at most before it has seen them all again.
const TURNS_FOR_EACH_SPOT: u32 = 6;
const SPARE_TURNS: u32 = 200;

const NO_PLAYER: &str = "The server makes no sense: it sends no DISPLAY with an @ for this player.";
const STUCK: &str =
    "The server makes no sense: it answers, but no step to a free spot moves the @.";
const UNPAID: &str =
    "The server makes no sense: pile after pile is stepped on, and no GOLD tells of it.";
const ASTRAY: &str = "The server makes no sense: steps don't lead where their keys point.";
const GARBLED: &str = "The server makes no sense: its displays are full of things that no map has.";
const NO_GOLD: &str =
    "The server makes no sense: the game goes on, but no gold is to be had anywhere in reach.";

#[derive(Clone, Copy)]
struct Observation {
    at: Millis,
    me: Option<Pos>,
    /// The next spot in the key's way, unless it is blocked or has a player, who may swap back.
    ahead: Option<Pos>,
    key: Option<Move>,
    is_onto_gold: bool,
}

impl Observation {
    /// Whether the player has come to where the key can't have taken them.
    fn has_strayed(&self, me: Option<Pos>) -> bool {
        match (self.me, me, self.key) {
            (Some(from), Some(to), Some(Move::Step(way))) => to != from && to != from.step(way),
            (Some(from), Some(to), Some(Move::Sprint(way))) => !from.leads_to(to, way),
            _ => false,
        }
    }
}

/// Whether it has far more occupants than a game can, as junk in a display is read as those.
fn is_garbled<const CELLS: usize, S: Storage>(view: &View<CELLS, S>) -> bool {
    let (mut players, mut junk) = (0, 0);
    for (_, occupant) in view.occupants() {
        match occupant {
            Occupant::Me | Occupant::Player(_) => players += 1,
            Occupant::Other(_) => junk += 1,
            _ => {}
        }
    }
    players > MOST_PLAYERS || junk > usize::from(view.size().columns)
}

#[derive(Clone, Default)]
pub(super) struct ServerChecks {
    last: Option<Observation>,
    /// Keys in a row that should have moved the player, and when the first was pressed.
    stuck: (u32, Millis),
    /// Piles stepped on since the gold last changed.
    unpaid: u32,
    /// Turns since the gold or the known map last changed.
    fruitless: u32,
    /// Garbled turns less sound moves since the purse last changed, and when the first was.
    garbled: u32,
    garbled_since: Millis,
    purse: u32,
    unclaimed: Option<u32>,
    most_spots: u32,
}

impl ServerChecks {
    /// Call it for each turn, with the key that is about to be pressed. Returns why to give up.
    pub(super) fn turn<const CELLS: usize, S: Storage>(
        &mut self,
        now: Millis,
        client: &Client<CELLS, S>,
        key: Option<Move>,
    ) -> Option<&'static str> {
        let view = &client.view;
        let ahead = view.me().zip(key).map(|(me, key)| me.step(key.direction()));
        let occupant = ahead.and_then(|pos| view.occupant(pos));
        let is_free = matches!(occupant, None | Some(Occupant::Gold));
        let last = self.last.replace(Observation {
            at: now,
            me: view.me(),
            ahead: ahead.filter(|pos| is_free && view.tile(*pos).is_spot()),
            key,
            is_onto_gold: occupant == Some(Occupant::Gold),
        });
        let last = last?;
        if let Some(nonsense) = self.weigh_display(now, view, &last) {
            return Some(nonsense);
        } else if client.heard_at < last.at || client.key_tracker.is_held {
            return None;
        }

        let has_moved = view.me() != last.me;
        if has_moved || self.stuck.0 == 0 {
            self.stuck = (0, now);
        }
        let count =
            |counter: &mut u32, is_so: bool| *counter = counter.saturating_add(is_so.into());
        count(&mut self.stuck.0, !has_moved && (last.ahead.is_some() || last.me.is_none()));
        count(&mut self.unpaid, has_moved && last.is_onto_gold);
        count(&mut self.fruitless, true);

        let spots = view.size().positions().filter(|pos| view.tile(*pos).is_spot()).count() as u32;
        if core::mem::replace(&mut self.unclaimed, view.unclaimed()) != view.unclaimed() {
            self.unpaid = 0;
            self.fruitless = 0;
        } else if spots > self.most_spots {
            self.fruitless = 0;
        }
        self.most_spots = self.most_spots.max(spots);
        self.verdict(now, view.me().is_some())
    }

    /// It counts unanswered turns too, as junk makes a bot walk into walls.
    fn weigh_display<const CELLS: usize, S: Storage>(
        &mut self,
        now: Millis,
        view: &View<CELLS, S>,
        last: &Observation,
    ) -> Option<&'static str> {
        // A bot that finds gold in spite of it all plays on.
        if core::mem::replace(&mut self.purse, view.purse()) < view.purse() {
            self.garbled = 0;
        }
        let nonsense = if is_garbled(view) {
            GARBLED
        } else if last.has_strayed(view.me()) {
            ASTRAY
        } else {
            self.garbled = self.garbled.saturating_sub((view.me() != last.me).into());
            return None;
        };
        if self.garbled == 0 {
            self.garbled_since = now;
        }
        self.garbled = self.garbled.saturating_add(1);
        let is_lasting = now.saturating_sub(self.garbled_since) >= STUCK_MS;
        (self.garbled >= GARBLED_TURNS && is_lasting).then_some(nonsense)
    }

    fn verdict(&self, now: Millis, is_on_the_map: bool) -> Option<&'static str> {
        let enough =
            self.most_spots.saturating_mul(TURNS_FOR_EACH_SPOT).saturating_add(SPARE_TURNS);
        let is_stuck = self.stuck.0 >= RUN;
        if is_stuck && now.saturating_sub(self.stuck.1) >= STUCK_MS {
            Some(if is_on_the_map { STUCK } else { NO_PLAYER })
        } else if self.unpaid >= RUN {
            Some(UNPAID)
        } else if self.fruitless > enough && !is_stuck {
            Some(NO_GOLD)
        } else {
            None
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Client, Ending, Phase, Pilot};
    use super::*;
    use crate::map::Direction;
    use crate::testing::name;
    use std::format;
    use std::prelude::rust_2024::*;

    /// Paces to and fro against `answer`, which is given the key, for ten minutes of its own time.
    /// Returns why it gave up.
    fn complaint(start: &str, mut answer: impl FnMut(u8) -> String) -> Option<String> {
        let (mut client, mut pilot) =
            (Box::<Client>::default(), Pilot::new(0, 1).checking_the_server());
        client.call(0, Some(name("Ada")));
        for message in ["OK A", "GOLD 0 0 250", start] {
            client.handle(0, message.as_bytes());
        }
        let mut buffer = [0; Client::MAX_DATAGRAM];
        for now in (0..600_000).step_by(100) {
            pilot.steer(now, &mut client, |view| {
                let is_left = view.me()?.column == 0;
                Some(Move::Step(if is_left { Direction::Right } else { Direction::Left }))
            });
            while client.poll_transmit(now, &mut buffer).is_ok() {
                answer(buffer[4]).split(';').for_each(|reply| client.handle(now, reply.as_bytes()));
            }
            if client.phase() == Phase::Ended(Ending::GaveUp) {
                return Some(client.explanation().into());
            }
        }
        None
    }

    fn pacing(key: u8, other: char) -> String {
        if key == b'l' { format!("DISPLAY\n{other}@.\n") } else { format!("DISPLAY\n@{other}.\n") }
    }

    #[test]
    fn each_kind_of_nonsense_is_named() {
        let start = "DISPLAY\n@..\n";
        assert_eq!(complaint("DISPLAY\nA..\n", |_| "DISPLAY\nA..\n".into()).unwrap(), NO_PLAYER);
        assert_eq!(complaint(start, |_| start.into()).unwrap(), STUCK);
        assert_eq!(complaint(start, |_| "ERROR what?".into()).unwrap(), STUCK);
        assert_eq!(complaint(start, |key| pacing(key, '*')).unwrap(), UNPAID);
        assert_eq!(complaint(start, |key| pacing(key, '.')).unwrap(), NO_GOLD);
        let leap = |key| if key == b'l' { "DISPLAY\n..@\n" } else { start }.into();
        assert_eq!(complaint(start, leap).unwrap(), ASTRAY);
    }

    #[test]
    fn a_game_that_has_not_started_or_that_gets_on_is_played() {
        assert_eq!(complaint("DISPLAY\n@..\n", |_| "ERROR the game has not started".into()), None);
        let mut keys = 0;
        let others_collect = |key| {
            keys += 1;
            format!("{};GOLD 0 0 {}", pacing(key, '.'), 250 - keys / 100)
        };
        assert_eq!(complaint("DISPLAY\n@..\n", others_collect), None);
    }
}
