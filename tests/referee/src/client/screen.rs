//! What a person would see in the client's window.

use crate::plain;
use std::num::NonZero;

/// As many status lines as are remembered between two messages.
const MOST_STATUS_LINES: usize = 200;

/// The little that a terminal does beyond drawing.
#[derive(Default)]
struct Extras {
    answers: Vec<u8>,
    is_unsure: bool,
}

impl vt100::Callbacks for Extras {
    fn unhandled_csi(
        &mut self,
        screen: &mut vt100::Screen,
        prefix: Option<u8>,
        _: Option<u8>,
        parameters: &[&[u16]],
        command: char,
    ) {
        match (prefix, parameters, command) {
            (None, _, 'c') => self.answers.extend(b"\x1b[?1;2c"),
            (None, [[6]], 'n') => {
                let (row, column) = screen.cursor_position();
                self.answers.extend(format!("\x1b[{};{}R", row + 1, column + 1).bytes());
            }
            // Moves by tab stops, and insert mode, which the emulator lacks.
            (None, _, 'I' | 'Z') | (None, [[4]], 'h') => self.is_unsure = true,
            _ => {}
        }
    }
}

pub(super) struct Screen {
    parser: vt100::Parser<Extras>,
    /// Each that it has had since this was cleared, as a note may be brief.
    pub(super) status_lines: Vec<String>,
}

fn length(cells: u16) -> NonZero<u16> {
    NonZero::new(cells).unwrap_or(NonZero::<u16>::MIN)
}

impl Screen {
    pub(super) fn new(rows: u16, columns: u16) -> Self {
        let extras = Extras::default();
        let parser = vt100::Parser::new_with_callbacks(length(rows), length(columns), 0, extras);
        Self { parser, status_lines: Vec::new() }
    }

    /// Returns what the terminal answers.
    pub(super) fn draw(&mut self, output: &[u8]) -> Vec<u8> {
        for piece in output.chunk_by(|_, next| !matches!(next, b'\x1b' | b'\r')) {
            self.parser.process(piece);
            if self.status_lines.len() < MOST_STATUS_LINES
                && self.status_lines.last() != Some(&self.status())
            {
                self.status_lines.push(self.status());
            }
        }
        std::mem::take(&mut self.parser.callbacks_mut().answers)
    }

    pub(super) fn resize(&mut self, rows: u16, columns: u16) {
        self.parser.screen_mut().set_size(length(rows), length(columns));
    }

    pub(super) fn state(&self) -> &vt100::Screen {
        self.parser.screen()
    }

    /// Whether the client has drawn in a way that can't be followed.
    pub(super) fn is_unsure(&self) -> bool {
        self.parser.callbacks().is_unsure
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = String> {
        self.state().rows(0, self.state().size().1.get()).map(|row| row.trim_end().to_owned())
    }

    pub(super) fn status(&self) -> String {
        self.rows().next().unwrap_or_default()
    }

    pub(super) fn text(&self) -> String {
        self.rows().collect::<Vec<_>>().join("\n")
    }

    /// The row and column at which `picture` stands, with nothing else in its rectangle.
    pub(super) fn find(&self, picture: &str) -> Option<(usize, usize)> {
        let rows: Vec<Vec<char>> = self.rows().map(|row| row.chars().collect()).collect();
        let is_at = |&(top, left): &(usize, usize)| {
            picture.lines().enumerate().all(|(down, line)| {
                let Some(row) = rows.get(top + down) else { return false };
                line.chars()
                    .enumerate()
                    .all(|(right, c)| *row.get(left + right).unwrap_or(&' ') == c)
            })
        };
        let corners =
            (0..rows.len()).flat_map(|top| (0..rows[top].len()).map(move |left| (top, left)));
        corners.into_iter().find(is_at)
    }

    pub(super) fn picture(&self) -> Vec<String> {
        let text = self.text();
        let rows = text.trim_end().lines().map(|row| format!(": {}", plain::escaped(row)));
        let title = if text.trim().is_empty() { "The screen is empty." } else { "The screen:" };
        [title.into()].into_iter().chain(rows.map(|row| row.trim_end().into())).collect()
    }
}
