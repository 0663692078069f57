//! What has been said, whom the player has muted, and the line that they are typing.

use super::own_game::OwnGame;
use crate::keys::Gesture;
use crate::screen::Theme;
use crate::screen::chat::{ChatPane, spoken};
use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use nuggets_core::client::NotSaid;
use nuggets_core::lobby::{ChatLine, Speaker};
use nuggets_core::{Client, Millis};
use nuggets_desktop::names::look_of;
use nuggets_desktop::printable;
use ratatui::text::Line;
use std::collections::{BTreeSet, VecDeque};

const MOST_LINES: usize = 200;
/// In a small window, a line covers the standings for so long.
const FRESH_MS: Millis = 20_000;
/// A line that the table hasn't taken after so long is said to be on its way.
const PATIENCE_MS: Millis = 800;

struct Entry {
    /// As [`handle_of`] gives it. `None` for what can't be muted.
    speaker: Option<String>,
    line: Line<'static>,
    at: Millis,
}

pub(super) struct Chat {
    theme: Theme,
    entries: VecDeque<Entry>,
    /// How many there have ever been.
    added: usize,
    muted: BTreeSet<String>,
    /// While there is one, every key goes into it.
    draft: Option<String>,
    /// Since when one of the player's lines has been waiting.
    sending_since: Option<Millis>,
    sending: Line<'static>,
}

/// The same for every way to type a name.
fn handle_of(name: &str) -> String {
    look_of(name).to_lowercase()
}

impl Chat {
    pub(super) fn new(theme: Theme) -> Self {
        let sending =
            Line::styled("-- sending... after five quick lines, one goes every 2 s", theme.faint());
        Self {
            sending_since: None,
            sending,
            theme,
            entries: VecDeque::new(),
            added: 0,
            muted: BTreeSet::new(),
            draft: None,
        }
    }

    pub(super) fn listen(&mut self, now: Millis, client: &mut Client) {
        if client.lines_waiting() == 0 {
            self.sending_since = None;
        } else {
            self.sending_since.get_or_insert(now);
        }
        if let missed @ 1.. = client.take_lines_missed() {
            self.note(
                now,
                &format!("up to {missed} lines were lost while you were out of contact"),
            );
        }
        while let Some(line) = client.poll_chat() {
            let speaker = match &line.speaker {
                Speaker::Player(name) => Some(handle_of(name.as_str())),
                Speaker::Spectator(number) => Some(format!("watcher {number}")),
                _ => None,
            };
            // It isn't kept, or a pest could push everyone else out of the history.
            if !self.is_muted(speaker.as_ref()) {
                self.add(Entry {
                    speaker,
                    line: spoken(&line, client.board(), self.theme),
                    at: now,
                });
            }
        }
    }

    fn is_muted(&self, speaker: Option<&String>) -> bool {
        speaker.is_some_and(|speaker| self.muted.contains(speaker))
    }

    fn add(&mut self, entry: Entry) {
        if self.entries.len() == MOST_LINES {
            self.entries.pop_front();
        }
        self.entries.push_back(entry);
        self.added += 1;
    }

    #[cfg(feature = "web")]
    pub(super) fn since(&self, told: &mut usize) -> Vec<String> {
        let new = self.added - std::mem::replace(told, self.added);
        let entries = self.entries.iter().skip(self.entries.len().saturating_sub(new));
        entries.map(|entry| entry.line.to_string()).collect()
    }

    /// Only this player sees it.
    fn note(&mut self, now: Millis, text: &str) {
        let line = Line::styled(format!("-- {}", printable(text)), self.theme.faint());
        self.add(Entry { speaker: None, line, at: now });
    }

    pub(super) fn open(&mut self) {
        self.draft = Some(String::new());
    }

    pub(super) fn is_open(&self) -> bool {
        self.draft.is_some()
    }

