//! Starting a game, joining it and leaving it.

use super::dice::Dice;
use super::letter::{Letter, Letters};
use super::looking::LookScope;
use super::name::Name;
use super::player::Player;
use super::rules::{Rules, RulesError};
use super::state::Game;
use crate::capacity::{Capacity, MAX_PLAYERS};
use crate::map::Pos;

impl<C: Capacity> Game<C> {
    /// Deals the gold on the map that is loaded.
    pub(crate) fn start(&mut self, rules: Rules, seed: u64) -> Result<(), RulesError> {
        let piles = rules.piles(self.map.room_spots())?;
        let letters = C::LIMITS.players;
        if rules.most_piles(self.map.room_spots(), letters)? > C::LIMITS.piles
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

    /// The letter for the next player to join, if any is left.
    pub(crate) fn next_letter(&self) -> Option<Letter> {
        if self.has_letter_left() { Letter::from_index(self.players.len()) } else { None }
    }

    // Not inlined: a new player and the sight computation would otherwise share the stack.
    #[cfg_attr(target_os = "none", inline(never))]
    fn add_player(&mut self, letter: Letter, name: &Name, pos: Pos) {
        let _has_room = self.players.push(Player::new(letter, name, pos));
    }

    pub(crate) fn land(&mut self, letter: Letter, name: &Name, pos: Pos) {
        self.add_player(letter, name, pos);
        let words = (self.players.len() * self.map.grid().tiles()).div_ceil(32);
        let _fits = self.memories.resize(words, 0);
        self.appear(letter);
    }

    fn appear(&mut self, letter: Letter) {
        self.playing.set(letter, true);
        self.look_around(letter, LookScope::Everything);
        self.mark_views_changed(letter);
        self.changes.note_standings();
    }

    /// Puts a player who has left back on the map. Returns whether there was a spot for them.
    pub(crate) fn come_back(&mut self, letter: Letter) -> bool {
        let Some(before) = self.player(letter).map(|player| player.pos) else { return false };
        let spot = if self.is_free(before) { Some(before) } else { self.random_free_spot() };
        let Some((pos, player)) = spot.zip(self.player_mut(letter)) else { return false };
        player.pos = pos;
        self.appear(letter);
        true
    }

    pub(crate) fn mark_bot(&mut self, letter: Letter) {
        self.bots.set(letter, true);
        self.changes.note_standings();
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

        self.changes.note_standings();
    }

    pub(crate) fn leave(&mut self, letter: Letter) {
        self.mark_views_changed(letter);
        self.playing.set(letter, false);
        self.look_around(letter, LookScope::Everything);

        self.changes.note_standings();
        let stays_open = self.rules.keep_open && self.players.len() < MAX_PLAYERS;
        if self.playing == Letters::NONE && !stays_open {
            self.end();
        }
    }
}
