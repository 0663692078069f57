//! The end screen, and the way from it into the next round.

use super::{Exit, Organiser, Session};
use crate::keys::{Action, action};
use crate::screen::Content;
use crate::terminal::Gesture;
use anyhow::Result;
use nuggets_core::Millis;
use nuggets_core::client::{Ending, Phase, View};

const ASK_AGAIN_MS: Millis = 400;
/// A join that takes this long was begun with the round before.
const STUCK_MS: Millis = 3000;
const HOST_GONE_MS: Millis = 30_000;

impl Session {
    /// The host's end screen.
    pub(crate) fn offer_next_round(&mut self, organiser: &dyn Organiser) -> Result<Exit> {
        let view = Box::new(self.connection.client().view().clone());
        let seed =
            organiser.seed().map(|seed| format!("That was --seed {seed}. ")).unwrap_or_default();
        let friends = organiser.invitation().map(|command| format!("Friends join with: {command}"));
        let last_line = seed + &friends.unwrap_or_default();
        self.screen.turn_page(Action::Dismiss);
        loop {
            self.connection.exchange()?;
            if let Some(exit) = self.show_ending(&view, &last_line, true) {
                return Ok(exit);
            }
            self.connection.wait(None)?;
        }
    }

    /// A guest's end screen, which keeps asking for a seat until the host starts a new round.
    pub(crate) fn await_next_round(&mut self) -> Result<Exit> {
        let view = Box::new(self.connection.client().view().clone());
        let mut called_at = self.connection.now();
        self.screen.turn_page(Action::Dismiss);
        self.connection.renew_offer()?;
        loop {
            self.connection.exchange()?;
            let now = self.connection.now();
            let patience = match self.connection.client().phase() {
                Phase::Ended(Ending::GameOver { .. } | Ending::TooLate) => ASK_AGAIN_MS,
                Phase::Calling | Phase::Joining => STUCK_MS,
                _ => return Ok(Exit::NextRound),
            };
            let is_gone =
                self.connection.is_refused() || now > self.connection.heard_at() + HOST_GONE_MS;
            if is_gone
                || self
                    .show_ending(&view, "Waiting for the host to start another round.", false)
                    .is_some()
            {
                return Ok(Exit::Done);
            }
            if now >= called_at + patience {
                self.connection.call_again();
                called_at = now;
            }
            self.connection.wait(Some(called_at + patience))?;
        }
    }

    /// Takes the keys and draws. Movement keys that are still held only scroll.
    fn show_ending(&mut self, view: &View, last_line: &str, is_host: bool) -> Option<Exit> {
        if self.terminal.must_end() || !self.terminal.is_interactive {
            return Some(Exit::Done);
        }
        while let Some(gesture) = self.terminal.gesture() {
            match gesture {
                Gesture::Key(key) => match action(key) {
                    action if self.screen.turn_page(action) => {}
                    Action::Confirm if is_host => return Some(Exit::NextRound),
                    Action::Move(key) => self.screen.scroll_by(key),
                    Action::Quit => return Some(Exit::Done),
                    _ if key.code.is_char('q') => return Some(Exit::Done),
                    _ => {}
                },
                Gesture::Mouse(mouse) => _ = self.screen.scroll_with_wheel(mouse),
                Gesture::Paste => {}
                Gesture::End => return Some(Exit::Done),
            }
        }
        let keys = if is_host { "Enter: another round   Q: quit" } else { "Q: quit" };
        let content = Content {
            ending: Some((last_line.into(), keys)),
            ..Content::new(view, self.connection.is_spectator())
        };
        self.terminal.draw(view.size(), |frame| self.screen.draw(&content, frame));
        None
    }
}
