//! Gradescope's `results.json` for one team: a test for each line of the rubric.

use super::text;
use crate::verdict::{MarkLine, Points, Verdict};
use serde_json::{Value, json};

fn test(program: &Verdict, line: &MarkLine) -> Value {
    let Points { score, undecided, most } = line.points;
    let mut name = format!("{}: {}", program.role.map_or("", |role| role.name()), line.name);
    if undecided > 0.0 {
        name += &format!(" ({undecided} not judged)");
    }
    let tags = Vec::from_iter(Some(&line.part).filter(|part| !part.is_empty()));
    json!({ "name": name, "score": score, "max_score": most, "output": line.remarks.join("\n"), "tags": tags })
}

pub(crate) fn gradescope(programs: &[&Verdict]) -> String {
    let marks = programs.iter().filter_map(|program| Some((*program, program.mark.as_ref()?)));
    let tests = marks
        .clone()
        .flat_map(|(program, mark)| mark.lines.iter().map(move |it| test(program, it)));
    let total = Points::sum(marks.map(|(_, mark)| mark.points));
    let results = json!({
        "score": total.score,
        "execution_time": programs.iter().map(|program| program.seconds).sum::<f64>().ceil() as u64,
        "output": text::team(programs),
        // Otherwise Gradescope renders the output, with what the program printed, as HTML.
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "extra_data": { "not_judged": total.undecided, "out_of": total.most },
        "tests": tests.collect::<Vec<_>>(),
    });
    format!("{results:#}\n")
}
