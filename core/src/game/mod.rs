//! Players, gold, steps and standings.

mod dice;
mod gold;
mod letter;
mod looking;
mod moves;
mod name;
mod player;
#[cfg(feature = "quests")]
mod progress;
mod rules;
#[cfg(test)]
mod scene;
mod step;

pub use crate::capacity::MAX_PLAYERS;
pub use letter::Letter;
pub(crate) use letter::Letters;
pub use looking::look;
pub use moves::Move;
pub use name::Name;
pub(crate) use player::Player;
#[cfg(feature = "quests")]
pub use progress::{Achievements, Progress, Status};
#[cfg(all(feature = "quests", feature = "sync"))]
pub(crate) use progress::{QuestRecord, TaskRecord};
pub use rules::{Rules, RulesError};
#[cfg(feature = "quests")]
pub(crate) use step::Step;

use crate::capacity::{Capacity, List};
use crate::map::{Map, Pos};
use dice::Dice;
use gold::Pile;

/// What the latest input changed.
#[derive(Clone, Copy)]
pub(crate) struct Changes {
    /// Whether the spectator's view has.
    pub(crate) board: bool,
    /// The players whose own view has.
    pub(crate) views: Letters,
    /// Whether any gold changed hands.
    pub(crate) gold: bool,
    /// What the mover collected.
    pub(crate) collected: u16,
    /// Whether anything that everyone is told has: a purse, a level, who plays, who waits.
    pub(crate) standings: bool,
    /// The players whose quest records have.
    #[cfg(feature = "quests")]
    pub(crate) progress: Letters,
}

impl Changes {
    pub(crate) const NONE: Self = Self {
        board: false,
        views: Letters::NONE,
        gold: false,
        collected: 0,
        standings: false,
        #[cfg(feature = "quests")]
        progress: Letters::NONE,
    };
}

#[derive(Clone)]
pub(crate) struct Game<C: Capacity> {
    pub(crate) map: Map<C>,
    pub(crate) rules: Rules,
    dice: Dice,
    /// Everyone who ever joined, by letter.
    pub(crate) players: C::Players<Player<C>>,
    /// Those still on the map.
    pub(crate) playing: Letters,
    pub(crate) piles: C::Piles<Pile>,
    /// For each player in turn, a bit for each tile other than rock: whether they have seen it.
    memories: C::Memories<u32>,
    is_running: bool,
    pub(crate) is_held: bool,
    pub(crate) changes: Changes,
}

impl<C: Capacity> Game<C> {
    /// All zeros, so that a `static` one takes no flash.
    pub(crate) const fn new() -> Self {
        Self {
            map: Map::new(),
            rules: Rules { gold: 0, ..Rules::CLASSIC },
            dice: Dice::UNSEEDED,
            players: List::EMPTY,
            playing: Letters::NONE,
            piles: List::EMPTY,
            memories: List::EMPTY,
            is_running: false,
            is_held: false,
            changes: Changes::NONE,
        }
    }

    /// Takes everyone and everything off the map.
    pub(crate) fn clear(&mut self) {
        self.players.clear();
        self.piles.clear();
        self.memories.clear();
        self.playing = Letters::NONE;
        (self.is_running, self.is_held) = (false, false);
    }

    /// Deals the gold on the map that is loaded.
    pub(crate) fn start(&mut self, rules: Rules, seed: u64) -> Result<(), RulesError> {
        let piles = rules.piles(self.map.room_spots())?;
        let letters = C::Players::<Player<C>>::CAPACITY;
        let dropped = if rules.drop_on_quit { letters } else { 0 };
        if usize::from(*piles.end()) + dropped > C::Piles::<Pile>::CAPACITY
            || usize::from(rules.wait_for) > letters
        {
            return Err(RulesError::OverCapacity);
        }
        (self.rules, self.dice, self.is_running) = (rules, Dice::seeded(seed), true);
        self.deal(piles);
        Ok(())
    }

    pub(crate) fn forget_changes(&mut self) {
        #[cfg(feature = "sync")]
        for letter in self.changes.views.iter() {
            if let Some(player) = self.player_mut(letter) {
                player.revealed_blocks = [0; 2];
            }
        }
        self.changes = Changes::NONE;
    }

    pub(crate) fn is_over(&self) -> bool {
        !self.is_running
    }

    pub(crate) fn end(&mut self) {
        self.is_running = false;
    }

    pub(crate) fn hold(&mut self, is_held: bool) {
        self.is_held = is_held;
        self.changes.standings = true;
    }

    /// How many more must join before anyone moves.
    pub(crate) fn players_awaited(&self) -> u8 {
        self.rules.wait_for.saturating_sub(self.players.len() as u8)
    }

    pub(crate) fn is_waiting(&self) -> bool {
        self.is_held || self.players_awaited() > 0
    }

    pub(crate) fn player(&self, letter: Letter) -> Option<&Player<C>> {
        self.players.get(letter.index())
    }

    pub(crate) fn player_mut(&mut self, letter: Letter) -> Option<&mut Player<C>> {
        self.players.get_mut(letter.index())
    }

    pub(crate) fn on_map(&self) -> impl Iterator<Item = &Player<C>> + Clone {
        self.players.iter().filter(|player| self.playing.contains(player.letter))
    }

    fn player_at(&self, pos: Pos) -> Option<Letter> {
        self.on_map().find(|player| player.pos == pos).map(|player| player.letter)
    }

    pub(crate) fn has_letter_left(&self) -> bool {
        self.players.len() < C::Players::<Player<C>>::CAPACITY
    }

    /// `None` if there is no letter or no spot left.
    pub(crate) fn join(&mut self, name: &Name) -> Option<Letter> {
        let letter = Letter::from_index(self.players.len()).filter(|_| self.has_letter_left())?;
        let pos = self.random_free_spot()?;
        self.land(Player::new(letter, name, pos));
        Some(letter)
    }

    fn land(&mut self, player: Player<C>) {
        let letter = player.letter;
        self.players.add(player);
        let words = (self.players.len() * self.map.grid().tiles()).div_ceil(32);
        while self.memories.len() < words && self.memories.add(0) {}
        self.playing.set(letter, true);
        self.look_around(letter);
        self.note_seen(letter);
        self.changes.standings = true;
    }

    pub(crate) fn leave(&mut self, letter: Letter) {
        self.note_seen(letter);
        self.playing.set(letter, false);
        self.vanish(letter);
        if self.rules.drop_on_quit {
            self.drop_purse(letter);
        }
        self.changes.standings = true;
        if self.playing == Letters::NONE && !(self.rules.keep_open && self.has_letter_left()) {
            self.end();
        }
    }

    /// Notes a change to the view of `letter` and of all who see them now.
    #[cfg_attr(target_os = "none", inline(never))]
    fn note_seen(&mut self, letter: Letter) {
        let sees = self.player(letter).map_or(Letters::NONE, |player| player.sees);
        self.changes.views.add(sees.with(letter));
        self.changes.board = true;
    }
}
