//! The pages behind `?`.

use super::panel::TWO_COLUMNS;
use super::{Content, Theme, heist};
use nuggets_core::Letter;
use nuggets_core::view::{Occupant, View};
use nuggets_desktop::printable;
use ratatui::text::{Line, Span};

/// Keys, what they do in a word or two, and in full.
pub(crate) type Keys = &'static [(&'static str, &'static str, &'static str)];

pub(crate) const PLAYER: Keys = &[
    ("arrows, h j k l", "step", "step; y u b n and the number pad go diagonally too"),
    ("Shift + a step", "sprint", "sprint until something blocks (or 5, then a step)"),
    ("g", "walk to gold", "walk to the nearest gold that you have seen"),
    ("o", "explore", "explore, until new gold comes into sight"),
    ("click", "walk there", "walk to a spot that you know; any key stops a walk"),
    ("Tab", "quest log", "quest log"),
    ("Ctrl-L, Ctrl-Z", "redraw, suspend", "redraw, suspend (in a terminal)"),
    ("Q, Ctrl-C", "leave", "leave"),
];

pub(crate) const SPECTATOR: Keys = &[
    ("arrows, h j k l", "pan", "pan a map that doesn't fit; Shift goes to the edge"),
    ("f, F", "follow a player", "see what the next or the last player sees"),
    ("Esc", "whole map", "see the whole map again"),
    ("Tab", "quest log", "quest log"),
    ("Ctrl-L, Ctrl-Z", "redraw, suspend", "redraw, suspend (in a terminal)"),
    ("Q, Ctrl-C", "leave", "leave"),
];

pub(crate) const REPLAY: Keys = &[
    ("Space", "pause, play", "pause, play"),
    ("Left, Right", "one move", "one move back, forward (also , and .)"),
    ("+ -, Up, Down", "faster, slower", "faster, slower"),
    ("PgUp, PgDn", "seek", "seek by a twentieth; Home and End go to the ends"),
    ("0 to 9, click", "jump", "seek to that tenth, or to that place on the bar"),
    ("f, F, Esc", "follow a player", "the next player's view, the last, the whole map"),
    ("h j k l", "pan", "pan a map that doesn't fit"),
    ("Enter", "ranking", "the final ranking, with levels and badges"),
    ("Tab", "quest log", "quest log"),
    ("Q, Ctrl-C", "leave", "leave"),
];

pub(super) fn by_touch(is_spectator: bool) -> Keys {
    if is_spectator {
        return &[
            ("swipe", "pan", "pan a map that doesn't fit"),
            ("Follow", "a player's view", "see what the next player sees"),
        ];
    }
    &[
        ("tap", "walk there", "walk to a spot that you know"),
        ("swipe", "sprint", "sprint until something blocks"),
        ("Gold", "walk to gold", "walk to the nearest gold that you have seen"),
        ("Explore", "look for more", "explore, until new gold comes into sight"),
    ]
}

/// On a server that has chat.
const TALK: Keys = &[
    ("Enter, v", "chat, its history", "chat (/help has more), and all that has been said"),
    ("w", "ladder", "the ladder"),
];

/// While we have the mouse, the terminal selects text only if a key is held.
pub(super) const HOW_TO_COPY: &str =
    if cfg!(target_os = "macos") { "Fn- or Option-drag to copy" } else { "Shift-drag to copy" };

/// Whether `text` has the command that friends join with.
pub(super) fn has_command(text: &str) -> bool {
    text.contains(": nuggets ")
}

fn key_line(key: &str, does: &'static str, theme: Theme) -> Line<'static> {
    Line::from(vec![Span::styled(format!("{key:<17}"), theme.strong()), Span::raw(does)])
}

/// A heist's own walks follow `o`, high enough to stay on a card that is cut short.
pub(super) fn briefly(keys: Keys, view: &View, theme: Theme) -> Vec<Line<'static>> {
    let mut keys = Vec::from_iter([("?", "help", "")].iter().chain(keys));
    if let (Some(_), Some(at)) = (view.heist(), keys.iter().position(|row| row.0 == "o")) {
        keys.splice(at + 1..at + 1, heist::KEYS);
    }
    keys.into_iter().map(|(key, does, _)| key_line(key, does, theme)).collect()
}

pub(super) fn legend(is_heist: bool, theme: Theme) -> Vec<Line<'static>> {
    if is_heist {
        return heist::legend(theme);
    }
    let other = Letter::from_char('B').map_or(Occupant::Me, Occupant::Player);
    let symbols = [
        ("@", theme.occupant(Occupant::Me), "you"),
        ("*", theme.gold(), "gold"),
        ("x", theme.last_seen(), "gold was last seen here"),
        ("B", theme.occupant(other), "a player: step on them to swap"),
        (".", theme.in_sight(), "a room, in sight"),
        (".", theme.faint(), "remembered, without what's on it"),
        ("#", theme.in_sight(), "a dark passage"),
        ("|", theme.in_sight(), "a wall, as are - and +"),
    ];
    let line = |(symbol, style, meaning)| {
        Line::from(vec![Span::styled(symbol, style), format!(" {meaning}").into()])
    };
    symbols.map(line).into()
}

pub(super) fn page(
    content: &Content<'_>,
    is_touch: bool,
    theme: Theme,
    width: usize,
) -> Vec<Line<'static>> {
    let is_timed =
        content.rules.map_or(content.view.clock().is_some(), |it| it.seconds().is_some());
    let goal = if content.is_heist() {
        "A heist: whoever carries the most gold to a camp before the bell wins."
    } else if is_timed {
        "Collect the most gold. The game ends with the last pile, or at the bell."
    } else {
        "Collect the most gold. The game ends when the last pile is taken."
    };
    let mut lines = vec![Line::from(goal), Line::default()];
    let keys = if is_touch { by_touch(content.is_spectator) } else { content.keys };
    let talk = if content.chat.is_some() && !is_touch { TALK } else { &[] };
    for (key, briefly, in_full) in keys.iter().chain(talk) {
        lines.push(key_line(key, if width >= TWO_COLUMNS { in_full } else { briefly }, theme));
    }
    lines.push(Line::default());
    for pair in legend(content.is_heist(), theme).chunks(if width >= TWO_COLUMNS { 2 } else { 1 }) {
        let mut line = pair[0].clone();
        if let Some(right) = pair.get(1) {
            line.push_span(" ".repeat(37usize.saturating_sub(line.width())));
            line.extend(right.spans.clone());
        }
        lines.push(line);
    }
    lines
}

pub(super) fn warnings(warnings: &[String], theme: Theme) -> impl Iterator<Item = Line<'static>> {
    let lines = warnings.iter().map(move |warning| Line::styled(printable(warning), theme.bad()));
    lines.chain(warnings.first().map(|_| Line::default()))
}

pub(super) fn invitation(command: &str, theme: Theme) -> [Line<'static>; 3] {
    let how = Line::styled(HOW_TO_COPY, theme.faint());
    [Line::default(), format!("Friends join with: {command}").into(), how]
}
