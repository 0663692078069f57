//! A person's keys and walks at a client, kept to the game's pace and to the server's answers.

use super::{Client, LastKey};
use crate::bot::{Errand, Halt, Memory, Pacer, Router, Walk};
use crate::capacity::Capacity;
use crate::game::Move;
use crate::time::Millis;
use crate::view::Storage;

/// The same key again within this long is being held down.
const REPEAT_MS: Millis = 70;
/// A step that shows no effect for this long was lost, or refused.
const PATIENCE_MS: Millis = 600;
/// A walk ends after so many such steps in a row.
const ATTEMPTS: u32 = 4;
/// A sync client shows its steps at once, so on known ground it may be this far ahead of the server.
const STEPS_AHEAD: usize = 8;

/// What the person asked for last.
#[derive(Clone, Copy, Debug)]
enum Intent {
    Key { key: Move, stale_at: Millis },
    Walk { walk: Walk, stepped_at: Option<Millis> },
}

/// Holds the key or the walk that a person has asked for until it is due. Give it what they ask
/// for, call [`Self::poll`] at once and at [`Self::poll_at`], and press the keys that it gives.
#[derive(Clone, Debug, Default)]
pub struct Controls {
    pacer: Pacer,
    intent: Option<Intent>,
    last_offered: Option<(Move, Millis)>,
}

impl Controls {
    /// Asks for a key, in place of any that waits and of any walk. The repeat of a held key soon
    /// goes stale, so that letting go stops the player at once.
    pub fn offer(&mut self, now: Millis, key: Move) {
        let last = self.last_offered.replace((key, now));
        let is_repeat = last.is_some_and(|(last, at)| last == key && now.abs_diff(at) <= REPEAT_MS);
        let stale_at = if is_repeat { now.saturating_add(REPEAT_MS) } else { Millis::MAX };
        self.intent = Some(Intent::Key { key, stale_at });
        self.pacer.pause(now, 0);
    }

    /// Starts a walk, in place of any other and of any key that waits.
    pub fn start_walk(&mut self, errand: Errand) {
        self.intent = Some(Intent::Walk { walk: Walk::new(errand), stepped_at: None });
    }

    /// Ends any walk, and returns what it was for.
    pub fn stop_walk(&mut self) -> Option<Errand> {
        let Some(Intent::Walk { walk, .. }) = self.intent else { return None };
        self.intent = None;
        Some(walk.errand())
    }

    /// From when a new key would be pressed at once.
    pub fn ready_at<const CELLS: usize, S: Storage>(&self, client: &Client<CELLS, S>) -> Millis {
        self.pacer.ready_at(client.view())
    }

    /// When to call [`Self::poll`] if nothing happens first. Each step of a walk waits for the
    /// answer to the last, so that a slow link can't make it overshoot.
    pub fn poll_at<const CELLS: usize, S: Storage>(
        &self,
        now: Millis,
        client: &Client<CELLS, S>,
    ) -> Option<Millis> {
        let mut due_at = self.ready_at(client);
        if let Intent::Walk { walk, stepped_at: Some(stepped_at) } = self.intent? {
            let is_on_known_ground = matches!(walk.errand(), Errand::To(_) | Errand::Gold);
            let may_run_ahead = is_on_known_ground && client.keys_waiting() < STEPS_AHEAD;
            due_at = due_at.max(match client.last_key(now) {
                LastKey::Answered => now,
                LastKey::Awaited(None) if may_run_ahead => now,
                LastKey::Awaited(None) => now.saturating_add(PATIENCE_MS),
                _ => stepped_at.saturating_add(PATIENCE_MS),
            });
        }
        Some(due_at)
    }

