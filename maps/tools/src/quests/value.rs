//! A key's value, and what a wrongly written one was meant to be.

use super::fault::brief;
use super::keys::{Key, Kind};
use std::fmt;
use toml::de::DeValue;

pub(super) const CURLY_QUOTES: [char; 8] = ['“', '”', '„', '‘', '’', '‚', '«', '»'];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Value {
    Text(String),
    /// Wide, so that one out of range can be named.
    Number(i64),
    Flag(bool),
    Ids(Vec<String>),
    /// As an editor shows it in the map file, counted from 1.
    Spot {
        line: i64,
        column: i64,
    },
}

impl Value {
    /// `None` if it isn't of that kind.
    pub(super) fn read(kind: Kind, parsed: &DeValue<'_>) -> Option<Self> {
        let number = |parsed: &DeValue<'_>| {
            let integer = parsed.as_integer()?;
            i64::from_str_radix(integer.as_str(), integer.radix()).ok()
        };
        Some(match (kind, parsed) {
            (Kind::Text, DeValue::String(text)) => Self::Text(text.to_string()),
            (Kind::Number(..), _) => Self::Number(number(parsed)?),
            (Kind::Flag, DeValue::Boolean(flag)) => Self::Flag(*flag),
            (Kind::Ids, DeValue::Array(ids)) => Self::Ids(
                ids.iter()
                    .map(|id| id.get_ref().as_str().map(Into::into))
                    .collect::<Option<_>>()?,
            ),
            (Kind::Spot, _) => {
                let (line, column) = match parsed {
                    DeValue::Table(spot) if spot.len() == 2 => {
                        (spot.get("line")?, spot.get("column")?)
                    }
                    DeValue::Array(spot) => (spot.first()?, spot.get(1)?),
                    _ => return None,
                };
                Self::Spot { line: number(line.get_ref())?, column: number(column.get_ref())? }
            }
            _ => return None,
        })
    }

    /// What `typed` was meant to be, if that is plain.
    pub(super) fn guess(key: Key, typed: &str) -> Option<Self> {
        let typed = typed.trim().trim_end_matches([',', ';']);
        let bare = unquoted(typed);
        match key.kind {
            Kind::Text if typed.starts_with('[') => match &ids(typed)[..] {
                [only] => Some(Self::Text(only.clone())),
                _ => None,
            },
            Kind::Text => {
                let is_text = !bare.is_empty() && !typed.starts_with('{');
                is_text.then(|| Self::Text(bare.into()))
            }
            Kind::Number(..) => number(bare, key.name == "uncover").map(Self::Number),
            Kind::Flag => match &*bare.to_lowercase() {
                "true" | "yes" | "on" | "y" | "1" => Some(Self::Flag(true)),
                "false" | "no" | "off" | "n" | "0" => Some(Self::Flag(false)),
                _ => None,
            },
            Kind::Ids => Some(ids(typed)).filter(|ids| !ids.is_empty()).map(Self::Ids),
            Kind::Spot => spot(bare),
            Kind::Tables => None,
        }
    }
}

fn unquoted(typed: &str) -> &str {
    let is_quote = |c| matches!(c, '"' | '\'' | '`') || CURLY_QUOTES.contains(&c);
    let Some(inside) = typed.strip_prefix(is_quote) else {
        // Without an opening quote, a last apostrophe is more likely part of a word.
        return typed.strip_suffix(['"', '”']).unwrap_or(typed);
    };
    inside.strip_suffix(is_quote).unwrap_or(inside)
}

fn ids(typed: &str) -> Vec<String> {
    let items = typed.trim_matches(['[', ']', '(', ')', '{', '}']).replace("\" \"", "\",\"");
    let ids = items.split([',', ';']).map(|id| unquoted(id.trim()));
    ids.filter(|id| !id.is_empty()).map(Into::into).collect()
}

/// Drops a unit, and separators between thousands. `1,5` or `2 million` gets no guess.
fn number(typed: &str, is_percentage: bool) -> Option<i64> {
    let is_digit = |c: char| c.is_ascii_digit();
    let (first, last) = (typed.find(is_digit)?, typed.rfind(is_digit)?);
    let (before, digits, unit) = (&typed[..first], &typed[first..=last], &typed[last + 1..]);
    let unit = unit.split_whitespace().next().unwrap_or_default().to_lowercase();
    let is_scale = ["m", "million", "hundred", "dozen"].contains(&&*unit);
    if is_scale || before.ends_with(['-', '−', '.', ',']) {
        return None;
    }
    let scale = if ["k", "thousand"].contains(&&*unit) { 1000 } else { 1 };
    let groups: Vec<_> =
        digits.split([',', '.', '\'', '’', ' ', '\u{2009}', '\u{202f}', '_']).collect();
    let whole: i64 = match groups[..] {
        ["0", part] if is_percentage && unit.is_empty() && part.len() <= 2 => {
            format!("{part:0<2}").parse().ok()?
        }
        [whole, "0" | "00"] => whole.parse().ok()?,
        ["0", _, ..] => return None,
        _ if groups[1..].iter().all(|group| group.len() == 3) => groups.concat().parse().ok()?,
        _ => return None,
    };
    whole.checked_mul(scale)
}

fn spot(typed: &str) -> Option<Value> {
    let numbers = typed.split(|c: char| !c.is_ascii_digit()).filter(|word| !word.is_empty());
    let [first, second] = numbers.collect::<Vec<_>>()[..] else { return None };
    let name = typed[..typed.find(first)?].chars().find(char::is_ascii_alphabetic);
    let is_column_first = matches!(name, Some('c' | 'C' | 'x' | 'X'));
    let (line, column) = if is_column_first { (second, first) } else { (first, second) };
    Some(Value::Spot { line: line.parse().ok()?, column: column.parse().ok()? })
}

/// As TOML, on one line.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let string =
            |text: &String| format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""));
        match self {
            Self::Text(text) => f.write_str(&string(text)),
            Self::Number(number) => write!(f, "{number}"),
            Self::Flag(flag) => write!(f, "{flag}"),
            Self::Ids(ids) => {
                write!(f, "[{}]", ids.iter().map(string).collect::<Vec<_>>().join(", "))
            }
            Self::Spot { line, column } => write!(f, "{{ line = {line}, column = {column} }}"),
        }
    }
}

/// What to say of a value that is not of its key's kind.
pub(super) fn advice(key: Key, guess: Option<&Value>) -> String {
    let name = key.name;
    let (kind, example) = match key.kind {
        Kind::Text if name == "after" && guess.is_none() => {
            return "after takes one id in quotes; to wait for several, write needs = [\"one\", \"other\"]".into();
        }
        Kind::Text => ("text between straight quotes", "\"Some words\""),
        Kind::Number(..) => ("a whole number, with no unit, separator or quotes", "10"),
        Kind::Flag => ("true or false, in small letters and without quotes", "true"),
        Kind::Ids => ("a list of ids", "[\"one\", \"other\"]"),
        Kind::Spot => ("a line and a column of the map", "{ line = 3, column = 12 }"),
        Kind::Tables if name == "quest" => {
            return "write [[quest]] on a line of its own, above each quest".into();
        }
        Kind::Tables => return "write [[quest.task]] on a line of its own, above each task".into(),
    };
    match guess {
        Some(value) => format!("{name} takes {kind}; write {name} = {}", brief(&value.to_string())),
        None => format!("{name} takes {kind}, such as {name} = {example}"),
    }
}
