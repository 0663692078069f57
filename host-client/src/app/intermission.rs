//! The end screen, and the way from it into the next round.

use super::lobby;
use super::quitting::Quitting;
use super::shared::{LinkStatus, Shared};
use crate::keys::{Action, Gesture, action};
use crate::screen::{Content, ending};
use nuggets_core::{Client, Millis};
use ratatui::buffer::Buffer;
use std::ops::ControlFlow;

/// Where there is a lobby, it follows the end screen after so long.
const RESULTS_MS: Millis = 8000;

pub(super) struct Intermission {
    gains: Vec<String>,
    /// How to repeat the round, and how friends join. `None` for a guest.
    hosts_line: Option<String>,
    has_asked_for_round: bool,
    quitting: Quitting,
    /// `None` for a round that was called off, or that the player came too late for.
    lobby_at: Option<Millis>,
    /// What came of saving the recording.
    saved: Option<anyhow::Result<String>>,
}

impl Intermission {
    /// `to_share` is the daily game's line.
    pub(super) fn new(
        now: Millis,
        (gains, to_share): (Vec<String>, Option<String>),
        was_played: bool,
        client: &Client,
        shared: &mut Shared,
    ) -> Self {
        if was_played {
            shared.screen.turn_page(Action::Dismiss);
        }
        let hosts_line = shared.own_game.as_mut().map(|own_game| {
            let mut line = format!("That was {}. ", own_game.flags_to_repeat(client.view()));
            if let Some(command) = &own_game.invitation {
                line += &format!("Friends join with: {command}");
            }
            line
        });
        Self {
            gains,
            hosts_line: to_share.or(hosts_line),
            has_asked_for_round: false,
            quitting: Quitting::default(),
            lobby_at: was_played.then_some(now + RESULTS_MS),
            saved: None,
        }
    }

    pub(super) fn shows_lobby(&self, now: Millis, client: &Client) -> bool {
        lobby::open_board(client).is_some() && self.lobby_at.is_none_or(|at| at <= now)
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
            Gesture::Paste(_) => {}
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
        let has_lobby = lobby::open_board(client).is_some();
        // Where there is chat, it may be the first letter of a line that was never opened.
        let action = if action == Action::SmallQ && client.board().is_none() {
            Action::Quit
        } else {
            action
        };
        if self.quitting.holds_back(action, client, shared) {
            shared.screen.turn_page(Action::Dismiss);
            return ControlFlow::Continue(());
        }
        if action == Action::QuestLog && has_lobby {
            // The results stay for as long as they are being read.
            let shows_lobby = self.shows_lobby(now, client);
            self.lobby_at = self.lobby_at.map(|_| Millis::MAX);
            if shows_lobby {
                shared.screen.turn_page(Action::Dismiss);
                return ControlFlow::Continue(());
            }
        }
        if shared.screen.turn_page(action) {
            return ControlFlow::Continue(());
        }
        if has_lobby
            && matches!(action, Action::Ready | Action::Dismiss)
            && !self.shows_lobby(now, client)
        {
            self.lobby_at = Some(now);
            return ControlFlow::Continue(());
        }
        if lobby::act(client, shared, action) {
            return ControlFlow::Continue(());
        }
        match (action, &mut shared.own_game) {
            (Action::Confirm | Action::OtherGame, Some(own_game))
                if !self.has_asked_for_round && !own_game.has_lobby =>
            {
                self.has_asked_for_round = true;
                if action == Action::OtherGame {
                    own_game.choose_heist(client.view().heist().is_none());
                }
                own_game.next_round();
                client.stay(now);
            }
            (Action::Save, Some(own_game))
                if own_game.may_save
                    && !matches!(self.saved, Some(Ok(_)))
                    && !self.has_asked_for_round =>
            {
                self.saved = Some(own_game.save_recording());
            }
            (Action::Move(key), _) => shared.screen.scroll_by(key),
            (Action::Quit, _) => return ControlFlow::Break(()),
            _ => {}
        }
        ControlFlow::Continue(())
    }

    fn keys(&self, client: &Client, shared: &Shared) -> String {
        let other_mode = if client.view().heist().is_some() { "classic" } else { "heist" };
        match (&shared.own_game, &self.saved) {
            _ if lobby::open_board(client).is_some() => {
                "Space: lobby   Enter: chat   Q: quit".into()
            }
            (None, _) if client.board().is_some() => "Enter: chat   Q: quit".into(),
            (None, _) => "Q: quit".into(),
            (_, Some(Ok(name))) => format!("Saved as {name}   Enter: another round   Q: quit"),
            (_, Some(Err(why))) => format!("Not saved: {why}   s: try again"),
            (Some(own_game), None) => {
                let save = if own_game.may_save { "s: save   " } else { "" };
                format!("Enter: another round   m: {other_mode}   {save}Q: quit")
            }
        }
    }

    pub(super) fn draw(
        &self,
        now: Millis,
        client: &Client,
        shared: &mut Shared,
        link: &LinkStatus,
        frame: &mut Buffer,
    ) {
        let (view, question) = (client.view(), self.quitting.question());
        let last_line = match (&self.hosts_line, countdown(now, client)) {
            (Some(line), _) => line.clone(),
            (None, Some(left)) => format!("Next round in {} s.", left.div_ceil(1000)),
            (None, None) if lobby::open_board(client).is_some() => "The lobby is open.".into(),
            (None, None) => "Waiting for the host to start another round.".into(),
        };
        let way_out = if shared.audience.is_touch { "" } else { " Q quits." };
        if client.found_game_full() {
            let line = format!("The game is full. Waiting for a seat.{way_out}");
            return shared.screen.draw_line(&line, frame);
        }
        if self.shows_lobby(now, client) {
            return lobby::draw(
                now,
                (client, link),
                shared,
                (question, self.lobby_at.is_some()),
                frame,
            );
        }
        if view.size().rows == 0 {
            return shared
                .screen
                .draw_line(&format!("Between rounds. {last_line}{way_out}"), frame);
        }
        let keys = &question.unwrap_or_else(|| self.keys(client, shared));
        let content = Content {
            ending: Some(ending::Summary { last_line, keys, gains: &self.gains }),
            chat: shared.chat.pane(now, client),
            ladder: client.ladder().ok(),
            ..Content::new(view, shared.audience.is_spectator || view.letter().is_none())
        };
        shared.screen.draw(&content, frame);
    }

    pub(super) fn poll_at(&self, now: Millis) -> Option<Millis> {
        self.lobby_at.filter(|at| (now + 1..Millis::MAX).contains(at))
    }
}

/// The lobby's word is the fresher, as it comes at once.
fn countdown(now: Millis, client: &Client) -> Option<Millis> {
    if client.board().is_some() { client.starts_in(now) } else { client.next_round_in(now) }
}

/// When the countdown next changes.
pub(super) fn next_second(now: Millis, client: &Client) -> Option<Millis> {
    let left = countdown(now, client)?.checked_sub(1)?;
    Some(now + left % 1000 + 1)
}
