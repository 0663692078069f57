//! One broken rule, with its evidence.

use crate::plain;
use crate::rules::Rule;
use crate::trust::Belief;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Symptom {
    /// A signal killed it.
    Crash,
    /// It lives, but no longer reads its messages.
    Hang,
    /// It reads its messages, and didn't answer this one.
    Silence,
    /// It ended by itself.
    Exit,
}

#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub(crate) rule: Rule,
    pub(crate) detail: String,
    /// Faults of one rule are one finding, unless this differs.
    pub(crate) cause: &'static str,
    /// Or this: the place in the program that valgrind names.
    pub(crate) site: String,
    /// It counts only if no other fault has shaken these.
    pub(crate) rests_on: Vec<Belief>,
    /// A belief that it shakes, beyond those that its rule does.
    pub(crate) also_shakes: Option<Belief>,
    /// The rule holds in the main, and is broken only in a corner case.
    pub(crate) is_slight: bool,
    pub(crate) symptom: Option<Symptom>,
    pub(crate) picture: Vec<String>,
}

impl Fault {
    pub(crate) fn new(rule: Rule, detail: impl Into<String>) -> Self {
        Self {
            rule,
            detail: detail.into(),
            cause: "",
            site: String::new(),
            rests_on: Vec::new(),
            also_shakes: None,
            is_slight: false,
            symptom: None,
            picture: Vec::new(),
        }
    }

    pub(crate) fn has_same_cause(&self, other: &Self) -> bool {
        (self.rule, self.cause, &self.site) == (other.rule, other.cause, &other.site)
    }

    /// Whether it says all that `other` would.
    pub(crate) fn covers(&self, other: &Self) -> bool {
        self.has_same_cause(other)
            && (other.also_shakes.is_none() || other.also_shakes == self.also_shakes)
            && (other.is_slight || !self.is_slight)
            && self.rests_on.iter().all(|belief| other.rests_on.contains(belief))
    }

    pub(crate) fn shakes(&self, belief: Belief) -> bool {
        belief.is_shaken_by(self.rule, self.is_slight) || self.also_shakes == Some(belief)
    }

    pub(crate) fn caused_by(self, cause: &'static str) -> Self {
        Self { cause, ..self }
    }

    pub(crate) fn resting_on(mut self, beliefs: &[Belief]) -> Self {
        self.rests_on.extend(beliefs);
        self
    }

    pub(crate) fn slight_if(self, is_slight: bool) -> Self {
        Self { is_slight, ..self }
    }

    pub(crate) fn showing(self, picture: Vec<String>) -> Self {
        Self { picture, ..self }
    }

    pub(crate) fn with_symptom(self, symptom: Symptom) -> Self {
        Self { symptom: Some(symptom), ..self }
    }
}

/// A fault, and how it came to be seen.
#[derive(Clone, Debug)]
pub(crate) struct Observation {
    pub(crate) fault: Fault,
    pub(crate) exchange: Vec<String>,
    /// How many messages and keys the program had been given.
    pub(crate) length: usize,
    pub(crate) last_output: Vec<String>,
}

/// Why a scenario went no further.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Stop {
    /// This has been recorded, and there is no following the program after it.
    Broken(Rule, &'static str),
    /// The gold ran out by chance, with things still to try.
    GameOver,
    Unjudged(String),
}

pub(crate) type Outcome<T = ()> = Result<T, Stop>;

impl From<Rule> for Stop {
    fn from(rule: Rule) -> Self {
        Self::Broken(rule, "")
    }
}

impl From<std::io::Error> for Stop {
    fn from(error: std::io::Error) -> Self {
        Self::Unjudged(format!("the referee itself failed: {error}"))
    }
}

/// The latest of everything that passed, for `--keep`.
#[derive(Default)]
pub(crate) struct Transcript {
    lines: VecDeque<String>,
    bytes: usize,
    dropped: usize,
}

impl Transcript {
    const MOST_BYTES: usize = 4 << 20;

    pub(crate) fn push(&mut self, line: String) {
        self.bytes += line.len();
        self.lines.push_back(line);
        while self.bytes > Self::MOST_BYTES {
            self.bytes -= self.lines.pop_front().map_or(0, |line| line.len());
            self.dropped += 1;
        }
    }

    pub(crate) fn append(&mut self, later: Self) {
        self.dropped += later.dropped;
        later.lines.into_iter().for_each(|line| self.push(line));
    }

    pub(crate) fn text(&self) -> String {
        let dropped = format!("({} before these are left out)", plain::count(self.dropped, "item"));
        let lines = (self.dropped > 0).then_some(&dropped).into_iter().chain(&self.lines);
        lines.map(|line| format!("{line}\n")).collect()
    }
}
