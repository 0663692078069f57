//! What a player can do beyond playing when the server is their own: deal rounds, hold the bots and
//! keep a career.

use crate::career::CareerTracker;
use crate::saving;
use crate::screen::lobby::WebInvitation;
use anyhow::{Context, Result};
use nuggets_core::Letter;
use nuggets_core::lobby::RoundInfo;
use nuggets_core::view::View;
use nuggets_server::{Command, Remote, Rota, house_rule_flags};
use std::sync::mpsc;

pub(crate) struct OwnGame {
    pub(crate) remote: Remote,
    /// The command that friends join with, if they may.
    pub(crate) invitation: Option<String>,
    pub(crate) web: Option<WebInvitation>,
    /// What goes wrong in the server without stopping it.
    pub(crate) warnings: mpsc::Receiver<String>,
    pub(crate) rota: Rota,
    pub(crate) rounds_before: u32,
    /// The flags that chose the map and the bots.
    pub(crate) flags: Vec<String>,
    pub(crate) career: CareerTracker,
    /// If not, each round is held until the player's first move.
    pub(crate) has_lobby: bool,
    /// Whether the end of a round offers to save its recording.
    pub(crate) may_save: bool,
    /// Lines to print once the screen is gone.
    pub(crate) keepsakes: Vec<String>,
}

impl OwnGame {
    pub(super) fn next_round(&mut self) {
        self.rounds_before += 1;
        self.remote.send(Command::Skip);
    }

    /// For the rounds that have yet to begin.
    pub(super) fn choose_heist(&self, is_heist: bool) {
        self.remote.send(Command::Heist(is_heist));
    }

    pub(super) fn call_off_round(&self) {
        self.remote.send(Command::Skip);
    }

    pub(super) fn seated(&mut self, letter: Letter) {
        if let experience @ 1.. = self.career.begin_round() {
            self.remote.send(Command::Grant(letter, experience));
        }
    }

    /// Returns what the round has gained the player, a few words each.
    pub(super) fn round_ended(&mut self, view: &View) -> Vec<String> {
        self.career.end_round(view)
    }

    pub(super) fn first_key(&mut self) {
        self.career.note_move();
        if !self.has_lobby {
            self.remote.send(Command::Hold(false));
        }
    }

    /// Returns the file's name.
    pub(super) fn save_recording(&mut self) -> Result<String> {
        let recording = self.remote.recording().context("it is too long")?;
        let name = saving::save(&recording)?;
        self.keepsakes.push(format!("Watch the round that you saved: nuggets replay {name}"));
        Ok(name)
    }

    /// Bots wait while the player reads a page, but friends aren't made to.
    pub(super) fn reading(&self, is_reading: bool) {
        if self.invitation.is_none() {
            self.remote.send(Command::Hold(is_reading));
        }
    }

    /// What the round in `view` is played on, and by.
    pub(super) fn info(&mut self, view: &View) -> RoundInfo {
        self.rota.choose_heist(view.heist().is_some());
        self.rota.info(self.rounds_before)
    }

    /// The flags that would deal the round in `view` again.
    pub(super) fn flags_to_repeat(&mut self, view: &View) -> String {
        self.rota.choose_heist(view.heist().is_some());
        let game = self.rota.game(self.rounds_before);
        let mut flags = self.flags.clone();
        flags.extend(house_rule_flags(&game.rules));
        flags.push(format!("--seed {}", game.seed));
        flags.join(" ")
    }
}
