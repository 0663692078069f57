//! What is said of a program in the end. These types are also the JSON report.

use crate::finding::{Observation, Stop, Symptom};
use crate::rules::{Rule, Severity};
use serde::{Deserialize, Serialize};

pub(crate) const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
pub(crate) struct Report {
    pub(crate) format: u32,
    pub(crate) programs: Vec<Verdict>,
}

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Status {
    Pass,
    NotJudged,
    Fail,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Role {
    Server,
    Client,
}

impl Role {
    pub(crate) fn name(self) -> &'static str {
        if self == Self::Server { "server" } else { "client" }
    }

    pub(crate) fn is_bound_by(self, rule: Rule) -> bool {
        rule < Rule::Seed || (rule < Rule::Join) == (self == Self::Server)
    }
}

/// The fields with defaults are missing from reports that an earlier release saved.
#[derive(Serialize, Deserialize)]
pub(crate) struct Verdict {
    pub(crate) name: String,
    #[serde(default)]
    pub(crate) role: Option<Role>,
    pub(crate) command: String,
    pub(crate) status: Status,
    /// Why it couldn't be run at all.
    pub(crate) error: Option<String>,
    pub(crate) seconds: f64,
    /// Whether a player could join and move.
    #[serde(default)]
    pub(crate) can_play: bool,
    pub(crate) checks: Vec<CheckResult>,
    #[serde(default)]
    pub(crate) rules: Vec<RuleResult>,
    pub(crate) findings: Vec<Finding>,
    #[serde(default)]
    pub(crate) mark: Option<Mark>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Points {
    pub(crate) score: f64,
    /// Neither earned nor lost, but left for a person.
    #[serde(rename = "not_judged")]
    pub(crate) undecided: f64,
    #[serde(rename = "out_of")]
    pub(crate) most: f64,
}

impl Points {
    /// To hundredths.
    pub(crate) fn round(number: f64) -> f64 {
        (number * 100.0).round() / 100.0
    }

    pub(crate) fn sum(all: impl IntoIterator<Item = Self>) -> Self {
        all.into_iter().fold(Self::default(), |sum, it| Self {
            score: Self::round(sum.score + it.score),
            undecided: Self::round(sum.undecided + it.undecided),
            most: Self::round(sum.most + it.most),
        })
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Mark {
    #[serde(flatten)]
    pub(crate) points: Points,
    pub(crate) lines: Vec<MarkLine>,
}

impl Mark {
    /// The sum of each part, in the rubric's order.
    pub(crate) fn parts(&self) -> Vec<(&str, Points)> {
        let mut parts: Vec<(&str, Points)> = Vec::new();
        for line in self.lines.iter().filter(|line| !line.part.is_empty()) {
            match parts.iter_mut().find(|(part, _)| *part == line.part) {
                Some((_, sum)) => *sum = Points::sum([*sum, line.points]),
                None => parts.push((&line.part, line.points)),
            }
        }
        parts
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct MarkLine {
    pub(crate) name: String,
    pub(crate) part: String,
    #[serde(flatten)]
    pub(crate) points: Points,
    /// Why points were lost, or not judged.
    pub(crate) remarks: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct CheckResult {
    pub(crate) name: String,
    pub(crate) about: String,
    pub(crate) status: Status,
    /// Why some of it wasn't judged.
    pub(crate) reason: Option<String>,
    /// The numbers of the failures that showed in it, but count under another check.
    #[serde(default)]
    pub(crate) also_seen: Vec<usize>,
}

/// A rule that the checks set out to judge, or that was broken. That of a note can fail too.
#[derive(Serialize, Deserialize)]
pub(crate) struct RuleResult {
    pub(crate) rule: String,
    pub(crate) status: Status,
    /// Why it wasn't judged.
    pub(crate) reason: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Finding {
    pub(crate) number: usize,
    pub(crate) rule: String,
    pub(crate) severity: Severity,
    /// Whether the rule was broken only in corner cases.
    #[serde(default)]
    pub(crate) slight: bool,
    pub(crate) check: String,
    pub(crate) demand: String,
    pub(crate) section: String,
    pub(crate) detail: String,
    pub(crate) symptom: Option<Symptom>,
    pub(crate) picture: Vec<String>,
    pub(crate) exchange: Vec<String>,
    pub(crate) last_output: Vec<String>,
    pub(crate) repeat: String,
}

impl Verdict {
    /// In a word or two, for a table.
    pub(crate) fn result(&self) -> &'static str {
        let has_only_build = matches!(&self.checks[..], [only] if only.name == "build");
        match self.status {
            _ if self.error.is_some() => "didn't run",
            _ if has_only_build => "didn't build",
            Status::Pass => "ok",
            Status::Fail if self.role.is_some() && !self.can_play => "can't play",
            Status::Fail => "FAIL",
            Status::NotJudged => "?",
        }
    }

    pub(crate) fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }

    pub(crate) fn findings_of(&self, check: &CheckResult) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| finding.check == check.name)
    }
}

/// What came of one scenario.
#[derive(Default)]
pub(crate) struct Run {
    pub(crate) check: String,
    pub(crate) about: &'static str,
    /// What it vouches for, unless it was stopped.
    pub(crate) rules: &'static [Rule],
    pub(crate) observations: Vec<Observation>,
    pub(crate) stop: Option<Stop>,
    /// Rules that it can't vouch for, though it went on.
    pub(crate) gaps: Vec<(Rule, Stop)>,
}
