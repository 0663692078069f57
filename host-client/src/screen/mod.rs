//! Lays out one frame: the status line, the map, and whatever else there is room for.

mod board;
pub(crate) mod help;
mod panel;
pub(crate) mod quests;
pub(crate) mod standings;
#[cfg(test)]
mod tests;
mod theme;

pub(crate) use theme::Theme;

use crate::keys::Action;
use board::Camera;
use crossterm::event::{MouseEvent, MouseEventKind};
use nuggets_core::client::View;
use nuggets_core::{Letter, Move};
use panel::Panel;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Paragraph, Widget};

/// The narrowest side panel that is worth having, and the widest.
const SIDE: (u16, u16) = (26, 44);
const GAP: u16 = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Page {
    Help,
    QuestLog,
}

/// What one frame shows.
pub(crate) struct Content<'a> {
    pub(crate) view: &'a View,
    pub(crate) is_spectator: bool,
    pub(crate) keys: help::Keys,
    /// At the right of the status line.
    pub(crate) notice: Option<Span<'a>>,
    /// Under the map, in place of the task in hand.
    pub(crate) message: Option<Span<'a>>,
    pub(crate) invitation: Option<&'a str>,
    /// The end screen: a last line for it, and the keys that leave it.
    pub(crate) ending: Option<(String, &'a str)>,
    /// Rows at the bottom that the caller draws.
    pub(crate) reserved_rows: u16,
}

impl<'a> Content<'a> {
    pub(crate) fn new(view: &'a View, is_spectator: bool) -> Self {
        let keys = if is_spectator { help::SPECTATOR } else { help::PLAYER };
        Self {
            view,
            is_spectator,
            keys,
            notice: None,
            message: None,
            invitation: None,
            ending: None,
            reserved_rows: 0,
        }
    }

    fn status(&self) -> String {
        let view = self.view;
        let (purse, unclaimed) =
            (view.purse(), view.unclaimed().map_or("?".into(), |n| n.to_string()));
        match (self.is_spectator, view.letter().map(|letter| letter.to_char())) {
            (true, None) => format!("Spectator: {unclaimed} nuggets unclaimed."),
            (true, Some(letter)) => {
                format!("Spectator: {unclaimed} nuggets unclaimed. Following {letter}.")
            }
            (false, letter) => {
                format!(
                    "Player {} has {purse} nuggets ({unclaimed} nuggets unclaimed).",
                    letter.unwrap_or('?')
                )
            }
        }
    }
}

/// What stays from frame to frame.
pub(crate) struct Screen {
    pub(crate) theme: Theme,
    pub(crate) camera: Camera,
    page: Option<Page>,
    scroll: u16,
    /// Whether the panel last drawn was too long for the window.
    is_page_cut: bool,
}

impl Screen {
    pub(crate) fn new(theme: Theme) -> Self {
        Self { theme, camera: Camera::default(), page: None, scroll: 0, is_page_cut: false }
    }

    pub(crate) fn has_page(&self) -> bool {
        self.page.is_some()
    }

    /// Returns whether it was the wheel.
    pub(crate) fn scroll_with_wheel(&mut self, mouse: MouseEvent) -> bool {
        match mouse.kind {
            MouseEventKind::ScrollUp => self.scroll = self.scroll.saturating_sub(3),
            MouseEventKind::ScrollDown => self.scroll = self.scroll.saturating_add(3),
            _ => return false,
        }
        true
    }

    /// Opens, scrolls or closes a page. Returns whether that used the key up.
    pub(crate) fn turn_page(&mut self, action: Action) -> bool {
        let wanted = match action {
            Action::Help => Some(Page::Help),
            Action::QuestLog => Some(Page::QuestLog),
            _ if self.page.is_none() || action == Action::Quit => return false,
            Action::Move(key) if self.is_page_cut => {
                self.scroll_by(key);
                return true;
            }
            _ => None,
        };
        (self.page, self.scroll) = (wanted.filter(|_| wanted != self.page), 0);
        true
    }

    /// Page Up and Page Down come as diagonal steps, and go further.
    pub(crate) fn scroll_by(&mut self, key: Move) {
        let (rows, columns) = key.direction().offset();
        let is_far = columns != 0 || matches!(key, Move::Sprint(_));
        self.scroll = self.scroll.saturating_add_signed(rows * if is_far { 10 } else { 1 });
    }

    pub(crate) fn draw(&mut self, content: &Content<'_>, frame: &mut Buffer) {
        let (view, theme) = (content.view, self.theme);
        let area =
            Rect { height: frame.area.height.saturating_sub(content.reserved_rows), ..frame.area };
        if area.is_empty() {
            return;
        }
        let body = Rect { y: 1, height: area.height - 1, ..area };
        let (map_rows, map_columns) = (view.size().rows, view.size().columns);
        let fits = map_rows <= body.height && map_columns <= body.width;
        let side_width = body.width.saturating_sub(map_columns.saturating_add(GAP)).min(SIDE.1);
        let has_side = side_width >= SIDE.0 && view.standings().next().is_some();

        let spare = body.height.saturating_sub(map_rows);
        let room = if fits {
            spare
        } else {
            spare.max((body.height / 7).clamp(1, 3)).min(body.height.saturating_sub(1))
        };
        let (footer, has_message_line) =
            self.footer(content, fits, has_side, area.width, room.into());
        let board = Rect { height: map_rows.min(body.height - footer.len() as u16), ..body };
        self.camera.draw(view, theme, board, frame);
        let below = Rect { y: board.bottom(), height: footer.len() as u16, ..body };
        Paragraph::new(footer).render(below, frame);
        if has_side {
            let side = Rect { x: map_columns + GAP, width: side_width, ..board };
            Paragraph::new(self.side(view, side)).render(side, frame);
        }

        let notice =
            content.notice.as_ref().or(content.message.as_ref().filter(|_| !has_message_line));
        draw_status(&content.status(), notice, area.width, frame);
        if let Some(panel) = self.panel(content, body.width) {
            self.is_page_cut = panel.draw(&mut self.scroll, theme, body, frame);
        }
    }

