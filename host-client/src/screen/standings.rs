//! Names and purses: as a strip, as a table, and at the end.

use super::Theme;
use nuggets_core::Standing;
use nuggets_core::client::View;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

/// `text` in exactly `width` columns.
fn fit(text: &str, width: usize) -> String {
    let columns = |text: &str| Span::raw(text).width();
    let mut text = text.replace('\t', " ");
    if columns(&text) > width {
        while columns(&text) >= width && text.pop().is_some() {}
        text.push('…');
    }
    let padding = width.saturating_sub(columns(&text));
    text + &" ".repeat(padding)
}

fn name_width(view: &View, most: usize) -> usize {
    view.standings().map(|row| Span::raw(row.name).width()).max().unwrap_or(0).min(most)
}

/// The letter and the name, which stand out for oneself and fade for a leaver.
fn who(row: &Standing<'_>, name: String, view: &View, theme: Theme) -> [Span<'static>; 2] {
    let (letter, name_style) = match row {
        _ if !row.is_playing => (theme.faint(), theme.faint()),
        _ if Some(row.letter) == view.letter() => {
            (theme.occupant(nuggets_core::client::Occupant::Me), theme.strong())
        }
        _ => (theme.player(row.letter), Style::new()),
    };
    [Span::styled(row.letter.to_string(), letter), Span::styled(format!(" {name}"), name_style)]
}

/// The richest who fit, and always oneself.
fn leaders(view: &View, count: usize) -> Vec<Standing<'_>> {
    let mut rows: Vec<_> = view.standings().collect();
    let own = rows.iter().position(|row| Some(row.letter) == view.letter());
    if let Some(own) = own.filter(|own| (1..=*own).contains(&count)) {
        rows.swap(count - 1, own);
    }
    rows.truncate(count);
    rows
}

pub(super) fn strip(view: &View, theme: Theme, width: u16) -> Line<'static> {
    let rows = leaders(view, usize::from(width / 13).max(1));
    let longest = (usize::from(width) / rows.len().max(1)).saturating_sub(8).clamp(3, 20);
    let spans = rows.iter().flat_map(|row| {
        let [letter, name] = who(row, fit(row.name, longest).trim_end().into(), view, theme);
        [letter, name, Span::styled(format!(" {}  ", row.purse), theme.gold())]
    });
    spans.collect()
}

pub(super) fn table(view: &View, theme: Theme, width: u16, height: usize) -> Vec<Line<'static>> {
    let has_levels = view.book().is_some();
    let longest =
        name_width(view, usize::from(width).saturating_sub(if has_levels { 12 } else { 8 }));
    let line = |row: &Standing<'_>| {
        let mut line = Line::from_iter(who(row, fit(row.name, longest), view, theme));
        line.push_span(Span::styled(format!(" {:>5}", row.purse), theme.gold()));
        if has_levels {
            line.push_span(Span::styled(format!(" L{}", row.level), theme.faint()));
        }
        line
    };
    leaders(view, height).iter().map(line).collect()
}

/// Each row's place, with equal purses sharing one.
fn places(view: &View) -> impl Iterator<Item = (usize, Standing<'_>)> {
    view.standings()
        .map(|row| (1 + view.standings().filter(|other| other.purse > row.purse).count(), row))
}

/// The final ranking, with levels and badges. Badges that don't fit `width` go on further lines.
pub(crate) fn ranking(view: &View, theme: Theme, width: usize) -> Vec<Line<'static>> {
    let (book, longest, mut lines) = (view.book(), name_width(view, 20), Vec::new());
    for (place, row) in places(view) {
        let mut line = Line::from(format!("{place:>2}. "));
        line.extend(who(&row, fit(row.name, longest), view, theme));
        line.push_span(Span::styled(format!(" {:>5}", row.purse), theme.gold()));
        if let Some(book) = book {
            line.push_span(format!("  level {:<2}", row.level));
            let indent = line.width();
            let mut badges = book.badges(view.achievements(row.letter)).peekable();
            while let Some(badge) = badges.next() {
                let comma = if badges.peek().is_some() { "," } else { "" };
                let badge = Span::styled(format!(" {badge}{comma}"), theme.good());
                if line.width() + badge.width() > width && line.width() > indent {
                    lines.push(std::mem::replace(&mut line, Line::from(" ".repeat(indent))));
                }
                line.push_span(badge);
            }
        }
        lines.push(line);
    }
    lines
}

/// Who won, in a few words.
pub(super) fn verdict(view: &View) -> String {
    let winners: Vec<_> =
        places(view).take_while(|(place, _)| *place == 1).map(|(_, row)| row).collect();
    let is_me = |row: &Standing<'_>| Some(row.letter) == view.letter();
    match &winners[..] {
        [] => "Nobody played.".into(),
        [winner] if is_me(winner) => "You win!".into(),
        [winner] => format!("{} wins.", fit(winner.name, 30).trim_end()),
        _ if winners.iter().any(is_me) => "You share first place!".into(),
        _ => "It's a tie.".into(),
    }
}
