//! Other programs' bytes, as text that can do nothing to a terminal.

use std::hash::{DefaultHasher, Hash, Hasher};

const LONGEST_LINE: usize = 160;

/// Everything unprintable is escaped, line ends too.
pub(crate) fn escaped(bytes: impl AsRef<[u8]>) -> String {
    let mut text = String::new();
    for chunk in bytes.as_ref().utf8_chunks() {
        for c in chunk.valid().chars() {
            match c {
                ' '..='~' => text.push(c),
                _ if c.is_ascii() => text.push_str(&[c as u8].escape_ascii().to_string()),
                _ => text.extend(c.escape_debug()),
            }
        }
        text.push_str(&chunk.invalid().escape_ascii().to_string());
    }
    text
}

/// Escaped, but for its line ends.
pub(crate) fn paragraph(text: &str) -> String {
    text.lines().map(escaped).collect::<Vec<_>>().join("\n")
}

/// Escaped, and cut to a length that can be read.
pub(crate) fn line(bytes: impl AsRef<[u8]>) -> String {
    let bytes = bytes.as_ref();
    if bytes.len() <= LONGEST_LINE {
        return escaped(bytes);
    }
    format!("{}... ({} bytes)", escaped(&bytes[..LONGEST_LINE / 2]), bytes.len())
}

pub(crate) fn quoted(bytes: impl AsRef<[u8]>) -> String {
    format!("`{}`", line(bytes))
}

pub(crate) fn lines(bytes: &[u8]) -> Vec<String> {
    let rows = bytes.trim_ascii_end().split(|byte| *byte == b'\n');
    rows.map(|row| line(row.trim_ascii_end())).collect()
}

/// For a file of a team's own. Two names share one only if they are the same path.
pub(crate) fn file_name(team: &str) -> String {
    const LONGEST: usize = 200;
    let parts: Vec<_> = team.split('/').filter(|part| !["", "."].contains(part)).collect();
    let mut name = if team.starts_with('/') { "+".into() } else { String::new() };
    for (index, c) in parts.join("/").chars().enumerate() {
        match c {
            '/' => name.push('+'),
            _ if c.is_alphanumeric() || c == '_' || "-.".contains(c) && index > 0 => name.push(c),
            _ => name.extend(c.to_string().bytes().map(|byte| format!("%{byte:02X}"))),
        }
    }
    if name.len() > LONGEST {
        let mut hasher = DefaultHasher::new();
        name.hash(&mut hasher);
        name.truncate(name.floor_char_boundary(LONGEST));
        name += &format!("%{:x}", hasher.finish());
    }
    if name.is_empty() { "%2E".into() } else { name }
}

/// Every run of digits that is a number.
pub(crate) fn numbers(text: &str) -> impl Iterator<Item = i64> {
    text.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok())
}

pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// "1 tile", "2 tiles".
pub(crate) fn count(how_many: usize, noun: &str) -> String {
    format!("{how_many} {noun}{}", if how_many == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_that_steers_a_terminal_gets_through() {
        let attack = [b"\x1b]0;x\x07\xff\n", "\u{9b}\u{202e}José's".as_bytes()].concat();
        assert_eq!(escaped(attack), r"\x1b]0;x\x07\xff\n\u{9b}\u{202e}José's");
    }

    #[test]
    fn each_team_has_a_file_name_of_its_own_that_leads_nowhere_else() {
        let names =
            ["team/red", "./team/red/", "team-red", "team+red", "../-x", "."].map(file_name);
        assert_eq!(names, ["team+red", "team+red", "team-red", "team%2Bred", "%2E.+-x", "%2E"]);
        let [a, b] = ["a", "b"].map(|end| file_name(&("é".repeat(200) + end)));
        assert!(a != b && a.len() < 240);
    }

    #[test]
    fn a_long_line_is_cut_and_says_so() {
        assert_eq!(line("x".repeat(5000)), "x".repeat(80) + "... (5000 bytes)");
    }
}
