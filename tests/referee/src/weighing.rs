//! Turns many observations into one finding for each cause, and says what is left unjudged.

use crate::finding::{Fault, Observation, Stop};
use crate::rules::{Rule, Severity};
use crate::trust::Belief;
use crate::verdict::{CheckResult, Finding, RuleResult, Run, Status};

/// One cause, and the best of its observations.
struct Root<'a> {
    seen_in: &'a str,
    observation: &'a Observation,
}

/// One slip can make valgrind complain of dozens of places.
const MOST_SITES: usize = 5;

pub(crate) struct Weighing<'a> {
    runs: &'a [Run],
    /// These give notes.
    allowed: &'a [Rule],
    /// Each belief that is shaken, and by what.
    shaken: Vec<(Belief, &'a Fault)>,
    /// In the order of the findings.
    roots: Vec<Root<'a>>,
}

impl<'a> Weighing<'a> {
    pub(crate) fn new(runs: &'a [Run], allowed: &'a [Rule]) -> Self {
        let mut weighing = Self { runs, allowed, shaken: Vec::new(), roots: Vec::new() };
        for &belief in Belief::ALL {
            let mut faults = runs.iter().flat_map(|run| &run.observations).map(|seen| &seen.fault);
            let shaker = faults.find(|fault| fault.shakes(belief) && weighing.stands(fault));
            weighing.shaken.extend(shaker.map(|fault| (belief, fault)));
        }
        let mut roots = weighing.find_roots();
        roots.sort_by_key(|root| {
            let home = runs.iter().position(|run| run.check == weighing.home(root));
            (weighing.severity(root), home, root.observation.fault.rule)
        });
        Self { roots, ..weighing }
    }

    /// The beliefs that it rests on and that are shaken.
    fn lost_beliefs(&self, fault: &Fault) -> impl Iterator<Item = &(Belief, &'a Fault)> {
        self.shaken.iter().filter(|(belief, _)| fault.rests_on.contains(belief))
    }

    fn stands(&self, fault: &Fault) -> bool {
        self.lost_beliefs(fault).next().is_none()
    }

