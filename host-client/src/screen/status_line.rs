//! The first line: the player's figures, in full or in short, and a notice at its right.

use super::{Theme, heist};
use nuggets_core::view::View;
use ratatui::buffer::Buffer;
use ratatui::text::{Line, Span};

/// A notice is cut to no fewer columns than this.
const LEAST_NOTICE: u16 = 20;

pub(super) fn full(view: &View, is_spectator: bool, theme: Theme) -> Line<'static> {
    let clock = view.clock().map(|clock| heist::clock(clock, theme));
    let rest =
        heist::status(view, theme).unwrap_or_else(|| vec![classic(view, is_spectator).into()]);
    let is_following = is_spectator && view.heist().is_some() && view.letter().is_some();
    let role = is_following.then(|| Span::styled(" (following)", theme.faint()));
    clock.into_iter().chain(rest).chain(role).collect()
}

pub(super) fn short(view: &View, theme: Theme) -> Line<'static> {
    let left = view.unclaimed().map_or("?".into(), |nuggets| nuggets.to_string());
    let figures = match (view.letter(), view.heist()) {
        (Some(letter), Some(heist)) => {
            format!("{letter} {}+{}", view.purse(), heist.carried(letter))
        }
        (Some(letter), None) => format!("{letter} has {}, {left} left", view.purse()),
        (None, _) => format!("{left} left"),
    };
    view.clock()
        .map(|clock| heist::clock(clock, theme))
        .into_iter()
        .chain([figures.into()])
        .collect()
}

fn classic(view: &View, is_spectator: bool) -> String {
    let (purse, unclaimed) = (view.purse(), view.unclaimed().map_or("?".into(), |n| n.to_string()));
    match (is_spectator, view.letter().map(|letter| letter.to_char())) {
        (true, None) => format!("Spectator: {unclaimed} nuggets unclaimed."),
        (true, Some(letter)) => {
            format!("Spectator: {unclaimed} nuggets unclaimed. Following {letter}.")
        }
        (false, letter) => {
            format!(
                "Player {} has {purse} nuggets ({unclaimed} nuggets unclaimed).",
                letter.unwrap_or('?')
            )
        }
    }
}

/// A long notice is cut. If too little of it would be left, the status is shortened, and in a
/// window too narrow even for that, the notice stands alone.
pub(super) fn draw(statuses: [Line<'_>; 2], notice: &Span<'_>, width: u16, frame: &mut Buffer) {
    let room_beside = |status: &Line<'_>| width.saturating_sub(status.width() as u16 + 1);
    let least = (notice.width() as u16).min(LEAST_NOTICE);
    let mut room = width;
    if let Some(status) = statuses.iter().find(|status| room_beside(status) >= least) {
        frame.set_line(0, 0, status, width);
        room = room_beside(status);
    }
    let shown = room.min(notice.width() as u16);
    frame.set_span(width - shown, 0, notice, shown);
    if (1..notice.width()).contains(&shown.into()) {
        frame.set_span(width - 1, 0, &Span::styled("…", notice.style), 1);
    }
}
