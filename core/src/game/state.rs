//! All that a game is at one moment.

use super::dice::Dice;
use super::letter::{Letter, Letters};
use super::player::Player;
use super::rules::Rules;
use crate::buffer::Empty;
use crate::capacity::Capacity;
use crate::features::{heist, quests, sync};
use crate::map::{Map, Pos};

#[derive(Clone, Copy)]
pub(crate) struct Pile {
    pub(crate) pos: Pos,
    pub(crate) nuggets: u16,
    pub(crate) seen_by: Letters,
}

/// What the latest input changed. It is aligned so that a chip clears it without a library call.
#[derive(Clone, Copy)]
#[repr(align(4))]
pub(crate) struct Changes {
    /// Whether the spectator's view changed.
    pub(crate) board: bool,
    /// The players whose own view changed.
    pub(crate) views: Letters,
    /// Whether any gold changed hands.
    pub(crate) gold: bool,
    /// What the mover collected.
    pub(crate) collected: u16,
    /// Whether anything that everyone is told changed: a purse, a level, who plays, who waits.
    pub(crate) standings: sync::Field<bool>,
    /// The players whose quest records changed.
    pub(crate) progress: quests::Field<Letters>,
    /// Whether the seconds on the clock changed.
    pub(crate) clock: heist::Field<bool>,
}

impl Changes {
    pub(crate) const NONE: Self = Self {
        board: false,
        views: Letters::NONE,
        gold: false,
        collected: 0,
        standings: sync::field(false),
        progress: quests::field(Letters::NONE),
        clock: heist::field(false),
    };

    pub(crate) fn note_collected(&mut self, nuggets: u16) {
        self.collected += nuggets;
        self.gold = true;
    }

    pub(crate) fn note_standings(&mut self) {
        self.standings = sync::field(true);
    }
}

#[derive(Clone)]
pub(crate) struct Game<C: Capacity> {
    pub(crate) map: Map<C>,
    pub(crate) rules: Rules,
    pub(crate) dice: Dice,
    /// Everyone who ever joined, by letter.
    pub(crate) players: C::Players<Player<C>>,
    /// Those still on the map.
    pub(crate) playing: Letters,
    /// The host's own bots, on the map or not.
    pub(crate) bots: Letters,
    pub(crate) piles: C::Piles<Pile>,
    /// For each player in turn, a bit for each tile other than rock: whether they have seen it.
    pub(super) memories: C::Memories<u32>,
    pub(super) is_running: bool,
    pub(crate) is_held: bool,
    /// Whether anyone has moved, or the clock has.
    pub(super) has_begun: bool,
    /// Milliseconds of play, as far as the game has been told.
    pub(super) played: heist::Field<u32>,
    pub(crate) changes: Changes,
}

impl<C: Capacity> Game<C> {
    /// All zeros, so that a `static` one takes no flash.
    pub(crate) const fn new() -> Self {
        Self {
            map: Map::new(),
            rules: Rules { gold: 0, ..Rules::CLASSIC },
            dice: Dice::UNSEEDED,
            players: Empty::EMPTY,
            playing: Letters::NONE,
            bots: Letters::NONE,
            piles: Empty::EMPTY,
            memories: Empty::EMPTY,
            is_running: false,
            is_held: false,
            has_begun: false,
            played: heist::field(0),
            changes: Changes::NONE,
        }
    }

    /// Takes everyone and everything off the map.
    pub(crate) fn clear(&mut self) {
        self.players.clear();
        self.piles.clear();
        self.memories.clear();
        self.playing = Letters::NONE;
        self.bots = Letters::NONE;
        self.is_running = false;
        self.is_held = false;
        self.has_begun = false;
        self.played = heist::field(0);
    }

    pub(crate) fn forget_changes(&mut self) {
        for letter in self.changes.views.iter() {
            if let Some(player) = self.player_mut(letter) {
                player.revealed_blocks = sync::field([0; 2]);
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
        self.changes.note_standings();
    }

    /// Those on the map who aren't the host's own bots.
    pub(crate) fn people(&self) -> Letters {
        self.playing.without(self.bots)
    }

    /// How many more must join before anyone moves.
    pub(crate) fn players_awaited(&self) -> u8 {
        if self.has_begun {
            return 0;
        }
        let counted =
            if self.rules.is_before_version_3 { self.players.len() } else { self.people().len() };
        self.rules.wait_for.saturating_sub(counted as u8)
    }

    // Not inlined: that saves 632 bytes of flash in the Ethernet firmware.
    #[cfg_attr(target_os = "none", inline(never))]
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

    pub(super) fn player_at(&self, pos: Pos) -> Option<Letter> {
        self.on_map().find(|player| player.pos == pos).map(|player| player.letter)
    }

    pub(crate) fn has_letter_left(&self) -> bool {
        self.players.len() < C::LIMITS.players
    }

    /// Notes a change to the view of `letter` and of all who see them now.
    pub(super) fn mark_views_changed(&mut self, letter: Letter) {
        let sees = self.player(letter).map_or(Letters::NONE, |player| player.sees);
        self.changes.views.add(sees.with(letter));
        self.changes.board = true;
    }
}
