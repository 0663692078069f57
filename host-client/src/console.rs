//! Words from the command line, and lines for the shell's screen.

use crate::terminal::fenced;
use nuggets_core::Name;
use nuggets_desktop::names::tidy_name;
use nuggets_desktop::printable;
use std::ffi::OsString;
use std::io::{IsTerminal, Write};

/// A stray space, or another way to type an accent, makes nobody a new player.
pub(crate) fn parse_name(typed: OsString) -> Result<Name, &'static str> {
    let name = Name::new(typed.as_encoded_bytes());
    let tidy = name.and_then(|name| Name::new(tidy_name(name.as_str()).as_bytes()));
    tidy.ok_or("a name can't be blank")
}

/// Prints a whole number of lines. By then there may be no terminal left to print on.
pub(crate) fn print_lines(text: &str) {
    if !text.is_empty() {
        let text = if std::io::stdout().is_terminal() { &fenced(text) } else { text };
        let _ = writeln!(std::io::stdout(), "{}", text.trim_end_matches('\n'));
    }
}

pub(crate) fn warn(warning: &str) {
    let _ = writeln!(std::io::stderr(), "nuggets: {}", printable(warning));
}
