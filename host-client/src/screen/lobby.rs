//! The lobby: the next round, who is there, and the chat.

use super::panel::wrap;
use super::standings::{fit, shown_name};
use super::{Content, Narration, Screen, Theme, rules};
use nuggets_core::Millis;
use nuggets_core::lobby::{Board, Presence, Row, Stage};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Paragraph, Widget};

/// A column of players, and the gap after it.
const COLUMN: u16 = 40;
const LEAST_CHAT_ROWS: u16 = 3;

/// Where friends can join from a browser.
#[cfg_attr(not(feature = "web"), allow(dead_code))]
pub(crate) struct WebInvitation {
    pub(crate) address: String,
    /// That address as a QR code, in lines of half blocks. Empty if the terminal has none.
    pub(crate) code: Vec<String>,
}

pub(crate) struct Lobby<'a> {
    pub(crate) board: &'a Board,
    pub(crate) starts_in: Option<Millis>,
    /// What the player should do, or a question for them.
    pub(crate) prompt: Span<'static>,
    /// Each with what it does.
    pub(crate) keys: Vec<(&'static str, &'static str)>,
}

impl Lobby<'_> {
    fn state(&self) -> String {
        let (board, round) = (self.board, self.board.round);
        match self.starts_in {
            _ if board.stage == Stage::Starting => format!("Round {round} is starting..."),
            _ if board.is_paused => format!("Round {round} waits: the host has paused."),
            _ if board.players_awaited > 0 => {
                format!("Round {round} waits for {} more to join.", board.players_awaited)
            }
            Some(left) => {
                format!("Round {round} starts in {} s, or when all are ready.", left.div_ceil(1000))
            }
            None => format!("Round {round} starts when all are ready."),
        }
    }

    fn key_lines(&self, theme: Theme, width: u16) -> Vec<Line<'static>> {
        let mut lines = vec![Line::default()];
        for (key, does) in &self.keys {
            if lines[lines.len() - 1].width() + key.len() + 1 + does.len() > width.into() {
                lines.push(Line::default());
            }
            let spans = [
                Span::styled(*key, theme.strong()),
                Span::styled(format!(" {does}  "), theme.faint()),
            ];
            lines.last_mut().into_iter().for_each(|line| line.extend(spans.clone()));
        }
        lines
    }
}

impl Screen {
    pub(crate) fn draw_lobby(
        &mut self,
        content: &Content<'_>,
        lobby: &Lobby<'_>,
        frame: &mut Buffer,
    ) {
        let (theme, Rect { width, height, .. }) = (self.theme, frame.area);
        let keys = if self.is_touch { Vec::new() } else { lobby.key_lines(theme, width) };
        let keys_top = height.saturating_sub(keys.len() as u16);
        Paragraph::new(keys).render(Rect::new(0, keys_top, width, height - keys_top), frame);

        // The QR code stands at the right, if a column of players still fits.
        let code = content.web.map_or(&[][..], |web| &web.code);
        let code_width = code.first().map_or(0, |line| line.chars().count() as u16);
        let has_code =
            code_width > 0 && code_width + COLUMN <= width && code.len() as u16 <= keys_top;
        let left = if has_code { width - code_width - 1 } else { width };
        if has_code {
            let lines = Vec::from_iter(code.iter().map(|line| Line::styled(line, theme.ink())));
            Paragraph::new(lines)
                .render(Rect::new(left + 1, 0, code_width, code.len() as u16), frame);
        }

        let next = content.rules.map(rules::in_words).unwrap_or_default();
        let status = format!("The lobby of round {}. {next}", lobby.board.round);
        self.narration = Narration { status, message: lobby.prompt.to_string() };
        let mut above = vec![Line::styled(lobby.state(), theme.strong())];
        above.push(
            content
                .notice
                .as_ref()
                .map(|it| Line::styled(it.to_string(), it.style))
                .unwrap_or_default(),
        );
        above.push(next.into());
        above.extend(content.web.map(|web| format!("Friends open {}", web.address).into()));
        let lead = if content.web.is_some() { "or run" } else { "Friends join with" };
        above.extend(content.invitation.map(|command| format!("{lead}: {command}").into()));
        above.extend([lobby.prompt.clone().into(), Line::default()]);
        let mut lines =
            Vec::from_iter(above.into_iter().flat_map(|line| wrap(line, left.into(), 0)));
        let room = keys_top.saturating_sub(lines.len() as u16 + LEAST_CHAT_ROWS + 1);
        lines.extend(players(lobby.board, theme, left, room));
        let chat_top = (lines.len() as u16 + 1).min(keys_top.saturating_sub(1));
        Paragraph::new(lines).render(Rect::new(0, 0, left, chat_top), frame);
        if let Some(chat) = &content.chat {
            chat.draw(theme, Rect::new(0, chat_top, left, keys_top - chat_top), frame);
        }
        if self.has_page() && height > 1 {
            self.draw_panel(self.panel(content, width), Rect::new(0, 1, width, height - 1), frame);
        }
    }
}

/// In as many columns as `rows` makes necessary, and then a count of any who don't fit.
fn players(board: &Board, theme: Theme, width: u16, rows: u16) -> Vec<Line<'static>> {
    let (everyone, room) = (board.rows(), usize::from(rows.saturating_sub(2).max(1)));
    let columns = everyone.len().div_ceil(room).clamp(1, usize::from(width / COLUMN).max(1));
    let height = everyone.len().div_ceil(columns).min(room);
    let heading = format!("{:>38}  ", "tonight: wins  gold").repeat(columns);
    let mut lines = vec![Line::default(); height];
    for (index, row) in everyone.iter().take(columns * height).enumerate() {
        lines[index % height].extend(player(row, theme));
    }
    lines.insert(0, Line::styled(heading, theme.faint()));
    let unlisted = [
        (everyone.len().saturating_sub(columns * height), "more"),
        (board.spectators.into(), "watching"),
    ];
    let counts = Vec::from_iter(
        unlisted.iter().filter(|it| it.0 > 0).map(|(n, what)| format!("{n} {what}")),
    );
    if !counts.is_empty() {
        lines.push(Line::styled(format!("  and {}", counts.join(", ")), theme.faint()));
    }
    lines
}

/// It takes just [`COLUMN`] columns.
fn player(row: &Row, theme: Theme) -> Vec<Span<'static>> {
    let letter = match row.letter {
        Some(letter) => Span::styled(format!("{letter} "), theme.player(letter)),
        None => "  ".into(),
    };
    let (presence, style) = match row.presence {
        Presence::Ready => ("ready", theme.good()),
        Presence::NotReady => ("not ready", theme.gold()),
        _ => ("away", theme.faint()),
    };
    let name_style = if row.is_me { theme.strong() } else { Style::new() };
    let name =
        fit(shown_name(row.name.as_str(), row.is_bot), 16).map(|it| Span::styled(it, name_style));
    let totals = format!("{:>4}{:>6}  ", row.wins.min(999), row.gold.min(99_999));
    [letter]
        .into_iter()
        .chain(name)
        .chain([Span::styled(format!(" {presence:<9}"), style), totals.into()])
        .collect()
}
