//! Plays each kind of input: on the game, then by the mode's rules, then for the quests.

use super::play::{Input, Outcome, Round};
use crate::capacity::Capacity;
use crate::game::{Letter, Letters, Move, Name};

impl<C: Capacity> Round<C> {
    /// Plays one input.
    pub fn apply(&mut self, input: Input<'_>) -> Outcome {
        self.game.forget_changes();
        self.mode.forget_changes();
        let has_joined = |letter| self.game.player(letter).is_some();
        let is_on_map = |letter| self.game.playing.contains(letter);
        match input {
            Input::MarkBot(letter) if has_joined(letter) => self.game.mark_bot(letter),
            // These matter only to a table, and are inputs so that a recording holds them.
            Input::Identify(letter, _) | Input::Kick(letter) if has_joined(letter) => {}
            _ if self.is_over() => return Outcome::Refused,
            Input::Join(name) => return self.join(name),
            Input::Move(letter, key) if is_on_map(letter) => return self.play_move(letter, key),
            Input::Leave(letter) if is_on_map(letter) => {
                self.game.leave(letter);
                self.mode.left(&mut self.game, letter);
            }
            Input::Hold(is_held) => self.game.hold(is_held),
            Input::End => self.game.end(),
            Input::TakeOver(letter, name) if has_joined(letter) => {
                return self.take_over(letter, name);
            }
            Input::Return(letter) if !is_on_map(letter) => return self.come_back(letter),
            Input::Grant(letter, experience) if is_on_map(letter) && self.quests.has_book() => {
                self.quests.granted(&mut self.game, letter, experience);
            }
            Input::Time(millis) if self.game.is_clock_running() && millis > self.game.played() => {
                let before = self.game.played();
                self.game.set_clock(millis);
                self.mode.time_passed(&mut self.game, before);
                self.tell_quests_of_winners();
            }
            _ => return Outcome::Refused,
        }
        Outcome::Done
    }

    fn join(&mut self, name: &Name) -> Outcome {
        let Some(letter) = self.game.next_letter() else { return Outcome::Full };
        let Some(pos) = self.mode.landing_spot(&mut self.game) else { return Outcome::Full };
        self.game.land(letter, name, pos);
        self.mode.joined(letter, pos);
        self.quests.joined(&mut self.game, letter);
        Outcome::Joined(letter)
    }

    fn play_move(&mut self, mover: Letter, key: Move) -> Outcome {
        let Self { game, mode, quests } = self;
        game.count_press(mover);
        if game.is_waiting() {
            return Outcome::Waiting;
        }
        let Some(key) = mode.begin_move(game, mover, key) else { return Outcome::Blocked };
        let steps = game.make_move(
            mover,
            key,
            quests.has_book(),
            |game, step| mode.score(game, step),
            |game, step, score| quests.stepped(game, step, score),
        );
        if steps == 0 {
            return Outcome::Blocked;
        }
        mode.end_move(game, mover, steps);
        self.tell_quests_of_winners();
        Outcome::Done
    }

    /// For after a move or a tick of the clock, which are what can play a round out.
    fn tell_quests_of_winners(&mut self) {
        if !self.quests.has_book() || !self.is_over() {
            return;
        }
        let mut winners = Letters::NONE;
        for row in self.players() {
            winners.set(row.letter, row.has_won(self.players()));
        }
        for winner in winners.iter() {
            self.quests.won(&mut self.game, winner);
        }
    }

    fn take_over(&mut self, letter: Letter, name: &Name) -> Outcome {
        if !self.game.playing.contains(letter) && !self.game.come_back(letter) {
            return Outcome::Full;
        }
        self.mode.hand_over(&mut self.game, letter);
        self.game.take_over(letter, name);
        self.quests.joined(&mut self.game, letter);
        Outcome::Joined(letter)
    }

    fn come_back(&mut self, letter: Letter) -> Outcome {
        if !self.game.come_back(letter) {
            return Outcome::Full;
        }
        self.quests.returned(&mut self.game, letter);
        Outcome::Joined(letter)
    }
}
