//! Many programs in one table. It is Markdown too.

use crate::plain;
use crate::rules::Severity;
use crate::verdict::{Status, Verdict};

fn word(status: Status) -> &'static str {
    match status {
        Status::Pass => "ok",
        Status::Fail => "FAIL",
        Status::NotJudged => "?",
    }
}

pub(crate) fn table(programs: &[Verdict]) -> String {
    let mut checks: Vec<&str> = Vec::new();
    for check in programs.iter().flat_map(|program| &program.checks) {
        if !checks.contains(&check.name.as_str()) {
            checks.push(&check.name);
        }
    }
    // A report may have been read from a file, so its text is not to be trusted.
    let cell = |text: &str| plain::escaped(text).replace('|', "\\|");
    let titles = ["program", "result", "failures", "notes"].iter().chain(&checks);
    let mut rows = vec![titles.map(|title| cell(title)).collect::<Vec<_>>()];
    for program in programs {
        let result = if program.error.is_some() { "didn't run" } else { word(program.status) };
        let mut row = vec![cell(&program.name), result.into()];
        row.extend([Severity::Failure, Severity::Note].map(|kind| program.count(kind).to_string()));
        let status =
            |name| program.checks.iter().find(|check| check.name == name).map(|c| c.status);
        row.extend(
            checks.iter().map(|name| word(status(*name).unwrap_or(Status::NotJudged)).into()),
        );
        rows.push(row);
    }
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let widths: Vec<_> = (0..rows[0].len()).filter_map(width).collect();
    rows.insert(1, widths.iter().map(|width| "-".repeat(*width)).collect());
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).map(|(cell, width)| format!("| {cell:width$} "));
        cells.collect::<String>() + "|\n"
    };
    rows.iter().map(line).collect::<String>() + "\n? couldn't be judged\n"
}
