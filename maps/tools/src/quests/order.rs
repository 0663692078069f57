//! What must come before what. It refuses a cycle, and a need for both of two alternatives.

use super::compile::Plan;
use super::fault::{Faults, quoted};
use super::ids::Number;
use nuggets_core::quest::{Achievements, Place, Task};
use pathfinding::prelude::{bfs_loop, bfs_reach};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Milestone {
    Start(u8),
    Finish(u8),
    Task(u8),
}

impl Milestone {
    pub(super) fn number(self) -> Number {
        match self {
            Self::Start(quest) | Self::Finish(quest) => Number::Quest(quest),
            Self::Task(task) => Number::Task(task),
        }
    }
}

impl Plan<'_> {
    pub(super) fn check_order(&self, faults: &mut Faults) {
        // Report only root causes: whatever depends on a faulty entry would repeat its fault.
        let mut blamed = Vec::new();
        for milestone in self.starts_and_tasks() {
            let follows_a_fault =
                bfs_reach(milestone, |at| self.waits_for(*at)).any(|at| blamed.contains(&at));
            if let Some(cause) = self.fault_of(milestone)
                && !follows_a_fault
            {
                faults.add(self.ids.of(milestone.number()).line, cause);
                blamed.push(milestone);
            }
        }
    }

    pub(super) fn starts_and_tasks(&self) -> impl Iterator<Item = Milestone> {
        let starts = (0..self.quests.len() as u8).map(Milestone::Start);
        starts.chain((0..self.tasks.len() as u8).map(Milestone::Task))
    }

    pub(super) fn name(&self, milestone: Milestone) -> String {
        quoted(self.ids.of(milestone.number()).value)
    }

    fn fault_of(&self, milestone: Milestone) -> Option<String> {
        let name = self.name(milestone);
        if let Some(cycle) = bfs_loop(&milestone, |at| self.waits_for(*at)) {
            let names: Vec<_> = cycle.into_iter().map(|step| self.name(step)).collect();
            return Some(format!("a cycle: {}", names.join(" waits for ")));
        }
        if let Some((one, other)) = self.alternatives_needed(milestone) {
            let [one, other] = [one, other].map(|task| self.name(Milestone::Task(task)));
            return Some(format!(
                "{name} can never be done: it takes both {one} and {other}, which are alternatives; \
                 for \"all of these\", write all = true under their [[quest]]"
            ));
        }
        let Milestone::Task(task) = milestone else { return None };
        (self.task(task).place == Place::Errand && self.needers(task).is_empty()).then(|| {
            format!("no task of its quest needs the errand {name}; to ask for every task, write all = true under [[quest]]")
        })
    }

    pub(super) fn needs(&self, needs: Achievements) -> Vec<Milestone> {
        let quests = (0..self.quests.len() as u8).filter(|quest| needs.has_quest(*quest));
        let tasks = (0..self.tasks.len() as u8).filter(|task| needs.has_task(*task));
        quests.map(Milestone::Finish).chain(tasks.map(Milestone::Task)).collect()
    }

    /// The tasks that open an errand.
    fn needers(&self, errand: u8) -> Vec<&Task<'_>> {
        let quest = self.task(errand).quest;
        self.tasks
            .iter()
            .filter(|task| task.quest == quest && task.needs.has_task(errand))
            .collect()
    }

    /// What must come first, whichever way a player goes.
    pub(super) fn prerequisites(&self, milestone: Milestone) -> Vec<Milestone> {
        match milestone {
            Milestone::Start(quest) => self.needs(self.quests[usize::from(quest)].needs),
            Milestone::Finish(quest) => vec![Milestone::Start(quest)],
            Milestone::Task(number) => {
                let task = self.task(number);
                let place = match self.needers(number)[..] {
                    [only] if task.place == Place::Errand => only.place,
                    _ => task.place,
                };
                let mut before = self.needs(task.needs);
                before.push(match place {
                    Place::After(parent) => Milestone::Task(parent),
                    _ => Milestone::Start(task.quest),
                });
                before
            }
        }
    }

    /// As `prerequisites`, and a quest's finish also comes after all its tasks, since it closes them.
    fn waits_for(&self, milestone: Milestone) -> Vec<Milestone> {
        let own =
            self.numbered_tasks().filter(|(_, task)| milestone == Milestone::Finish(task.quest));
        self.prerequisites(milestone)
            .into_iter()
            .chain(own.map(|(id, _)| Milestone::Task(id)))
            .collect()
    }

    fn alternatives_needed(&self, milestone: Milestone) -> Option<(u8, u8)> {
        let needed: Vec<_> = bfs_reach(milestone, |at| self.prerequisites(*at)).collect();
        let tasks = self.numbered_tasks().filter(|(_, task)| task.place != Place::Errand);
        let in_tree: Vec<_> =
            tasks.filter(|(id, _)| needed.contains(&Milestone::Task(*id))).collect();
        in_tree.iter().find_map(|(one, a)| {
            let rival = in_tree
                .iter()
                .find(|(other, b)| other > one && (a.quest, a.place) == (b.quest, b.place));
            rival.map(|(other, _)| (*one, *other))
        })
    }
}
