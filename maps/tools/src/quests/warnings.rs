//! Finds what can't be done in a book that is accepted all the same. Every estimate here errs on
//! the player's side, so that a warning is never about something merely hard.

use super::bounds::Bounds;
use super::compile::Plan;
use super::fault::At;
use super::order::Milestone;
use nuggets_core::Rules;
use nuggets_core::map::Map;
use nuggets_core::quest::{Mission, Place};
use std::collections::{HashMap, HashSet};

/// The least that a player must have done, by the time a task is completed.
#[derive(Clone, Copy, Default)]
struct Effort {
    /// Since joining.
    piles: u32,
    /// Steps since the quest started. Pile steps and passage steps add up, as no step is both.
    /// `other_steps` may overlap them, as any step may be part of a sprint.
    pile_steps: u32,
    passage_steps: u32,
    other_steps: u32,
}

impl Effort {
    fn steps(self) -> u32 {
        (self.pile_steps + self.passage_steps).max(self.other_steps)
    }

    /// Tasks that are open together count the same steps.
    fn alongside(self, other: Self) -> Self {
        Self {
            piles: self.piles.max(other.piles),
            pile_steps: self.pile_steps.max(other.pile_steps),
            passage_steps: self.passage_steps.max(other.passage_steps),
            other_steps: self.other_steps.max(other.other_steps),
        }
    }
}

/// A quest for the other mode is judged by the same rules in that mode, as a host can switch.
pub(super) fn warnings(plan: &Plan<'_>, map: Option<&Map>, rules: &Rules) -> Vec<At<String>> {
    let mut other_rules = rules.for_heist();
    other_rules.heist = !rules.heist;
    let is_played = |quest: u8| plan.quests[usize::from(quest)].modes.include(rules.heist);
    let mut warnings = survey(plan, &Bounds::new(map, rules), &is_played);
    if !(0..plan.quests.len() as u8).all(is_played) {
        warnings.extend(survey(plan, &Bounds::new(map, &other_rules), &|quest| !is_played(quest)));
    }
    warnings.sort_by_key(|warning| warning.line);
    warnings
}

fn survey(plan: &Plan<'_>, bounds: &Bounds, is_wanted: &dyn Fn(u8) -> bool) -> Vec<At<String>> {
    let mut survey = Survey { plan, bounds, efforts: HashMap::new(), reached: HashSet::new() };
    for task in 0..plan.tasks.len() as u8 {
        survey.measure(task);
    }
    survey.reach_all();
    let mut warnings = Vec::new();
    for milestone in plan.starts_and_tasks().filter(|at| !survey.reached.contains(at)) {
        if is_wanted(survey.quest_of(milestone)) {
            let line = plan.ids.of(milestone.number()).line;
            warnings.extend(survey.warning(milestone).map(|value| At { line, value }));
        }
    }
    warnings
}

struct Survey<'a> {
    plan: &'a Plan<'a>,
    bounds: &'a Bounds,
    efforts: HashMap<u8, Effort>,
    /// What some player may be able to do.
    reached: HashSet<Milestone>,
}

