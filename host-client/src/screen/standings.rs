//! Names and purses: as a table of any shape, and at the end.

use super::{Theme, heist};
use nuggets_core::view::View;
use nuggets_core::{Letter, Standing};
use nuggets_desktop::names::look_of;
use ratatui::buffer::CellWidth;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

/// The characters that a reader sees in `name`, each with its columns on the screen. Emoji lose
/// their variants, joiners and skin tones, on whose widths terminals differ.
fn glyphs(name: &str) -> Vec<(String, usize)> {
    let name =
        name.replace(|c| matches!(c, '\u{fe0e}' | '\u{fe0f}' | '\u{200d}' | '🏻'..='🏿'), "");
    let name = Span::raw(name.replace(['\t', '\u{2028}', '\u{2029}'], " "));
    let glyphs = name.styled_graphemes(Style::new()).map(|glyph| glyph.symbol);
    glyphs
        .map(|glyph| (glyph.into(), glyph.cell_width().into()))
        .filter(|glyph| glyph.1 > 0)
        .collect()
}

/// Other people's text, as every terminal lays it out alike.
pub(super) fn steady(text: &str) -> String {
    glyphs(text).into_iter().map(|glyph| glyph.0).collect()
}

fn columns(name: &str) -> usize {
    glyphs(name).iter().map(|glyph| glyph.1).sum()
}

/// `name` cut or padded to exactly `width` columns. Under 6 columns, a cut gets no ellipsis.
pub(super) fn fit(name: &str, width: usize) -> [String; 2] {
    let mark = usize::from(columns(name) > width && width > 5);
    let (mut text, mut free) = (String::new(), width - mark);
    for (glyph, columns) in glyphs(name) {
        let Some(left) = free.checked_sub(columns) else { break };
        text = text + &glyph;
        free = left;
    }
    [text, "…".repeat(mark) + &" ".repeat(free)]
}

/// Only a bot's name is shown with `(bot)` after it.
pub(crate) fn shown_name(mut name: &str, is_bot: bool) -> &str {
    while !is_bot
        && let Some((before, aside)) = name.rsplit_once('(')
        && look_of(aside).eq_ignore_ascii_case("bot)")
    {
        name = before.trim_end();
    }
    name
}

/// A player as a message names them: briefly, and with their letter if another has that name.
pub(crate) fn name_of(view: &View, letter: Letter) -> String {
    let Some(own) = rows(view).find(|row| row.letter == letter) else { return letter.to_string() };
    let name = without_aside(own.name);
    let shown = fit(name, 16).concat().trim_end().to_owned();
    let is_shared = rows(view).filter(|row| without_aside(row.name) == name).count() > 1;
    if is_shared { format!("{shown} ({letter})") } else { shown }
}

/// The standings, with each name as it is shown.
fn rows(view: &View) -> impl Iterator<Item = Standing<'_>> {
    view.standings().map(|mut row| {
        row.name = shown_name(row.name, row.is_bot);
        row
    })
}

/// The letter and the name, which stand out for oneself, slant for a bot and fade for a leaver.
fn who(row: &Standing<'_>, width: usize, view: &View, theme: Theme) -> Vec<Span<'static>> {
    let (letter, name_style) = match row {
        _ if !row.is_playing => (theme.faint(), theme.faint()),
        _ if Some(row.letter) == view.letter() => {
            (theme.occupant(nuggets_core::view::Occupant::Me), theme.strong())
        }
        _ if row.is_bot => (theme.player(row.letter), Style::new().italic()),
        _ => (theme.player(row.letter), Style::new()),
    };
    // The name has its own span, so that a combining mark at either end joins nothing else.
    let name = fit(row.name, width).map(|part| Span::styled(part, name_style));
    let space = Span::raw(if width > 0 { " " } else { "" });
    [Span::styled(row.letter.to_string(), letter), space].into_iter().chain(name).collect()
}

/// The richest who fit, and always oneself.
fn leaders<'a>(everyone: &[Standing<'a>], view: &View, count: usize) -> Vec<Standing<'a>> {
    let mut rows = everyone.to_vec();
    let own = rows.iter().position(|row| Some(row.letter) == view.letter());
    if let Some(own) = own.filter(|own| (1..=*own).contains(&count)) {
        rows.swap(count - 1, own);
    }
    rows.truncate(count);
    rows
}

