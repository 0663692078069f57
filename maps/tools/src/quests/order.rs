//! Refuses a book in which something could never be done: a cycle, or a need for both of two
//! alternatives.

use super::fault::Fault;
use super::ids::{Entry, Ids};
use nuggets_core::quest::{Achievements, Place, Quest, Task};
use pathfinding::prelude::{bfs_loop, bfs_reach};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Milestone {
    Start(u8),
    Finish(u8),
    Task(u8),
}

struct Graph<'a> {
    quests: &'a [Quest<'a>],
    tasks: &'a [Task<'a>],
}

pub(super) fn check(quests: &[Quest<'_>], tasks: &[Task<'_>], ids: &Ids<'_>) -> Result<(), Fault> {
    let graph = Graph { quests, tasks };
    let id = |milestone: Milestone| match milestone {
        Milestone::Start(quest) | Milestone::Finish(quest) => ids.of(Entry::Quest(quest)),
        Milestone::Task(task) => ids.of(Entry::Task(task)),
    };
    let starts = (0..quests.len() as u8).map(Milestone::Start);
    for milestone in starts.chain((0..tasks.len() as u8).map(Milestone::Task)) {
        let name = id(milestone);
        if let Some(cycle) = bfs_loop(&milestone, |at| graph.waits_for(*at)) {
            let names: Vec<_> = cycle.into_iter().map(|step| format!("\"{}\"", id(step))).collect();
            return Err(Fault::at(name, format!("a cycle: {}", names.join(" waits for "))));
        }
        if let Some((one, other)) = graph.alternatives_needed(milestone) {
            let (one, other) = (id(Milestone::Task(one)), id(Milestone::Task(other)));
            let cause = format!(
                "\"{name}\" can never be done: it takes both \"{one}\" and \"{other}\", which are \
                 alternatives; for \"all of these\", give them errand = true"
            );
            return Err(Fault::at(name, cause));
        }
        if let Milestone::Task(task) = milestone
            && tasks[usize::from(task)].place == Place::Errand
            && graph.needers(task).is_empty()
        {
            return Err(Fault::at(
                name,
                format!("no task of its quest needs the errand \"{name}\""),
            ));
        }
    }
    Ok(())
}

impl Graph<'_> {
    fn numbered_tasks(&self) -> impl Iterator<Item = (u8, &Task<'_>)> {
        (0..).zip(self.tasks)
    }

    fn needs(&self, needs: Achievements) -> Vec<Milestone> {
        let quests = (0..self.quests.len() as u8).filter(|quest| needs.has_quest(*quest));
        let tasks = (0..self.tasks.len() as u8).filter(|task| needs.has_task(*task));
        quests.map(Milestone::Finish).chain(tasks.map(Milestone::Task)).collect()
    }

    /// The tasks that open an errand.
    fn needers(&self, errand: u8) -> Vec<&Task<'_>> {
        let quest = self.tasks[usize::from(errand)].quest;
        self.tasks
            .iter()
            .filter(|task| task.quest == quest && task.needs.has_task(errand))
            .collect()
    }

    /// What must come first, whichever way a player goes.
    fn must_follow(&self, milestone: Milestone) -> Vec<Milestone> {
        match milestone {
            Milestone::Start(quest) => self.needs(self.quests[usize::from(quest)].needs),
            Milestone::Finish(quest) => vec![Milestone::Start(quest)],
            Milestone::Task(number) => {
                let task = &self.tasks[usize::from(number)];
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

    /// A quest's finish closes all its tasks, so none of them may wait for it either.
    fn waits_for(&self, milestone: Milestone) -> Vec<Milestone> {
        let own =
            self.numbered_tasks().filter(|(_, task)| milestone == Milestone::Finish(task.quest));
        self.must_follow(milestone)
            .into_iter()
            .chain(own.map(|(id, _)| Milestone::Task(id)))
            .collect()
    }

    fn alternatives_needed(&self, milestone: Milestone) -> Option<(u8, u8)> {
        let needed: Vec<_> = bfs_reach(milestone, |at| self.must_follow(*at)).collect();
        let in_tree = || {
            let tasks = self.numbered_tasks().filter(|(_, task)| task.place != Place::Errand);
            tasks.filter(|(id, _)| needed.contains(&Milestone::Task(*id)))
        };
        in_tree().find_map(|(one, a)| {
            let rival = in_tree()
                .find(|(other, b)| *other > one && (a.quest, a.place) == (b.quest, b.place));
            rival.map(|(other, _)| (one, other))
        })
    }
}
