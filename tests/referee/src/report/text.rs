//! The report that a student reads.

use crate::plain;
use crate::rules::{Rule, Severity};
use crate::verdict::{Finding, Points, Status, Verdict};

const WIDTH: usize = 96;

fn wrapped(text: &str, indent: &str) -> String {
    let options = textwrap::Options::new(WIDTH).initial_indent(indent).subsequent_indent(indent);
    let options = options.break_words(false).word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(text, options) + "\n"
}

fn block(title: &str, lines: &[String]) -> String {
    match lines {
        [] => String::new(),
        _ => format!("\n{title}{}", textwrap::indent(&(lines.join("\n") + "\n"), "     ")),
    }
}

fn severity_word(severity: Severity) -> &'static str {
    if severity == Severity::Failure { "FAIL" } else { "note" }
}

pub(super) fn finding(finding: &Finding) -> String {
    let Finding { number, rule, demand, section, repeat, .. } = finding;
    let mut text = format!("{number}. {} {rule}\n", severity_word(finding.severity));
    text += &wrapped(&format!("{demand} (REQUIREMENTS.md: {section})"), "   ");
    text += &wrapped(&finding.detail, "   ");
    if finding.severity == Severity::Failure {
        text += &block("", &finding.picture);
        text += &block("   The exchange:\n", &finding.exchange);
        text += &block("   Its last output:\n", &finding.last_output);
        text += "\n";
    }
    text + &format!("   To repeat: {repeat}\n")
}

pub(crate) fn text(verdict: &Verdict) -> String {
    let name = &verdict.name;
    if let Some(error) = &verdict.error {
        return format!(
            "{name}: NOT JUDGED\n{}\n\n",
            textwrap::indent(&plain::paragraph(error), "   ")
        );
    }
    let mut text: String = verdict.findings.iter().map(|found| finding(found) + "\n").collect();
    let width = verdict.checks.iter().map(|check| check.name.len()).max().unwrap_or(0);
    for check in &verdict.checks {
        let status = match check.status {
            Status::Pass if check.also_seen.is_empty() => "pass",
            Status::Pass => "pass*",
            Status::Fail => "FAIL",
            Status::NotJudged => "not judged",
        };
        let numbers: Vec<_> = verdict.findings_of(check).map(|f| f.number.to_string()).collect();
        text += &format!("  {status:10}  {:width$}  {}", check.name, check.about);
        if !numbers.is_empty() {
            text += &format!(" (see {})", numbers.join(", "));
        }
        text += "\n";
        if check.status == Status::Pass && !check.also_seen.is_empty() {
            let numbers: Vec<_> = check.also_seen.iter().map(usize::to_string).collect();
            let line = format!("* shown here too, but counted elsewhere: {}\n", numbers.join(", "));
            text += &textwrap::indent(&line, &" ".repeat(width + 18));
        }
        if let Some(reason) = &check.reason {
            let reason = format!(
                "{}{reason}\n",
                if check.status == Status::Fail { "in part not judged: " } else { "" }
            );
            text += &textwrap::indent(&reason, &" ".repeat(width + 18));
        }
    }
    let how_many = |status| verdict.checks.iter().filter(|check| check.status == status).count();
    let result = match verdict.status {
        Status::Pass => "PASS",
        Status::Fail => "FAIL",
        Status::NotJudged => "NOT JUDGED IN FULL",
    };
    let (failures, notes) = (verdict.count(Severity::Failure), verdict.count(Severity::Note));
    text += &format!(
        "\n{name}: {result}, with {} and {}. ",
        plain::count(failures, "failure"),
        plain::count(notes, "note")
    );
    text += &format!(
        "{} of {} passed",
        how_many(Status::Pass),
        plain::count(verdict.checks.len(), "check")
    );
    if how_many(Status::NotJudged) > 0 {
        text += &format!(", and {} couldn't be judged", how_many(Status::NotJudged));
    }
    text + &format!(" ({} s).\n\n", verdict.seconds)
}

fn points(points: Points) -> String {
    let Points { score, undecided, most } = points;
    let open =
        if undecided > 0.0 { format!(", with {undecided} not judged") } else { String::new() };
    format!("{score} of {most}{open}")
}

pub(crate) fn mark(verdict: &Verdict) -> String {
    let Some(mark) = &verdict.mark else { return String::new() };
    let mut text = format!("Mark: {}\n", points(mark.points));
    for (part, sum) in mark.parts() {
        text += &format!("  {part}: {}\n", points(sum));
    }
    text += "\n";
    for line in &mark.lines {
        text += &format!("  {}: {}\n", line.name, points(line.points));
        text.extend(line.remarks.iter().map(|remark| wrapped(remark, "      ")));
    }
    text + "\n"
}

/// The name, and then the mark and the findings of each of the team's programs.
pub(crate) fn team(programs: &[&Verdict]) -> String {
    let mut report = format!("Nuggets: {}\n\n", programs[0].name);
    for program in programs {
        let role = program.role.map_or("program", |role| role.name());
        report += &format!("== The {role} ==\n\n{}{}", mark(program), text(program));
    }
    report
}

pub(crate) fn rules() -> String {
    let rule = |rule: &Rule| {
        let text = rule.text();
        let demand = wrapped(&format!("{} ({})", text.demand, text.section), "     ");
        format!("{} {}\n{demand}", severity_word(text.severity), text.id)
    };
    Rule::ALL.iter().map(rule).collect()
}
