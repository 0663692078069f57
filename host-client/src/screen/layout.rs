//! Shares out the window under the status line.

use nuggets_core::map::Size;
use ratatui::layout::{Constraint, Rect};

/// A message needs this many columns.
const LINE: u16 = 79;
const GAP: u16 = 2;
/// The least room that is worth giving to cards: columns beside the map, and rows under it.
const LEAST_SIDE: u16 = 26;
const LEAST_UNDER: u16 = 6;
/// Enough rows to show any card whole, except the standings of many players.
const CARD_ROWS: u16 = 14;

/// An area that the window has no room for is empty.
#[derive(Default)]
pub(super) struct Layout {
    pub(super) board: Rect,
    /// Around the board, whose tiles are then two columns wide, and so about square.
    pub(super) border: Rect,
    /// Straight under the board, for messages, and for standings that have no card.
    pub(super) lines: Rect,
    /// For cards.
    pub(super) side: Rect,
    pub(super) under: Rect,
    /// Whether there is also room for the cards with the legend and the keys.
    pub(super) is_large: bool,
    pub(super) fits_map: bool,
}

impl Layout {
    /// `players` is 0 for a classic server, whose map then stays where a classic client draws it.
    pub(super) fn new(body: Rect, map: Size, players: u16) -> Self {
        let is_large = body.width >= 100 && body.height >= 29;
        let fits_doubled = body.width.saturating_sub(2) / 2 >= map.columns
            && body.height.saturating_sub(CARD_ROWS) >= map.rows;
        let card_rows = CARD_ROWS.max(players + 6);
        let layout = if is_large && fits_doubled && players > 0 {
            Self::framed(body, map, card_rows)
        } else {
            Self::plain(body, map, card_rows, players > 0)
        };
        Self { is_large, ..layout }
    }

    fn framed(body: Rect, map: Size, card_rows: u16) -> Self {
        let body = body.centered_horizontally(Constraint::Length(160.max(2 * map.columns + 2)));
        let card_rows = card_rows.min(body.height - map.rows - 3);
        let border = Rect { height: (body.height - card_rows - 1).min(map.rows + 12), ..body };
        let board =
            border.centered(Constraint::Length(2 * map.columns), Constraint::Length(map.rows));
        let lines = Rect::new(body.x + 2, border.bottom(), body.width - 4, 1);
        let under = Rect { y: lines.bottom(), height: card_rows, ..body };
        Self { board, border, lines, under, fits_map: true, ..Self::default() }
    }

    fn plain(body: Rect, map: Size, card_rows: u16, wants_side: bool) -> Self {
        let fits_map = map.rows <= body.height && map.columns <= body.width;
        let spare = body.height.saturating_sub(map.rows);
        let spare = if fits_map {
            spare
        } else {
            spare.max((body.height / 7).clamp(1, 3)).min(body.height.saturating_sub(1))
        };
        // With cards under the map, `lines` holds only the message, and a note if the map is cut.
        let line_rows = 1 + u16::from(!fits_map);
        let has_under = spare >= line_rows + LEAST_UNDER;
        let side_from = |left: u16, height| {
            let width = body.width.saturating_sub(left.saturating_add(GAP)).min(LINE);
            (wants_side && width >= LEAST_SIDE)
                .then(|| Rect::new(left + GAP, body.y, width, height))
        };
        let full_side = side_from(map.columns.max(LINE), body.height);
        let short_side =
            if !has_under { side_from(map.columns, body.height - spare) } else { None };
        let left = Rect { width: full_side.map_or(body.width, |side| side.x - GAP), ..body };

        let board = Rect { height: body.height - spare, ..left };
        let lines =
            Rect { y: board.bottom(), height: if has_under { line_rows } else { spare }, ..left };
        let under =
            Rect { y: lines.bottom(), height: (spare - lines.height).min(card_rows), ..left };
        let mut side = full_side.or(short_side).unwrap_or_default();
        side.height = side.height.min(under.bottom() - body.y);
        Self { board, lines, side, under, fits_map, ..Self::default() }
    }
}
