//! What a host asks of a table, and what it gets back.

use crate::bot::Skill;
use crate::round::Standing;
use crate::time::Millis;

use core::num::NonZeroU16;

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
    /// The most keys a second that count from one player. Each may save up two seconds' worth.
    /// Further keys are played late: a sync client keeps its own, and as many of a classic one's
    /// wait as the [capacity](crate::capacity)'s `keys` allows.
    pub max_pace: Option<NonZeroU16>,
    /// Whether only a [caller](crate::server::Address::caller) who has shown the password is let
    /// in. The host's sessions hold the password itself.
    pub has_password: bool,
    /// The number of the first round, for a table that goes on from earlier ones.
    pub first_round: u32,
    /// Whether the table lasts though it plays one round. With more, it always does. It then times
    /// classic players out too, and uses the letter of someone who left with nothing again.
    pub is_lasting: bool,
}

impl Plan {
    pub(super) const ZERO: Self = Self {
        rounds: None,
        interval: None,
        bots: 0,
        skill: Skill::Easy,
        max_pace: None,
        has_password: false,
        first_round: 0,
        is_lasting: false,
    };

    pub(super) fn lasts(&self) -> bool {
        self.is_lasting || self.rounds != Some(1)
    }
}

impl Default for Plan {
    fn default() -> Self {
        Self {
            rounds: Some(1),
            interval: Some(10_000),
            skill: Skill::Normal,
            first_round: 1,
            ..Self::ZERO
        }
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
    /// Whether the round was played to its end, and [they won it](crate::view::View::winners).
    pub is_win: bool,
    /// The same for the same name and credential, as long as the table keeps its secret. It is safe
    /// to publish. `None` for a player who showed no credential.
    pub identity: Option<[u8; 8]>,
}
