//! Many observations become one finding for each cause. These types are also the JSON report.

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
    pub(crate) checks: Vec<CheckResult>,
    pub(crate) findings: Vec<Finding>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct CheckResult {
    pub(crate) name: String,
    pub(crate) about: String,
    pub(crate) status: Status,
    /// Why some of it wasn't judged.
    pub(crate) reason: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Finding {
    pub(crate) number: usize,
    pub(crate) rule: String,
    pub(crate) severity: Severity,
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

/// What came of running one check.
#[derive(Default)]
pub(crate) struct Run {
    pub(crate) name: String,
    pub(crate) about: String,
    pub(crate) observations: Vec<Observation>,
    pub(crate) stops: Vec<Stop>,
}

/// One cause, and the best of its observations.
struct Root<'a> {
    seen_in: usize,
    observation: &'a Observation,
}

impl Root<'_> {
    /// The check that answers for it.
    fn home(&self, runs: &[Run]) -> usize {
        let home = self.observation.fault.rule.text().home;
        runs.iter().position(|run| run.name == home).unwrap_or(self.seen_in)
    }
}

fn is_explained(observation: &Observation, runs: &[Run]) -> bool {
    let mut all = runs.iter().flat_map(|run| &run.observations).map(|other| &other.fault);
    let fault = &observation.fault;
    // Two must not explain each other away.
    all.any(|other| fault.effect_of.contains(&other.rule) && !other.effect_of.contains(&fault.rule))
}

fn roots(runs: &[Run]) -> Vec<Root<'_>> {
    let mut roots: Vec<Root> = Vec::new();
    for (seen_in, run) in runs.iter().enumerate() {
        for observation in run.observations.iter().filter(|seen| !is_explained(seen, runs)) {
            let key = |seen: &Observation| (seen.fault.rule, seen.fault.cause);
            let rank = |seen: &Observation| (seen.fault.effect_of.len(), seen.length);
            match roots.iter_mut().find(|root| key(root.observation) == key(observation)) {
                Some(root) if rank(observation) < rank(root.observation) => {
                    root.observation = observation;
                    root.seen_in = seen_in;
                }
                Some(_) => {}
                None => roots.push(Root { seen_in, observation }),
            }
        }
    }
    roots
}

/// `allowed` rules give notes. `repeat` is the command that runs one check again.
pub(crate) fn weigh(
    runs: &[Run],
    allowed: &[Rule],
    repeat: impl Fn(&str) -> String,
) -> (Vec<CheckResult>, Vec<Finding>) {
    let severity = |root: &Root| match root.observation.fault.rule {
        rule if allowed.contains(&rule) => Severity::Note,
        rule => rule.text().severity,
    };
    let mut roots = roots(runs);
    roots.sort_by_key(|root| (severity(root), root.home(runs), root.observation.fault.rule));

    let blame = |is_cause: &dyn Fn(Rule, &str) -> bool| {
        let mut faults = roots.iter().map(|root| &root.observation.fault);
        match faults.position(|fault| is_cause(fault.rule, fault.cause)) {
            Some(index) => format!("finding {} is in the way", index + 1),
            None => "another finding is in the way".into(),
        }
    };
    let check = |(index, run): (usize, &Run)| {
        let is_own = |root: &Root| root.home(runs) == index && severity(root) == Severity::Failure;
        let own: Vec<_> = roots.iter().filter(|root| is_own(root)).collect();
        let stopped = run.stops.iter().find_map(|stop| match stop {
            Stop::Broken(rule, cause) => {
                let seen = run.observations.iter().find(|seen| seen.fault.rule == *rule);
                let folded = seen.filter(|seen| is_explained(seen, runs));
                let roots = folded.map_or(&[][..], |seen| seen.fault.effect_of);
                let is_cause = |r: Rule, c: &str| (r, c) == (*rule, *cause) || roots.contains(&r);
                let mut faults = own.iter().map(|root| &root.observation.fault);
                (!faults.any(|fault| is_cause(fault.rule, fault.cause))).then(|| blame(&is_cause))
            }
            Stop::GameOver => Some("the gold ran out too soon, game after game".into()),
            Stop::Unjudged(reason) => Some(reason.clone()),
        });
        let mut all = runs.iter().flat_map(|run| &run.observations);
        let masked = all.find(|seen| {
            let text = seen.fault.rule.text();
            text.home == run.name && text.severity == Severity::Failure && is_explained(seen, runs)
        });
        let masked = if own.is_empty() { masked } else { None };
        let reason =
            stopped.or(masked.map(|seen| blame(&|r, _| seen.fault.effect_of.contains(&r))));
        let status = match reason {
            _ if !own.is_empty() => Status::Fail,
            Some(_) => Status::NotJudged,
            None => Status::Pass,
        };
        CheckResult { name: run.name.clone(), about: run.about.clone(), status, reason }
    };
    let finding = |(index, root): (usize, &Root)| {
        let Observation { fault, exchange, last_output, .. } = root.observation.clone();
        let text = fault.rule.text();
        Finding {
            number: index + 1,
            rule: text.id.into(),
            severity: severity(root),
            check: runs[root.home(runs)].name.clone(),
            demand: text.demand.into(),
            section: text.section.into(),
            detail: fault.detail,
            symptom: fault.symptom,
            picture: fault.picture,
            exchange,
            last_output,
            repeat: repeat(&runs[root.seen_in].name),
        }
    };
    (runs.iter().enumerate().map(check).collect(), roots.iter().enumerate().map(finding).collect())
}
