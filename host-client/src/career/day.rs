//! The UTC day, which decides the daily game.

use serde::{Deserialize, Serialize};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// Days since the start of 1970.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Day(pub(super) u32);

impl Day {
    pub(crate) fn today() -> Self {
        Self::at(SystemTime::now())
    }

    fn at(time: SystemTime) -> Self {
        Self((time.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs() / 86_400) as u32)
    }

    /// As in 2027-01-31.
    pub(crate) fn date(self) -> String {
        let midnight = UNIX_EPOCH + Duration::from_secs(u64::from(self.0) * 86_400);
        humantime::format_rfc3339_seconds(midnight).to_string()[..10].into()
    }

    /// Seeds are 10,000 apart: later rounds take the next ones, and mustn't reveal tomorrow's game.
    pub(crate) fn seed(self) -> u64 {
        u64::from(self.0) * 10_000
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_seed_changes_at_midnight_utc() {
        let new_year_2027 = 1_798_761_600;
        let seed = |seconds| Day::at(UNIX_EPOCH + Duration::from_secs(seconds)).seed();
        let seeds = [new_year_2027 - 1, new_year_2027, new_year_2027 + 86_399].map(seed);
        assert_eq!(seeds, [208_180_000, 208_190_000, 208_190_000]);
    }
}
