//! The flags that change the rules of a game.

use clap::{ArgGroup, Args};
use nuggets_core::Rules;
use nuggets_desktop::cli::whole_number;

/// Their heading in `--help`.
pub(crate) const HOUSE_RULES: &str = "House rules";

// Flags that make no sense for a new game, such as `--resume`, conflict with the group "game".
// `--plain` and `--daily` refuse each rule in the group "not_classic".
#[derive(Args, Clone, Debug, Default)]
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
        let mut rules = Rules::default();
        rules.gold = self.gold.unwrap_or(rules.gold);
        rules.min_piles = self.min_piles;
        rules.max_piles = self.max_piles;
        rules.sight_radius = self.sight_radius;
        rules.steal = self.steal;
        rules.drop_on_quit = self.drop_on_quit;
        rules.wait_for = self.wait_for.unwrap_or(0);
        rules.seconds = self.time;
        rules.heist = self.heist;
        rules
    }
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
    use clap::{Command, FromArgMatches};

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
