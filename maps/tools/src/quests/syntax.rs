//! Makes TOML of a faulty book, one line at a time, and says what each line should have been.
//!
//! A parser stops at its first error. Mending that line and asking again finds the rest.

use super::fault::{At, Faults, brief};
use super::keys::{self, Key, Kind, Table};
use super::value::{self, CURLY_QUOTES, Value};
use crate::suggest::closest;
use nuggets_core::map::{Character, characters};
use toml::de::{DeTable, DeValue};
use toml_parser::lexer::TokenKind;

const QUEST: &str = "[[quest]]";
const TASK: &str = "[[quest.task]]";
/// Each mended line costs a parse of the whole text, so a huge file gets fewer.
const PATIENCE_BYTES: usize = 1 << 20;
/// More tokens than the largest valid book has. The parser stores an error for each bad token, so
/// this bounds its memory.
pub(super) const MOST_TOKENS: usize = 20_000;

/// The line at which the text has more tokens than any book.
pub(super) fn line_past_the_limit(text: &str) -> Option<usize> {
    let mut tokens = toml_parser::Source::new(text).lex().filter(|token| {
        !matches!(token.kind(), TokenKind::Whitespace | TokenKind::Newline | TokenKind::Comment)
    });
    let start = tokens.nth(MOST_TOKENS)?.span().start();
    Some(text[..start].split('\n').count())
}

/// A book's text, in which each line remembers where it stood in the file.
pub(super) struct Draft {
    lines: Vec<At<String>>,
    /// Whether some text was dropped. If so, a key that seems missing may have been written.
    pub(super) has_gaps: bool,
}

/// The text of a file however an editor saved it, with U+FFFD for what isn't text.
pub(super) fn decode(file: &[u8]) -> String {
    let (mut text, mut last_line) = (String::new(), 1);
    for Character { line, symbol, .. } in characters(file) {
        text.extend((last_line..line).map(|_| '\n'));
        text.push(symbol);
        last_line = line;
    }
    text + "\n"
}

/// The header that a line is, or was meant to be.
pub(super) fn header(line: &str) -> Option<&'static str> {
    let inside = line.trim_start().strip_prefix('[')?.split('#').next()?;
    let letters: String = inside.chars().filter(|c| !" \t[].-_".contains(*c)).collect();
    match closest(&letters, ["quest", "questtask", "task"].into_iter())? {
        "quest" => Some(QUEST),
        _ => Some(TASK),
    }
}

impl Draft {
    pub(super) fn new(text: &str) -> Self {
        let lines = (1..).zip(text.split('\n')).map(|(line, text)| At { line, value: text.into() });
        Self { lines: lines.collect(), has_gaps: false }
    }

    /// The text, and a way from an offset in it to a line of the file.
    pub(super) fn text(&self) -> (String, impl Fn(usize) -> usize) {
        let (mut text, mut starts) = (String::new(), Vec::new());
        for line in &self.lines {
            starts.push(text.len());
            text.extend([&line.value, "\n"]);
        }
        (text, move |offset| self.lines[starts.partition_point(|at| *at <= offset) - 1].line)
    }

    /// Returns whether the text is now TOML.
    pub(super) fn mend(&mut self, faults: &mut Faults) -> bool {
        self.mend_headers(faults);
        let mut parsed = 0;
        while !faults.is_full() && parsed < PATIENCE_BYTES {
            let text = self.text().0;
            parsed += text.len();
            // The parser finds faults in the layout before those in values, whatever their order.
            let start = |error: &&toml::de::Error| error.span().map_or(0, |span| span.start);
            let errors = DeTable::parse_recoverable(&text).1;
            let Some(error) = errors.iter().min_by_key(start) else { return true };
            let offset = start(&error).min(text.len() - 1);
            let index = text.bytes().take(offset).filter(|byte| *byte == b'\n').count();
            if !self.mend_line(index, error.message(), faults) {
                break;
            }
        }
        false
    }

