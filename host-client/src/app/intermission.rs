//! The end screen, and the way from it into the next round.

use super::quitting::Quitting;
use super::shared::Shared;
use crate::keys::{Action, Gesture, action};
use crate::screen::{Content, draw_line, ending};
use nuggets_core::{Client, Millis};
use ratatui::buffer::Buffer;
use std::ops::ControlFlow;

pub(super) struct Intermission {
    gains: Vec<String>,
    /// How to repeat the round, and how friends join. `None` for a guest.
    hosts_line: Option<String>,
    has_asked_for_round: bool,
    quitting: Quitting,
}

impl Intermission {
    pub(super) fn new(gains: Vec<String>, client: &Client, shared: &mut Shared) -> Self {
        shared.screen.turn_page(Action::Dismiss);
        let hosts_line = shared.own_game.as_ref().map(|own_game| {
            let mut line = format!("That was {}. ", own_game.flags_to_repeat(client.view()));
            if let Some(command) = &own_game.invitation {
                line += &format!("Friends join with: {command}");
            }
            line
        });
        Self { gains, hosts_line, has_asked_for_round: false, quitting: Quitting::default() }
    }

    /// Breaks if the person leaves. Movement keys that are still held only scroll.
    pub(super) fn handle(
        &mut self,
        now: Millis,
        client: &mut Client,
        shared: &mut Shared,
        gesture: Gesture,
    ) -> ControlFlow<()> {
        match gesture {
            Gesture::Key(key) => return self.act(now, client, shared, action(key)),
            Gesture::Mouse(mouse) => _ = shared.screen.scroll_with_wheel(mouse),
            Gesture::Paste => {}
            Gesture::End => return ControlFlow::Break(()),
        }
        ControlFlow::Continue(())
    }

    fn act(
        &mut self,
        now: Millis,
        client: &mut Client,
        shared: &mut Shared,
        action: Action,
    ) -> ControlFlow<()> {
        let action = if action == Action::SmallQ { Action::Quit } else { action };
        if self.quitting.holds_back(action, client.view(), shared) {
            shared.screen.turn_page(Action::Dismiss);
            return ControlFlow::Continue(());
        }
        if shared.screen.turn_page(action) {
            return ControlFlow::Continue(());
        }
        match (action, &mut shared.own_game) {
            (Action::Confirm | Action::OtherGame, Some(own_game)) if !self.has_asked_for_round => {
                self.has_asked_for_round = true;
                if action == Action::OtherGame {
                    own_game.switch_mode(client.view());
                }
                own_game.next_round();
                client.stay(now);
            }
            (Action::Move(key), _) => shared.screen.scroll_by(key),
            (Action::Quit, _) => return ControlFlow::Break(()),
            _ => {}
        }
        ControlFlow::Continue(())
    }

    pub(super) fn draw(
        &self,
        now: Millis,
        client: &Client,
        shared: &mut Shared,
        frame: &mut Buffer,
    ) {
        let view = client.view();
        let (last_line, keys) = match (&self.hosts_line, client.next_round_in(now)) {
            (Some(line), _) if view.heist().is_some() => {
                (line.clone(), "Enter: another round   m: classic   Q: quit")
            }
            (Some(line), _) => (line.clone(), "Enter: another round   m: heist   Q: quit"),
            (None, Some(left)) => (format!("Next round in {} s.", left.div_ceil(1000)), "Q: quit"),
            (None, None) => ("Waiting for the host to start another round.".into(), "Q: quit"),
        };
        if client.found_game_full() {
            return draw_line("The game is full. Waiting for a seat; Q quits.", frame);
        }
        if view.size().rows == 0 {
            return draw_line(&format!("Between rounds. {last_line} Q quits."), frame);
        }
        let question = self.quitting.question();
        let keys = question.as_deref().unwrap_or(keys);
        let content = Content {
            ending: Some(ending::Summary { last_line, keys, gains: &self.gains }),
            ..Content::new(view, shared.audience.is_spectator || view.letter().is_none())
        };
        shared.screen.draw(&content, frame);
    }
}

/// When the countdown next changes.
pub(super) fn next_second(now: Millis, client: &Client) -> Option<Millis> {
    let left = client.next_round_in(now)?.checked_sub(1)?;
    Some(now + left % 1000 + 1)
}
