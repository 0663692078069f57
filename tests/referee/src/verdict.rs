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

#[derive(Serialize, Deserialize)]
pub(crate) struct Verdict {
    pub(crate) name: String,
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
