//! A box over the map, which scrolls if its text is too long.

use super::Theme;
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Rect};
use ratatui::style::{Color, Style};
use ratatui::text::Line;
use ratatui::widgets::{Block, Clear, Padding, Paragraph, Widget};

/// The border and the padding, across and down.
pub(super) const FRAME: (u16, u16) = (4, 2);
/// A page has two columns, and its full text, if it is this wide.
pub(super) const TWO_COLUMNS: usize = 72;
const LEAST_MARGINS: u16 = 8;

pub(super) struct Panel {
    pub(super) title: &'static str,
    pub(super) lines: Vec<Line<'static>>,
    /// The keys that close it.
    pub(super) footer: String,
}

impl Panel {
    /// Returns whether some of it is hidden.
    pub(super) fn draw(
        self,
        scroll: &mut u16,
        theme: Theme,
        area: Rect,
        frame: &mut Buffer,
    ) -> bool {
        let widest = usize::from(area.width.saturating_sub(FRAME.0));
        let lines: Vec<_> = self
            .lines
            .into_iter()
            .flat_map(|line| wrap(line, widest, (widest / 4).min(13)))
            .collect();
        let height = (lines.len() as u16).saturating_add(FRAME.1).min(area.height);
        let hidden = (lines.len() as u16).saturating_sub(height.saturating_sub(FRAME.1));
        *scroll = hidden.min(*scroll);
        let more = match hidden - *scroll {
            _ if hidden == 0 => "",
            0 => "↑ more   ",
            _ => "↓ more   ",
        };
        let footer = Line::styled(format!(" {more}{} ", self.footer), theme.strong());
        let width =
            lines.iter().chain([&footer]).map(Line::width).max().unwrap_or(0) as u16 + FRAME.0;

        // A sliver of what lies beneath would only be clutter.
        let width = if width + LEAST_MARGINS > area.width { area.width } else { width };

        let area = area.centered(Constraint::Length(width), Constraint::Length(height));
        let block = titled(self.title, theme.gold()).title_bottom(footer.right_aligned());
        Clear.render(area, frame);
        Paragraph::new(lines).block(block).scroll((*scroll, 0)).render(area, frame);
        hidden > 0
    }
}

pub(super) fn titled(title: &str, style: Style) -> Block<'static> {
    let style = Style::new().fg(Color::Reset).not_dim().patch(style);
    Block::bordered()
        .padding(Padding::horizontal(1))
        .title(Line::styled(format!(" {title} "), style))
}

/// Breaks a line between words, and indents what follows, so that a tree keeps its shape.
pub(super) fn wrap(line: Line<'static>, width: usize, indent: usize) -> Vec<Line<'static>> {
    if line.width() <= width {
        return vec![line];
    }
    let mut lines = vec![Line::default()];
    for span in &line.spans {
        // Some scripts have no spaces.
        let words = span.content.split_inclusive(' ').flat_map(|word| {
            let is_too_long = Line::raw(word).width() > width - indent;
            word.split_inclusive(move |_| is_too_long)
        });
        for word in words {
            let used = lines.last().map_or(0, Line::width);
            if used > indent && used + Line::raw(word.trim_end()).width() > width {
                lines.push(" ".repeat(indent).into());
            }
            if let Some(last) = lines.last_mut() {
                last.push_span(ratatui::text::Span::styled(
                    word.to_owned(),
                    line.style.patch(span.style),
                ));
            }
        }
    }
    lines
}
