//! What the terminal can show, and how large it is.

use crate::screen::Theme;
use anyhow::{Result, ensure};
use nuggets_desktop::printable;
use std::env;
use std::io::{self, IsTerminal};
use termini::{NumberCapability, StringCapability, TermInfo};

/// Refuses a terminal that can only print one line after another.
pub(crate) fn check_screen() -> Result<()> {
    let name = env::var("TERM").unwrap_or_default();
    let can_draw = match TermInfo::from_name(&name) {
        Ok(entry) => entry.raw_string_cap(StringCapability::CursorAddress).is_some(),
        Err(_) => !matches!(&*name, "dumb" | "unknown"),
    };
    // The Windows console draws whatever TERM says.
    ensure!(
        can_draw || cfg!(windows) || !io::stdout().is_terminal(),
        "TERM={} can't place the cursor; try TERM=xterm, or another terminal",
        printable(&name)
    );
    Ok(())
}

pub(crate) fn theme() -> Theme {
    let wants_colour = env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    Theme::with_colours(if wants_colour { colours() } else { 0 })
}

/// How many colours the terminal has.
fn colours() -> i32 {
    let name = env::var("TERM").unwrap_or_default();
    match TermInfo::from_name(&name) {
        Ok(entry) => entry.number_cap(NumberCapability::MaxColors).unwrap_or(0).max(0),
        // Windows has no terminfo, and its consoles all have these.
        Err(_) if cfg!(windows) => 256,
        Err(_) => 8,
    }
}

/// Columns and rows. A serial line, for one, says 0 as it doesn't know.
pub(super) fn size() -> (u16, u16) {
    let known = |length: u16, variable, usual| {
        let stated = || env::var(variable).ok()?.parse().ok().filter(|length| *length > 0);
        if length > 0 { length } else { stated().unwrap_or(usual) }
    };
    let (columns, rows) = crossterm::terminal::size().unwrap_or_default();
    (known(columns, "COLUMNS", 80), known(rows, "LINES", 24))
}

/// The columns that a line for the shell's screen may take.
pub(crate) fn printed_width() -> usize {
    usize::from(if io::stdout().is_terminal() { size().0.min(80) } else { 80 }) - 1
}