impl Survey<'_> {
    fn measure(&mut self, number: u8) -> Effort {
        if let Some(effort) = self.efforts.get(&number) {
            return *effort;
        }
        let (task, mut effort) = (self.plan.task(number), Effort::default());
        for before in self.plan.prerequisites(Milestone::Task(number)) {
            let Milestone::Task(before) = before else { continue };
            let (earlier, is_own) =
                (self.measure(before), self.plan.task(before).quest == task.quest);
            let counted =
                if is_own { earlier } else { Effort { piles: earlier.piles, ..Effort::default() } };
            effort = effort.alongside(counted);
        }
        let quest = &self.plan.quests[usize::from(task.quest)];
        let starts_at_once =
            quest.needs == Default::default() && quest.needs_level <= 1 && quest.needs_purse == 0;
        let goal = u32::from(task.mission.goal());
        match task.mission {
            Mission::PickUp(_) => {
                effort.piles += goal;
                effort.pile_steps += goal;
            }
            Mission::WalkPassages(_) => effort.passage_steps += goal,
            Mission::Sprint(_) => effort.other_steps = effort.other_steps.max(goal),
            Mission::VisitRooms(_) if starts_at_once => {
                effort.other_steps = effort.other_steps.max(goal - 1)
            }
            _ => {}
        }
        self.efforts.insert(number, effort);
        effort
    }

    /// One quest's experience may open another, so this goes on until nothing more is reached.
    fn reach_all(&mut self) {
        let finishes = (0..self.plan.quests.len() as u8).map(Milestone::Finish);
        let all: Vec<_> = self.plan.starts_and_tasks().chain(finishes).collect();
        while let Some(next) =
            all.iter().find(|at| !self.reached.contains(at) && self.is_in_reach(**at))
        {
            self.reached.insert(*next);
        }
    }

    fn is_in_reach(&self, milestone: Milestone) -> bool {
        if !self.is_played(milestone) {
            return false;
        }
        let Milestone::Finish(quest) = milestone else {
            return self.missing(milestone).is_none() && self.obstacle(milestone).is_none();
        };
        self.plan.numbered_tasks().any(|(number, task)| {
            (task.quest == quest && task.place != Place::Errand)
                && self.reached.contains(&Milestone::Task(number))
                && self.plan.tasks_at(quest, Place::After(number)).is_empty()
        })
    }

    fn missing(&self, milestone: Milestone) -> Option<Milestone> {
        self.plan.prerequisites(milestone).into_iter().find(|before| !self.reached.contains(before))
    }

    fn quest_of(&self, milestone: Milestone) -> u8 {
        match milestone {
            Milestone::Start(quest) | Milestone::Finish(quest) => quest,
            Milestone::Task(task) => self.plan.task(task).quest,
        }
    }

    fn is_played(&self, milestone: Milestone) -> bool {
        let quest = &self.plan.quests[usize::from(self.quest_of(milestone))];
        quest.modes.include(self.bounds.is_heist)
    }

    /// A task that is impossible only because of another in its quest gets no warning of its own.
    fn warning(&self, milestone: Milestone) -> Option<String> {
        let cause = match self.missing(milestone) {
            Some(before) if !self.is_played(before) => {
                format!("it needs {}, which is for the other mode", self.plan.name(before))
            }
            Some(before) if self.quest_of(before) != self.quest_of(milestone) => {
                format!("it needs {}, which can't be done", self.plan.name(before))
            }
            Some(Milestone::Task(_)) => {
                let Milestone::Task(task) = milestone else { return None };
                self.bounds.obstacle(self.plan.task(task).mission)?
            }
            _ => self.obstacle(milestone)?,
        };
        let what = if let Milestone::Start(_) = milestone { "start" } else { "be done" };
        Some(format!("{} can never {what}: {cause}", self.plan.name(milestone)))
    }

    fn obstacle(&self, milestone: Milestone) -> Option<String> {
        match milestone {
            Milestone::Start(quest) => self.obstacle_to_start(quest),
            Milestone::Task(task) => self.obstacle_to_task(task),
            Milestone::Finish(_) => None,
        }
    }

    fn obstacle_to_start(&self, number: u8) -> Option<String> {
        let quest = &self.plan.quests[usize::from(number)];
        let (level, wanted, paid) =
            (quest.needs_level, quest.needs_experience(), self.experience());
        self.bounds.obstacle(Mission::Hold(quest.needs_purse)).or_else(|| {
            (wanted > paid).then(|| {
                format!("level {level} takes {wanted} experience, and the quests before it pay {paid} at most")
            })
        })
    }

    fn obstacle_to_task(&self, number: u8) -> Option<String> {
        let (task, effort) = (self.plan.task(number), self.efforts[&number]);
        let budget = self.plan.quests[usize::from(task.quest)].step_budget;
        let is_first =
            self.plan.prerequisites(Milestone::Task(number)) == [Milestone::Start(task.quest)];
        let it = if is_first { "it" } else { "with what comes before, it" };
        let (steps, piles, most_piles) = (effort.steps(), effort.piles, self.bounds.piles);
        if budget > 0 && steps > budget.into() {
            Some(format!("{it} takes {steps} steps or more, and its quest has steps = {budget}"))
        } else if piles > most_piles.into() {
            Some(format!(
                "{it} takes {piles} piles, and the game has {most_piles} at most (see --max-piles)"
            ))
        } else if let Some(win) = self.win_before(number) {
            Some(format!("it opens only after {}, and a win ends the round", self.plan.name(win)))
        } else if let Some(rival) = self.always_done_first(number) {
            let rival = self.plan.name(Milestone::Task(rival));
            Some(format!(
                "its alternative {rival} is always done first; to ask for both, write all = true under [[quest]]"
            ))
        } else {
            self.bounds.obstacle(task.mission)
        }
    }

    /// After a win there is no step left, so only what is counted without one can still be met.
    fn win_before(&self, number: u8) -> Option<Milestone> {
        use Mission::{Bank, Carry, PickUp, Rob, Sprint, Swap, WalkPassages, Win};
        let takes_a_step = matches!(
            self.plan.task(number).mission,
            PickUp(_) | Swap(_) | WalkPassages(_) | Sprint(_) | Bank(_) | Carry(_) | Rob(_) | Win
        );
        let is_win = |at: &Milestone| matches!(*at, Milestone::Task(it) if self.plan.task(it).mission == Win);
        let before = self.plan.prerequisites(Milestone::Task(number));
        if takes_a_step { before.into_iter().find(is_win) } else { None }
    }

    /// An alternative with an easier goal of the same kind closes this task on the way.
    fn always_done_first(&self, number: u8) -> Option<u8> {
        let task = self.plan.task(number);
        let rises_by_one = matches!(
            task.mission,
            Mission::PickUp(_) | Mission::Swap(_) | Mission::WalkPassages(_) | Mission::Rob(_)
        );
        self.plan.tasks_at(task.quest, task.place).into_iter().find(|other| {
            let rival = self.plan.task(*other);
            let (theirs, ours) = (rival.mission.goal(), task.mission.goal());
            let is_alike = match task.mission {
                Mission::VisitRoomAt(_) => rival.mission == task.mission,
                _ => {
                    std::mem::discriminant(&rival.mission) == std::mem::discriminant(&task.mission)
                }
            };
            // When both are met at once, the first in the file wins.
            let wins = if *other < number { theirs <= ours } else { rises_by_one && theirs < ours };
            task.place != Place::Errand && rival.needs == Default::default() && is_alike && wins
        })
    }

    /// The most that what is reached so far pays to one player.
    fn experience(&self) -> u32 {
        let of_quest = |(number, quest): (u8, &nuggets_core::quest::Quest<'_>)| {
            let errands: u32 = self.pay_at(number, Place::Errand).sum();
            let is_finished = self.reached.contains(&Milestone::Finish(number));
            let finish = if is_finished { quest.reward.experience.into() } else { 0 };
            self.pay_at(number, Place::First).max().unwrap_or(0) + errands + finish
        };
        (0..).zip(&self.plan.quests).map(of_quest).sum()
    }

    /// For each reachable task at `place`: its experience, plus that of the best path after it.
    fn pay_at(&self, quest: u8, place: Place) -> std::vec::IntoIter<u32> {
        let mut tasks = self.plan.tasks_at(quest, place);
        tasks.retain(|task| self.reached.contains(&Milestone::Task(*task)));
        let pay = |task: u8| {
            let later = self.pay_at(quest, Place::After(task)).max().unwrap_or(0);
            u32::from(self.plan.task(task).reward.experience) + later
        };
        tasks.into_iter().map(pay).collect::<Vec<_>>().into_iter()
    }
}
