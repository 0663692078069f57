//! Turns a frame into bytes.
//!
//! ratatui's own backend names every colour in the 256-colour way, and trusts the terminal to
//! agree on each character's width.

use super::bidi;
use crate::screen::cells::{rows, symbols};
use anstyle::{Ansi256Color, Effects};
use crossterm::cursor::MoveTo;
use crossterm::queue;
use crossterm::terminal::{BeginSynchronizedUpdate, Clear, ClearType, EndSynchronizedUpdate};
use ratatui::buffer::{Buffer, Cell, CellWidth};
use ratatui::style::{Color, Modifier};
use std::io::{self, Write};

/// The characters that we draw with, and their stand-ins where there is only ASCII.
const DRAWING: [(&str, &str); 10] = [
    ("─", "-"),
    ("━", "="),
    ("│", "|"),
    ("┌", "+"),
    ("┐", "+"),
    ("└", "+"),
    ("┘", "+"),
    ("…", "~"),
    ("↑", "^"),
    ("↓", "v"),
];

/// One write with only the cells that differ from `shown`, so that nothing flickers.
pub(crate) fn changes(
    shown: Option<Buffer>,
    frame: &Buffer,
    is_ascii: bool,
) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    queue!(bytes, BeginSynchronizedUpdate)?;
    let shown = match shown.filter(|shown| shown.area == frame.area) {
        Some(shown) => shown,
        None => {
            queue!(bytes, Clear(ClearType::All))?;
            Buffer::empty(frame.area)
        }
    };
    let mut pen = anstyle::Style::new();
    for (y, (before, row)) in (0..).zip(rows(&shown).zip(rows(frame))) {
        // Terminals differ on the width of emoji and marks. So the cursor is placed anew after
        // each, and the cells that it may have run over are drawn again.
        let (mut cursor, mut spoilt_until) = (None, 0);
        for (x, cell, symbol) in symbols(row) {
            let old = &before[usize::from(x)];
            let has_mark = needs_mark(row, x);
            if cell == old
                && has_mark == needs_mark(before, x)
                && x >= spoilt_until
                && (is_plain(cell.symbol()) || next_is_same(before, row, x))
            {
                continue;
            }
            spoilt_until = spoilt_until.max(x + reach(symbol).max(reach(old.symbol())));
            if cursor != Some(x) {
                queue!(bytes, MoveTo(x, y))?;
            }
            if std::mem::replace(&mut pen, style(cell)) != pen {
                write!(bytes, "{}{pen}", anstyle::Reset)?;
            }
            if !is_plain(symbol) {
                write!(bytes, "{:1$}", "", symbol.cell_width().into())?;
                queue!(bytes, MoveTo(x, y))?;
            }
            let stand_in = DRAWING.iter().find(|pair| is_ascii && pair.0 == symbol);
            bytes.extend(stand_in.map_or(symbol, |pair| pair.1).bytes());
            if has_mark {
                write!(bytes, "{}", bidi::MARK)?;
            }
            cursor = is_plain(symbol).then_some(x + 1);
        }
    }
    write!(bytes, "{pen:#}")?;
    queue!(bytes, EndSynchronizedUpdate)?;
    Ok(bytes)
}

/// A box may have come over the second half of a wide character, or gone from it.
fn next_is_same(before: &[Cell], row: &[Cell], x: u16) -> bool {
    before.get(usize::from(x) + 1) == row.get(usize::from(x) + 1)
}

fn needs_mark(row: &[Cell], x: u16) -> bool {
    let mut symbols = row.iter().skip(x.into()).map(Cell::symbol);
    symbols.next().is_some_and(bidi::has_right_to_left)
        && bidi::ends_before(symbols.filter_map(|symbol| symbol.chars().next()))
}

/// Whether every terminal gives it one column.
fn is_plain(symbol: &str) -> bool {
    symbol.len() == 1 || DRAWING.iter().any(|pair| pair.0 == symbol)
}

/// The most columns that any terminal gives it.
fn reach(symbol: &str) -> u16 {
    if is_plain(symbol) { 1 } else { 2 * symbol.chars().take(100).count() as u16 }
}

fn style(cell: &Cell) -> anstyle::Style {
    let colour = |colour| match colour {
        Color::Indexed(index) => {
            Some(Ansi256Color(index).into_ansi().map_or(index.into(), Into::into))
        }
        _ => None,
    };
    let colours = anstyle::Style::new().fg_color(colour(cell.fg)).bg_color(colour(cell.bg));
    let effects = [
        (Modifier::BOLD, Effects::BOLD),
        (Modifier::DIM, Effects::DIMMED),
        (Modifier::ITALIC, Effects::ITALIC),
        (Modifier::UNDERLINED, Effects::UNDERLINE),
        (Modifier::REVERSED, Effects::INVERT),
        (Modifier::CROSSED_OUT, Effects::STRIKETHROUGH),
    ];
    let effects = effects.into_iter().filter(|(modifier, _)| cell.modifier.contains(*modifier));
    effects.fold(colours, |style, (_, effect)| style | effect)
}
