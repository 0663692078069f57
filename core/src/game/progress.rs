//! The small records that a player holds about quests. They name quests and tasks by number, and
//! know nothing of what those ask or pay.

use crate::bits;
use crate::buffer::Empty;
use crate::capacity::{Capacity, Desktop};

/// How far a player is with a quest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// Its prerequisites haven't held yet.
    NotStarted,
    /// Under way.
    Started,
    /// Final.
    Completed,
    /// Final.
    Failed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct QuestRecord {
    pub(crate) quest: u8,
    pub(crate) status: Status,
    /// The player's own steps since it started.
    pub(crate) steps: u16,
}

/// A task that is open to the player, or that they completed. These records are the largest part
/// of a server with quests, so each takes only three bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, packed)]
pub(crate) struct TaskRecord {
    /// The task's number, with the [`COMPLETED`] bit set if it is done.
    code: u8,
    pub(crate) count: u16,
}

const COMPLETED: u8 = 0x80;

impl TaskRecord {
    /// Clamps `task` to 7 bits. That loses nothing, as no book has a task numbered 64 or more.
    pub(crate) fn new(task: u8, is_completed: bool, count: u16) -> Self {
        Self { code: task.min(!COMPLETED) | (u8::from(is_completed) * COMPLETED), count }
    }

    pub(crate) fn task(self) -> u8 {
        self.code & !COMPLETED
    }

    pub(crate) fn is_completed(self) -> bool {
        self.code & COMPLETED != 0
    }
}

/// One player's records of quests and tasks, which go by their numbers in the book.
#[derive(Clone)]
pub struct Progress<C: Capacity = Desktop> {
    pub(crate) experience: u32,
    pub(crate) quests: C::Quests<QuestRecord>,
    pub(crate) tasks: C::Tasks<TaskRecord>,
}

impl<C: Capacity> Progress<C> {
    pub(crate) const fn new() -> Self {
        Self::with_experience(0)
    }

    /// A progress with only this experience, for working out the level that it gives.
    pub const fn with_experience(experience: u32) -> Self {
        Self { experience, quests: Empty::EMPTY, tasks: Empty::EMPTY }
    }

    /// The experience paid so far.
    pub fn experience(&self) -> u32 {
        self.experience
    }

    /// Everyone starts at level 1. Level 2 takes 100 experience, 3 takes 300, 4 takes 600.
    pub fn level(&self) -> u8 {
        (1..u8::MAX).find(|level| self.experience < experience_for(level + 1)).unwrap_or(u8::MAX)
    }

    /// The experience at which the next level begins.
    pub fn next_level_at(&self) -> u32 {
        experience_for(self.level().saturating_add(1))
    }

    /// A quest with no record hasn't started.
    pub fn status(&self, quest: u8) -> Status {
        self.quest(quest).map_or(Status::NotStarted, |record| record.status)
    }

    /// The steps taken against a quest's budget.
    pub fn steps(&self, quest: u8) -> u16 {
        self.quest(quest).map_or(0, |record| record.steps)
    }

    /// How much of a task's mission is done, if the task is open or completed.
    pub fn count(&self, task: u8) -> Option<u16> {
        self.tasks.iter().find(|record| record.task() == task).map(|record| record.count)
    }

    /// Everything completed.
    pub fn completed(&self) -> Achievements {
        let mut completed = Achievements::default();
        for record in self.quests.iter().filter(|record| record.status == Status::Completed) {
            completed.add_quest(record.quest);
        }
        for record in self.tasks.iter().filter(|record| record.is_completed()) {
            completed.add_task(record.task());
        }
        completed
    }

    fn quest(&self, quest: u8) -> Option<&QuestRecord> {
        self.quests.iter().find(|record| record.quest == quest)
    }

    /// The only place where a status changes: forwards, and once. Returns whether it changed.
    pub(crate) fn set_status(&mut self, quest: u8, status: Status) -> bool {
        match (self.quests.iter_mut().find(|record| record.quest == quest), status) {
            (None, Status::Started) => {
                self.quests.push(QuestRecord { quest, status, steps: 0 }).is_ok()
            }
            (Some(record), Status::Completed | Status::Failed)
                if record.status == Status::Started =>
            {
                record.status = status;
                true
            }
            _ => false,
        }
    }

    /// Returns whether the task was open, and so is newly completed.
    pub(crate) fn complete_task(&mut self, task: u8) -> bool {
        let open =
            self.tasks.iter_mut().find(|record| record.task() == task && !record.is_completed());
        open.map(|record| record.code |= COMPLETED).is_some()
    }

    /// Opens the tasks in `open`, and closes the rest. A completed one stays as it is.
    pub(crate) fn set_open(&mut self, open: Achievements) {
        self.tasks.retain(|record| record.is_completed() || open.has_task(record.task()));
        for task in open.each_task() {
            if self.count(task).is_none() {
                let _has_room = self.tasks.push(TaskRecord::new(task, false, 0));
            }
        }
    }
}

pub(crate) fn experience_for(level: u8) -> u32 {
    50 * u32::from(level) * u32::from(level.saturating_sub(1))
}

/// A set of quests and tasks, by their numbers in the book.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Achievements {
    pub(crate) quests: u16,
    pub(crate) tasks: u64,
}

impl Achievements {
    /// Numbers from 16 up are ignored.
    pub fn add_quest(&mut self, quest: u8) {
        self.quests |= 1u16.checked_shl(quest.into()).unwrap_or(0);
    }

    /// Numbers from 64 up are ignored.
    pub fn add_task(&mut self, task: u8) {
        self.tasks |= 1u64.checked_shl(task.into()).unwrap_or(0);
    }

    /// Whether the quest is in the set.
    pub fn has_quest(&self, quest: u8) -> bool {
        self.quests.checked_shr(quest.into()).is_some_and(|bits| bits & 1 != 0)
    }

    /// Whether the task is in the set.
    pub fn has_task(&self, task: u8) -> bool {
        self.tasks.checked_shr(task.into()).is_some_and(|bits| bits & 1 != 0)
    }

    pub(crate) fn each_task(self) -> impl Iterator<Item = u8> {
        bits::members([self.tasks as u32, (self.tasks >> 32) as u32]).map(|task| task as u8)
    }

    pub(crate) fn includes(&self, other: Self) -> bool {
        other.quests & !self.quests == 0 && other.tasks & !self.tasks == 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn status_only_moves_forwards() {
        let mut progress: Progress = Progress::new();
        assert!(!progress.set_status(3, Status::Completed));
        assert!(!progress.set_status(3, Status::Failed));
        assert!(progress.set_status(3, Status::Started));
        assert!(!progress.set_status(3, Status::Started));
        assert!(progress.set_status(3, Status::Failed));
        assert!(!progress.set_status(3, Status::Completed));
        assert_eq!((progress.status(3), progress.status(2)), (Status::Failed, Status::NotStarted));
    }

    #[test]
    fn levels_begin_at_100_300_and_600() {
        let level = |experience| Progress::<Desktop>::with_experience(experience).level();
        assert_eq!([0, 99, 100, 299, 300, 600, u32::MAX].map(level), [1, 1, 2, 2, 3, 4, 255]);
    }
}
