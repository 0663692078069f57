//! Getting players where a check needs them.

use super::follow::Stray;
use super::game::Game;
use super::state::Floor;
use crate::finding::{Fault, Outcome, Stop};
use crate::map::{Grid, KEYS, Pos};
use crate::rules::Rule;
use crate::trust::Belief;

impl Game<'_> {
    /// Goes straight, and round other players and the last known pile, wherever it can: a broken
    /// diagonal or swap then spoils only its own check, and the game lasts.
    fn key_towards(&self, seat: usize, is_goal: impl Fn(Pos) -> bool) -> Option<u8> {
        let (state, from) = (&self.state, self.at(seat));
        let piles: Vec<_> = state.piles().take(2).collect();
        let is_safe = |pos| piles != [pos];
        let is_free = |pos| is_safe(pos) && state.player_at(pos).is_none();
        let key = |keys, is_open: &dyn Fn(Pos) -> bool| {
            state.map.first_key(from, keys, is_open, &is_goal)
        };
        key(&KEYS[..4], &is_free)
            .or_else(|| key(&KEYS, &is_free))
            .or_else(|| key(&KEYS, &is_safe))
            .or_else(|| key(&KEYS, &|_| true))
    }

    pub(super) fn walk_to(&mut self, seat: usize, goal: Pos) -> Outcome {
        self.state.places?;
        while let Some(key) = self.key_towards(seat, |pos| pos == goal) {
            self.press(seat, key)?;
        }
        Ok(())
    }

    /// Stands on `most` more spots, or on all that are left. The game may end on the way.
    pub(super) fn tour(&mut self, seat: usize, visited: &mut Grid<bool>, most: usize) -> Outcome {
        self.state.places?;
        let mut fresh = 0;
        while !self.state.is_over {
            fresh += usize::from(!std::mem::replace(&mut visited[self.at(seat)], true));
            let key = self.key_towards(seat, |pos| !visited[pos]);
            let Some(key) = key.filter(|_| fresh < most) else { break };
            self.press(seat, key)?;
        }
        Ok(())
    }

    /// Takes the nearest pile, looking for one if none is known.
    pub(super) fn collect(&mut self, seat: usize) -> Outcome {
        self.state.places?;
        loop {
            let floor = &self.state.floor;
            let key = self.key_towards(seat, |pos| floor[pos] == Floor::Pile);
            let key = key.or_else(|| self.key_towards(seat, |pos| floor[pos] == Floor::Unknown));
            // A server that hides gold may still have some on floor that looks bare.
            let is_untrodden = |pos| self.state.map.is_room(pos) && floor[pos] != Floor::Taken;
            let Some(key) = key.or_else(|| self.key_towards(seat, is_untrodden)) else {
                return Err(self.gold_is_missing(seat));
            };
            let is_pile = floor[self.at(seat).step(key)] == Floor::Pile;
            self.press(seat, key)?;
            if is_pile || self.state.is_over {
                return Ok(());
            }
        }
    }

    fn gold_is_missing(&self, seat: usize) -> Stop {
        match self.state.unclaimed {
            Ok(left) => {
                let detail =
                    format!("Every room spot has been stood on, and {left} are unclaimed.");
                self.link
                    .record(Fault::new(Rule::GoldSum, detail).resting_on(&[Belief::Piles]), seat)
            }
            Err(rule) => rule.into(),
        }
    }

    /// Walks until all the floor has been seen.
    pub(super) fn explore(&mut self, seat: usize) -> Outcome {
        self.state.places?;
        while let Some(key) = self.key_towards(seat, |pos| self.state.floor[pos] == Floor::Unknown)
        {
            self.press(seat, key)?;
        }
        Ok(())
    }

    /// Ends the game with a sprint that has further to go than the last pile.
    pub(super) fn sprint_over_last_pile(&mut self, seat: usize) -> Outcome {
        self.explore(seat)?;
        while self.state.piles().count() > 1 {
            self.collect(seat)?;
        }
        let pile = self.state.piles().next().ok_or(Stop::GameOver)?;
        let is_room = |key| self.state.map.is_room(pile.step(key));
        let (back, key) = [(b'h', b'L'), (b'k', b'J')]
            .into_iter()
            .find(|(back, key)| is_room(*back) && is_room(*key))
            .ok_or(Stop::GameOver)?;
        self.walk_to(seat, pile.step(back))?;
        self.press(seat, key)
    }

    /// The players take turns at the piles until the game is over.
    pub(super) fn finish(&mut self, players: &[usize]) -> Outcome {
        for seat in players.iter().cycle() {
            if self.state.is_over {
                break;
            }
            self.collect(*seat)?;
        }
        Ok(())
    }

    /// A step to a free spot, other than by the key to `avoid`.
    pub(super) fn shuffle(&mut self, seat: usize, avoid: Option<u8>) -> Outcome {
        self.state.places?;
        let (state, from) = (&self.state, self.at(seat));
        let keys = KEYS.into_iter().filter(|key| Some(*key) != avoid);
        let key = keys.filter(|key| state.map.is_spot(from.step(*key))).min_by_key(|key| {
            let to = from.step(*key);
            (state.player_at(to).is_some(), state.floor[to] == Floor::Pile)
        });
        self.press(seat, key.expect("no check shuffles in a dead end"))
    }

    /// `sender` sends what should be ignored, and then `mover` takes a step to show that it was.
    pub(super) fn ignore(
        &mut self,
        (sender, message): (usize, &[u8]),
        mover: usize,
        if_obeyed: Rule,
        cause: &'static str,
    ) -> Outcome {
        self.state.places?;
        self.send_stray(Stray { sender, message: message.into(), if_obeyed, cause })?;
        self.shuffle(mover, message.get(4).map(u8::to_ascii_lowercase))
    }
}
