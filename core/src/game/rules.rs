//! House rules, and which of them can go together.

use crate::capacity::{MAX_PILES, MAX_PILES_ON_MAP, MAX_PLAYERS, most_piles_in_heist};

use core::fmt;
use core::ops::RangeInclusive;

const HEIST_SECONDS: u16 = 150;

/// The settings of a game. The default is the classic game. The fields `seconds` and `heist` exist
/// only with the Cargo feature `heist`.
///
/// ```
/// let mut rules = nuggets_core::Rules::default();
/// rules.gold = 1000;
/// rules.steal = true;
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rules {
    /// How many nuggets there are.
    pub gold: u16,
    /// The fewest piles, at most 100. By default 10, or as many as the gold and the map allow.
    pub min_piles: Option<u8>,
    /// The most piles, at most 100. By default 30, or `min_piles` if that is more.
    pub max_piles: Option<u8>,
    /// Nothing is seen beyond this many tiles.
    pub sight_radius: Option<u16>,
    /// A swap takes a quarter of the other's purse, rounded up.
    pub steal: bool,
    /// A leaver's purse becomes a pile on the nearest free room spot.
    pub drop_on_quit: bool,
    /// Nobody moves until this many people are there. The host's own bots don't count.
    pub wait_for: u8,
    /// The game goes on when its last player leaves, as long as a letter is left.
    pub keep_open: bool,
    /// The bell ends the game after this many seconds of play.
    #[cfg(feature = "heist")]
    pub seconds: Option<u16>,
    /// Gold counts only once it is carried to a camp, and the round ends only at the bell: after
    /// 150 seconds, unless [`Self::seconds`] is set. A server keeps the time, but a bare
    /// [`Round`](crate::Round) has no clock: give it [`Input::Time`](crate::Input::Time) before
    /// each move, and at least once a second.
    #[cfg(feature = "heist")]
    pub heist: bool,
    /// Whether the round is from a recording of version 1 or 2, and must replay as it was played.
    /// Banking then started no quest, `wait_for` counted every letter that was taken, and a dropped
    /// purse became a pile for as long as the desktop had room.
    pub(crate) is_before_version_3: bool,
}

impl Default for Rules {
    fn default() -> Self {
        Self::CLASSIC
    }
}

impl Rules {
    /// No house rules.
    pub const CLASSIC: Self = Self {
        gold: 250,
        min_piles: None,
        max_piles: None,
        sight_radius: None,
        steal: false,
        drop_on_quit: false,
        wait_for: 0,
        keep_open: false,
        #[cfg(feature = "heist")]
        seconds: None,
        #[cfg(feature = "heist")]
        heist: false,
        is_before_version_3: false,
    };

    /// These rules for a heist: without those that only a race can have.
    #[cfg(feature = "heist")]
    #[must_use]
    pub fn for_heist(self) -> Self {
        Self { heist: true, steal: false, drop_on_quit: false, ..self }
    }

    /// How many seconds the round lasts, if it is timed.
    pub(crate) fn time_limit(&self) -> Option<u16> {
        cfg_select! {
            feature = "heist" => if self.heist { self.seconds.or(Some(HEIST_SECONDS)) } else { self.seconds },
            _ => None,
        }
    }

    pub(crate) fn is_heist(&self) -> bool {
        cfg_select! {
            feature = "heist" => self.heist,
            _ => false,
        }
    }

    /// The most piles that may lie on a map with so many room spots, among so many players. The
    /// game keeps to this, and a capacity must have room for it, so no capacity changes the game.
    pub(crate) fn most_piles(&self, room_spots: u16, players: usize) -> Result<usize, RulesError> {
        let dealt = usize::from(*self.piles(room_spots)?.end());
        Ok(if self.is_heist() {
            most_piles_in_heist(room_spots)
        } else if !self.drop_on_quit {
            dealt
        } else if self.is_before_version_3 {
            MAX_PILES_ON_MAP
        } else {
            dealt + players
        })
    }

    /// Refuses what no map could be played with.
    fn validate(&self) -> Result<(), RulesError> {
        let is_out_of_range = |piles: Option<u8>| piles.is_some_and(|n| n == 0 || n > MAX_PILES);
        refuse(self.gold == 0, RulesError::NoGold)?;
        refuse(is_out_of_range(self.min_piles), RulesError::PilesOutOfRange)?;
        refuse(is_out_of_range(self.max_piles), RulesError::PilesOutOfRange)?;
        refuse(self.sight_radius == Some(0), RulesError::NoSight)?;
        refuse(usize::from(self.wait_for) > MAX_PLAYERS, RulesError::WaitForTooMany)?;
        refuse(self.time_limit() == Some(0), RulesError::NoTime)?;
        #[cfg(feature = "heist")]
        refuse(self.heist && *self != self.for_heist(), RulesError::NotWithHeist)?;
        Ok(())
    }

