//! Turns a quest book's TOML into the compiled form that the core plays.

mod bounds;
mod compile;
mod fault;
mod ids;
mod keys;
mod order;
mod outline;
mod source;
mod syntax;
#[cfg(test)]
mod tests;
mod value;
mod warnings;

use crate::report::{Report, Severity, count};
use anyhow::Result;
use compile::Plan;
use fault::{At, Faults};
use ids::Ids;
use nuggets_core::Rules;
use nuggets_core::map::Map;
use nuggets_core::quest::Mission;
use nuggets_desktop::{ErrorList, files, printable};
use std::path::Path;

/// Compiles the quest book in `file` for `map`, into bytes for
/// [`Book::from_bytes`](nuggets_core::quest::Book::from_bytes).
///
/// ```
/// let map = nuggets_map_tools::load_map("mine".as_ref(), 0)?;
/// let book = b"[[quest]]\nid = \"rich\"\nexperience = 1,000\ntask = [{ id = \"save\", hold = 99 }]";
/// let error = nuggets_map_tools::compile_quests("book.toml", book, &map).unwrap_err().to_string();
/// assert!(error.starts_with("book.toml:3: ") && error.ends_with("write experience = 1000"));
/// # Ok::<(), anyhow::Error>(())
/// ```
///
/// # Errors
/// An [`ErrorList`] of up to 20, if the book is faulty. Each starts with the file and the line.
pub fn compile_quests(file_name: &str, file: &[u8], map: &Map) -> Result<Vec<u8>> {
    let compiled = compile(file, Some(map), |_, bytes| bytes);
    Ok(compiled.map_err(|faults| ErrorList(located(file_name, &faults)))?)
}

/// Reads and compiles a book for a game. With it come lines for the log, which warn of what can't
/// be done on this map by these rules.
///
/// # Errors
/// If the file can't be read, or an [`ErrorList`] if the book is faulty.
pub fn load_book(path: &Path, map: &Map, rules: &Rules) -> Result<(Vec<u8>, Vec<String>)> {
    let name = path.display().to_string();
    let compiled = compile(&files::read(path)?, Some(map), |plan, bytes| {
        let warnings = warnings::warnings(plan, Some(map), rules);
        (bytes, located(&format!("warning: {name}"), &warnings))
    });
    Ok(compiled.map_err(|faults| ErrorList(located(&name, &faults)))?)
}

/// Whether some line is, or tries to be, the header of a quest or a task.
pub(crate) fn looks_like_a_book(file: &[u8]) -> bool {
    syntax::decode(file).lines().any(|line| syntax::header(line).is_some())
}

/// Checks a book on a named map or on any.
pub(crate) fn check_book(
    name: &str,
    file: &[u8],
    map: Option<(&str, &Map)>,
    rules: &Rules,
) -> Report {
    let (mut report, on) = (Report::new(name), map.map(|(_, map)| map));
    let compiled = compile(file, on, |plan, _| {
        report.drawing = outline::outline(plan).iter().map(|line| printable(line)).collect();
        let tasks = plan.ids.quests.iter().map(|quest| quest.parts.len()).sum();
        let names_a_spot =
            plan.tasks.iter().any(|task| matches!(task.mission, Mission::VisitRoomAt(_)));
        let place = match map {
            Some((map, _)) => format!(", on {map}"),
            None if names_a_spot => "; name its map too, to check visit-room-at".into(),
            None => ", on any map".into(),
        };
        report.measures =
            Some(format!("{}, {}{place}", count(plan.quests.len(), "quest"), count(tasks, "task")));
        warnings::warnings(plan, on, rules)
    });
    let (severity, faults) = match compiled {
        Ok(warnings) => (Severity::Warning, warnings),
        Err(faults) => (Severity::Error, faults),
    };
    for At { line, value: cause } in faults {
        report.add(severity, Some((line as u32, None)), printable(&cause));
    }
    report
}

/// Gives a sound book to `then`, with its compiled form.
fn compile<T>(
    file: &[u8],
    map: Option<&Map>,
    then: impl FnOnce(&Plan<'_>, Vec<u8>) -> T,
) -> Result<T, Vec<At<String>>> {
    let only = |line, cause: &str| vec![At { line, value: cause.into() }];
    let text = syntax::decode(file);
    if str::from_utf8(file).is_err()
        && let Some(line) = text.lines().position(|line| line.contains(char::REPLACEMENT_CHARACTER))
    {
        return Err(only(line + 1, "this is not UTF-8 text; save the file as UTF-8"));
    }
    let mut faults = Faults::default();
    let quests = match syntax::line_past_the_limit(&text) {
        Some(line) => {
            let most = syntax::MOST_TOKENS;
            faults.add(line, format!("a book has at most {most} words, texts and signs"));
            Vec::new()
        }
        None => source::read(&text, &mut faults).unwrap_or_default(),
    };
    if quests.is_empty() && faults.is_empty() {
        return Err(only(1, "there is no [[quest]]; to play without quests, use --no-quests"));
    }
    if quests.is_empty() && !looks_like_a_book(file) && !text.trim_start().starts_with("quest") {
        let is_map = Box::<Map>::default().load(file).is_ok();
        let what = if is_map {
            "a map, not a quest book"
        } else {
            "not a quest book: it has no [[quest]] line"
        };
        return Err(only(1, &format!("this is {what}")));
    }
    if let Some(ids) = Ids::collect(&quests, &mut faults) {
        let plan = Plan::new(ids, map, &mut faults);
        // Only if all else is sound: a lost or misread `needs` would make the order look wrong.
        if faults.is_empty() {
            plan.check_order(&mut faults);
        }
        if faults.is_empty()
            && let Some(bytes) = plan.write(&mut faults)
        {
            return Ok(then(&plan, bytes));
        }
    }
    Err(faults.in_order())
}

fn located(file_name: &str, faults: &[At<String>]) -> Vec<String> {
    faults
        .iter()
        .map(|At { line, value }| format!("{file_name}:{line}: {}", printable(value)))
        .collect()
}
