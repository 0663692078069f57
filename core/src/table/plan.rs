//! What a host asks of a table, and what it gets back.

use crate::bot::Skill;
use crate::round::Standing;
use crate::time::Millis;

/// What stays the same from round to round. The default is one round with no bots.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Plan {
    /// How many rounds to play; `None` for ever.
    pub rounds: Option<u32>,
    /// The time between two rounds, 10 seconds by default. With `None`, the next round waits for
    /// [`Table::skip`](super::Table::skip).
    pub interval: Option<Millis>,
    /// How many bots join each round, as far as there is room.
    pub bots: u8,
    /// How well they play.
    pub skill: Skill,
}

impl Plan {
    pub(super) const ZERO: Self =
        Self { rounds: None, interval: None, bots: 0, skill: Skill::Easy };
}

impl Default for Plan {
    fn default() -> Self {
        Self { rounds: Some(1), interval: Some(10_000), bots: 0, skill: Skill::Normal }
    }
}

/// How one player has done in a round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Placing<'a> {
    /// Who they are, and their purse.
    pub standing: Standing<'a>,
    /// 1 for the richest. Equal purses share a rank.
    pub rank: u8,
    /// Whether it is one of the table's own bots.
    pub is_bot: bool,
}
