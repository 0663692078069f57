//! A quest book as it is written.

use super::fault::Fault;
use crate::files::suggestion;
use serde::Deserialize;
use toml::Spanned;

/// Read wide, so that a number out of range gets our message rather than a type's.
pub(super) type Number = Option<Spanned<i64>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct BookSource {
    #[serde(default)]
    pub(super) quest: Vec<QuestSource>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct QuestSource {
    pub(super) id: Spanned<String>,
    pub(super) title: Option<Spanned<String>>,
    #[serde(default)]
    pub(super) needs: Vec<Spanned<String>>,
    pub(super) needs_level: Number,
    pub(super) needs_purse: Number,
    pub(super) steps: Number,
    #[serde(default)]
    pub(super) first_to_finish: bool,
    pub(super) experience: Number,
    pub(super) badge: Option<Spanned<String>>,
    #[serde(default)]
    pub(super) task: Vec<TaskSource>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct TaskSource {
    pub(super) id: Spanned<String>,
    pub(super) title: Option<Spanned<String>>,
    pub(super) after: Option<Spanned<String>>,
    #[serde(default)]
    pub(super) errand: bool,
    #[serde(default)]
    pub(super) needs: Vec<Spanned<String>>,
    pub(super) experience: Number,
    pub(super) badge: Option<Spanned<String>>,
    pub(super) hold: Number,
    pub(super) pick_up: Number,
    pub(super) visit_rooms: Number,
    pub(super) visit_room_at: Option<Spanned<SpotSource>>,
    pub(super) see_players: Number,
    pub(super) swap: Number,
    pub(super) walk_passages: Number,
    pub(super) uncover: Number,
    pub(super) sprint: Number,
}

/// As an editor shows it in the map file, counted from 1.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a spot such as { line = 3, column = 12 }")]
pub(super) struct SpotSource {
    pub(super) line: i64,
    pub(super) column: i64,
}

/// The text of a file however an editor saved it, or the line at which it stops being text.
pub(super) fn decode(file: &[u8]) -> Result<String, usize> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&bytes.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
    };
    let text = match file {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        _ => String::from_utf8(file.into()).map_err(|error| {
            file[..error.utf8_error().valid_up_to()].split(|b| *b == b'\n').count()
        })?,
    };
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    Ok(text.replace('\r', "\n").replace('\u{a0}', " "))
}

pub(super) fn parse(text: &str) -> Result<BookSource, Fault> {
    toml::from_str(text).map_err(|error| {
        let span = error.span().unwrap_or_default();
        let rest_of_line =
            text.get(span.start..).and_then(|rest| rest.lines().next()).unwrap_or("");
        let is_table = |line: &str| ["[quest]", "[quest.task]"].contains(&line.trim());
        let is_valid_toml = || text.parse::<toml::Table>().is_ok();
        let word = rest_of_line.split_whitespace().next().unwrap_or("").to_lowercase();
        let cause = if rest_of_line.contains(['“', '”', '‘', '’']) {
            "curly quotes don't work here; use straight ones (\")".into()
        } else if error.message().starts_with("duplicate key") && text.lines().any(is_table) {
            "write [[quest]] and [[quest.task]] in double brackets".into()
        } else if ["yes", "no", "true", "false"].contains(&&*word) && !is_valid_toml() {
            "write true or false, in small letters".into()
        } else {
            reword(error.message())
        };
        Fault { span, cause }
    })
}

/// Puts serde's commonest complaints in a writer's words.
fn reword(message: &str) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    match quoted.next() {
        Some(key) if message.starts_with("unknown field") => {
            let known: Vec<_> = quoted.collect();
            let hint = suggestion(key, known.iter().copied());
            let hint = if hint.is_empty() {
                format!("; the keys here are {}", known.join(", "))
            } else {
                hint
            };
            format!("unknown key \"{key}\"{hint}")
        }
        Some(key) if message.starts_with("missing field") => {
            format!("the key \"{key}\" is missing")
        }
        _ => message
            .replace(
                "map, expected a sequence",
                "one table; write it in double brackets, as [[quest]]",
            )
            .replace("sequence, expected a string", "a list; write one value, in quotes")
            .replace("expected a sequence", "expected a list such as [\"first\", \"second\"]")
            .replace("expected i64", "expected a whole number, without quotes")
            .replace("expected a boolean", "expected true or false"),
    }
}