    /// At most `room` lines for under the map, and whether one of them has the message.
    fn footer<'a>(
        &self,
        content: &Content<'a>,
        fits: bool,
        has_side: bool,
        width: u16,
        room: usize,
    ) -> (Vec<Line<'a>>, bool) {
        let (view, theme) = (content.view, self.theme);
        let needed = format!(
            "{}x{}",
            view.size().columns,
            u32::from(view.size().rows) + 1 + u32::from(content.reserved_rows)
        );
        let notes = [
            format!("Enlarge the window to {needed} (columns x rows) to see the whole map."),
            format!("The map needs {needed}."),
            needed,
        ];
        let note =
            notes.into_iter().find(|note| note.len() <= width.into()).filter(|_| !fits && room > 0);
        let room = room - usize::from(note.is_some());

        let players = if has_side { 0 } else { view.standings().count() };
        let mut lines = match room.saturating_sub(1) {
            rows if rows == 0 || players == 0 => Vec::new(),
            rows if rows < players.min(8) => vec![standings::strip(view, theme, width)],
            rows => standings::table(view, theme, width.min(SIDE.1), rows),
        };
        if room > 0 && content.ending.is_none() {
            lines.push(
                content
                    .message
                    .clone()
                    .map_or_else(|| self.reminder(view, has_side, width), Line::from),
            );
        }
        lines.extend(note.map(|note| Line::styled(note, theme.faint())));
        (lines, room > 0)
    }

    /// The task in hand, unless the side panel has it, and the way to more.
    fn reminder(&self, view: &View, has_side: bool, width: u16) -> Line<'static> {
        let keys =
            if view.book().is_some() { "Tab quests  ? help  Q quit" } else { "? help  Q quit" };
        let task =
            quests::in_hand(view, self.theme).and_then(|(_, tasks)| tasks.into_iter().next());
        let task = task.filter(|_| !has_side).map(|(title, measure)| format!("{title}: {measure}"));
        let mut line = Line::from(task.unwrap_or_default());
        let gap = usize::from(width.min(view.size().columns.max(79)))
            .checked_sub(line.width() + keys.len());
        if let Some(gap) = gap.filter(|gap| *gap > 0) {
            line.push_span(Span::styled(" ".repeat(gap) + keys, self.theme.faint()));
        }
        line
    }

    fn side(&self, view: &View, area: Rect) -> Vec<Line<'static>> {
        let mut lines = standings::table(view, self.theme, area.width, area.height.into());
        if let Some((level, tasks)) = quests::in_hand(view, self.theme) {
            lines.extend([Line::default(), Line::styled(level, self.theme.strong())]);
            for (title, measure) in tasks {
                lines.extend([
                    Line::from(title),
                    Line::styled(format!("  {measure}"), self.theme.faint()),
                ]);
            }
        }
        lines
    }

    fn panel(&self, content: &Content<'_>, width: u16) -> Option<Panel> {
        let (view, theme) = (content.view, self.theme);
        let (title, lines, footer) = match (self.page, &content.ending) {
            (Some(Page::Help), _) => {
                ("Help".into(), help::page(content.keys, content.invitation, theme), "Esc closes")
            }
            (Some(Page::QuestLog), _) => ("Quests".into(), quests::log(view, theme), "Tab closes"),
            (None, Some((last_line, keys))) => {
                let mut lines =
                    vec![Line::styled(standings::verdict(view), theme.strong()), Line::default()];
                lines.extend(standings::ranking(
                    view,
                    theme,
                    width.saturating_sub(panel::FRAME.0).min(96).into(),
                ));
                lines.extend([Line::default(), Line::styled(last_line.clone(), theme.faint())]);
                ("GAME OVER".to_owned(), lines, *keys)
            }
            (None, None) => return None,
        };
        Some(Panel { title, lines, footer: footer.into() })
    }
}

/// The view `by` places on from this one, going round the players and then the whole map.
pub(crate) fn next_viewer(view: &View, by: isize) -> Option<Letter> {
    let is_choice =
        |row: &nuggets_core::Standing<'_>| row.is_playing || Some(row.letter) == view.letter();
    let mut viewers: Vec<_> =
        view.standings().filter(is_choice).map(|row| Some(row.letter)).collect();
    viewers.push(None);
    viewers.sort();
    let current = viewers.iter().position(|viewer| *viewer == view.letter()).unwrap_or(0);
    viewers[(current as isize + by).rem_euclid(viewers.len() as isize) as usize]
}

/// A long notice is cut to keep the status whole, unless too little of it would be left.
fn draw_status(status: &str, notice: Option<&Span<'_>>, width: u16, frame: &mut Buffer) {
    frame.set_stringn(0, 0, status, width.into(), ratatui::style::Style::new());
    let Some(notice) = notice else { return };
    let beside = width.saturating_sub(status.len() as u16 + 1);
    let shown = (notice.width() as u16).min(if beside >= 20 { beside } else { width });
    frame.set_span(width - shown, 0, notice, shown);
    if shown < width {
        frame[(width - shown - 1, 0)].reset();
    }
}
