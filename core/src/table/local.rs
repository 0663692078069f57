//! People who play at the host itself, such as on a chip's own buttons, and so need no client.

use super::Table;
use crate::capacity::Capacity;
use crate::game::{Letter, Move, Name};
use crate::round::{Input, Outcome};
use crate::server::{Address, Event, Server};
use crate::time::Millis;

impl<A: Address, C: Capacity, const BOTS: usize> Table<A, C, BOTS> {
    /// Gives a letter in this round to a person who has no client; `None` if the round is full or
    /// over. Show them the round's [`vantage`](crate::Round::vantage). They never time out.
    pub fn join_locally(
        &mut self,
        now: Millis,
        name: &Name,
        mut observer: impl FnMut(&Server<A, C>, Event<'_, A>),
    ) -> Option<Letter> {
        let Outcome::Joined(letter) = self.server.play(now, Input::Join(name), &mut observer)
        else {
            return None;
        };
        self.registry.begin(letter);
        self.settle(now, &mut observer);
        Some(letter)
    }

    /// Plays a key of someone who [joined locally](Self::join_locally), whatever the plan's pace.
    /// For any other letter it does nothing.
    pub fn press_locally(
        &mut self,
        now: Millis,
        letter: Letter,
        key: Move,
        mut observer: impl FnMut(&Server<A, C>, Event<'_, A>),
    ) {
        let has_client = self.server.seats().any(|seat| seat.letter() == Some(letter));
        if has_client || !self.round().game.people().contains(letter) {
            return;
        }
        self.moved_at = now;
        self.server.play(now, Input::Move(letter, key), &mut observer);
        self.settle(now, &mut observer);
    }
}
