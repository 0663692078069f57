//! Turns ids into numbers.

use super::fault::Fault;
use super::source::BookSource;
use crate::files::suggestion;
use nuggets_core::quest::{Achievements, Book};
use toml::Spanned;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Entry {
    Quest(u8),
    Task(u8),
}

/// Quests and tasks share one set of ids, so that `needs` can name either.
pub(super) struct Ids<'a>(Vec<(&'a Spanned<String>, Entry)>);

impl<'a> Ids<'a> {
    pub(super) fn collect(book: &'a BookSource) -> Result<Self, Fault> {
        let (mut ids, mut tasks) = (Self(Vec::new()), 0);
        for (number, quest) in book.quest.iter().enumerate() {
            ids.add(
                &quest.id,
                Entry::Quest(within(number, Book::MAX_QUESTS, "quests", &quest.id)?),
            )?;
            for task in &quest.task {
                ids.add(&task.id, Entry::Task(within(tasks, Book::MAX_TASKS, "tasks", &task.id)?))?;
                tasks += 1;
            }
        }
        Ok(ids)
    }

    fn add(&mut self, id: &'a Spanned<String>, entry: Entry) -> Result<(), Fault> {
        if id.get_ref().trim().is_empty() {
            return Err(Fault::at(id, "an id can't be blank".into()));
        }
        if self.find(id).is_ok() {
            return Err(Fault::at(
                id,
                format!("the id \"{id}\" is used twice (letter case doesn't count)"),
            ));
        }
        self.0.push((id, entry));
        Ok(())
    }

    pub(super) fn find(&self, id: &Spanned<String>) -> Result<Entry, Fault> {
        let fold = |id: &Spanned<String>| id.get_ref().trim().to_lowercase();
        self.0
            .iter()
            .find(|(known, _)| fold(known) == fold(id))
            .map(|(_, entry)| *entry)
            .ok_or_else(|| {
                let hint =
                    suggestion(id.get_ref(), self.0.iter().map(|(id, _)| id.get_ref().as_str()));
                Fault::at(id, format!("no quest or task has the id \"{id}\"{hint}"))
            })
    }

    pub(super) fn of(&self, entry: Entry) -> &'a Spanned<String> {
        self.0.iter().find(|(_, known)| *known == entry).expect("every entry has an id").0
    }

    pub(super) fn needs(&self, ids: &[Spanned<String>]) -> Result<Achievements, Fault> {
        let mut needs = Achievements::default();
        for id in ids {
            match self.find(id)? {
                Entry::Quest(quest) => needs.add_quest(quest),
                Entry::Task(task) => needs.add_task(task),
            }
        }
        Ok(needs)
    }
}

fn within(number: usize, limit: usize, what: &str, id: &Spanned<String>) -> Result<u8, Fault> {
    let over =
        || Fault::at(id, format!("a book holds at most {limit} {what}, and \"{id}\" is one more"));
    (number < limit).then_some(number as u8).ok_or_else(over)
}
