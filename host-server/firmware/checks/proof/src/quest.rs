//! The entry points that the `quests` feature adds.

use crate::{drain, keep_value};
use core::fmt::Display;
use nuggets_core::map::Map;
use nuggets_core::quest::{Achievements, Book, BookError, Mission, Progress, Quest, Status};
use nuggets_core::quest::{Modes, Task, TaskState};
use nuggets_core::{Capacity, Round};

/// The whole `quest` module, and the ways to it.
pub fn keep_all<C: Capacity>() {
    keep! {
        Round::<C>::book => (_);
        Round::<C>::progress => (_, _);
        Map::<C>::room_at => (_, _);
        Map::<C>::rooms => (_);

        Book::from_bytes => (_);
        Book::write => (_, _, _);
        Book::describe => (_, _, _);
        Book::quest_description => (_, _);
        Book::task_description => (_, _);
        Book::as_bytes => (_);
        Book::quest_count => (_);
        Book::task_count => (_);
        Book::most_in_a_round => (_);
        Book::quest => (_, _);
        Book::task => (_, _);
        Book::task_state::<C> => (_, _, _);
        |book: Book<'static>, completed| drain(Book::badges(&book, completed)) => (_, _);
        BookError::fmt => (_, _);
        Quest::needs_experience => (_);
        Task::is_checklist => (_);
        Modes::include => (_, _);
        Mission::goal => (_);

        Progress::<C>::clone => (_);
        Progress::<C>::with_experience => (_);
        Progress::<C>::experience => (_);
        Progress::<C>::level => (_);
        Progress::<C>::next_level_at => (_);
        Progress::<C>::status => (_, _);
        Progress::<C>::steps => (_, _);
        Progress::<C>::count => (_, _);
        Progress::<C>::completed => (_);
        Achievements::add_quest => (_, _);
        Achievements::add_task => (_, _);
        Achievements::has_quest => (_, _);
        Achievements::has_task => (_, _);
    }
    keep_value::<(Book<'_>, Quest<'_>, Task<'_>, Status, TaskState, BookError)>();
}