    /// How many piles a map with so many room spots may be dealt.
    ///
    /// # Errors
    /// If no game on such a map can have these rules.
    pub fn piles(&self, room_spots: u16) -> Result<RangeInclusive<u16>, RulesError> {
        self.validate()?;
        let fewest = u16::from(self.min_piles.unwrap_or(1));
        let most = self.max_piles.map_or(fewest.max(30), u16::from);
        let spots_left = room_spots.saturating_sub(self.wait_for.into());
        refuse(fewest > most, RulesError::MinOverMax)?;
        refuse(fewest > self.gold, RulesError::MorePilesThanGold)?;
        refuse(fewest > room_spots / 2, RulesError::MorePilesThanFit)?;
        refuse(fewest > spots_left, RulesError::NoRoomToWait)?;

        let most = most.min(self.gold).min(room_spots / 2).min(spots_left);
        Ok(self.min_piles.map_or(most.min(10), u16::from)..=most)
    }
}

fn refuse(is_wrong: bool, error: RulesError) -> Result<(), RulesError> {
    if is_wrong { Err(error) } else { Ok(()) }
}

/// Why a game can't be played by some [`Rules`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum RulesError {
    NoGold,
    PilesOutOfRange,
    NoSight,
    WaitForTooMany,
    MinOverMax,
    MorePilesThanGold,
    MorePilesThanFit,
    NoRoomToWait,
    /// More piles or players than the host's [`Capacity`](crate::Capacity) has room for.
    /// [`Round::shortfall`](crate::Round::shortfall) says which, and how many are needed.
    OverCapacity,
    NoTime,
    NotWithHeist,
}

impl fmt::Display for RulesError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NoGold => "gold must be 1 or more",
            Self::PilesOutOfRange => "min-piles and max-piles must be from 1 to 100",
            Self::NoTime => "time must be 1 second or more",
            Self::NotWithHeist => "the heist has its own rules for steal and drop-on-quit",
            Self::NoSight => "sight-radius must be 1 or more",
            Self::WaitForTooMany => "wait-for can be at most 26, as there are 26 letters",
            Self::MinOverMax => "min-piles is more than max-piles",
            Self::MorePilesThanGold => "min-piles is more than gold, and a pile needs a nugget",
            Self::MorePilesThanFit => "min-piles is more than half of the map's room spots",
            Self::NoRoomToWait => {
                "the map has too few room spots for wait-for players and the piles"
            }
            Self::OverCapacity => {
                "the rules need more piles or players than this build has room for"
            }
        })
    }
}

impl core::error::Error for RulesError {}

#[cfg(test)]
mod tests {
    use super::*;

    fn piles(room_spots: u16, change: fn(&mut Rules)) -> Result<RangeInclusive<u16>, RulesError> {
        let mut rules = Rules::CLASSIC;
        change(&mut rules);
        rules.piles(room_spots)
    }

    #[test]
    fn defaults_give_way_to_the_map_and_to_what_was_asked_for() {
        assert_eq!(piles(300, |_| {}), Ok(10..=30));
        assert_eq!(piles(41, |_| {}), Ok(10..=20));
        assert_eq!(piles(3, |_| {}), Ok(1..=1));
        assert_eq!(piles(300, |rules| rules.gold = 5), Ok(5..=5));
        assert_eq!(piles(300, |rules| rules.max_piles = Some(4)), Ok(4..=4));
        assert_eq!(piles(300, |rules| rules.min_piles = Some(40)), Ok(40..=40));
        assert_eq!(piles(30, |rules| rules.wait_for = 26), Ok(4..=4));
    }

    #[test]
    fn the_impossible_is_refused() {
        use RulesError::*;
        assert_eq!(piles(300, |rules| rules.gold = 0), Err(NoGold));
        assert_eq!(piles(300, |rules| rules.max_piles = Some(101)), Err(PilesOutOfRange));
        assert_eq!(piles(300, |rules| rules.min_piles = Some(0)), Err(PilesOutOfRange));
        assert_eq!(piles(300, |rules| rules.sight_radius = Some(0)), Err(NoSight));
        assert_eq!(piles(300, |rules| rules.wait_for = 27), Err(WaitForTooMany));
        assert_eq!(
            piles(300, |r| (r.min_piles, r.max_piles) = (Some(5), Some(4))),
            Err(MinOverMax)
        );
        assert_eq!(piles(300, |r| (r.min_piles, r.gold) = (Some(5), 4)), Err(MorePilesThanGold));
        assert_eq!(piles(9, |rules| rules.min_piles = Some(5)), Err(MorePilesThanFit));
        assert_eq!(piles(26, |rules| rules.wait_for = 26), Err(NoRoomToWait));
    }
}
