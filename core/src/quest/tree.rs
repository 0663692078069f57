//! Reads a player's records against the book: what is open to them, and what is closed.

use super::{Book, Place, Quest, Status, Task};
use crate::capacity::Capacity;
use crate::game::{Achievements, Progress};

/// How a task stands for one player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TaskState {
    /// It may open later.
    Ahead,
    /// Its mission counts now.
    Open,
    /// Done, and paid.
    Completed,
    /// An alternative was taken, or the quest is over.
    Closed,
}

impl<'a> Book<'a> {
    /// How `task` stands for the player who has `progress`.
    pub fn task_state<C: Capacity>(&self, task: u8, progress: &Progress<C>) -> TaskState {
        let completed = progress.completed();
        let path = core::iter::successors(self.task_rules(task), |task| match task.place {
            Place::After(parent) if !completed.has_task(parent) => self.task_rules(parent),
            _ => None,
        });
        let is_lost = |task: Task<'_>| {
            matches!(progress.status(task.quest), Status::Completed | Status::Failed)
                || (task.place != Place::Errand && self.is_decided(&task, completed))
        };
        if completed.has_task(task) {
            TaskState::Completed
        } else if progress.count(task).is_some() {
            TaskState::Open
        } else if path.take(Self::MAX_TASKS).any(is_lost) {
            TaskState::Closed
        } else {
            TaskState::Ahead
        }
    }

    /// The badges that `completed` has earned, those of quests first.
    pub fn badges(&self, completed: Achievements) -> impl Iterator<Item = &'a str> + use<'a> {
        let book = *self;
        let quests = (0..book.quest_count()).filter(move |id| completed.has_quest(*id));
        let tasks = (0..book.task_count()).filter(move |id| completed.has_task(*id));
        let of_quests = quests.filter_map(move |id| Some(book.quest(id)?.reward.badge));
        let of_tasks = tasks.filter_map(move |id| Some(book.task(id)?.reward.badge));
        of_quests.chain(of_tasks).filter(|badge| !badge.is_empty())
    }

    pub(super) fn all_quests(&self) -> impl Iterator<Item = (u8, Quest<'a>)> {
        (0..self.quest_count()).filter_map(|id| Some((id, self.quest_rules(id)?)))
    }

    pub(super) fn all_tasks(&self) -> impl Iterator<Item = (u8, Task<'a>)> {
        (0..self.task_count()).filter_map(|id| Some((id, self.task_rules(id)?)))
    }

    /// Whether a task in the same place as this one is completed.
    fn is_decided(&self, task: &Task<'_>, completed: Achievements) -> bool {
        completed.each_task().any(|id| self.task_place(id) == Some((task.quest, task.place)))
    }

    pub(super) fn is_leaf(&self, id: u8, task: &Task<'_>) -> bool {
        let mut places = (0..self.task_count()).filter_map(|other| self.task_place(other));
        task.place != Place::Errand && places.all(|(_, place)| place != Place::After(id))
    }

    /// Opens each task that the player's records allow, and closes the rest.
    pub(super) fn reopen<C: Capacity>(&self, progress: &mut Progress<C>) {
        let completed = progress.completed();
        let mut open = Achievements::default();
        for id in 0..self.task_count() {
            let Some((quest, place)) = self.task_place(id) else { continue };
            let is_reached = match place {
                Place::First => true,
                Place::After(parent) => completed.has_task(parent),
                Place::Errand => false,
            };
            if !is_reached || progress.status(quest) != Status::Started {
                continue;
            }
            let task = self.task_rules(id).filter(|task| !self.is_decided(task, completed));
            let Some(task) = task else { continue };
            if completed.includes(task.needs) {
                open.add_task(id);
                continue;
            }
            for needed in task.needs.each_task() {
                let is_errand = |errand: Task<'_>| {
                    (errand.quest, errand.place) == (task.quest, Place::Errand)
                        && completed.includes(errand.needs)
                };
                if self.task_rules(needed).is_some_and(is_errand) {
                    open.add_task(needed);
                }
            }
        }
        progress.set_open(open);
    }
}
