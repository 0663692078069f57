//! Playing a heist: keys kept to its pace, and its events in words.

use crate::screen::Theme;
use nuggets_core::bot::Stride;
use nuggets_core::client::Notice;
use nuggets_core::map::Pos;
use nuggets_core::view::{Deed, View};
use nuggets_core::{Millis, Move};
use ratatui::style::Style;

/// The same key again within this long is being held down.
const REPEAT_MS: Millis = 70;

/// The server ignores a key that comes too soon, so one waits here. A later key replaces it.
#[derive(Default)]
pub(super) struct Pacer {
    stride: Stride,
    /// With the time after which it is stale.
    waiting: Option<(Move, Millis)>,
    last_offered: Option<(Move, Millis)>,
}

impl Pacer {
    /// The repeat of a held key soon goes stale, so that letting go stops the player at once.
    pub(super) fn offer(&mut self, now: Millis, key: Move) {
        let last = self.last_offered.replace((key, now));
        let is_repeat = last.is_some_and(|(last, at)| last == key && now <= at + REPEAT_MS);
        self.waiting = Some((key, if is_repeat { now + REPEAT_MS } else { Millis::MAX }));
    }

    pub(super) fn ready_at(&self, view: &View) -> Millis {
        self.stride.ready_at(view)
    }

    /// When the key that waits is due.
    pub(super) fn poll_at(&self, view: &View) -> Option<Millis> {
        self.waiting.map(|_| self.ready_at(view))
    }

    pub(super) fn poll(&mut self, now: Millis, view: &View) -> Option<Move> {
        let is_ready = now >= self.ready_at(view);
        let (key, stale_at) = self.waiting.take_if(|_| is_ready)?;
        (now <= stale_at).then_some(key)
    }

    pub(super) fn pressed(&mut self, now: Millis, view: &View) {
        self.stride.take(now, view);
    }
}

/// A heist's notice in words; `None` for any other.
pub(super) fn words(notice: &Notice, view: &View, theme: Theme) -> Option<(String, Style)> {
    Some(match *notice {
        Notice::Deed(Deed::Found(nuggets)) => (format!("Found {nuggets}."), theme.gold()),
        Notice::Deed(Deed::Banked(nuggets)) => (format!("Banked {nuggets}!"), theme.good()),
        Notice::Deed(Deed::Robbed(victim, nuggets)) => {
            (format!("You robbed {victim} of {nuggets}!"), theme.good())
        }
        Notice::Deed(Deed::RobbedBy(robber, nuggets)) => {
            (format!("{robber} robbed you of {nuggets}!"), theme.bad())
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
    use nuggets_core::{Input, Letter, Name, Round, Setup};

    /// When keys go out, if `l` is pressed at these times.
    fn paced(presses: &[Millis]) -> Vec<Millis> {
        let (mut round, mut view) = <(Box<Round>, Box<View>)>::default();
        let mut setup = Setup::new(b"......", 1);
        setup.rules.heist = true;
        round.start(&setup).unwrap();
        round.apply(Input::Join(&Name::new(b"Ada").unwrap()));
        view.show(&round, Letter::from_char('A'));
        let mut pacer = Pacer::default();
        let goes_out = |now: &Millis| {
            if presses.contains(now) {
                pacer.offer(*now, Move::from_key('l').unwrap());
            }
            pacer.poll(*now, &view).inspect(|_| pacer.pressed(*now, &view)).is_some()
        };
        (0..1000).filter(goes_out).collect()
    }

    #[test]
    fn an_early_tap_waits_but_a_held_key_stops_when_it_is_let_go() {
        assert_eq!(paced(&[0, 100, 500]), [0, 150, 500]);
        assert_eq!(paced(&[0, 30, 60, 90, 120, 150, 180]), [0, 150]);
    }

    #[test]
    fn a_rumour_has_a_bearing() {
        let from = Pos { row: 10, column: 40 };
        let to = [(10, 42), (2, 41), (11, 3), (19, 60)].map(|(row, column)| Pos { row, column });
        assert_eq!(to.map(|to| bearing(from, to)), ["right here", "north", "west", "south-east"]);
    }
}