    fn mend_headers(&mut self, faults: &mut Faults) {
        let (mut has_quest, mut mended) = (false, Vec::new());
        for mut line in std::mem::take(&mut self.lines) {
            if let Some(header) = header(&line.value) {
                if header == TASK && !has_quest {
                    faults.add(
                        line.line,
                        format!("a task is part of a quest; put {QUEST} and its id above this"),
                    );
                    mended.push(At { line: line.line, value: QUEST.into() });
                    self.has_gaps = true;
                }
                has_quest = true;
                let typed = line.value.split('#').next().unwrap_or_default().trim();
                if typed.replace([' ', '\t'], "") != header || DeTable::parse(typed).is_err() {
                    faults.add(line.line, format!("write {header}, not {}", brief(typed)));
                    line.value = header.into();
                }
            }
            mended.push(line);
        }
        self.lines = mended;
    }

    /// Returns whether it makes sense to read on.
    fn mend_line(&mut self, index: usize, complaint: &str, faults: &mut Faults) -> bool {
        if let Some((blamed, cause)) = self.unclosed_above(index).or_else(|| self.runs_on(index)) {
            faults.add(self.lines[blamed].line, cause);
            return false;
        }
        let At { line, value: typed } = self.lines[index].clone();
        let table = match self.lines[..index].iter().rev().find_map(|above| header(&above.value)) {
            None => Table::Book,
            Some(QUEST) => Table::Quest,
            Some(_) => Table::Task,
        };
        let pair = split(&typed, table);
        let (cause, mended) = match pair {
            Some((_, key, _)) if complaint.starts_with("duplicate key") && is_toml(&typed) => {
                if key.name == "id" {
                    faults.add(
                        line,
                        format!("a second id; to start a task here, put {TASK} above it"),
                    );
                    self.lines.insert(index, At { line, value: TASK.into() });
                    self.has_gaps = true;
                    return true;
                }
                (format!("{} is given twice; keep one of them", key.name), None)
            }
            Some((name, key, value)) => mend_pair(&typed, name, key, value),
            None => mend_other(&typed, table, complaint),
        };
        faults.add(line, cause);
        let mended = mended.filter(|mended| *mended != typed && is_toml(mended));
        let may_go_on =
            mended.is_some() || !(typed.trim().is_empty() || typed.contains(['[', '{']));
        self.has_gaps |= mended.is_none();
        self.lines[index].value = mended.unwrap_or_default();
        may_go_on
    }

    /// A text in plain quotes that closes only on a later line.
    fn runs_on(&self, index: usize) -> Option<(usize, String)> {
        let has_one_quote = |line: &At<String>| line.value.matches('"').count() == 1;
        let mut below = self.lines[index + 1..].iter().take_while(|line| !line.value.contains('='));
        (has_one_quote(&self.lines[index]) && below.any(has_one_quote))
            .then(|| (index, "a text of several lines goes between \"\"\" and \"\"\"".into()))
    }

    /// The parser complains of a list or a text of several lines only where it gives up.
    fn unclosed_above(&self, index: usize) -> Option<(usize, String)> {
        let opens = |text: &str| {
            let (name, value) = text.split_once('=')?;
            let mark = ["\"\"\"", "'''", "[", "{"]
                .into_iter()
                .find(|mark| value.trim().starts_with(mark))?;
            (!is_toml(text)).then(|| (brief(name.trim()), mark))
        };
        let above: String =
            self.lines[..index].iter().flat_map(|line| [&line.value, "\n"]).collect();
        if is_toml(&above) {
            return None;
        }
        let mut above = self.lines[..index].iter().enumerate().rev();
        let (opened, (name, mark)) =
            above.find_map(|(at, line)| Some((at, opens(&line.value)?)))?;
        let cause = match mark {
            "[" | "{"
                if self.lines[index].value.contains(CURLY_QUOTES)
                    && !self.lines[index].value.contains('=') =>
            {
                return Some((
                    index,
                    "curly quotes don't work here; use straight ones (\")".into(),
                ));
            }
            "[" => "this list must have straight quotes around each id, commas between them, and a ] at its end".into(),
            "{" => format!("the {{ after {name} must have its }}, and commas between its keys"),
            _ => format!("the text after {name} needs {mark} at its end, and \\\\ for each \\"),
        };
        Some((opened, cause))
    }
}

