//! The keys of a book: what each holds, where it belongs, and what a wrong one was meant to be.

use super::fault::quoted;
use crate::suggest::closest;
use nuggets_core::quest::Mission;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Table {
    Book,
    Quest,
    Task,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Text,
    /// From the first to the second.
    Number(u16, u16),
    Flag,
    Ids,
    Spot,
    Tables,
}

#[derive(Clone, Copy)]
pub(super) struct Key {
    pub(super) name: &'static str,
    pub(super) kind: Kind,
    tables: &'static [Table],
    /// What writers try before they have read the manual.
    guesses: &'static [&'static str],
    pub(super) mission: Option<fn(u16) -> Mission>,
}

const fn key(
    name: &'static str,
    kind: Kind,
    tables: &'static [Table],
    guesses: &'static [&'static str],
) -> Key {
    Key { name, kind, tables, guesses, mission: None }
}

const fn counted(
    name: &'static str,
    most: u16,
    mission: fn(u16) -> Mission,
    guesses: &'static [&'static str],
) -> Key {
    Key { mission: Some(mission), ..key(name, Kind::Number(1, most), TASK, guesses) }
}

const QUEST: &[Table] = &[Table::Quest];
const TASK: &[Table] = &[Table::Task];
const BOTH: &[Table] = &[Table::Quest, Table::Task];
const ANY: u16 = u16::MAX;

pub(super) const KEYS: &[Key] = &[
    key("quest", Kind::Tables, &[Table::Book], &[]),
    key("id", Kind::Text, BOTH, &[]),
    key("title", Kind::Text, BOTH, &["name"]),
    key("description", Kind::Text, BOTH, &["desc", "text", "story", "hint"]),
    key("needs", Kind::Ids, BOTH, &["requires", "prerequisites", "depends", "depends-on"]),
    key("experience", Kind::Number(0, ANY), BOTH, &["xp", "exp", "reward", "points"]),
    key("badge", Kind::Text, BOTH, &[]),
    key("all", Kind::Flag, QUEST, &["all-of", "all-tasks", "require-all"]),
    key("mode", Kind::Text, QUEST, &["modes", "game", "only-in"]),
    key("needs-level", Kind::Number(1, 255), QUEST, &["level", "min-level"]),
    key("needs-purse", Kind::Number(0, ANY), QUEST, &["purse", "needs-gold"]),
    key("steps", Kind::Number(1, ANY), QUEST, &["max-steps", "step-limit", "time-limit", "moves"]),
    key("first-to-finish", Kind::Flag, QUEST, &["race"]),
    key("task", Kind::Tables, QUEST, &[]),
    key("after", Kind::Text, TASK, &["follows", "parent"]),
    key("errand", Kind::Flag, TASK, &[]),
    counted("hold", ANY, Mission::Hold, &["gold", "nuggets"]),
    counted("pick-up", 126, Mission::PickUp, &["piles", "collect"]),
    counted("visit-rooms", ANY, Mission::VisitRooms, &["rooms", "visit"]),
    counted("see-players", 25, Mission::SeePlayers, &["players", "meet", "see"]),
    counted("swap", ANY, Mission::Swap, &[]),
    counted("walk-passages", ANY, Mission::WalkPassages, &["passages", "walk"]),
    counted("uncover", 100, Mission::Uncover, &["explore", "reveal"]),
    counted("sprint", ANY, Mission::Sprint, &["run", "dash"]),
    counted("bank", ANY, Mission::Bank, &["deposit", "banked"]),
    counted("carry", ANY, Mission::Carry, &["load", "haul"]),
    counted("rob", ANY, Mission::Rob, &["steal", "robberies"]),
    Key { mission: Some(|_| Mission::Win), ..key("win", Kind::Flag, TASK, &["victory", "won"]) },
    key("visit-room-at", Kind::Spot, TASK, &["go-to"]),
];

impl Key {
    pub(super) fn named(name: &str) -> Option<Self> {
        KEYS.iter().copied().find(|key| key.name == name)
    }

    /// The key that `typed` is, or most likely stands for. One of `table` wins a tie.
    pub(super) fn meant_by(typed: &str, table: Table) -> Option<Self> {
        let typed = typed.trim().to_lowercase().replace(['_', ' ', '–', '—', '‑'], "-");
        let names = |is_here: bool| {
            KEYS.iter().filter(move |key| key.is_in(table) == is_here).map(|key| key.name)
        };
        let guessed = KEYS.iter().copied().find(|key| key.guesses.contains(&&*typed));
        guessed.or_else(|| Self::named(closest(&typed, names(true).chain(names(false)))?))
    }

    pub(super) fn is_in(self, table: Table) -> bool {
        self.tables.contains(&table)
    }
}

/// What to say of a key that `table` doesn't have.
pub(super) fn advice(typed: &str, table: Table) -> String {
    let Some(key) = Key::meant_by(typed, table) else {
        let here = KEYS.iter().filter(|key| key.is_in(table) && key.kind != Kind::Tables);
        let names: Vec<_> = here.map(|key| key.name).collect();
        return match table {
            Table::Book => format!("unknown key {}; a book is a list of [[quest]]", quoted(typed)),
            _ => format!("unknown key {}; the keys here are {}", quoted(typed), names.join(", ")),
        };
    };
    let name = key.name;
    let place = match table {
        _ if key.is_in(table) => {
            return format!("unknown key {}; did you mean \"{name}\"?", quoted(typed));
        }
        _ if name == "task" => "is written [[quest.task]], under the [[quest]] that it is part of",
        _ if name == "quest" => "is written [[quest]], on a line of its own",
        Table::Quest if name == "after" => {
            "belongs to a task; for a quest to wait for another, write needs = [\"its-id\"]"
        }
        Table::Task => {
            "belongs to the quest; move it up, between [[quest]] and its first [[quest.task]]"
        }
        Table::Book if key.is_in(Table::Quest) => {
            "belongs to a quest; put it under a [[quest]] line"
        }
        _ => "belongs to a task; put it under a [[quest.task]] line, with an id for that task",
    };
    if typed == name {
        format!("\"{name}\" {place}")
    } else {
        format!("unknown key {}; did you mean \"{name}\"? That {place}", quoted(typed))
    }
}