    pub(super) fn handle(
        &mut self,
        now: Millis,
        client: &mut Client,
        own_game: Option<&OwnGame>,
        gesture: &Gesture,
    ) {
        let Some(mut draft) = self.draft.take() else { return };
        match *gesture {
            Gesture::Key(KeyEvent { code, modifiers, .. }) => {
                // AltGr, which types letters, comes as both Ctrl and Alt.
                let is_control = modifiers - KeyModifiers::SHIFT == KeyModifiers::CONTROL;
                match (code, is_control) {
                    (KeyCode::Esc, _) | (KeyCode::Char('c' | 'd'), true) => return,
                    (KeyCode::Enter, _) if self.send(now, client, own_game, &draft) => return,
                    (KeyCode::Backspace, _) | (KeyCode::Char('h'), true) => _ = draft.pop(),
                    (KeyCode::Char('u'), true) => draft.clear(),
                    (KeyCode::Char('w'), true) => {
                        draft.truncate(draft.trim_end().rfind(' ').map_or(0, |at| at + 1))
                    }
                    (KeyCode::Char(typed), false) => append(&mut draft, [typed]),
                    _ => {}
                }
            }
            Gesture::Paste(ref text) => append(&mut draft, text.chars()),
            _ => {}
        }
        self.draft = Some(draft);
    }

    /// Says a line, or carries out a command. Returns `false` if it must be sent again later.
    pub(super) fn send(
        &mut self,
        now: Millis,
        client: &mut Client,
        own_game: Option<&OwnGame>,
        typed: &str,
    ) -> bool {
        let typed = typed.trim();
        let text = typed.strip_prefix('/').unwrap_or(typed);
        if typed.starts_with('/') && !text.starts_with('/') {
            let answer = self.obey(text, own_game);
            self.note(now, &answer);
            return true;
        }
        if text.len() > ChatLine::MAX_BYTES {
            self.note(
                now,
                &format!(
                    "a line has at most {} bytes, and that had {}",
                    ChatLine::MAX_BYTES,
                    text.len()
                ),
            );
        }
        let is_too_fast = client.say(text) == Err(NotSaid::TooFast);
        if is_too_fast {
            self.note(now, "four lines are waiting; send this one in a moment");
        }
        !is_too_fast
    }

    fn obey(&mut self, command: &str, own_game: Option<&OwnGame>) -> String {
        let (verb, name) = command.split_once(' ').unwrap_or((command, ""));
        let (name, handle) = (name.trim(), handle_of(name));
        match (verb, own_game) {
            _ if name.is_empty() => {}
            ("mute", _) => {
                let has_spoken = self.entries.iter().any(|it| it.speaker.as_ref() == Some(&handle));
                self.muted.insert(handle);
                let doubt = if has_spoken { "" } else { ", though nobody of that name has spoken" };
                return format!("{name} is muted{doubt}; /unmute undoes it");
            }
            ("unmute", _) if self.muted.remove(&handle) => return format!("you hear {name} again"),
            ("unmute", _) => return format!("{name} isn't muted"),
            ("kick", Some(own_game)) => {
                return own_game.remote.kick(name).unwrap_or_else(|why| why);
            }
            ("ban", Some(own_game)) => return own_game.remote.ban(name).unwrap_or_else(|why| why),
            _ => {}
        }
        let for_host = if own_game.is_some() { ", /kick NAME, /ban NAME" } else { "" };
        format!("/mute NAME, /unmute NAME{for_host}; // begins a line with /")
    }

    /// `None` on a server without chat.
    pub(super) fn pane(&self, now: Millis, client: &Client) -> Option<ChatPane<'_>> {
        client.board()?;
        let heard = || self.entries.iter().filter(|entry| !self.is_muted(entry.speaker.as_ref()));
        let is_delayed = self.sending_since.is_some_and(|since| now >= since + PATIENCE_MS);
        Some(ChatPane {
            lines: heard()
                .map(|entry| &entry.line)
                .chain(is_delayed.then_some(&self.sending))
                .collect(),
            fresh: heard().filter(|entry| now < entry.at + FRESH_MS).count()
                + usize::from(is_delayed),
            draft: self.draft.as_deref(),
        })
    }

    /// When the pane next changes by itself.
    pub(super) fn poll_at(&self, now: Millis) -> Option<Millis> {
        let stale_at = self.entries.iter().map(|entry| entry.at + FRESH_MS);
        stale_at
            .chain(self.sending_since.map(|since| since + PATIENCE_MS))
            .filter(|at| *at > now)
            .min()
    }
}

/// As much as there is room for.
fn append(draft: &mut String, typed: impl IntoIterator<Item = char>) {
    for typed in typed {
        let typed = if typed.is_whitespace() { ' ' } else { typed };
        if draft.len() + typed.len_utf8() > ChatLine::MAX_BYTES {
            return;
        }
        if !typed.is_control() {
            draft.push(typed);
        }
    }
}
