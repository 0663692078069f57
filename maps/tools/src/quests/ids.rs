//! Numbers the quests and tasks, and finds them by their ids.

use super::fault::{At, Faults, quoted};
use super::source::Entry;
use crate::suggest::suggestion;
use nuggets_core::quest::{Achievements, Book};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Number {
    Quest(u8),
    Task(u8),
}

/// A task of the compiled book.
#[derive(Clone, Copy)]
pub(super) struct Slot<'a> {
    pub(super) quest: u8,
    /// `None` for the task that `all = true` adds, which needs all the others of its quest.
    pub(super) written: Option<&'a Entry>,
}

/// Quests and tasks share one set of ids, so that `needs` can name either.
pub(super) struct Ids<'a> {
    pub(super) quests: &'a [Entry],
    pub(super) tasks: Vec<Slot<'a>>,
    known: Vec<(String, Number)>,
}

fn fold(id: &str) -> String {
    id.trim().to_lowercase()
}

impl<'a> Ids<'a> {
    /// `None` if the book is over a limit.
    pub(super) fn collect(quests: &'a [Entry], faults: &mut Faults) -> Option<Self> {
        let mut ids = Self { quests, tasks: Vec::new(), known: Vec::new() };
        for (index, entry) in quests.iter().enumerate() {
            let quest = within(index, Book::MAX_QUESTS, "quests", entry, faults)?;
            ids.add(entry, Number::Quest(quest), faults);
            let has_all = quests[..=index].iter().any(|quest| quest.flag("all"));
            let what = if has_all { "tasks (all = true takes one)" } else { "tasks" };
            let added = entry.flag("all").then_some(None);
            for written in added.into_iter().chain(entry.parts.iter().map(Some)) {
                let task = within(
                    ids.tasks.len(),
                    Book::MAX_TASKS,
                    what,
                    written.unwrap_or(entry),
                    faults,
                )?;
                written.inspect(|written| ids.add(written, Number::Task(task), faults));
                ids.tasks.push(Slot { quest, written });
            }
        }
        Some(ids)
    }

    fn add(&mut self, entry: &Entry, number: Number, faults: &mut Faults) {
        let Some(At { line, value: id }) = entry.text("id") else { return };
        let folded = fold(id);
        if folded.is_empty() {
            faults.add(line, "an id can't be blank");
        } else if let Some((_, first)) = self.known.iter().find(|(known, _)| *known == folded) {
            let (id, first) = (quoted(id), self.of(*first).line);
            faults.add(
                line,
                format!(
                    "the id {id} is used twice, first on line {first} (letter case doesn't count)"
                ),
            );
        } else {
            self.known.push((folded, number));
        }
    }

    pub(super) fn find(
        &self,
        At { line, value: id }: At<&str>,
        faults: &mut Faults,
    ) -> Option<Number> {
        let folded = fold(id);
        let found = self.known.iter().find(|(known, _)| *known == folded);
        let may_be_lost = |entry: &Entry| entry.get("id").is_none();
        if found.is_none() && !faults.is_full() && !self.entries().any(may_be_lost) {
            let is_title = |entry: &&Entry| {
                entry.text("title").is_some_and(|title| fold(title.value) == folded)
            };
            let hint = match self.entries().find(is_title) {
                Some(entry) => format!("; that is the title of {}", quoted(entry.id().value)),
                None => suggestion(id, self.entries().map(|entry| entry.id().value)),
            };
            faults.add(line, format!("no quest or task has the id {}{hint}", quoted(id)));
        }
        found.map(|(_, number)| *number)
    }

    fn entries(&self) -> impl Iterator<Item = &'a Entry> {
        self.quests.iter().chain(self.tasks.iter().filter_map(|slot| slot.written))
    }

    /// The task that `all = true` adds goes by its quest.
    pub(super) fn entry(&self, number: Number) -> &'a Entry {
        match number {
            Number::Quest(quest) => &self.quests[usize::from(quest)],
            Number::Task(task) => {
                let slot = self.tasks[usize::from(task)];
                slot.written.unwrap_or(&self.quests[usize::from(slot.quest)])
            }
        }
    }

    pub(super) fn of(&self, number: Number) -> At<&'a str> {
        self.entry(number).id()
    }

    pub(super) fn needs(&self, entry: &Entry, faults: &mut Faults) -> Achievements {
        let (mut needs, At { line, value: ids }) = (Achievements::default(), entry.needs());
        for id in ids {
            match self.find(At { line, value: id }, faults) {
                Some(Number::Quest(quest)) => needs.add_quest(quest),
                Some(Number::Task(task)) => needs.add_task(task),
                None => {}
            }
        }
        needs
    }
}

fn within(
    index: usize,
    limit: usize,
    what: &str,
    entry: &Entry,
    faults: &mut Faults,
) -> Option<u8> {
    if index >= limit {
        let At { line, value: id } = entry.id();
        faults.add(
            line,
            format!("a book holds at most {limit} {what}, and {} is one more", quoted(id)),
        );
    }
    (index < limit).then_some(index as u8)
}
