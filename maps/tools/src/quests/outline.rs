//! Draws each quest's tree, so that a writer sees how the book will play.

use super::compile::Plan;
use super::fault::brief;
use super::ids::Number;
use super::source::Entry;
use nuggets_core::quest::Place;

const HOW_TO_ASK_FOR_ALL: &str = "(to ask for all of them, write all = true under [[quest]])";

pub(super) fn outline(plan: &Plan<'_>) -> Vec<String> {
    let mut lines = Vec::new();
    for (quest, entry) in (0..).zip(plan.ids.quests) {
        lines.push(format!("quest {}", summary(entry, &["all"])));
        if entry.flag("all") {
            lines.push("  ALL of these:".into());
            lines.extend(
                entry.parts.iter().map(|task| format!("  + {}", summary(task, &["errand"]))),
            );
        } else {
            branch(plan, quest, Place::First, "  ", &mut lines);
        }
    }
    lines
}

fn branch(plan: &Plan<'_>, quest: u8, place: Place, indent: &str, lines: &mut Vec<String>) {
    let then = if place == Place::First { "" } else { "then " };
    let tasks = plan.tasks_at(quest, place);
    if tasks.len() > 1 {
        lines.push(format!("{indent}{then}any ONE of these alternatives {HOW_TO_ASK_FOR_ALL}:"));
    }
    for (index, &number) in tasks.iter().enumerate() {
        let (lead, guide) = match (index, tasks.len() - 1 - index) {
            (0, 0) => (then, ""),
            (0, _) => ("|- either ", "|         "),
            (_, 0) => ("`- or     ", "          "),
            _ => ("|- or     ", "|         "),
        };
        let describe = |task| summary(plan.ids.entry(Number::Task(task)), &["after", "errand"]);
        lines.push(format!("{indent}{lead}{}", describe(number)));
        let mut errands = plan.tasks_at(quest, Place::Errand);
        errands.retain(|errand| plan.task(number).needs.has_task(*errand));
        if !errands.is_empty() {
            lines.push(format!("{indent}{guide}  which opens after ALL of these:"));
            lines.extend(
                errands
                    .into_iter()
                    .map(|errand| format!("{indent}{guide}  + {}", describe(errand))),
            );
        }
        branch(plan, quest, Place::After(number), &format!("{indent}{guide}"), lines);
    }
}

/// The id, and the keys that decide how it plays, but for those that the drawing shows.
fn summary(entry: &Entry, drawn: &[&str]) -> String {
    let is_shown = |name| !["id", "title", "description"].contains(&name) && !drawn.contains(&name);
    let shown = entry.values().filter(|(key, _)| is_shown(key.name));
    let terms: Vec<_> =
        shown.map(|(key, at)| format!("{} = {}", key.name, brief(&at.value.to_string()))).collect();
    let id = brief(entry.id().value.trim());
    if terms.is_empty() { id } else { format!("{id}: {}", terms.join(", ")) }
}
