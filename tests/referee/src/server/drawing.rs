//! Two pictures side by side, with the wrong tiles marked.

use super::reading::MISSING;
use crate::map::{Grid, Pos, at};
use std::ops::Range;

const MOST_ROWS: i32 = 16;
const MOST_COLUMNS: i32 = 42;

/// At most `most` of `0..all`, with `wrong` in it, and `viewer` too if it can be.
fn window(all: i32, most: i32, viewer: i32, wrong: i32) -> Range<i32> {
    let start = ((viewer + wrong - most) / 2).clamp(wrong - most + 1, wrong);
    let start = start.min(all - most).max(0);
    start..all.min(start + most)
}

/// `wrong` begins with the tile that the text is about.
pub(super) fn compare(
    right: &Grid<u8>,
    sent: &Grid<u8>,
    viewer: Pos,
    wrong: &[Pos],
) -> Vec<String> {
    let rows = window(right.rows, MOST_ROWS, viewer.row, wrong[0].row);
    let columns = window(right.columns, MOST_COLUMNS, viewer.column, wrong[0].column);
    let strip = |symbol: &dyn Fn(i32) -> u8| -> String {
        let printable = |symbol: u8| match symbol {
            b' '..=b'~' => symbol,
            MISSING => b' ',
            _ => b'?',
        };
        columns.clone().map(|column| char::from(printable(symbol(column)))).collect()
    };
    let width = columns.len().max(12);
    let pair = |margin: &str, left: &str, right: &str| {
        format!("{margin:>3} {left:width$}   {right}").trim_end().to_owned()
    };
    let digit = |number: i32| b'0' + (number % 10) as u8;
    let tens = strip(&|column| if column % 10 == 0 { digit(column / 10) } else { b' ' });
    let ones = strip(&digit);

    let mut lines = vec![pair("", "should be", "was sent"), pair("", &tens, &tens)];
    lines.push(pair("", &ones, &ones));
    for row in rows {
        let [left, right] = [right, sent].map(|grid| strip(&|column| grid[at(row, column)]));
        lines.push(pair(&row.to_string(), &left, &right));
        let marks = strip(&|column| if wrong.contains(&at(row, column)) { b'^' } else { b' ' });
        if marks.contains('^') {
            lines.push(pair("", &marks, &marks));
        }
    }
    lines
}
