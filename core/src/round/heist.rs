//! Hands a round's inputs to the heist, when it is one.

use super::play::{Input, Outcome, Round};
use crate::capacity::Capacity;
use crate::features::heist;
use crate::game::{Letter, Letters};
use crate::heist::Heist;

impl<C: Capacity> Round<C> {
    pub(crate) fn heist(&self) -> Option<&Heist<C>> {
        if self.game.rules.is_heist() { heist::get(&self.heist) } else { None }
    }

    pub(super) fn start_heist(&mut self) {
        if self.game.rules.is_heist()
            && let Some(heist) = heist::get_mut(&mut self.heist)
        {
            heist.start(&mut self.game);
        }
    }

    pub(super) fn drop_load(&mut self, letter: Letter) {
        if self.game.rules.is_heist()
            && let Some(heist) = heist::get_mut(&mut self.heist)
        {
            heist.drop_load(&mut self.game, letter);
        }
    }

    /// `None` for an input that is played as in any round.
    pub(super) fn apply_heist(&mut self, input: Input<'_>) -> Option<Outcome> {
        let (before, game) = (self.game.played(), &mut self.game);
        if !game.rules.is_heist() {
            return None;
        }
        let heist = heist::get_mut(&mut self.heist)?;
        match input {
            _ if game.is_over() => return None,
            Input::Join(name) => {
                let Some(letter) = heist.join(game, name) else { return Some(Outcome::Full) };
                self.quests.joined(game, letter);
                return Some(Outcome::Joined(letter));
            }
            Input::Move(letter, key) if game.playing.contains(letter) && !game.is_waiting() => {
                let has_book = self.quests.has_book();
                let moved = heist.press(game, letter, key, has_book, |game, step, banked| {
                    let is_old = game.rules.is_before_version_3;
                    self.quests.stepped(game, step, if is_old { Letters::NONE } else { banked })
                });
                return Some(if moved.is_some() { Outcome::Done } else { Outcome::Blocked });
            }
            Input::Leave(letter) if game.playing.contains(letter) => {
                game.leave(letter);
                heist.drop_load(game, letter);
            }
            Input::Time(millis) if game.pass_time(millis) => heist.time_passed(game, before),
            _ => return None,
        }
        Some(Outcome::Done)
    }
}