/// Everyone, in as many columns as `height` makes necessary. To fit `width` it shortens the names,
/// then leaves them out, and only then counts the poorest instead of showing them.
pub(super) fn table(view: &View, theme: Theme, width: u16, height: u16) -> Vec<Line<'static>> {
    let (width, height, count) =
        (usize::from(width), usize::from(height), view.standings().count());
    if height == 0 || count == 0 {
        return Vec::new();
    }
    let is_list = count <= height;
    let levels = if is_list && view.book().is_some() { 4 } else { 0 };
    let loads = view.standings().next().map_or(0, |row| heist::load(view, row.letter).len());
    let height = count.div_ceil(count.div_ceil(height));
    let longest = if is_list { width.saturating_sub(6 + loads + levels) } else { 20 };
    let named = (3..=longest.min(50)).rev().flat_map(|name| [(count, name, 2), (count, name, 1)]);
    let nameless = (1..=count).rev().map(|shown| (shown, 0, 1));
    let shapes = named.chain([(count, 0, 2)]).chain(nameless);

    let everyone: Vec<_> = rows(view).collect();
    let lengths = |name| [columns(name), columns(without_aside(name))];
    let mut names = [[0; 2]; 26];
    everyone.iter().for_each(|row| names[row.letter.index()] = lengths(row.name));
    // The first thing dropped to save room is a name's suffix, such as "(bot)".
    for (is_short, (shown, name, gap)) in
        [(false, (count, longest, 2))].into_iter().chain(shapes.map(|shape| (true, shape)))
    {
        let rows = leaders(&everyone, view, shown);
        // Only short purses may touch their letters, which lets a crowd fit on one line.
        let is_tight = name == 0 && gap == 1 && height == 1 && everyone[0].purse < 100;
        let spacer = usize::from(!is_tight);
        let measure = |column: &[Standing<'_>]| {
            let most =
                |of: &dyn Fn(&Standing<'_>) -> usize| column.iter().map(of).max().unwrap_or(0);
            let digits = most(&|row| row.purse.to_string().len()).max(if is_list { 3 } else { 1 });
            (
                most(&|row| names[row.letter.index()][usize::from(is_short)]).min(name),
                spacer + digits,
            )
        };
        let widths: Vec<_> = rows.chunks(height).map(measure).collect();
        let more = if shown < count { format!("+{}", count - shown) } else { String::new() };
        let each =
            |&(name, purse): &(usize, usize)| 1 + name.min(1) + name + purse + loads + levels + gap;
        let total = widths.iter().map(each).sum::<usize>() + more.len();
        if total > width + if more.is_empty() { gap } else { 0 } {
            continue;
        }
        let mut lines = vec![Line::default(); height];
        for (index, mut row) in rows.into_iter().enumerate() {
            let (line, (name, purse)) = (&mut lines[index % height], widths[index / height]);
            row.name = if is_short { without_aside(row.name) } else { row.name };
            line.extend(who(&row, name, view, theme));
            line.push_span(Span::styled(format!("{:>purse$}", row.purse), theme.gold()));
            line.push_span(heist::load(view, row.letter));
            line.extend(
                (levels > 0).then(|| Span::styled(format!(" L{}", row.level), theme.faint())),
            );
            line.push_span(" ".repeat(gap));
        }
        lines[height - 1].push_span(Span::styled(more, theme.faint()));
        return lines;
    }
    Vec::new()
}

fn without_aside(name: &str) -> &str {
    match name.rsplit_once(" (") {
        Some((before, _)) if name.ends_with(')') => before,
        _ => name,
    }
}

/// Each row's place, with equal purses sharing one.
fn places(view: &View) -> impl Iterator<Item = (usize, Standing<'_>)> {
    rows(view)
        .map(|row| (1 + view.standings().filter(|other| other.purse > row.purse).count(), row))
}

/// The final ranking, with levels and badges. Badges that don't fit `width` go on further lines.
pub(crate) fn ranking(view: &View, theme: Theme, width: usize) -> Vec<Line<'static>> {
    const LONG_BADGE: usize = 12;
    let longest = rows(view).map(|row| columns(row.name)).max().unwrap_or(0);
    let (book, longest, mut lines) = (view.book(), longest.min(20), Vec::new());
    for (place, row) in places(view) {
        let mut line = Line::from(format!("{place:>2}. "));
        line.extend(who(&row, longest, view, theme));
        line.push_span(Span::styled(format!(" {:>5}", row.purse), theme.gold()));
        if let Some(book) = book {
            line.push_span(format!("  level {:<2}", row.level));
            // Where no badge fits beside the name, they go under it.
            let indent = if line.width() + LONG_BADGE > width { 3 } else { line.width() };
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
pub(crate) fn verdict(view: &View) -> String {
    let has_won = |row: &Standing<'_>| view.winners().any(|winner| winner.letter == row.letter);
    let winners: Vec<_> = rows(view).filter(has_won).collect();
    let is_me = |row: &Standing<'_>| Some(row.letter) == view.letter();
    match &winners[..] {
        [] if rows(view).count() == 0 => "Nobody played.".into(),
        [] if rows(view).count() == 1 && view.is_played_out() => {
            "Done, with nobody to beat.".into()
        }
        [] => "No winner.".into(),
        [winner] if is_me(winner) => "You win!".into(),
        [winner] if rows(view).filter(|row| row.name == winner.name).count() > 1 => {
            format!("{} ({}) wins.", fit(winner.name, 30).concat().trim_end(), winner.letter)
        }
        [winner] => format!("{} wins.", fit(winner.name, 30).concat().trim_end()),
        _ if winners.iter().any(is_me) => "You share first place!".into(),
        _ => "It's a tie.".into(),
    }
}
