//! Draws the map, or the part of it that fits.

use super::layout::Layout;
use super::theme::LAST_SEEN;
use super::{Theme, heist};
use nuggets_core::Move;
use nuggets_core::map::Pos;
use nuggets_core::view::View;
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};

/// Which part of the map is shown, and where on the screen.
#[derive(Default)]
pub(crate) struct Camera {
    corner: Pos,
    area: Rect,
    /// Whether each tile is two columns wide.
    is_wide: bool,
}

impl Camera {
    /// A step pans a little, and a sprint to the edge.
    pub(crate) fn pan(&mut self, key: Move) {
        let (rows, columns) = key.direction().offset();
        let (down, across) =
            if matches!(key, Move::Sprint(_)) { (i16::MAX, i16::MAX) } else { (2, 6) };
        self.corner.row = self.corner.row.saturating_add_signed(rows * down);
        self.corner.column = self.corner.column.saturating_add_signed(columns * across);
    }

    /// The place on the map that a cell of the screen shows.
    pub(crate) fn pos_at(&self, x: u16, y: u16) -> Option<Pos> {
        self.area.contains(Position { x, y }).then(|| Pos {
            row: self.corner.row.saturating_add(y - self.area.y),
            column: self.corner.column.saturating_add((x - self.area.x) >> u16::from(self.is_wide)),
        })
    }

    pub(super) fn draw(
        &mut self,
        view: &View,
        last_seen: &[Pos],
        theme: Theme,
        layout: &Layout,
        frame: &mut Buffer,
    ) {
        let (size, me) = (view.size(), view.me());
        let area = layout.board;
        self.area = area;
        self.is_wide = !layout.border.is_empty();
        self.corner = Pos {
            row: scroll(self.corner.row, me.map(|me| me.row), area.height, size.rows),
            column: scroll(self.corner.column, me.map(|me| me.column), area.width, size.columns),
        };
        for Position { x, y } in area.positions() {
            let is_whole = !self.is_wide || (x - area.x).is_multiple_of(2);
            let Some(pos) = self.pos_at(x, y) else { continue };
            if is_whole && let Some((symbol, style)) = heist::mark(view, pos, theme) {
                frame[(x, y)].set_char(symbol).set_style(style);
                continue;
            }
            if view.symbol(pos) == ' ' {
                continue;
            }
            let right = Pos { column: pos.column.saturating_add(1), ..pos };
            let is_marked = view.occupant(pos).is_none() && last_seen.contains(&pos);
            let symbol = match (view.symbol(pos), view.symbol(right)) {
                (symbol, _) if is_whole => {
                    if is_marked {
                        LAST_SEEN
                    } else {
                        symbol
                    }
                }
                // Walls and passages stay unbroken.
                ('-' | '+', '-' | '+') => '-',
                ('#', '#') => '#',
                _ => continue,
            };
            let style = match view.occupant(pos) {
                Some(occupant) => theme.occupant(occupant),
                None if is_marked => theme.last_seen(),
                None if view.is_in_sight(pos) => theme.in_sight(),
                None => theme.faint(),
            };
            frame[(x, y)].set_char(symbol).set_style(style);
        }
    }
}

/// Scrolls along one axis just enough to keep `focus` a third of the window from each edge.
fn scroll(start: u16, focus: Option<u16>, window: u16, map: u16) -> u16 {
    let margin = window / 3;
    let start = focus.map_or(start, |focus| {
        let least = focus.saturating_add(margin + 1).saturating_sub(window);
        start.max(least).min(focus.saturating_sub(margin))
    });
    start.min(map.saturating_sub(window))
}
