//! What a heist adds to the screen: its status, its marks on the map, and the page that teaches it.

use super::Theme;
use super::panel::{TWO_COLUMNS, wrap};
use super::theme::LAST_SEEN;
use nuggets_core::map::Pos;
use nuggets_core::view::{Briefing, Occupant, View};
use nuggets_core::{Clock, Letter};
use ratatui::style::Style;
use ratatui::text::{Line, Span};

const CAMP: char = '^';
const RUMOUR: char = '$';
const NOISE: char = '!';
/// With this many seconds left, the clock turns red.
const HURRY_SECONDS: u16 = 20;

/// The keys that only a heist has, with what each is for in a word or two, and in full.
pub(super) const KEYS: &[(&str, &str, &str)] = &[
    ("r", "rumour", "follow the nearest rumour"),
    ("t", "rob", "tail someone with a load, to rob them"),
    ("c", "camp", "go to the nearest camp"),
];

fn walks() -> impl Iterator<Item = (&'static str, &'static str, &'static str)> {
    let classic = [("g", "gold", "walk to gold that you have seen"), ("o", "explore", "explore")];
    classic.into_iter().chain(KEYS.iter().copied())
}

pub(super) fn clock(clock: Clock, theme: Theme) -> Span<'static> {
    let is_late = clock.seconds_left <= HURRY_SECONDS.min(clock.seconds / 4);
    Span::styled(format!("{clock}  "), if is_late { theme.bad() } else { theme.strong() })
}

/// What follows the clock; `None` unless this is a player's view of a heist.
pub(super) fn status(view: &View, theme: Theme) -> Option<Vec<Span<'static>>> {
    let (heist, letter) = (view.heist()?, view.letter()?);
    let carried = heist.carried(letter);
    if view.clock()?.seconds_left == 0 {
        let loss = Span::styled(format!(", lost {carried} at the bell"), theme.bad());
        let banked = Span::raw(format!("{letter} banked {}", view.purse()));
        return Some([banked].into_iter().chain((carried > 0).then_some(loss)).collect());
    }
    let mut spans = vec![
        Span::raw(format!("{letter} banked {}, carrying ", view.purse())),
        Span::styled(carried.to_string(), if carried > 0 { theme.gold() } else { Style::new() }),
    ];
    spans.extend(heist.is_heavy().then(|| Span::styled(" HEAVY", theme.bad())));
    spans.extend(heist.is_safe(letter).then(|| Span::styled(" SAFE", theme.good())));
    Some(spans)
}

/// A player's load, to follow their banked gold in the standings, at the same width for everyone.
/// Empty after the bell, when loads are lost.
pub(super) fn load(view: &View, letter: Letter) -> String {
    let is_after_bell = view.clock().is_some_and(|clock| clock.seconds_left == 0);
    match view.heist().map(|heist| heist.carried(letter)) {
        _ if is_after_bell => String::new(),
        None => String::new(),
        Some(0) => "    ".into(),
        Some(carried) => format!("+{:<3}", carried.min(999)),
    }
}

/// What the heist shows at `pos`, in place of the tile or the plain occupant.
pub(super) fn mark(view: &View, pos: Pos, theme: Theme) -> Option<(char, Style)> {
    let heist = view.heist()?;
    let is_rumoured = || heist.rumours().iter().any(|(centre, _)| *centre == pos);
    Some(match view.occupant(pos) {
        Some(Occupant::Player(letter)) if heist.is_safe(letter) => {
            (letter.to_char(), theme.faint())
        }
        Some(Occupant::Player(letter)) if heist.carried(letter) >= Briefing::HEAVY => {
            (letter.to_char(), theme.gold().reversed())
        }
        Some(_) => return None,
        None if heist.noises().contains(&pos) && !view.is_in_sight(pos) => (NOISE, theme.bad()),
        None if heist.camps().contains(&pos) => (CAMP, theme.good().reversed()),
        None if is_rumoured() && !view.is_in_sight(pos) => (RUMOUR, theme.gold()),
        None => return None,
    })
}

