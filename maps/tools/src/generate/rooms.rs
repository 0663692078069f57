//! Builds one room on a plot.

use super::canvas::{Canvas, Dice};
use super::plots::Rect;
use nuggets_core::map::{Direction, Pos, Tile};
use rand::RngExt;

pub(super) fn build(plot: Rect, canvas: &mut Canvas, dice: &mut Dice) {
    // Two walls and the lane take three tiles each way.
    let (most_rows, most_columns) = (plot.rows() - 3, plot.columns() - 3);
    let rows = dice.random_range((most_rows * 2 / 3).max(2)..=most_rows);
    let columns = dice.random_range((most_columns / 2).max(7)..=(most_columns * 7 / 8).max(7));
    let top = plot.top + 1 + dice.random_range(0..=most_rows - rows);
    let left = plot.left + 1 + dice.random_range(0..=most_columns - columns);
    let floor = Rect { top, left, bottom: top + rows, right: left + columns };

    let cut_outs = cut_outs(floor, dice);
    for pos in floor.positions().filter(|pos| !cut_outs.iter().any(|cut| cut.contains(*pos))) {
        canvas[pos] = Tile::Room;
    }
    for pos in plot.positions() {
        if canvas[pos] == Tile::Rock {
            canvas[pos] = wall_at(pos, canvas);
        }
    }
}

/// The parts of the floor to leave out: a notch, a bay, a hole, pillars, or nothing.
fn cut_outs(floor: Rect, dice: &mut Dice) -> Vec<Rect> {
    let Rect { top, left, bottom, right } = floor;
    let (rows, columns) = (floor.rows(), floor.columns());
    let inner = Rect { top: top + 1, left: left + 3, bottom: bottom - 1, right: right - 3 };
    match dice.random_range(0..6) {
        0 | 1 if rows >= 3 => {
            let (rows, columns) =
                (dice.random_range(1..=rows - 2), dice.random_range(3..=columns / 2));
            let top = if dice.random() { top } else { bottom - rows };
            let left = if dice.random() { left } else { right - columns };
            vec![Rect { top, left, bottom: top + rows, right: left + columns }]
        }
        2 if rows >= 4 && columns >= 10 && dice.random() => {
            vec![Rect { top, bottom: bottom - 2, ..inner }]
        }
        2 if rows >= 4 && columns >= 10 => vec![Rect { top: top + 2, bottom, ..inner }],
        3 if rows >= 3 && columns >= 9 => vec![inner],
        4 if rows >= 3 => {
            let is_pillar = |pos: &Pos| {
                (pos.row - inner.top).is_multiple_of(2)
                    && (pos.column - inner.left).is_multiple_of(4)
            };
            let pillar = |pos: Pos| Rect {
                top: pos.row,
                left: pos.column,
                bottom: pos.row + 1,
                right: pos.column + 1,
            };
            inner.positions().filter(is_pillar).map(pillar).collect()
        }
        _ => Vec::new(),
    }
}

fn wall_at(pos: Pos, canvas: &Canvas) -> Tile {
    let has_floor =
        |ways: &[Direction]| ways.iter().any(|way| canvas[pos.step(*way)] == Tile::Room);
    match (
        has_floor(&[Direction::Up, Direction::Down]),
        has_floor(&[Direction::Left, Direction::Right]),
    ) {
        (true, false) => Tile::HorizontalWall,
        (false, true) => Tile::VerticalWall,
        _ if has_floor(&Direction::ALL) => Tile::Corner,
        _ => Tile::Rock,
    }
}
