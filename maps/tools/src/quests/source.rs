//! A quest book as it is written: its quests and tasks, with each key's value and line.

use super::fault::{At, Faults};
use super::keys::{self, Key, Kind, Table};
use super::syntax::Draft;
use super::value::{self, Value};
use toml::de::{DeTable, DeValue};

/// A quest or a task.
pub(super) struct Entry {
    pub(super) line: usize,
    values: Vec<(Key, At<Value>)>,
    /// The tasks of a quest.
    pub(super) parts: Vec<Entry>,
    /// Whether a faulty key was dropped. If so, a key that seems missing may have been written.
    pub(super) has_gaps: bool,
}

impl Entry {
    pub(super) fn values(&self) -> impl Iterator<Item = (Key, &At<Value>)> {
        self.values.iter().map(|(key, value)| (*key, value))
    }

    pub(super) fn get(&self, name: &str) -> Option<&At<Value>> {
        debug_assert!(Key::named(name).is_some());
        self.values().find(|(key, _)| key.name == name).map(|(_, value)| value)
    }

    pub(super) fn text(&self, name: &str) -> Option<At<&str>> {
        match self.get(name)? {
            At { line, value: Value::Text(text) } => Some(At { line: *line, value: text }),
            _ => None,
        }
    }

    /// Empty if it has none, which is a fault.
    pub(super) fn id(&self) -> At<&str> {
        self.text("id").unwrap_or(At { line: self.line, value: "" })
    }

    /// 0 if it was left out.
    pub(super) fn number(&self, name: &str) -> u16 {
        match self.get(name) {
            Some(At { value: Value::Number(number), .. }) => *number as u16,
            _ => 0,
        }
    }

    pub(super) fn flag(&self, name: &str) -> bool {
        self.get(name).is_some_and(|flag| flag.value == Value::Flag(true))
    }

    pub(super) fn needs(&self) -> At<&[String]> {
        match self.get("needs") {
            Some(At { line, value: Value::Ids(ids) }) => At { line: *line, value: ids },
            _ => At { line: self.line, value: &[] },
        }
    }
}

/// The quests, as far as they can be made out. `None` if they can't be at all.
pub(super) fn read(text: &str, faults: &mut Faults) -> Option<Vec<Entry>> {
    let (mut draft, mut trial) = (Draft::new(text), Faults::default());
    // Try the text as it is first: mending is a guess from each line's look, and could spoil it.
    if let Some(quests) = read_draft(&draft, &mut trial)
        && trial.is_empty()
    {
        return Some(quests);
    }
    draft.mend(faults).then(|| read_draft(&draft, faults))?
}

fn read_draft(draft: &Draft, faults: &mut Faults) -> Option<Vec<Entry>> {
    let (text, line_at) = draft.text();
    let mut reader = Reader { text: &text, line_at: &line_at, has_gaps: draft.has_gaps, faults };
    let book = reader.entry(DeTable::parse(&text).ok()?.get_ref(), Table::Book, 1);
    (!book.parts.is_empty() || !book.has_gaps).then_some(book.parts)
}

struct Reader<'a> {
    text: &'a str,
    line_at: &'a dyn Fn(usize) -> usize,
    has_gaps: bool,
    faults: &'a mut Faults,
}

impl Reader<'_> {
    fn entry(&mut self, parsed: &DeTable<'_>, table: Table, line: usize) -> Entry {
        let mut entry =
            Entry { line, values: Vec::new(), parts: Vec::new(), has_gaps: self.has_gaps };
        let mut pairs: Vec<_> = parsed.iter().collect();
        pairs.sort_by_key(|(name, _)| name.span().start);
        for (name, value) in pairs {
            if self.faults.is_full() {
                break;
            }
            let (line, name) = ((self.line_at)(name.span().start), &**name.get_ref());
            let key = Key::named(name).filter(|key| key.is_in(table)).or_else(|| {
                self.faults.add(line, keys::advice(name, table));
                Key::meant_by(name, table)
                    .filter(|key| key.is_in(table) && !parsed.contains_key(key.name))
            });
            let is_read = key.is_some_and(|key| match key.kind {
                Kind::Tables => self.read_tables(key, value.get_ref(), line, &mut entry),
                _ => self.read_value(key, value, line, &mut entry),
            });
            entry.has_gaps |= !is_read;
        }
        if table != Table::Book && entry.get("id").is_none() && !entry.has_gaps {
            self.faults
                .add(line, "the key \"id\" is missing; under this line, write id = \"a-name\"");
        }
        entry
    }

    fn read_tables(
        &mut self,
        key: Key,
        parsed: &DeValue<'_>,
        line: usize,
        entry: &mut Entry,
    ) -> bool {
        let table = if key.name == "quest" { Table::Quest } else { Table::Task };
        let is_table = |item: &toml::Spanned<DeValue<'_>>| item.get_ref().is_table();
        let Some(items) = parsed.as_array().filter(|items| items.iter().all(is_table)) else {
            self.faults.add(line, value::advice(key, None));
            return false;
        };
        for item in items {
            let line = (self.line_at)(item.span().start);
            entry
                .parts
                .extend(item.get_ref().as_table().map(|parsed| self.entry(parsed, table, line)));
        }
        true
    }

    fn read_value(
        &mut self,
        key: Key,
        parsed: &toml::Spanned<DeValue<'_>>,
        line: usize,
        entry: &mut Entry,
    ) -> bool {
        let value = Value::read(key.kind, parsed.get_ref()).or_else(|| {
            let guess = self.text.get(parsed.span()).and_then(|typed| Value::guess(key, typed));
            self.faults.add(line, value::advice(key, guess.as_ref()));
            guess
        });
        match (key.kind, value) {
            (Kind::Number(least, most), Some(Value::Number(number)))
                if !(least.into()..=most.into()).contains(&number) =>
            {
                self.faults.add(
                    line,
                    format!("{} must be from {least} to {most}, not {number}", key.name),
                );
                false
            }
            (_, value) => value.map(|value| entry.values.push((key, At { line, value }))).is_some(),
        }
    }
}
