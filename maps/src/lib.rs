//! The maps and the quest book that are built into Nuggets.
//!
//! ```
//! assert_eq!(nuggets_maps::by_name("mine"), Some(nuggets_maps::DEFAULT));
//! assert_eq!(nuggets_maps::DEFAULT.text.lines().count(), 21);
//! ```

#![no_std]

/// A built-in map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BuiltIn {
    /// What to call it on a command line.
    pub name: &'static str,
    /// The map file.
    pub text: &'static str,
}

macro_rules! built_in {
    ($name:literal) => {
        BuiltIn { name: $name, text: include_str!(concat!("../", $name, ".txt")) }
    };
}

/// The map that is played when none is named. It fits an 80x24 terminal.
pub const DEFAULT: BuiltIn = built_in!("mine");

/// Every built-in map, the default first.
pub const ALL: &[BuiltIn] =
    &[DEFAULT, built_in!("closet"), built_in!("temple"), built_in!("warren"), built_in!("citadel")];

/// The built-in quest book, as TOML.
pub const QUESTS: &str = include_str!("../quests.toml");

/// The built-in map of that name, in any letter case.
pub fn by_name(name: &str) -> Option<BuiltIn> {
    ALL.iter().copied().find(|map| map.name.eq_ignore_ascii_case(name))
}
