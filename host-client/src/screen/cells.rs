//! Reads a finished frame, for any front end.

use ratatui::buffer::{Buffer, Cell, CellWidth};

/// A frame without its styles or trailing spaces.
pub(crate) fn text(frame: &Buffer) -> String {
    let row_text = |row| symbols(row).map(|(.., symbol)| symbol).collect::<String>();
    rows(frame).map(|row| row_text(row).trim_end().to_owned()).collect::<Vec<_>>().join("\n")
}

pub(crate) fn rows(frame: &Buffer) -> impl Iterator<Item = &[Cell]> {
    frame.content.chunks(frame.area.width.max(1).into())
}

/// The cells that no wide character covers, by column. One that a box has cut in half is a space.
pub(crate) fn symbols(row: &[Cell]) -> impl Iterator<Item = (u16, &Cell, &str)> {
    let mut x = 0;
    std::iter::from_fn(move || {
        let cell = row.get(x)?;
        let covered = row.get(x + 1..x + usize::from(cell.symbol().cell_width().max(1)));
        let covered = covered.filter(|cells| cells.iter().all(|cell| cell.symbol() == " "));
        let column = x as u16;
        x += 1 + covered.map_or(0, <[_]>::len);
        Some((column, cell, if covered.is_some() { cell.symbol() } else { " " }))
    })
}
