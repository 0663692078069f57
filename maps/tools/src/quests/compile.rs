//! Checks each entry of a book, and turns it into the core's definition.

use super::fault::{At, Faults, quoted};
use super::ids::{Ids, Number, Slot};
use super::keys::{KEYS, Kind};
use super::source::Entry;
use super::value::Value;
use nuggets_core::Name;
use nuggets_core::map::{Map, Pos};
use nuggets_core::quest::{Book, Mission, Modes, Place, Quest, Reward, Task};

/// A book's definitions, with the way back to where each was written.
pub(super) struct Plan<'a> {
    pub(super) ids: Ids<'a>,
    pub(super) quests: Vec<Quest<'a>>,
    pub(super) tasks: Vec<Task<'a>>,
    /// For each quest, then each task.
    descriptions: Vec<String>,
}

impl<'a> Plan<'a> {
    /// Without a map, any spot passes.
    pub(super) fn new(ids: Ids<'a>, map: Option<&Map>, faults: &mut Faults) -> Self {
        let mut compiler = Compiler { ids: &ids, map, faults };
        let quests = ids.quests.iter().map(|quest| compiler.quest(quest)).collect();
        let tasks = ids.tasks.iter().map(|slot| compiler.task(*slot)).collect();
        let entries = ids.quests.iter().map(Some).chain(ids.tasks.iter().map(|slot| slot.written));
        let descriptions = entries.map(|entry| compiler.description(entry)).collect();
        Self { ids, quests, tasks, descriptions }
    }

    pub(super) fn numbered_tasks(&self) -> impl Iterator<Item = (u8, &Task<'a>)> + Clone {
        (0..).zip(&self.tasks)
    }

    /// The tasks in one place of a quest. Errands aside, they are alternatives.
    pub(super) fn tasks_at(&self, quest: u8, place: Place) -> Vec<u8> {
        let here =
            self.numbered_tasks().filter(|(_, task)| (task.quest, task.place) == (quest, place));
        here.map(|(number, _)| number).collect()
    }

    pub(super) fn task(&self, number: u8) -> &Task<'a> {
        &self.tasks[usize::from(number)]
    }

    pub(super) fn write(&self, faults: &mut Faults) -> Option<Vec<u8>> {
        let (mut bare, mut whole) = (vec![0; Book::MAX_BYTES], vec![0; Book::MAX_BYTES]);
        let book = Book::write(&self.quests, &self.tasks, &mut bare);
        let book = book.inspect_err(|error| faults.add(1, error.to_string())).ok()?;
        let descriptions: Vec<_> = self.descriptions.iter().map(String::as_str).collect();
        let described = book.describe(&descriptions, &mut whole).inspect_err(|_| {
            let written: usize = descriptions.iter().map(|text| text.len()).sum();
            let room = Book::MAX_BYTES.saturating_sub(book.as_bytes().len() + 3 + 2 * descriptions.len());
            faults.add(1, format!("the descriptions have {written} bytes in all, and this book has room for {room}"));
        });
        Some(described.ok()?.as_bytes().into())
    }
}

struct Compiler<'a, 'b> {
    ids: &'b Ids<'a>,
    map: Option<&'b Map>,
    faults: &'b mut Faults,
}

