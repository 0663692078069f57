//! Checks each entry of a book.

use super::fault::Fault;
use super::ids::{Entry, Ids};
use super::order;
use super::source::{BookSource, Number, QuestSource, SpotSource, TaskSource};
use nuggets_core::Name;
use nuggets_core::map::{Map, Pos};
use nuggets_core::quest::{Book, Mission, Place, Quest, Reward, Task};
use toml::Spanned;

pub(super) fn compile(source: &BookSource, map: &Map) -> Result<Vec<u8>, Fault> {
    let whole_file = |cause: String| Fault { span: 0..0, cause };
    if source.quest.is_empty() {
        return Err(whole_file(
            "there is no [[quest]]; to play without quests, use --no-quests".into(),
        ));
    }
    let ids = Ids::collect(source)?;
    let (mut quests, mut tasks) = (Vec::new(), Vec::new());
    for (number, quest) in (0..).zip(&source.quest) {
        quests.push(read_quest(quest, &ids)?);
        for task in &quest.task {
            tasks.push(read_task(task, number, quest, &ids, map)?);
        }
    }
    order::check(&quests, &tasks, &ids)?;
    let mut buffer = vec![0; Book::MAX_BYTES];
    let book =
        Book::write(&quests, &tasks, &mut buffer).map_err(|error| whole_file(error.to_string()))?;
    Ok(book.as_bytes().into())
}

fn read_quest<'a>(source: &'a QuestSource, ids: &Ids<'_>) -> Result<Quest<'a>, Fault> {
    if source.task.is_empty() {
        return Err(Fault::at(&source.id, format!("\"{}\" has no [[quest.task]]", source.id)));
    }
    let mut quest = Quest::default();
    quest.title = label(source.title.as_ref().unwrap_or(&source.id), "title", Book::MAX_TITLE)?;
    quest.needs = ids.needs(&source.needs)?;
    quest.needs_level = number(&source.needs_level, "needs-level", 1, 255)? as u8;
    quest.needs_purse = number(&source.needs_purse, "needs-purse", 0, u16::MAX)?;
    quest.step_budget = number(&source.steps, "steps", 1, u16::MAX)?;
    quest.first_to_finish = source.first_to_finish;
    quest.reward = reward(&source.experience, source.badge.as_ref())?;
    Ok(quest)
}

fn read_task<'a>(
    source: &'a TaskSource,
    quest_number: u8,
    quest: &QuestSource,
    ids: &Ids<'_>,
    map: &Map,
) -> Result<Task<'a>, Fault> {
    let id = &source.id;
    let mut task = Task::default();
    task.title = label(source.title.as_ref().unwrap_or(id), "title", Book::MAX_TITLE)?;
    task.quest = quest_number;
    task.needs = ids.needs(&source.needs)?;
    task.mission = mission(source, map)?;
    task.reward = reward(&source.experience, source.badge.as_ref())?;
    if source.errand && (source.after.is_some() || !source.needs.is_empty()) {
        return Err(Fault::at(
            id,
            format!("\"{id}\" is an errand, so it can't have after or needs"),
        ));
    }
    task.place = match &source.after {
        None if source.errand => Place::Errand,
        None => Place::First,
        Some(after) => {
            let parent = ids.find(after)?;
            let is_in_tree =
                |task: &TaskSource| !task.errand && ids.of(parent).span() == task.id.span();
            match parent {
                Entry::Task(parent) if quest.task.iter().any(is_in_tree) => Place::After(parent),
                _ => {
                    let cause = format!(
                        "after must name a task of \"{}\" that is no errand; to wait for \"{after}\", use needs",
                        quest.id
                    );
                    return Err(Fault::at(after, cause));
                }
            }
        }
    };
    Ok(task)
}

