//! What a player can do beyond playing when the server is their own: deal rounds, hold the bots and
//! keep a career.

use crate::career::CareerTracker;
use nuggets_core::Letter;
use nuggets_core::view::View;
use nuggets_server::{Command, Remote, Rota, house_rule_flags};
use std::sync::mpsc;

pub(crate) struct OwnGame {
    pub(crate) remote: Remote,
    /// The command that friends join with, if they may.
    pub(crate) invitation: Option<String>,
    /// What goes wrong in the server without stopping it.
    pub(crate) warnings: mpsc::Receiver<String>,
    pub(crate) rota: Rota,
    pub(crate) rounds_before: u32,
    /// The flags that chose the map and the bots.
    pub(crate) flags: Vec<String>,
    pub(crate) career: CareerTracker,
}

impl OwnGame {
    pub(super) fn next_round(&mut self) {
        self.rounds_before += 1;
        self.remote.send(Command::Skip);
    }

    /// The rounds after the one in `view` are to be of the other mode.
    pub(super) fn switch_mode(&self, view: &View) {
        self.remote.send(Command::Heist(view.heist().is_none()));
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
        self.remote.send(Command::Hold(false));
    }

    /// Bots wait while the player reads a page, but friends aren't made to.
    pub(super) fn reading(&self, is_reading: bool) {
        if self.invitation.is_none() {
            self.remote.send(Command::Hold(is_reading));
        }
    }

    /// The flags that would deal the round in `view` again.
    pub(super) fn flags_to_repeat(&self, view: &View) -> String {
        let mut rota = self.rota.clone();
        rota.is_heist = view.heist().is_some();
        let game = rota.game(self.rounds_before);
        let mut flags = self.flags.clone();
        flags.extend(house_rule_flags(&game.rules));
        flags.push(format!("--seed {}", game.seed));
        flags.join(" ")
    }
}
