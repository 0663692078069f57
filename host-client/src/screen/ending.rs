//! The end of a round: in a box, or in the few lines that a small window has beside the map.

use super::panel::wrap;
use super::{Theme, help, standings};
use nuggets_core::view::View;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

const CAREER: &str = "Career: ";

#[derive(Default)]
pub(crate) struct Summary<'a> {
    pub(crate) last_line: String,
    /// The keys that leave it.
    pub(crate) keys: &'a str,
    /// What the round has added to the career, the most notable first.
    pub(crate) gains: &'a [String],
}

impl Summary<'_> {
    pub(super) fn in_full(&self, view: &View, theme: Theme, width: usize) -> Vec<Line<'static>> {
        let mut lines = vec![Line::styled(standings::verdict(view), theme.strong())];
        lines.extend(career(self.gains, width).into_iter().map(|line| line.style(theme.good())));
        lines.push(Line::default());
        lines.extend(standings::ranking(view, theme, width));
        if !self.last_line.is_empty() {
            lines.extend([Line::default(), Line::styled(self.last_line.clone(), theme.faint())]);
        }
        if help::has_command(&self.last_line) {
            lines.push(Line::styled(help::HOW_TO_COPY, theme.faint()));
        }
        lines
    }

    /// The lines for `area`, and a notice for the status line.
    pub(super) fn briefly(
        &self,
        view: &View,
        theme: Theme,
        area: Rect,
        is_touch: bool,
        wants_standings: bool,
    ) -> (Vec<Line<'static>>, Option<Span<'static>>) {
        let keys = if is_touch {
            String::new()
        } else {
            format!("{}  Tab: more  ", self.keys.replace("   ", "  "))
        };
        let mut last = Line::from(Span::styled(keys, theme.strong()));
        if area.is_empty() {
            return (Vec::new(), last.spans.pop());
        }
        let beside = area.width.saturating_sub(last.width() as u16);
        let gained = |width: u16| {
            let choices = (1..=self.gains.len()).rev().map(|most| self.gains[..most].join(", "));
            let mut choices = choices.map(|gains| Span::styled(gains, theme.good()));
            choices.find(|gains| gains.width() <= width.into())
        };
        let gains_line = if area.height > 1 { gained(area.width).map(Line::from) } else { None };
        let rows = area.height - 1 - u16::from(gains_line.is_some());
        let mut lines =
            standings::table(view, theme, area.width, rows * u16::from(wants_standings));

        // Whatever got no line of its own goes beside the keys.
        let words =
            [&*self.last_line].into_iter().chain(self.last_line.split_inclusive(". ").next());
        let words = words.map(str::trim_end).find(|words| words.len() <= beside.into());
        let has_nothing_else = gains_line.is_some() || self.last_line.is_empty();
        let gains_beside = if gains_line.is_none() { gained(beside) } else { None };
        match gains_beside {
            Some(gains) => last.push_span(gains),
            None if wants_standings && lines.is_empty() && has_nothing_else => {
                last.extend(standings::table(view, theme, beside, 1).into_iter().flatten())
            }
            None => last.extend(words.map(|words| Span::styled(words.to_owned(), theme.faint()))),
        }
        lines.extend(gains_line.into_iter().chain([last]));
        let verdict = format!("GAME OVER: {}", standings::verdict(view));
        (lines, Some(Span::styled(verdict, theme.gold().reversed())))
    }
}

/// Every gain, in lines that break between two of them where they can.
pub(crate) fn career(gains: &[String], width: usize) -> Vec<Line<'static>> {
    let mut lines = Vec::<String>::new();
    for (index, gain) in gains.iter().enumerate() {
        let gain = format!("{gain}{}", if index + 1 < gains.len() { "," } else { "" });
        match lines.last_mut() {
            None => lines.push(format!("{CAREER}{gain}")),
            Some(last) if last.len() + gain.len() < width => *last += &format!(" {gain}"),
            Some(_) => lines.push(" ".repeat(CAREER.len()) + &gain),
        }
    }
    lines
        .into_iter()
        .flat_map(|line| wrap(line.into(), width, CAREER.len().min(width / 4)))
        .collect()
}
