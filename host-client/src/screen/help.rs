//! The pages behind `?`.

use super::Theme;
use nuggets_core::Letter;
use nuggets_core::client::Occupant;
use ratatui::text::{Line, Span};

/// Keys, and what they do.
pub(crate) type Keys = &'static [(&'static str, &'static str)];

pub(crate) const PLAYER: Keys = &[
    ("arrows, h j k l", "step; y u b n and the number pad go diagonally too"),
    ("Shift + a step", "sprint until something blocks (or 5, then a step)"),
    ("g", "walk to the nearest gold in sight"),
    ("o", "explore, until new gold comes into sight"),
    ("click", "walk to a spot that you know; any key stops a walk"),
    ("Tab", "quest log"),
    ("Ctrl-L, Ctrl-Z", "redraw, suspend"),
    ("Q, Ctrl-C", "leave"),
];

pub(crate) const SPECTATOR: Keys = &[
    ("arrows, h j k l", "pan a map that doesn't fit; Shift goes to the edge"),
    ("f, F", "see what the next or the last player sees"),
    ("Esc", "see the whole map again"),
    ("Tab", "quest log"),
    ("Ctrl-L, Ctrl-Z", "redraw, suspend"),
    ("Q, Ctrl-C", "leave"),
];

pub(crate) const REPLAY: Keys = &[
    ("Space", "pause, play"),
    ("Left, Right", "one move back, forward (also , and .)"),
    ("+ -, Up, Down", "faster, slower"),
    ("PgUp, PgDn", "seek by a twentieth; Home and End go to the ends"),
    ("0 to 9, click", "seek to that tenth, or to that place on the bar"),
    ("f, F, Esc", "the next player's view, the last, the whole map"),
    ("h j k l", "pan a map that doesn't fit"),
    ("Enter", "the final ranking, with levels and badges"),
    ("Tab", "quest log"),
    ("Q, Ctrl-C", "leave"),
];

pub(super) fn page(keys: Keys, invitation: Option<&str>, theme: Theme) -> Vec<Line<'static>> {
    let mut lines = vec![
        Line::from("Collect the most gold. The game ends when the last pile is taken."),
        Line::default(),
    ];
    lines.extend(keys.iter().map(|(key, does)| {
        Line::from(vec![Span::styled(format!("{key:<17}"), theme.strong()), Span::raw(*does)])
    }));

    let other = Letter::from_char('B').map_or(Occupant::Me, Occupant::Player);
    let occupants = [
        (Occupant::Me, " you   "),
        (Occupant::Gold, " gold   "),
        (other, " another player: step on them to swap"),
    ];
    let legend = occupants.into_iter().flat_map(|(occupant, meaning)| {
        [Span::styled(occupant.symbol().to_string(), theme.occupant(occupant)), Span::raw(meaning)]
    });
    lines.extend([
        Line::default(),
        legend.collect(),
        ". room   # dark passage   - | + wall".into(),
    ]);
    lines.push(Line::styled(
        "Dim tiles are remembered: you can't see who or what is on them.",
        theme.faint(),
    ));
    if let Some(command) = invitation {
        lines.extend([Line::default(), format!("Friends join with: {command}").into()]);
    }
    lines
}