impl<'a> Compiler<'a, '_> {
    fn quest(&mut self, entry: &'a Entry) -> Quest<'a> {
        if entry.parts.is_empty() && !entry.has_gaps {
            self.blame(entry, "has no task; add one under a [[quest.task]] line");
        }
        let mut quest = Quest::default();
        quest.title = self.title(entry);
        quest.modes = self.modes(entry);
        quest.needs = self.ids.needs(entry, self.faults);
        quest.needs_level = entry.number("needs-level") as u8;
        quest.needs_purse = entry.number("needs-purse");
        quest.step_budget = entry.number("steps");
        quest.first_to_finish = entry.flag("first-to-finish");
        quest.reward = self.reward(entry);
        quest
    }

    fn modes(&mut self, entry: &Entry) -> Modes {
        let Some(At { line, value }) = entry.text("mode") else { return Modes::Any };
        match value.trim().to_lowercase().as_str() {
            "race" | "classic" => Modes::Race,
            "heist" => Modes::Heist,
            _ => {
                let advice = "for a quest in both, leave it out";
                let typed = quoted(value);
                self.faults
                    .add(line, format!("mode is \"race\" or \"heist\", not {typed}; {advice}"));
                Modes::Any
            }
        }
    }

    /// With `all = true` every task is an errand, and one more task needs them all.
    fn task(&mut self, Slot { quest, written }: Slot<'a>) -> Task<'a> {
        let mut task = Task::default();
        task.quest = quest;
        let Some(entry) = written else {
            task.title = Task::CHECKLIST_TITLE;
            let own = (0..).zip(&self.ids.tasks).filter(|(_, slot)| slot.quest == quest);
            own.skip(1).for_each(|(errand, _)| task.needs.add_task(errand));
            return task;
        };
        task.title = self.title(entry);
        task.needs = self.ids.needs(entry, self.faults);
        task.mission = self.mission(entry);
        task.reward = self.reward(entry);
        let parent = entry.text("after").and_then(|after| self.parent(after, quest));
        task.place = if self.ids.entry(Number::Quest(quest)).flag("all") {
            parent.inspect(|parent| task.needs.add_task(*parent));
            Place::Errand
        } else if entry.flag("errand") {
            if entry.get("after").is_some() || !entry.needs().value.is_empty() {
                self.blame(entry, "is an errand, so it can't have after or needs");
            }
            Place::Errand
        } else {
            parent.map_or(Place::First, Place::After)
        };
        task
    }

    fn parent(&mut self, after: At<&str>, quest: u8) -> Option<u8> {
        let (found, own) =
            (self.ids.find(after, self.faults)?, self.ids.entry(Number::Quest(quest)));
        if let Number::Task(parent) = found
            && self.ids.tasks[usize::from(parent)].quest == quest
            && (own.flag("all") || !self.ids.entry(found).flag("errand"))
        {
            return Some(parent);
        }
        let (own, other) = (quoted(own.id().value), quoted(after.value));
        let advice = if found == Number::Quest(quest) {
            "a first task has no after".into()
        } else {
            format!("to wait for {other}, write needs = [{other}]")
        };
        self.faults.add(
            after.line,
            format!("after must name a task of {own} that is no errand; {advice}"),
        );
        None
    }

    fn mission(&mut self, entry: &Entry) -> Mission {
        let missions = entry.values().filter_map(|(key, written)| match written.value {
            Value::Spot { line, column } => {
                Some((key.name, Mission::VisitRoomAt(self.room_spot(written.line, line, column))))
            }
            Value::Flag(false) => None,
            _ => Some((key.name, key.mission?(entry.number(key.name)))),
        });
        match missions.collect::<Vec<_>>()[..] {
            [(_, mission)] => return mission,
            [] if entry.has_gaps || !entry.needs().value.is_empty() => {}
            [] => {
                let keys =
                    KEYS.iter().filter(|key| key.mission.is_some() || key.kind == Kind::Spot);
                let keys = keys.map(|key| key.name).collect::<Vec<_>>().join(", ");
                self.blame(entry, &format!("has nothing to do; give it needs or one of {keys}"));
            }
            [(first, _), (second, _), ..] => {
                let advice = "for both, write two tasks, and all = true under their [[quest]]";
                self.blame(
                    entry,
                    &format!("has both {first} and {second}, but a task has one mission; {advice}"),
                );
            }
        }
        Mission::Nothing
    }

    fn room_spot(&mut self, written_at: usize, line: i64, column: i64) -> Pos {
        let index = |counted_from_one: i64| {
            u16::try_from(counted_from_one.saturating_sub(1)).unwrap_or(u16::MAX)
        };
        let pos = Pos { row: index(line), column: index(column) };
        let problem = match self.map {
            None if pos.row.max(pos.column) < u16::MAX => return pos,
            None => "is outside any map; both count from 1".into(),
            Some(map) if map.is_cut_off(pos) => "is in a room that nobody can walk to".into(),
            Some(map) if map.room_at(pos).is_some() => return pos,
            Some(map) if map.size().contains(pos) => {
                format!("is '{}', not a spot in a room", map.tile(pos).symbol())
            }
            Some(map) => {
                format!(
                    "is outside its {} lines and {} columns",
                    map.size().rows,
                    map.size().columns
                )
            }
        };
        self.faults.add(written_at, format!("line {line}, column {column} of the map {problem}"));
        pos
    }

    fn title(&mut self, entry: &'a Entry) -> &'a str {
        let (id, longest) = (entry.id(), Book::MAX_TITLE);
        match (entry.text("title"), id.value.trim().len()) {
            (Some(title), _) => self.label(title, "title", longest),
            (None, len) if len > longest => {
                self.faults.add(id.line, format!("an id without a title can be {longest} bytes long, and this has {len}; shorten it, or add a title"));
                ""
            }
            (None, _) => self.label(id, "title", longest),
        }
    }

    fn reward(&mut self, entry: &'a Entry) -> Reward<'a> {
        let mut reward = Reward::default();
        reward.experience = entry.number("experience");
        reward.badge =
            entry.text("badge").map_or("", |badge| self.label(badge, "badge", Book::MAX_BADGE));
        reward
    }

    /// It may be written over several lines, and the client breaks it again to fit.
    fn description(&mut self, entry: Option<&Entry>) -> String {
        let Some(written) = entry.and_then(|entry| entry.text("description")) else {
            return String::new();
        };
        let text = written.value.split_whitespace().collect::<Vec<_>>().join(" ");
        self.label(At { line: written.line, value: &text }, "description", Book::MAX_DESCRIPTION)
            .into()
    }

    fn label<'t>(&mut self, written: At<&'t str>, key: &str, longest: usize) -> &'t str {
        let text = written.value.trim();
        // A character is safe to show exactly if a name may hold it.
        let is_safe = |c: char| {
            let alone = format!("x{c}");
            c != '\t' && Name::new(alone.as_bytes()).is_some_and(|name| name.as_str() == alone)
        };
        if text.len() > longest {
            let advice = if key == "title" { "; a description can say more" } else { "" };
            self.faults.add(
                written.line,
                format!("a {key} can be {longest} bytes long, and this has {}{advice}", text.len()),
            );
        } else if !text.chars().all(is_safe) {
            let lines = if key == "description" { "text" } else { "one line," };
            self.faults
                .add(written.line, format!("a {key} must be {lines} without control characters"));
        }
        text
    }

    fn blame(&mut self, entry: &Entry, what: &str) {
        self.faults.add(entry.id().line, format!("{} {what}", quoted(entry.id().value)));
    }
}
