//! CSV: a row for each program, and a column for each part and line of the rubric.

use crate::rules::Severity;
use crate::verdict::Verdict;

/// A spreadsheet would take text that starts like this for a formula.
fn cell(text: &str) -> String {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula { format!("'{text}") } else { text.into() }
}

/// Each with its title.
fn scores(program: &Verdict) -> Vec<(String, f64)> {
    let (Some(mark), Some(role)) = (&program.mark, program.role) else { return Vec::new() };
    let parts =
        mark.parts().into_iter().map(|(part, points)| (format!("{} {part}", role.name()), points));
    let lines =
        mark.lines.iter().map(|line| (format!("{}: {}", role.name(), line.name), line.points));
    parts.chain(lines).map(|(title, points)| (title, points.score)).collect()
}

pub(crate) fn csv(programs: &[Verdict]) -> anyhow::Result<String> {
    let mut columns: Vec<String> = Vec::new();
    for (title, _) in programs.iter().flat_map(scores) {
        if !columns.contains(&title) {
            columns.push(title);
        }
    }
    let mut writer = csv::Writer::from_writer(Vec::new());
    let first = ["team", "program", "result", "failures", "score", "not judged", "out of"];
    writer.write_record(
        first.into_iter().chain(columns.iter().map(String::as_str)).chain(["to decide"]),
    )?;
    for program in programs {
        let role = program.role.map_or("", |role| role.name());
        let mut row = vec![cell(&program.name), role.into(), program.result().into()];
        row.push(program.count(Severity::Failure).to_string());
        let points =
            program.mark.as_ref().map(|it| [it.points.score, it.points.undecided, it.points.most]);
        row.extend(points.map(|points| points.map(|it| it.to_string())).unwrap_or_default());
        let scores = scores(program);
        let score = |title| scores.iter().find(|(other, _)| other == title);
        row.extend(
            columns.iter().map(|title| score(title).map_or(String::new(), |it| it.1.to_string())),
        );
        let open =
            program.mark.iter().flat_map(|mark| &mark.lines).filter(|it| it.points.undecided > 0.0);
        let open: Vec<_> =
            open.map(|line| format!("{} ({})", line.name, line.points.undecided)).collect();
        row.push(cell(&open.join(", ")));
        writer.write_record(row)?;
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}
