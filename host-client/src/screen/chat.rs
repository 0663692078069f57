//! The latest lines of chat and the one being typed, in the bottom rows.

use super::Theme;
use super::panel::wrap;
use super::standings::{shown_name, steady};
use nuggets_core::lobby::{Board, ChatLine, Speaker};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Paragraph, Widget};

/// In a window with rows to spare.
const USUAL_ROWS: u16 = 4;
/// In any other, where they cover the standings for a while.
const TIGHT_ROWS: u16 = 2;
const PROMPT: &str = "Say: ";

pub(crate) struct ChatPane<'a> {
    /// Oldest first.
    pub(crate) lines: Vec<&'a Line<'static>>,
    /// How many of the last are still news.
    pub(crate) fresh: usize,
    pub(crate) draft: Option<&'a str>,
}

/// Only a player's line begins with `<`, so that no name can pass for the host.
pub(crate) fn spoken(line: &ChatLine, board: Option<&Board>, theme: Theme) -> Line<'static> {
    let who = match &line.speaker {
        Speaker::Player(name) => {
            let row = board.and_then(|board| board.rows().iter().find(|row| row.name == *name));
            let style =
                row.and_then(|row| row.letter).map_or(theme.strong(), |it| theme.player(it));
            Span::styled(format!("<{}>", steady(shown_name(name.as_str(), false))), style)
        }
        Speaker::Spectator(number) => Span::styled(format!("[watcher {number}]"), theme.faint()),
        _ => Span::styled("[host]", theme.gold()),
    };
    let aside = if line.is_aside { " (to watchers)" } else { "" };
    Line::from(vec![
        who,
        Span::styled(aside, theme.faint()),
        format!(" {}", steady(line.text())).into(),
    ])
}

impl ChatPane<'_> {
    /// How many rows it takes during a round, of a window that has `spare` rows under the map.
    pub(super) fn rows(&self, spare: u16, width: u16) -> u16 {
        let typed = u16::from(self.draft.is_some());
        if self.lines.is_empty() {
            typed
        } else if spare >= USUAL_ROWS + TIGHT_ROWS {
            USUAL_ROWS
        } else {
            let most = spare.clamp(TIGHT_ROWS, USUAL_ROWS);
            self.latest(self.fresh, most - typed, width).len() as u16 + typed
        }
    }

    /// As many whole lines of the last `count` as fit, or else the start of the very last.
    fn latest(&self, count: usize, rows: u16, width: u16) -> Vec<Line<'static>> {
        let (mut shown, rows, width) = (Vec::new(), usize::from(rows), usize::from(width));
        for line in self.lines.iter().rev().take(count) {
            let mut wrapped = wrap((*line).clone(), width, 2.min(width / 2));
            if shown.is_empty() {
                wrapped.truncate(rows);
            } else if shown.len() + wrapped.len() > rows {
                break;
            }
            shown.splice(..0, wrapped);
        }
        shown
    }

    pub(super) fn draw(&self, theme: Theme, area: Rect, frame: &mut Buffer) {
        let rows = area.height.saturating_sub(self.draft.is_some().into());
        let mut lines = self.latest(rows.into(), rows, area.width);
        lines.splice(..0, vec![Line::default(); usize::from(rows) - lines.len()]);
        lines.extend(self.draft.map(|draft| draft_line(draft, theme, area.width.into())));
        Paragraph::new(lines).render(area, frame);
    }

    pub(super) fn history(&self) -> Vec<Line<'static>> {
        if self.lines.is_empty() {
            return vec!["Nobody has said anything since you came. Enter opens a line.".into()];
        }
        self.lines.iter().map(|line| (*line).clone()).collect()
    }
}

/// The end of the draft, if it is too long for the row.
fn draft_line(draft: &str, theme: Theme, width: usize) -> Line<'static> {
    let hint = match draft.len() {
        0 => " Enter sends, Esc closes, /help".into(),
        len if len + 20 > ChatLine::MAX_BYTES => format!(" {len}/{}", ChatLine::MAX_BYTES),
        _ => String::new(),
    };
    let (mut text, room) = (steady(draft), width.saturating_sub(PROMPT.len() + 1 + hint.len()));
    while Span::raw(&*text).width() > room {
        text.remove(0);
    }
    let cursor = Span::styled(" ", Style::new().reversed());
    Line::from(vec![
        Span::styled(PROMPT, theme.gold()),
        text.into(),
        cursor,
        Span::styled(hint, theme.faint()),
    ])
}
