//! The property: with two faults planted, the failures are exactly those two.
//!
//! `REFEREE_PAIRS=N` plays N pairs of each role, and `REFEREE_SEED=N` draws others.

use crate::planted::Plant;
use crate::running::{select, verdict};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// With these there is no game in which a second fault could show.
const UNPLAYABLE: &[&str] = &["crash-at-start", "hang-on-welcome"];

/// Two faults of one group can't both be in a program: they are slips in the same line, or one
/// leaves the other nothing to act on.
const RIVALS: &[&[&str]] = &[
    &["hides-errors", "hang-on-error"],
    &["crash-on-bad-gold", "obeys-bad-gold"],
    &["any-window", "swaps-grid", "exits-in-small-window"],
    &["sees-all", "players-light-passages", "gold-blocks-sight"],
    &["lit-passages", "players-light-passages"],
    &["loose-words", "crash-on-spectate"],
    &["no-quit", "summary-without-leavers"],
    &["no-sprint", "refuses-sprints", "crash-after-last-sprint"],
    &["own-letter", "no-marker-on-pile"],
];

/// Faults that can keep rules from showing, whatever is played. A planted fault that is missed is
/// excused only by this table, and only if its rule is then reported as not judged.
const HIDES: &[(&[&str], &[&str])] = &[
    (&["crash-on-spectate"], &["replacement", "spectator-gold", "spectator-view"]),
    (&["no-sprint", "refuses-sprints"], &["sprint-sight"]),
    (&["no-quit"], &["leaver-stays", "update-on-quit"]),
    (&["takes-blank-name", "takes-late-blank-name"], &["refusal-text"]),
    (&["summary-without-names"], &["name-length", "name-cleaning"]),
    (&["either-blocks", "rounded-line", "rows-only", "lit-passages"], &["occupant-sight"]),
    (&["sees-all", "rows-only"], &["out-of-sight", "memory", "sprint-sight"]),
    (&["forgets"], &["sprint-sight", "out-of-sight"]),
    (&["ignores-quit"], &["explanation", "terminal"]),
    (&["purse-stays-0"], &["status-at-once"]),
    (&["first-display-only"], &["watching"]),
];

pub(crate) struct Pair {
    plants: [Plant; 2],
    seed: u32,
}

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().expect("a number"))
}

pub(crate) fn draw(faults: &[Plant], how_many: u64) -> Vec<Pair> {
    let mut dice = Xoshiro256PlusPlus::seed_from_u64(setting("REFEREE_SEED", 1));
    let mut pairs = Vec::new();
    for (index, &a) in faults.iter().enumerate() {
        for &b in &faults[..index] {
            let are_rivals = RIVALS.iter().any(|it| it.contains(&a.0) && it.contains(&b.0));
            if a.2 != b.2 && !are_rivals && !UNPLAYABLE.contains(&a.0) && !UNPLAYABLE.contains(&b.0)
            {
                pairs.push(Pair { plants: [a, b], seed: dice.random_range(1..1000) });
            }
        }
    }
    pairs.shuffle(&mut dice);
    pairs.truncate(setting("REFEREE_PAIRS", how_many) as usize);
    pairs
}

impl Pair {
    pub(crate) fn quirks(&self) -> String {
        format!("{}+{}", self.plants[0].0, self.plants[1].0)
    }

    /// Every check is run, so that a false failure can't hide in one that is left out.
    pub(crate) fn judge(&self, role: &str) -> Result<(), String> {
        let seed = self.seed.to_string();
        let flags: &[&str] = if role == "server" { &["--seed", &seed] } else { &[] };
        let (_, program) = verdict(role, &self.quirks(), "", flags);
        let mut found = select(&program["findings"], ("severity", "failure"), "rule");
        let unjudged = select(&program["rules"], ("status", "not-judged"), "rule");
        let details = select(&program["findings"], ("severity", "failure"), "detail");
        let wrong = |what: String| Err(format!("with seed {seed}, {what}: {details:#?}"));

        let [a, b] = self.plants;
        for (rule, other) in [(a.2[0], b.0), (b.2[0], a.0)] {
            let may_hide = HIDES.iter().any(|it| it.0.contains(&other) && it.1.contains(&rule));
            match found.iter().position(|found| *found == rule) {
                Some(index) => _ = found.remove(index),
                None if may_hide && unjudged.contains(&rule) => {}
                None => return wrong(format!("{rule} is missed, beside {unjudged:?} not judged")),
            }
        }
        if found.is_empty() { Ok(()) } else { wrong(format!("{found:?} is not planted")) }
    }
}
