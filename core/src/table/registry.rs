//! What a table knows of each letter beyond the game: its credential, and whether it was kicked.
//!
//! All but the times follows from the round's inputs, so a replay brings it back.

use crate::buffer::Empty;
use crate::capacity::Capacity;
use crate::game::{Letter, Letters};
use crate::round::{Identity, Input, Outcome};
use crate::time::{Millis, Recent};

#[derive(Clone, Copy)]
struct Entry {
    identity: Option<Identity>,
    /// When its classic client last sent anything. The server keeps this for sync clients.
    heard_at: Recent,
}

pub(super) struct Registry<C: Capacity> {
    /// By letter.
    entries: C::Players<Entry>,
    pub(super) kicked: Letters,
    /// Those that have since left or made room too.
    pub(super) bots_hired: u8,
}

impl<C: Capacity> Registry<C> {
    pub(super) const fn new() -> Self {
        Self { entries: Empty::EMPTY, kicked: Letters::NONE, bots_hired: 0 }
    }

    pub(super) fn clear(&mut self) {
        self.entries.clear();
        self.kicked = Letters::NONE;
        self.bots_hired = 0;
    }

    /// Takes note of an input that the round has played.
    pub(super) fn follow(&mut self, input: Input<'_>, outcome: Outcome) {
        match (input, outcome) {
            (Input::Join(_) | Input::TakeOver(..), Outcome::Joined(letter)) => self.begin(letter),
            (Input::Identify(letter, identity), Outcome::Done) => {
                if let Some(entry) = self.entries.get_mut(letter.index()) {
                    entry.identity = Some(*identity);
                }
            }
            (Input::Kick(letter), Outcome::Done) => self.kicked.set(letter, true),
            (Input::MarkBot(_), Outcome::Done) => {
                self.bots_hired = self.bots_hired.saturating_add(1)
            }
            _ => {}
        }
    }

    /// Someone new has this letter.
    pub(super) fn begin(&mut self, letter: Letter) {
        let fresh = Entry { identity: None, heard_at: Recent::ZERO };
        match self.entries.get_mut(letter.index()) {
            Some(entry) => *entry = fresh,
            None => _ = self.entries.push(fresh),
        }
        self.kicked.set(letter, false);
    }

    pub(super) fn hear(&mut self, now: Millis, letter: Letter) {
        if let Some(entry) = self.entries.get_mut(letter.index()) {
            entry.heard_at = Recent::new(now);
        }
    }

    pub(super) fn heard_at(&self, letter: Letter) -> Option<Recent> {
        Some(self.entries.get(letter.index())?.heard_at)
    }

    pub(super) fn identity(&self, letter: Letter) -> Option<Identity> {
        self.entries.get(letter.index())?.identity
    }

    /// The letter of the player with this credential and name.
    pub(super) fn letter_of(&self, wanted: Identity) -> Option<Letter> {
        let is_theirs = |entry: &Entry| entry.identity.is_some_and(|it| it.player == wanted.player);
        Letter::from_index(self.entries.iter().position(is_theirs)?)
    }

    /// Whether someone with this credential was kicked, whatever their name.
    pub(super) fn has_kicked(&self, wanted: Identity) -> bool {
        let mut kicked = self.kicked.iter().filter_map(|letter| self.identity(letter));
        kicked.any(|identity| identity.credential == wanted.credential)
    }
}
