//! Many programs in one table. It is Markdown too.

use crate::plain;
use crate::rules::Severity;
use crate::verdict::{CheckResult, Role, Status, Verdict};

fn word(check: Option<&CheckResult>) -> &'static str {
    match check {
        Some(check) if check.status == Status::Fail => "FAIL",
        Some(check) if check.status == Status::Pass && check.also_seen.is_empty() => "ok",
        Some(check) if check.status == Status::Pass => "ok+",
        _ => "?",
    }
}

/// Text that Markdown will show as it is.
fn cell(text: &str) -> String {
    let mut cell = String::new();
    for c in plain::escaped(text).chars() {
        match c {
            '<' => cell += "&lt;",
            '>' => cell += "&gt;",
            '&' => cell += "&amp;",
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' => cell.extend(['\\', c]),
            _ => cell.push(c),
        }
    }
    cell
}

/// One table for each role.
pub(crate) fn tables(programs: &[Verdict]) -> String {
    let mut tables = Vec::new();
    for role in [None, Some(Role::Server), Some(Role::Client)] {
        let of_role: Vec<_> = programs.iter().filter(|program| program.role == role).collect();
        if !of_role.is_empty() {
            tables.push(table(&of_role));
        }
    }
    tables.join("\n") + "\n? couldn't be judged; ok+ also showed a failure that counts elsewhere\n"
}

fn table(programs: &[&Verdict]) -> String {
    let mut checks: Vec<&str> = Vec::new();
    for check in programs.iter().flat_map(|program| &program.checks) {
        if !checks.contains(&check.name.as_str()) {
            checks.push(&check.name);
        }
    }
    let titles =
        ["program", "result", "mark", "not judged", "failures", "notes"].iter().chain(&checks);
    let mut rows = vec![titles.map(|title| cell(title)).collect::<Vec<_>>()];
    for program in programs {
        let mut row = vec![cell(&program.name), program.result().into()];
        let points = program.mark.as_ref().map(|mark| mark.points);
        let points =
            points.map(|it| [format!("{}/{}", it.score, it.most), it.undecided.to_string()]);
        row.extend(points.unwrap_or_default());
        row.extend([Severity::Failure, Severity::Note].map(|kind| program.count(kind).to_string()));
        let check = |name| program.checks.iter().find(|check| check.name == name);
        row.extend(checks.iter().map(|name| word(check(*name)).into()));
        rows.push(row);
    }
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let widths: Vec<_> = (0..rows[0].len()).filter_map(width).collect();
    rows.insert(1, widths.iter().map(|width| "-".repeat(*width)).collect());
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).map(|(cell, width)| format!("| {cell:width$} "));
        cells.collect::<String>() + "|\n"
    };
    rows.iter().map(line).collect()
}