/// The line under the map: the keys that matter, or in the last seconds the one that does.
pub(super) fn reminder(view: &View, theme: Theme, is_touch: bool) -> Option<Line<'static>> {
    let (heist, clock) = (view.heist()?, view.clock()?);
    let carried = heist.carried(view.letter()?);
    if carried > 0 && clock.seconds_left <= HURRY_SECONDS {
        let warning = if is_touch {
            format!("The bell is near! Bank your {carried}: tap Camp.")
        } else {
            format!("The bell is near! Bank your {carried} or lose it: c goes to a camp.")
        };
        return Some(Line::styled(warning, theme.bad()));
    }
    if is_touch {
        return None;
    }
    let keys = walks().map(|(key, word, _)| (key, word)).chain([("?", "help"), ("Q", "quit")]);
    let spans = keys.flat_map(|(key, word)| {
        [Span::styled(key, theme.strong()), Span::styled(format!(" {word}   "), theme.faint())]
    });
    Some(spans.collect())
}

pub(super) fn legend(theme: Theme) -> Vec<Line<'static>> {
    let symbols = [
        ('@', theme.occupant(Occupant::Me), "you"),
        ('*', theme.gold(), "gold"),
        (LAST_SEEN, theme.last_seen(), "gold, when last seen"),
        (CAMP, theme.good().reversed(), "a camp"),
        (RUMOUR, theme.gold(), "a rumour of a vein"),
        (NOISE, theme.bad(), "a noise: someone is near"),
        ('B', theme.gold().reversed(), "a rival with a heavy load"),
    ];
    let line = |(symbol, style, meaning): (char, _, _)| {
        Line::from(vec![Span::styled(symbol.to_string(), style), format!(" {meaning}").into()])
    };
    symbols.map(line).into()
}

/// It fits a window of 80 by 24.
pub(super) fn page(theme: Theme, width: usize, is_touch: bool) -> Vec<Line<'static>> {
    let heavy = format!(
        "With {} or more you are slow, loud, and can't sprint, and a robber takes half.",
        Briefing::HEAVY
    );
    let rules = [
        (
            "Bank it.",
            "Gold counts only once you carry it to a camp. What you still carry at the bell is lost.",
        ),
        (
            "Rob.",
            "Step on a rival to take a fifth of their load. You are SAFE near a camp, and for a moment after a robbery.",
        ),
        ("Go light.", &heavy),
        ("Go quiet.", "A sprint is fast, but those nearby hear it."),
        ("Listen.", "New veins open all the time, each richer than the last."),
    ];
    let mut lines = Vec::new();
    for (head, text) in rules {
        let spans = vec![Span::styled(format!("{head:<10}"), theme.gold()), text.to_owned().into()];
        lines.extend(wrap(spans.into(), width.clamp(20, 66), 10));
    }
    lines.push(Line::default());
    if is_touch {
        lines.extend(legend(theme));
        lines.push("Tap a spot to walk there, swipe to sprint, or let the buttons lead.".into());
        return lines;
    }
    let keys =
        walks().map(|(key, _, does)| (key, does)).chain([("Tab", "quest log"), ("Q", "leave")]);
    let mut below = vec![Line::default()];
    for (mut line, (key, does)) in legend(theme).into_iter().zip(keys) {
        let key_line = [Span::styled(format!("{key:<4}"), theme.strong()), does.into()];
        if width >= TWO_COLUMNS {
            line.push_span(" ".repeat(31usize.saturating_sub(line.width())));
            line.extend(key_line);
        } else {
            below.insert(below.len() - 1, Line::from_iter(key_line));
        }
        lines.push(line);
    }
    lines.extend(below);
    lines.push("Arrows or h j k l y u b n step, Shift sprints, a click walks there.".into());
    lines
}
