//! What a front end needs beside the cells, if it has buttons and a chat field of its own.

use super::{App, Stage, lobby};
use crate::screen::Narration;
use nuggets_core::{Client, Millis};
use serde::Serialize;

#[derive(Clone, PartialEq, Serialize)]
pub(crate) struct Outline {
    /// Words for what now holds, by which the page shows its buttons.
    facts: Vec<&'static str>,
    #[serde(flatten)]
    narration: Narration,
}

impl App {
    /// As of the last frame drawn.
    pub(crate) fn outline(&self, now: Millis, client: &Client) -> Outline {
        let (is_lobby, is_playing) = match &self.stage {
            Stage::Playing(playing) => (playing.shows_lobby(client), !playing.shows_lobby(client)),
            Stage::Intermission(intermission) => (intermission.shows_lobby(now, client), false),
            Stage::Switching | Stage::Done => (false, false),
        };
        let is_player = !self.shared.audience.is_spectator;
        let has_page = self.shared.screen.has_page();
        let facts = [
            ("moving", is_playing && !has_page && is_player),
            ("watching", is_playing && !has_page && !is_player),
            ("heist", is_playing && !has_page && is_player && client.view().heist().is_some()),
            ("quests", is_playing && client.view().book().is_some()),
            ("ended", !is_playing && !is_lobby),
            (
                "before-lobby",
                !is_playing && !has_page && !is_lobby && lobby::open_board(client).is_some(),
            ),
            ("reading", has_page || !is_playing),
            ("page", has_page),
            ("lobby", is_lobby && !has_page),
            ("asked", is_lobby && !has_page && is_player),
            ("ready", client.is_ready()),
            ("chat", client.board().is_some()),
            ("knows-heist", self.knows_heist()),
        ];
        let facts = facts.into_iter().filter(|(_, holds)| *holds).map(|(word, _)| word).collect();
        Outline { facts, narration: self.shared.screen.narration.clone() }
    }

    /// As if the line were typed into the chat.
    pub(crate) fn say(&mut self, now: Millis, client: &mut Client, line: &str) {
        self.shared.chat.send(now, client, None, line);
    }

    /// The lines of chat after the first `told`, which it moves past them.
    pub(crate) fn chat_since(&self, told: &mut usize) -> Vec<String> {
        self.shared.chat.since(told)
    }
}