    /// The key to [press](Client::press) now. `memory` must have observed the client's view.
    ///
    /// # Errors
    /// `WouldBlock` if none is due, and `Other` when a walk ends.
    pub fn poll<const CELLS: usize, S: Storage, C: Capacity>(
        &mut self,
        now: Millis,
        client: &Client<CELLS, S>,
        memory: &Memory<C>,
        router: &mut Router<C>,
    ) -> nb::Result<Move, Halt> {
        if self.poll_at(now, client).is_none_or(|due_at| now < due_at) {
            return Err(nb::Error::WouldBlock);
        }
        match self.intent.take() {
            Some(Intent::Key { key, stale_at }) if now <= stale_at => {
                self.pacer.pressed(now, client.view(), 0);
                Ok(key)
            }
            Some(Intent::Walk { mut walk, stepped_at }) => {
                let is_stuck = matches!(client.last_key(now), LastKey::Fruitless(ATTEMPTS..));
                if is_stuck && stepped_at.is_some() {
                    return Err(Halt::Stuck.into());
                }
                let key = walk.step(client.view(), memory, router)?;
                self.intent = Some(Intent::Walk { walk, stepped_at: Some(now) });
                self.pacer.pressed(now, client.view(), Walk::STEP_MS);
                Ok(key)
            }
            _ => Err(nb::Error::WouldBlock),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::map::Pos;
    use crate::testing::name;
    use std::prelude::rust_2024::*;

    /// What a walk does when a classic server shows each screen in turn, at the time given.
    fn story(errand: Errand, screens: &[(Millis, &str)]) -> Vec<String> {
        let (mut controls, mut client) = (Controls::default(), Box::<Client>::default());
        let mut memory: Box<Memory> = Box::default();
        client.call(0, Some(name("Ada")));
        controls.start_walk(errand);
        let advance = |&(now, screen): &(Millis, &str)| {
            client.handle(now, format!("DISPLAY\n{screen}\n").as_bytes());
            memory.observe(client.view());
            match controls.poll(now, &client, &memory, &mut Router::new()) {
                Ok(key) => {
                    client.press(key).unwrap();
                    client.poll_transmit(now, &mut [0; Client::MAX_DATAGRAM]).unwrap();
                    key.key().into()
                }
                Err(nb::Error::WouldBlock) => controls.poll_at(now, &client).unwrap().to_string(),
                Err(nb::Error::Other(halt)) => halt.reason().unwrap_or("there").into(),
            }
        };
        screens.iter().map(advance).collect()
    }

    #[test]
    fn it_walks_to_the_nearest_gold_at_the_pace_of_a_held_key() {
        let screens = [(0, "*..@.*"), (5, "*..@.*"), (9, "*...@*"), (40, "*...@*"), (80, "*....@")];
        assert_eq!(story(Errand::Gold, &screens), ["l", "600", "40", "l", "there"]);
        assert_eq!(story(Errand::Gold, &[(0, "@.")]), ["no gold seen; o explores"]);
    }

    #[test]
    fn exploring_stops_for_new_gold() {
        let screens = [(0, "@#  "), (40, "#@.*")];
        assert_eq!(story(Errand::Explore, &screens), ["l", "gold! g walks to it"]);
        assert_eq!(story(Errand::Explore, &[(0, "|@.|")]), ["nothing left to explore"]);
    }

    #[test]
    fn it_gives_up_on_steps_that_have_no_effect() {
        let screens = [0, 600, 1200, 1800, 2400].map(|now| (now, "@.."));
        let goal = Errand::To(Pos { row: 0, column: 2 });
        assert_eq!(story(goal, &screens), ["l", "l", "l", "l", "can't get any further"]);
    }

    #[cfg(feature = "heist")]
    #[test]
    fn in_a_heist_an_early_tap_waits_but_a_held_key_stops_when_it_is_let_go() {
        let round = crate::testing::scene_with("A.....", |setup| setup.rules.heist = true);
        let (mut client, memory) = <(Box<Client>, Box<Memory>)>::default();
        client.view.show(&round, Some(crate::testing::letter('A')));
        let sent_at = |presses: &[Millis]| {
            let mut controls = Controls::default();
            let is_sent = |now: &Millis| {
                if presses.contains(now) {
                    controls.offer(*now, Move::from_key('l').unwrap());
                }
                controls.poll(*now, &client, &memory, &mut Router::new()).is_ok()
            };
            Vec::from_iter((0..1000).filter(is_sent))
        };
        assert_eq!(sent_at(&[0, 100, 500]), [0, 150, 500]);
        assert_eq!(sent_at(&[0, 30, 60, 90, 120, 150, 180]), [0, 150]);
    }
}
