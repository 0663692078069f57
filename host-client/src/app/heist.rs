//! A heist's events in words, and when its rules are shown.

use crate::keys::Action;
use crate::screen::standings::name_of;
use crate::screen::{Screen, Theme};
use nuggets_core::client::Notice;
use nuggets_core::map::Pos;
use nuggets_core::view::{Deed, View};
use ratatui::style::Style;

/// The heist's rules open by themselves until they have been read, but never over a running clock.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum HeistLesson {
    Unread,
    Open,
    Read,
}

impl HeistLesson {
    /// `is_awaited` says that the coming round is a heist, and has not begun.
    pub(super) fn follow(&mut self, is_awaited: bool, screen: &mut Screen) {
        match *self {
            Self::Unread if is_awaited && !screen.has_page() => {
                screen.turn_page(Action::Help);
                *self = Self::Open;
            }
            Self::Open if !screen.has_page() => *self = Self::Read,
            Self::Open if !is_awaited => {
                screen.turn_page(Action::Dismiss);
                *self = Self::Unread;
            }
            _ => {}
        }
    }
}

/// A heist's notice in words; `None` for any other.
pub(super) fn words(notice: &Notice, view: &View, theme: Theme) -> Option<(String, Style)> {
    Some(match *notice {
        Notice::Deed(Deed::Found(nuggets)) => (format!("Found {nuggets}."), theme.gold()),
        Notice::Deed(Deed::Banked(nuggets)) => (format!("Banked {nuggets}!"), theme.good()),
        Notice::Deed(Deed::Robbed(victim, nuggets)) => {
            (format!("You robbed {} of {nuggets}!", name_of(view, victim)), theme.good())
        }
        Notice::Deed(Deed::RobbedBy(robber, nuggets)) => {
            (format!("{} robbed you of {nuggets}!", name_of(view, robber)), theme.bad())
        }
        Notice::Vein(centre, nuggets) => {
            let way = view.me().map(|me| format!(", {}", bearing(me, centre))).unwrap_or_default();
            (format!("Rumour: {nuggets} nuggets{way}."), theme.gold())
        }
        _ => return None,
    })
}

/// A row is about as tall as two columns are wide.
fn bearing(from: Pos, to: Pos) -> String {
    let south = 2 * (i32::from(to.row) - i32::from(from.row));
    let east = i32::from(to.column) - i32::from(from.column);
    let part = |along: i32, across: i32, [back, forth]: [&'static str; 2]| {
        (along.abs() > 4 && 2 * along.abs() > across.abs()).then_some(if along < 0 {
            back
        } else {
            forth
        })
    };
    let parts = [part(south, east, ["north", "south"]), part(east, south, ["west", "east"])];
    let parts: Vec<_> = parts.into_iter().flatten().collect();
    if parts.is_empty() { "right here".into() } else { parts.join("-") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rumour_has_a_bearing() {
        let from = Pos { row: 10, column: 40 };
        let to = [(10, 42), (2, 41), (11, 3), (19, 60)].map(|(row, column)| Pos { row, column });
        assert_eq!(to.map(|to| bearing(from, to)), ["right here", "north", "west", "south-east"]);
    }
}