    fn find_roots(&self) -> Vec<Root<'a>> {
        // The gravest, then the surest, then the shortest.
        let rank = |it: &Observation| (it.fault.is_slight, it.fault.rests_on.len(), it.length);
        let mut roots: Vec<Root> = Vec::new();
        for run in self.runs {
            for observation in run.observations.iter().filter(|seen| self.stands(&seen.fault)) {
                let new = Root { seen_in: &run.check, observation };
                let is_same =
                    |old: &&mut Root| old.observation.fault.has_same_cause(&observation.fault);
                let fault = &observation.fault;
                let of_its_rule =
                    roots.iter().filter(|old| old.observation.fault.rule == fault.rule);
                let has_room = fault.site.is_empty() || of_its_rule.count() < MOST_SITES;
                match roots.iter_mut().find(is_same) {
                    Some(old) if rank(observation) < rank(old.observation) => *old = new,
                    None if has_room => roots.push(new),
                    _ => {}
                }
            }
        }
        roots
    }

    /// The check that answers for it.
    fn home(&self, root: &Root<'a>) -> &'a str {
        let home = root.observation.fault.rule.text().home;
        if self.runs.iter().any(|run| run.check == home) { home } else { root.seen_in }
    }

    fn severity(&self, root: &Root) -> Severity {
        let rule = root.observation.fault.rule;
        if self.allowed.contains(&rule) { Severity::Note } else { rule.text().severity }
    }

    fn number(&self, is_it: impl Fn(&Fault) -> bool) -> Option<usize> {
        self.roots.iter().position(|root| is_it(&root.observation.fault)).map(|index| index + 1)
    }

    fn is_broken(&self, rule: Rule) -> bool {
        self.number(|fault| fault.rule == rule).is_some()
    }

    /// Names the finding that is really in the way, if the stop is only an effect of one.
    fn explain(&self, run: &Run, stop: &Stop) -> String {
        let (rule, cause) = match stop {
            Stop::Broken(rule, cause) => (*rule, *cause),
            Stop::GameOver => return "the gold ran out too soon, game after game".into(),
            Stop::Unjudged(reason) => return reason.clone(),
        };
        let behind_it = || {
            let seen = run.observations.iter().rfind(|seen| seen.fault.rule == rule)?;
            let (_, shaker) = self.lost_beliefs(&seen.fault).next()?;
            self.number(|fault| fault.has_same_cause(shaker))
        };
        let number = self.number(|fault| (fault.rule, fault.cause) == (rule, cause));
        match number.or_else(behind_it).or_else(|| self.number(|fault| fault.rule == rule)) {
            Some(number) => format!("finding {number} is in the way"),
            None => "another finding is in the way".into(),
        }
    }

    /// Why this run can't vouch for one of its rules, if it can't.
    fn obstacle(&self, run: &Run, rule: Rule) -> Option<String> {
        if self.is_broken(rule) {
            return None;
        }
        match &run.stop {
            // It has shown what malformed messages do, and that was no death of this kind.
            Some(Stop::Broken(by, _)) if rule.is_death() && run.rules.contains(by) => {}
            Some(stop) => return Some(self.explain(run, stop)),
            None => {}
        }
        if let Some((_, why)) = run.gaps.iter().find(|(other, _)| *other == rule) {
            return Some(self.explain(run, why));
        }
        let faults = run.observations.iter().map(|seen| &seen.fault);
        for fault in faults.filter(|fault| fault.rule == rule) {
            if self.lost_beliefs(fault).all(|(belief, _)| !belief.is_dispensable()) {
                return Some(self.explain(run, &Stop::Broken(rule, fault.cause)));
            }
        }
        None
    }

    /// Why this run leaves some of its check unjudged, if it does.
    fn shortfall(&self, run: &Run) -> Option<String> {
        if let Some(Stop::Unjudged(reason)) = &run.stop {
            return Some(reason.clone());
        }
        let mut required = run.rules.iter().filter(|it| it.text().severity == Severity::Failure);
        required.find_map(|rule| self.obstacle(run, *rule))
    }

    pub(crate) fn checks(&self) -> Vec<CheckResult> {
        self.runs.chunk_by(|a, b| a.check == b.check).map(|runs| self.check(runs)).collect()
    }

    fn check(&self, runs: &[Run]) -> CheckResult {
        let name = runs[0].check.clone();
        let (mut has_failed, mut also_seen) = (false, Vec::new());
        for (root, number) in self.roots.iter().zip(1..) {
            let mut faults = runs.iter().flat_map(|run| &run.observations).map(|seen| &seen.fault);
            if self.severity(root) != Severity::Failure {
                continue;
            } else if self.home(root) == name {
                has_failed = true;
            } else if faults.any(|it| it.has_same_cause(&root.observation.fault) && self.stands(it))
            {
                also_seen.push(number);
            }
        }
        let reason = runs.iter().find_map(|run| self.shortfall(run));
        let status = match reason {
            _ if has_failed => Status::Fail,
            Some(_) => Status::NotJudged,
            None => Status::Pass,
        };
        CheckResult { name, about: runs[0].about.into(), status, reason, also_seen }
    }

    pub(crate) fn rules(&self) -> Vec<RuleResult> {
        let result = |&rule: &Rule| {
            let runs: Vec<_> = self.runs.iter().filter(|run| run.rules.contains(&rule)).collect();
            let reason = runs.iter().find_map(|run| self.obstacle(run, rule));
            let status = match reason {
                _ if self.is_broken(rule) && self.allowed.contains(&rule) => Status::Pass,
                _ if self.is_broken(rule) => Status::Fail,
                _ if runs.is_empty() => return None,
                Some(_) => Status::NotJudged,
                None => Status::Pass,
            };
            Some(RuleResult { rule: rule.text().id.into(), status, reason })
        };
        Rule::ALL.iter().filter_map(result).collect()
    }

    /// `repeat` gives the command that runs one check again.
    pub(crate) fn findings(&self, repeat: impl Fn(&str) -> String) -> Vec<Finding> {
        let finding = |(root, number): (&Root<'a>, usize)| {
            let Observation { fault, exchange, last_output, .. } = root.observation.clone();
            let text = fault.rule.text();
            Finding {
                number,
                rule: text.id.into(),
                severity: self.severity(root),
                slight: fault.is_slight,
                check: self.home(root).into(),
                demand: text.demand.into(),
                section: text.section.into(),
                detail: fault.detail,
                symptom: fault.symptom,
                picture: fault.picture,
                exchange,
                last_output,
                repeat: repeat(root.seen_in),
            }
        };
        self.roots.iter().zip(1..).map(finding).collect()
    }
}
