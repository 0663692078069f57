//! A frame's changed cells, as the page takes them.

use crate::screen::Theme;
use crate::screen::cells::{rows, symbols};
use ratatui::buffer::{Buffer, Cell, CellWidth};
use ratatui::style::{Color, Modifier};
use serde::Serialize;

/// Its row and column, its CSS classes, and its text: ASCII, or else one other character and its width.
#[derive(Serialize)]
pub(crate) struct Run(
    u16,
    u16,
    String,
    String,
    #[serde(skip_serializing_if = "Option::is_none")] Option<u16>,
);

/// The page's style sheet gives these colours their shades, as a terminal does.
pub(crate) fn theme() -> Theme {
    Theme::with_colours(16)
}

fn classes(cell: &Cell) -> String {
    let effects = [
        (Modifier::BOLD, "b"),
        (Modifier::ITALIC, "i"),
        (Modifier::REVERSED, "r"),
        (Modifier::CROSSED_OUT, "x"),
    ];
    let effects = effects.into_iter().filter(|(modifier, _)| cell.modifier.contains(*modifier));
    let mut classes = Vec::from_iter(effects.map(|(_, class)| class.to_owned()));
    if let Color::Indexed(colour) = cell.fg {
        classes.push(format!("c{colour}"));
    }
    classes.join(" ")
}

/// The two must be of one size.
pub(crate) fn changed_runs(frame: &Buffer, before: &Buffer) -> Vec<Run> {
    let mut runs = Vec::<Run>::new();
    for (y, (row, old_row)) in
        (0..).zip(rows(frame).zip(rows(before))).filter(|(_, (new, old))| new != old)
    {
        let mut old = symbols(old_row).peekable();
        for (x, cell, symbol) in symbols(row) {
            while old.next_if(|(old_x, ..)| *old_x < x).is_some() {}
            if old.peek() == Some(&(x, cell, symbol)) {
                continue;
            }
            let (classes, width) =
                (classes(cell), (symbol.len() != 1).then(|| symbol.cell_width().max(1)));
            match runs.last_mut() {
                Some(Run(row, column, same, text, None))
                    if width.is_none()
                        && (*row, *column + text.len() as u16) == (y, x)
                        && *same == classes =>
                {
                    text.push_str(symbol);
                }
                _ => runs.push(Run(y, x, classes, symbol.into(), width)),
            }
        }
    }
    runs
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sent(before: &str, now: &str) -> String {
        let runs = changed_runs(&Buffer::with_lines([now]), &Buffer::with_lines([before]));
        serde_json::to_string(&runs).unwrap()
    }

    #[test]
    fn only_what_has_changed_is_sent() {
        assert_eq!(sent("|.@..|", "|..@.|"), r#"[[0,2,"",".@"]]"#);
        assert_eq!(sent("abcd", "a金d"), r#"[[0,1,"","金",2]]"#);
        assert_eq!(sent("a金d", "ab d"), r#"[[0,1,"","b "]]"#);
    }
}
