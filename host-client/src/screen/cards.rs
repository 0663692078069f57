//! The boxes beside and under the map.

use super::panel::{FRAME, titled};
use super::{Theme, help, quests, standings};
use nuggets_core::view::View;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Paragraph, Widget};

/// Cards stand side by side if each then has this many columns.
const WIDTH: u16 = 39;
/// A card is left out rather than cut to fewer rows.
const LEAST_ROWS: u16 = 5;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Card {
    Standings,
    Quests,
    Legend,
    Keys(help::Keys),
}

impl Card {
    /// Its title and its text, which has `width` and `rows` to fit.
    fn text(
        self,
        view: &View,
        theme: Theme,
        width: u16,
        rows: u16,
    ) -> (&'static str, Vec<Line<'static>>) {
        match self {
            Self::Standings => ("Standings", standings::table(view, theme, width, rows)),
            Self::Quests => {
                let (level, tasks) = quests::in_hand(view, theme).unwrap_or_default();
                let shown = tasks.len().min(usize::from(rows.saturating_sub(1) / 2));
                let mut head = Line::from(Span::styled(level, theme.strong()));
                if let more @ 1.. = tasks.len() - shown {
                    let more = Span::styled(format!("  Tab: {more} more"), theme.faint());
                    head.extend((head.width() + more.width() <= width.into()).then_some(more));
                }
                let lines = tasks.into_iter().take(shown).flat_map(|(title, measure)| {
                    [Line::from(title), Line::styled(format!("  {measure}"), theme.faint())]
                });
                ("Quests", std::iter::once(head).chain(lines).collect())
            }
            Self::Legend => ("Legend", help::legend(view.heist().is_some(), theme)),
            Self::Keys(keys) => ("Keys", help::briefly(keys, view, theme)),
        }
    }
}

/// Fills `area` with the first of `cards`, one to a column and the rest in the last column.
/// Returns those that it had no room for.
pub(super) fn deal<'a>(
    mut cards: &'a [Card],
    view: &View,
    theme: Theme,
    area: Rect,
    frame: &mut Buffer,
) -> &'a [Card] {
    let columns = (area.width / WIDTH).max(1).min(cards.len() as u16);
    for column in 0..columns {
        let edge = |column| area.x + area.width * column / columns;
        let mut free = Rect { x: edge(column), width: edge(column + 1) - edge(column), ..area };
        while let [card, rest @ ..] = cards
            && free.height > FRAME.1
        {
            let (width, rows) = (free.width.saturating_sub(FRAME.0), free.height - FRAME.1);
            let (title, lines) = card.text(view, theme, width, rows);
            let left_over = rows.saturating_sub(lines.len() as u16);
            let is_last = column + 1 < columns || rest.is_empty() || left_over < LEAST_ROWS;
            let taken = Rect { height: free.height - if is_last { 0 } else { left_over }, ..free };
            let block = titled(title, theme.strong()).border_style(theme.faint());
            Paragraph::new(lines).block(block).render(taken, frame);
            free.y = taken.bottom();
            free.height -= taken.height;
            cards = rest;
        }
    }
    cards
}
