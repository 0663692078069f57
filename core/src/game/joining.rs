//! Starting a game, joining it and leaving it.

use super::dice::Dice;
use super::letter::{Letter, Letters};
use super::looking::LookScope;
use super::name::Name;
use super::player::Player;
use super::rules::{Rules, RulesError};
use super::state::{Game, Pile};
use crate::capacity::{Capacity, List};
use crate::map::Pos;

impl<C: Capacity> Game<C> {
    /// Deals the gold on the map that is loaded.
    pub(crate) fn start(&mut self, rules: Rules, seed: u64) -> Result<(), RulesError> {
        let piles = rules.piles(self.map.room_spots())?;
        let letters = C::Players::<Player<C>>::CAPACITY;
        if usize::from(*piles.end()) + rules.dropped_piles(letters) > C::Piles::<Pile>::CAPACITY
            || usize::from(rules.wait_for) > letters
        {
            return Err(RulesError::OverCapacity);
        }
        self.rules = rules;
        self.dice = Dice::seeded(seed);
        self.is_running = true;
        self.deal(piles);
        Ok(())
    }

    /// `None` if there is no letter or no spot left.
    pub(crate) fn join(&mut self, name: &Name) -> Option<Letter> {
        if !self.has_letter_left() {
            return None;
        }
        let letter = Letter::from_index(self.players.len())?;
        let pos = self.random_free_spot()?;
        self.land(letter, name, pos);
        Some(letter)
    }

    // Not inlined: a new player and the sight computation would otherwise share the stack.
    #[cfg_attr(target_os = "none", inline(never))]
    fn add_player(&mut self, letter: Letter, name: &Name, pos: Pos) {
        self.players.add(Player::new(letter, name, pos));
    }

    pub(crate) fn land(&mut self, letter: Letter, name: &Name, pos: Pos) {
        self.add_player(letter, name, pos);
        let words = (self.players.len() * self.map.grid().tiles()).div_ceil(32);
        while self.memories.len() < words && self.memories.add(0) {}
        self.appear(letter);
    }

    fn appear(&mut self, letter: Letter) {
        self.playing.set(letter, true);
        self.look_around(letter, LookScope::Everything);
        self.note_seen(letter);
        self.changes.note_standings();
    }

    /// `None` if nobody has had that letter, or no spot is left.
    pub(crate) fn come_back(&mut self, letter: Letter) -> Option<()> {
        let before = self.player(letter)?.pos;
        let pos = if self.is_free(before) { before } else { self.random_free_spot()? };
        self.player_mut(letter)?.pos = pos;
        self.appear(letter);
        Some(())
    }

    pub(crate) fn take_over(&mut self, letter: Letter, name: &Name) {
        let Some(player) = self.player_mut(letter) else { return };
        let (pos, nuggets) = (player.pos, player.purse);
        *player = Player {
            tiles_known: player.tiles_known,
            sees: player.sees,
            ..Player::new(letter, name, pos)
        };
        self.bots.set(letter, false);
        self.add_to_nearest_pile(pos, nuggets);
        self.changes.gold = true;
        self.changes.note_standings();
    }

    pub(crate) fn leave(&mut self, letter: Letter) {
        self.note_seen(letter);
        self.playing.set(letter, false);
        self.look_around(letter, LookScope::Everything);
        if self.rules.drop_on_quit {
            self.drop_purse(letter);
        }
        self.changes.note_standings();
        if self.playing == Letters::NONE && !(self.rules.keep_open && self.has_letter_left()) {
            self.end();
        }
    }
}