fn mission(source: &TaskSource, map: &Map) -> Result<Mission, Fault> {
    type Counted<'a> = (&'a str, &'a Number, u16, fn(u16) -> Mission);
    let counted: [Counted<'_>; 8] = [
        ("hold", &source.hold, u16::MAX, Mission::Hold),
        ("pick-up", &source.pick_up, 126, Mission::PickUp),
        ("visit-rooms", &source.visit_rooms, u16::MAX, Mission::VisitRooms),
        ("see-players", &source.see_players, 25, Mission::SeePlayers),
        ("swap", &source.swap, u16::MAX, Mission::Swap),
        ("walk-passages", &source.walk_passages, u16::MAX, Mission::WalkPassages),
        ("uncover", &source.uncover, 100, Mission::Uncover),
        ("sprint", &source.sprint, u16::MAX, Mission::Sprint),
    ];
    let mut found = Vec::new();
    for (key, goal, most, mission) in counted.into_iter().filter(|(_, goal, ..)| goal.is_some()) {
        found.push((key, mission(number(goal, key, 1, most)?)));
    }
    if let Some(spot) = &source.visit_room_at {
        found.push(("visit-room-at", Mission::VisitRoomAt(room_spot(spot, map)?)));
    }
    let id = &source.id;
    match found[..] {
        [(_, mission)] => Ok(mission),
        [] if !source.needs.is_empty() => Ok(Mission::Nothing),
        [] => {
            let keys = counted.map(|(key, ..)| key).join(", ");
            Err(Fault::at(
                id,
                format!(
                    "\"{id}\" has nothing to do; give it needs or one of {keys}, visit-room-at"
                ),
            ))
        }
        [(first, _), (second, _), ..] => Err(Fault::at(
            id,
            format!("\"{id}\" has both {first} and {second}, but a task has one mission"),
        )),
    }
}

fn room_spot(spot: &Spanned<SpotSource>, map: &Map) -> Result<Pos, Fault> {
    let SpotSource { line, column } = *spot.get_ref();
    let index = |counted_from_one: i64| {
        u16::try_from(counted_from_one.saturating_sub(1)).unwrap_or(u16::MAX)
    };
    let pos = Pos { row: index(line), column: index(column) };
    let problem = match map.room_at(pos) {
        Some(_) if !map.is_cut_off(pos) => return Ok(pos),
        Some(_) => "is in a room that nobody can walk to".into(),
        None if map.size().contains(pos) => {
            format!("is '{}', not a spot in a room", map.tile(pos).symbol())
        }
        None => {
            format!("is outside its {} lines and {} columns", map.size().rows, map.size().columns)
        }
    };
    Err(Fault::at(spot, format!("line {line}, column {column} of the map {problem}")))
}

/// A number that was left out is 0.
fn number(written: &Number, key: &str, least: u16, most: u16) -> Result<u16, Fault> {
    let Some(written) = written else { return Ok(0) };
    let value =
        u16::try_from(*written.get_ref()).ok().filter(|value| (least..=most).contains(value));
    value.ok_or_else(|| {
        Fault::at(written, format!("{key} must be from {least} to {most}, not {written}"))
    })
}

fn label<'a>(written: &'a Spanned<String>, key: &str, longest: usize) -> Result<&'a str, Fault> {
    let text = written.get_ref().trim();
    // A character is safe to show exactly if a name may hold it.
    let is_safe = |c: char| {
        let alone = format!("x{c}");
        c != '\t' && Name::new(alone.as_bytes()).is_some_and(|name| name.as_str() == alone)
    };
    if text.len() > longest {
        Err(Fault::at(
            written,
            format!("a {key} can be {longest} bytes long, and this has {}", text.len()),
        ))
    } else if !text.chars().all(is_safe) {
        Err(Fault::at(written, format!("a {key} must be one line, without control characters")))
    } else {
        Ok(text)
    }
}

fn reward<'a>(
    experience: &Number,
    badge: Option<&'a Spanned<String>>,
) -> Result<Reward<'a>, Fault> {
    let mut reward = Reward::default();
    reward.experience = number(experience, "experience", 0, u16::MAX)?;
    reward.badge = badge.map_or(Ok(""), |badge| label(badge, "badge", Book::MAX_BADGE))?;
    Ok(reward)
}