fn is_toml(text: &str) -> bool {
    DeTable::parse(text).is_ok()
}

/// The key as typed, the key meant and the value, also from `key: value` and `key value`.
fn split(line: &str, table: Table) -> Option<(&str, Key, &str)> {
    let line = line.trim().trim_start_matches(['-', '*', '•', ' ']);
    let by_space = line.split_once(' ').filter(|(name, _)| Key::named(name).is_some());
    let (name, value) = line.split_once(['=', ':']).or(by_space)?;
    let name = name.trim().trim_matches(CURLY_QUOTES);
    Some((name, Key::meant_by(name, table)?, value.trim_start_matches(['=', ' ', '\t'])))
}

fn mend_pair(line: &str, name: &str, key: Key, typed: &str) -> (String, Option<String>) {
    let typed = without_comment(typed, key.kind);
    let exact =
        DeValue::parse(typed).ok().and_then(|parsed| Value::read(key.kind, parsed.get_ref()));
    let is_several_lines = typed.starts_with("\"\"\"") || typed.starts_with("'''");
    let guess =
        || if is_several_lines && typed.len() <= 3 { None } else { Value::guess(key, typed) };
    let Some(value) = exact.clone().or_else(guess) else { return (value::advice(key, None), None) };
    let mended = format!("{} = {value}", key.name);
    let write = format!("write {} = {}", key.name, brief(&value.to_string()));
    // Blame a curly quote only if mending removed one: the one in "Ada’s" is fine.
    let count = |text: &str, quote: char| text.matches(quote).count();
    let written = line.split_once(typed).map_or(line, |(before, _)| before).to_owned() + typed;
    let cause = match CURLY_QUOTES.into_iter().find(|c| count(&written, *c) > count(&mended, *c)) {
        Some(quote) => format!("curly quotes such as {quote} don't work here; {write}"),
        None if exact.is_none() => value::advice(key, Some(&value)),
        None if name != key.name => format!("the key is spelt {}; {write}", key.name),
        None => format!("a line has a key, =, a value, and perhaps a comment after #; {write}"),
    };
    (cause, Some(mended))
}

/// A `#` within a text is part of it, so only one after the last quote counts.
fn without_comment(value: &str, kind: Kind) -> &str {
    let quotes = if value.starts_with(['\'', '‘']) { ['\'', '’'] } else { ['"', '”'] };
    let is_quote = |c| quotes.contains(&c);
    let closing = value.char_indices().skip(1).filter(|(_, c)| is_quote(*c)).last();
    let from = match closing {
        Some((at, _)) if kind == Kind::Text => at,
        _ => 0,
    };
    let comment = [" #", "\t#", " //"].iter().filter_map(|mark| value[from..].find(mark)).min();
    value[..comment.map_or(value.len(), |at| from + at)].trim().trim_end_matches([',', ';'])
}

fn mend_other(line: &str, table: Table, complaint: &str) -> (String, Option<String>) {
    let text = line.trim();
    if ["//", ";", "--", "/*"].iter().any(|mark| text.starts_with(mark)) {
        return ("a comment starts with #".into(), Some(String::new()));
    }
    if text.starts_with("```") {
        return ("remove this line: ``` only marks code in Markdown".into(), Some(String::new()));
    }
    let cause = match text.split_once('=') {
        _ if text.starts_with('[') => format!("the headers of a book are {QUEST} and {TASK}"),
        Some((name, _)) if !is_toml(text) => keys::advice(name.trim(), table),
        Some(_) => complaint.into(),
        None => "this line has no key = value; if it is a comment, start it with #".into(),
    };
    (cause, None)
}
