//! JUnit XML: a suite for each program, and a case for each check.

use super::text;
use crate::rules::Severity;
use crate::verdict::{CheckResult, Status, Verdict};
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use std::time::Duration;

fn case(program: &Verdict, check: &CheckResult) -> TestCase {
    let of_kind = |severity| program.findings_of(check).filter(move |f| f.severity == severity);
    let mut status = match check.status {
        Status::Pass => TestCaseStatus::success(),
        Status::Fail => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Status::NotJudged => TestCaseStatus::skipped(),
    };
    if let Some(first) = of_kind(Severity::Failure).next() {
        status.set_type(&first.rule).set_message(&first.demand);
        status.set_description(of_kind(Severity::Failure).map(text::finding).collect::<String>());
    } else if let Some(reason) = &check.reason {
        status.set_message(format!("not judged: {reason}"));
    }
    let mut case = TestCase::new(&check.name, status);
    case.set_classname(&program.name);
    if of_kind(Severity::Note).next().is_some() {
        case.set_system_out(of_kind(Severity::Note).map(text::finding).collect::<String>());
    }
    case
}

pub(crate) fn junit(programs: &[Verdict]) -> anyhow::Result<String> {
    let mut report = Report::new("nuggets-referee");
    for program in programs {
        let mut suite = TestSuite::new(&program.name);
        suite.set_time(Duration::from_secs_f64(program.seconds));
        suite.add_test_cases(program.checks.iter().map(|check| case(program, check)));
        if let Some(error) = &program.error {
            let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
            status.set_message(error);
            suite.add_test_case(TestCase::new("start", status));
        }
        report.add_test_suite(suite);
    }
    Ok(report.to_string()?)
}
