//! A round's map and rules in plain words.

use nuggets_core::lobby::RoundInfo;

/// As in "A heist on temple: 250 nuggets, 90 seconds, quests."
pub(crate) fn in_words(info: &RoundInfo) -> String {
    let rules = &info.rules;
    let piles = match (rules.min_piles, rules.max_piles) {
        (None, None) => String::new(),
        (Some(least), None) => format!(" in at least {least} piles"),
        (_, Some(1)) => " in 1 pile".into(),
        (None, Some(most)) => format!(" in at most {most} piles"),
        (Some(least), Some(most)) if least == most => format!(" in {most} piles"),
        (Some(least), Some(most)) => format!(" in {least} to {most} piles"),
    };
    let start = if rules.heist { " at first" } else { "" };
    let mut terms = vec![format!("{} nuggets{piles}{start}", rules.gold)];
    terms.extend(info.seconds().map(|seconds| format!("{seconds} seconds")));
    terms.extend(rules.sight_radius.map(|tiles| format!("you see only {tiles} tiles")));
    for (is_on, words) in [
        (rules.steal, "a swap steals a quarter of a purse"),
        (rules.drop_on_quit, "whoever leaves drops their gold"),
        (info.has_quests, "quests"),
    ] {
        if is_on {
            terms.push(words.into());
        }
    }
    let mode = if rules.heist { "heist" } else { "race" };
    let map = info.map.as_ref().map(|map| format!(" on {}", map.as_str())).unwrap_or_default();
    format!("A {mode}{map}: {}.", terms.join(", "))
}

#[cfg(test)]
mod tests {
    use super::*;
    use nuggets_core::{Name, Rules};

    #[test]
    fn each_rule_is_told() {
        let mut rules = Rules::CLASSIC;
        let words = |rules| in_words(&RoundInfo::new(Name::new(b"mine"), rules, false));
        assert_eq!(words(rules.for_heist()), "A heist on mine: 250 nuggets at first, 150 seconds.");
        rules.max_piles = Some(12);
        rules.sight_radius = Some(4);
        rules.steal = true;
        assert_eq!(
            words(rules),
            "A race on mine: 250 nuggets in at most 12 piles, you see only 4 tiles, a swap steals \
             a quarter of a purse."
        );
    }
}
