//! What each rule is worth, and the mark that a verdict earns by that.

use crate::plain::quoted;
use crate::rules::{Rule, Severity};
use crate::verdict::{Mark, MarkLine, Points, Role, Status, Verdict};
use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;

pub(crate) const COURSE: &str = include_str!("../rubric.toml");
/// Weighted like a rule: a player can join and move.
const PLAYABLE: &str = "playable";
const LARGEST_FILE: u64 = 1 << 20;
const LARGEST_NUMBER: f64 = 10_000.0;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Rubric {
    /// The share that a rule earns if it is broken only slightly.
    #[serde(default)]
    partial: f64,
    #[serde(default)]
    server: Vec<Line>,
    #[serde(default)]
    client: Vec<Line>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Line {
    name: String,
    #[serde(default)]
    part: String,
    points: f64,
    /// Their weights.
    rules: BTreeMap<String, f64>,
}

/// What one rule comes to.
enum Credit {
    Full,
    /// This share, for this reason.
    Reduced(f64, String),
    Undecided(String),
}

impl Line {
    fn validate(&self, role: Role) -> Result<()> {
        let is_sound = |number: f64| number > 0.0 && number <= LARGEST_NUMBER;
        ensure!(is_sound(self.points), "its points must be above 0, and at most {LARGEST_NUMBER}");
        ensure!(!self.rules.is_empty(), "it has no rules");
        for (id, weight) in &self.rules {
            match Rule::named(id) {
                None if id == PLAYABLE => {}
                None => {
                    bail!("there is no rule {}; `nuggets-referee rules` lists them", quoted(id))
                }
                Some(rule) => {
                    ensure!(role.is_bound_by(rule), "`{id}` is not a {}'s rule", role.name())
                }
            }
            ensure!(
                is_sound(*weight),
                "the weight of `{id}` must be above 0, and at most {LARGEST_NUMBER}"
            );
        }
        Ok(())
    }
}

impl Rubric {
    /// With no path, the course's.
    pub(crate) fn load(path: Option<&Path>) -> Result<Self> {
        let Some(path) = path else { return Self::parse(COURSE) };
        let load = || {
            let mut bytes = Vec::new();
            std::fs::File::open(path)?.take(LARGEST_FILE + 1).read_to_end(&mut bytes)?;
            ensure!(bytes.len() as u64 <= LARGEST_FILE, "the file is over 1 MiB");
            Self::read(&bytes)
        };
        load().with_context(|| format!("--rubric {}", path.display()))
    }

    /// A byte-order mark, as Windows saves one, chooses the encoding.
    fn read(bytes: &[u8]) -> Result<Self> {
        Self::parse(&encoding_rs::UTF_8.decode(bytes).0)
    }

    fn parse(text: &str) -> Result<Self> {
        let rubric: Self = toml::from_str(text)?;
        ensure!((0.0..=1.0).contains(&rubric.partial), "`partial` must be from 0 to 1");
        ensure!(
            rubric.server.len() + rubric.client.len() > 0,
            "it has no [[server]] or [[client]] line"
        );
        for role in [Role::Server, Role::Client] {
            let lines = rubric.lines(role);
            for (index, line) in lines.iter().enumerate() {
                let place = || format!("the [[{}]] line {}", role.name(), quoted(&line.name));
                ensure!(
                    lines[..index].iter().all(|it| it.name != line.name),
                    "{} is there twice",
                    place()
                );
                line.validate(role).with_context(place)?;
            }
        }
        Ok(rubric)
    }

    fn lines(&self, role: Role) -> &[Line] {
        if role == Role::Server { &self.server } else { &self.client }
    }

    pub(crate) fn covers(&self, role: Role) -> bool {
        !self.lines(role).is_empty()
    }

    /// `None` if it has no lines for the role, or the verdict is from before roles were saved.
    pub(crate) fn mark(&self, verdict: &Verdict) -> Option<Mark> {
        let role = verdict.role.filter(|role| self.covers(*role))?;
        let lines: Vec<_> =
            self.lines(role).iter().map(|line| self.mark_line(line, verdict)).collect();
        Some(Mark { points: Points::sum(lines.iter().map(|line| line.points)), lines })
    }

    fn mark_line(&self, line: &Line, verdict: &Verdict) -> MarkLine {
        let all_weights: f64 = line.rules.values().sum();
        let (mut points, mut remarks) =
            (Points { most: line.points, ..Points::default() }, Vec::new());
        // Each reason with the rules that it holds for, as one fault can be in the way of many.
        let mut reasons: BTreeMap<String, Vec<&str>> = BTreeMap::new();
        for (id, weight) in &line.rules {
            let worth = line.points * weight / all_weights;
            match self.credit(id, verdict) {
                Credit::Full => points.score += worth,
                Credit::Reduced(share, why) => {
                    points.score += worth * share;
                    remarks
                        .push(format!("-{} for {id}: {why}", Points::round(worth * (1.0 - share))));
                }
                Credit::Undecided(why) => {
                    points.undecided += worth;
                    reasons.entry(why).or_default().push(id);
                }
            }
        }
        remarks.extend(
            reasons.iter().map(|(why, ids)| format!("{} not judged: {why}", ids.join(", "))),
        );
        let [name, part] = [&line.name, &line.part].map(crate::plain::escaped);
        MarkLine { name, part, points: Points::sum([points]), remarks }
    }

    fn credit(&self, id: &str, verdict: &Verdict) -> Credit {
        let Some(rule) = Rule::named(id) else {
            return match verdict.status {
                _ if verdict.can_play => Credit::Full,
                Status::Fail if verdict.error.is_none() => {
                    Credit::Reduced(0.0, "no player could join and move".into())
                }
                _ => Credit::Undecided(unplayed(verdict)),
            };
        };
        let (text, result) = (rule.text(), verdict.rules.iter().find(|result| result.rule == id));
        let home = verdict.checks.iter().find(|check| check.name == text.home);
        match result {
            Some(result) if result.status == Status::Fail => {
                let findings: Vec<_> = verdict.findings.iter().filter(|it| it.rule == id).collect();
                let share = if findings.iter().all(|it| it.slight) { self.partial } else { 0.0 };
                let numbers: Vec<_> = findings.iter().map(|it| it.number.to_string()).collect();
                Credit::Reduced(share, format!("finding {}", numbers.join(", ")))
            }
            // So that it scores below every program that can be played.
            _ if !verdict.can_play => Credit::Undecided(unplayed(verdict)),
            Some(result) => result.reason.clone().map_or(Credit::Full, Credit::Undecided),
            // No scenario sets out to judge most notes, but their check would have come upon them.
            None if let (Severity::Note, Some(check)) = (text.severity, home) => {
                check.reason.clone().map_or(Credit::Full, Credit::Undecided)
            }
            None if ["build", "valgrind"].contains(&text.home) => {
                Credit::Undecided(format!("it needs --{}", text.home))
            }
            None => Credit::Undecided("its check wasn't run".into()),
        }
    }
}

fn unplayed(verdict: &Verdict) -> String {
    if verdict.error.is_some() { "it couldn't be run" } else { "it couldn't be played" }.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    const SMALL: &str =
        "[[server]]\nname = \"moves\"\npoints = 4\nrules = { step = 3, sprint = 1 }\n";

    #[test]
    fn the_course_s_rubric_weighs_every_rule_that_can_fail_a_program() {
        let rubric = Rubric::load(None).unwrap();
        for role in [Role::Server, Role::Client] {
            for rule in Rule::ALL.iter().filter(|rule| role.is_bound_by(**rule)).map(|it| it.text())
            {
                let is_weighed = rubric.lines(role).iter().any(|it| it.rules.contains_key(rule.id));
                assert!(is_weighed || rule.severity == Severity::Note, "{}", rule.id);
            }
        }
    }

    #[test]
    fn it_is_read_as_windows_saves_it() {
        let text = format!("\u{feff}{}", SMALL.replace('\n', "\r\n"));
        for bytes in
            [text.clone().into(), Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes))]
        {
            assert_eq!(Rubric::read(&bytes).unwrap().server[0].name, "moves");
        }
    }

    #[test]
    fn a_mistake_is_named_with_its_place() {
        for (text, cause) in [
            (SMALL.replace("step", "steps"), "line `moves`: there is no rule `steps`"),
            (SMALL.replace("step", "window"), "`window` is not a server's rule"),
            (SMALL.replace("= 4", "= nan"), "its points must be above 0"),
            (SMALL.replace("= 3", "= -3"), "the weight of `step`"),
            (SMALL.replace("points", "pionts"), "line 3"),
            (SMALL.repeat(2), "is there twice"),
            (format!("partial = 50\n{SMALL}"), "from 0 to 1"),
            (String::new(), "no [[server]] or [[client]] line"),
        ] {
            let error = format!("{:#}", Rubric::parse(&text).err().unwrap());
            assert!(error.contains(cause), "{error}");
        }
    }
}
