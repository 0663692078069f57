//! The flags that change the rules of a game.

use anyhow::{Result, anyhow};
use clap::{ArgGroup, Args, Command, FromArgMatches};
use nuggets_core::Rules;
use nuggets_core::lobby::RoundInfo;
use nuggets_desktop::cli::whole_number;
use serde::{Deserialize, Serialize};

/// Their heading in `--help`.
pub(crate) const HOUSE_RULES: &str = "House rules";

// Flags that make no sense for a new game, such as `--resume`, conflict with the group "game".
// `--plain` and `--daily` refuse each rule in the group "not_classic".
#[derive(Args, Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[group(id = "game")]
#[command(group = ArgGroup::new("not_classic").multiple(true))]
pub(crate) struct HouseRules {
    /// How many nuggets there are, from 1 to 65535 [default: 250]
    #[arg(long, value_name = "N", help_heading = HOUSE_RULES, value_parser = whole_number(1, u16::MAX), allow_negative_numbers = true)]
    gold: Option<u16>,
    /// The fewest piles, up to 100 [default: 10]
    #[arg(long, alias = "minpiles", value_name = "N", help_heading = HOUSE_RULES, value_parser = whole_number(1_u8, 100), allow_negative_numbers = true)]
    min_piles: Option<u8>,
    /// The most piles, up to 100 [default: 30]
    #[arg(long, alias = "maxpiles", value_name = "N", help_heading = HOUSE_RULES, value_parser = whole_number(1_u8, 100), allow_negative_numbers = true)]
    max_piles: Option<u8>,
    /// Nothing is seen more than N tiles away, to the nearest tile
    #[arg(long, group = "not_classic", value_name = "N", help_heading = HOUSE_RULES, value_parser = whole_number(1, u16::MAX), allow_negative_numbers = true)]
    sight_radius: Option<u16>,
    /// A swap takes a quarter of the other's purse
    #[arg(long, group = "not_classic", help_heading = HOUSE_RULES)]
    steal: bool,
    /// A leaver's purse becomes a pile on the nearest free room spot
    #[arg(long, group = "not_classic", help_heading = HOUSE_RULES)]
    drop_on_quit: bool,
    /// Nobody moves until N people are there, not counting the server's bots
    #[arg(long, value_name = "N", help_heading = HOUSE_RULES, value_parser = whole_number(1_u8, 26), allow_negative_numbers = true)]
    wait_for: Option<u8>,
    /// The bell ends each round after this many seconds of play
    #[arg(long, group = "not_classic", value_name = "SECONDS", help_heading = HOUSE_RULES, value_parser = whole_number(1, u16::MAX), allow_negative_numbers = true)]
    time: Option<u16>,
    /// Gold counts only once it is carried to a camp, past robbers; 150 seconds unless --time
    #[arg(long, help_heading = HOUSE_RULES)]
    heist: bool,
}

impl HouseRules {
    pub(crate) fn rules(&self) -> Rules {
        self.over(Rules::default())
    }

    /// `rules`, but for those that a flag was given for.
    fn over(&self, mut rules: Rules) -> Rules {
        if self.heist {
            rules = rules.for_heist();
        }
        rules.gold = self.gold.unwrap_or(rules.gold);
        rules.min_piles = self.min_piles.or(rules.min_piles);
        rules.max_piles = self.max_piles.or(rules.max_piles);
        rules.sight_radius = self.sight_radius.or(rules.sight_radius);
        rules.steal |= self.steal;
        rules.drop_on_quit |= self.drop_on_quit;
        rules.wait_for = self.wait_for.unwrap_or(rules.wait_for);
        rules.seconds = self.time.or(rules.seconds);
        rules
    }
}

/// How one round, or each round on one map, differs from the server's usual rules.
#[derive(Clone, Debug, Default, Args, Deserialize, PartialEq, Serialize)]
pub(crate) struct RuleChanges {
    #[command(flatten)]
    house_rules: HouseRules,
    /// The classic race, where it would be a heist
    #[arg(long, conflicts_with = "heist", help_heading = HOUSE_RULES)]
    race: bool,
}

impl RuleChanges {
    /// From what follows a map's name, as in `heist+time=90`.
    pub(crate) fn from_words(words: &str) -> Result<Self> {
        let flags =
            words.split('+').map(|word| format!("--{}", word.trim().trim_start_matches('-')));
        let command = Command::new("rules").no_binary_name(true).disable_help_flag(true);
        let matches = Self::augment_args(command).try_get_matches_from(flags);
        matches.and_then(|matches| Self::from_arg_matches(&matches)).map_err(|error| {
            let error = error.to_string();
            let cause = error.lines().next().unwrap_or_default().trim_start_matches("error: ");
            anyhow!("{cause}; a map's rules are house rules, as in temple+heist+time=90")
        })
    }

    pub(crate) fn apply(&self, mut rules: Rules) -> Rules {
        rules.heist &= !self.race;
        self.house_rules.over(rules)
    }
}

/// A round's rules, under the names that results and `nuggets status` give them.
pub fn rules_as_json(info: &RoundInfo) -> serde_json::Value {
    let rules = &info.rules;
    serde_json::json!({
        "gold": rules.gold,
        "min_piles": rules.min_piles,
        "max_piles": rules.max_piles,
        "sight_radius": rules.sight_radius,
        "steal": rules.steal,
        "drop_on_quit": rules.drop_on_quit,
        "wait_for": rules.wait_for,
        "keep_open": rules.keep_open,
        "time": info.seconds(),
        "heist": rules.heist,
        "quests": info.has_quests,
    })
}

/// The flags that give these rules, except `--wait-for`.
pub fn house_rule_flags(rules: &Rules) -> Vec<String> {
    let numbers = [
        ("gold", (rules.gold != Rules::CLASSIC.gold).then_some(rules.gold)),
        ("min-piles", rules.min_piles.map(u16::from)),
        ("max-piles", rules.max_piles.map(u16::from)),
        ("sight-radius", rules.sight_radius),
        ("time", rules.seconds),
    ];
    let switches =
        [("steal", rules.steal), ("drop-on-quit", rules.drop_on_quit), ("heist", rules.heist)];
    let mut flags = Vec::new();
    for (name, number) in numbers {
        flags.extend(number.map(|number| format!("--{name} {number}")));
    }
    for (name, is_on) in switches {
        if is_on {
            flags.push(format!("--{name}"));
        }
    }
    flags
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::GameArgs;

    #[test]
    fn every_flag_sets_a_rule_that_gives_the_flag_back_and_plain_refuses_all_but_the_amounts() {
        let parse = |line: &str| {
            let command = GameArgs::augment_args(Command::new("test").no_binary_name(true));
            command.try_get_matches_from(line.split(' '))
        };
        for arg in HouseRules::augment_args(Command::new("test")).get_arguments() {
            let name = arg.get_long().unwrap();
            let flag =
                format!("--{name}{}", if arg.get_action().takes_values() { " 7" } else { "" });
            let rules = HouseRules::from_arg_matches(&parse(&flag).unwrap()).unwrap().rules();
            if name != "wait-for" {
                assert_eq!(house_rule_flags(&rules), [flag.as_str()]);
            }
            let is_amount = ["gold", "min-piles", "max-piles"].contains(&name);
            assert_eq!(parse(&format!("--plain {flag}")).is_ok(), is_amount, "{flag}");
        }
    }
}
