//! The game's randomness. Recordings depend on every draw, so none of this may ever change.

use rand_core::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro128StarStar;

#[derive(Clone)]
pub(crate) struct Dice(Option<Xoshiro128StarStar>);

impl Dice {
    pub(crate) const UNSEEDED: Self = Self(None);

    pub(crate) fn seeded(seed: u64) -> Self {
        Self(Some(Xoshiro128StarStar::seed_from_u64(seed)))
    }

    /// A number from 0 up to, but not including, `bound`. The bias is under 1 in 65,536.
    pub(crate) fn below(&mut self, bound: u16) -> u16 {
        let drawn = self.0.as_mut().map_or(0, Rng::next_u32);
        ((u64::from(drawn) * u64::from(bound)) >> 32) as u16
    }
}
