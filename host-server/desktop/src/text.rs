//! Keeps other people's text from driving a terminal.

/// Escapes control characters, so that one line stays one line and can't drive a terminal.
pub fn printable(text: &str) -> String {
    let escape =
        |c: char| if c.is_control() { c.escape_default().collect() } else { c.to_string() };
    text.chars().map(escape).collect()
}
