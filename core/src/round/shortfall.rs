//! Which capacity a game is too large for.

use super::play::Round;
use super::setup::Setup;
use crate::capacity::Capacity;
use crate::map::MapSource;
use core::fmt;

/// What to raise in [`capacity!`](crate::capacity), so that a game fits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shortfall {
    /// The name of the field, such as `tiles`. For the map's extent it is `rows x (columns + 1)`.
    pub field: &'static str,
    /// How much the game needs.
    pub needed: usize,
    /// How much this build has.
    pub available: usize,
}

impl fmt::Display for Shortfall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { field, needed, available } = *self;
        f.write_str("the capacity for ")?;
        f.write_str(field)?;
        write!(f, " is {available}, and the game needs {needed}")
    }
}

impl core::error::Error for Shortfall {}

impl<C: Capacity> Round<C> {
    /// After `setup` was refused with an `OverCapacity`: which capacity, and how much is needed.
    /// The errors themselves carry no numbers, which keeps them out of a chip that never asks.
    ///
    /// ```
    /// use nuggets_core::{Round, Setup};
    ///
    /// nuggets_core::capacity!(Tiny { tiles: 4 });
    /// let (mut round, setup) = (Round::<Tiny>::new(), Setup::new(b"|....|", 7));
    /// assert!(round.start(&setup).is_err());
    /// let shortfall = round.shortfall(&setup).unwrap();
    /// assert_eq!(shortfall.to_string(), "the capacity for tiles is 4, and the game needs 6");
    /// ```
    pub fn shortfall(&self, setup: &Setup<'_, impl MapSource<C> + ?Sized>) -> Option<Shortfall> {
        let map = setup.map.needs()?;
        let rules = setup.rules;
        let [quests, tasks] = setup.book_counts();
        let letters = C::LIMITS.players;
        let piles = rules.most_piles(self.map().room_spots(), letters);
        [
            ("rows x (columns + 1)", map.size.cells(), 32 * C::LIMITS.strips()),
            ("tiles", map.tiles, C::LIMITS.tiles()),
            ("runs", map.runs, C::LIMITS.runs()),
            ("quests", quests, C::LIMITS.quests),
            ("tasks", tasks, C::LIMITS.tasks),
            ("players", rules.wait_for.into(), letters),
            ("piles", piles.unwrap_or(0), C::LIMITS.piles),
        ]
        .into_iter()
        .map(|(field, needed, available)| Shortfall { field, needed, available })
        .find(|shortfall| shortfall.needed > shortfall.available)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    macro_rules! shortfall {
        ($setup:expr, $($limits:tt)*) => {{
            crate::capacity!(Small { $($limits)* });
            let mut round = Round::<Small>::new();
            let is_refused = round.start(&$setup).is_err();
            let shortfall = round.shortfall(&$setup);
            assert_eq!(is_refused, shortfall.is_some());
            shortfall.map(|Shortfall { field, needed, available }| (field, needed, available))
        }};
    }

    #[test]
    fn a_refusal_names_the_capacity_and_exactly_what_is_needed() {
        let mut setup = Setup::new(nuggets_maps::DEFAULT.text.as_bytes(), 1);
        assert_eq!(shortfall!(setup, rows: 20), Some(("rows x (columns + 1)", 1680, 1600)));
        assert_eq!(shortfall!(setup, tiles: 742), Some(("tiles", 743, 742)));
        assert_eq!(shortfall!(setup, tiles: 743, runs: 28), None);
        let runs = crate::features::quests::IS_ON.then_some(("runs", 28, 27));
        assert_eq!(shortfall!(setup, runs: 27), runs);
        setup.rules.drop_on_quit = true;
        setup.rules.wait_for = 4;
        assert_eq!(shortfall!(setup, players: 3), Some(("players", 4, 3)));
        assert_eq!(shortfall!(setup, players: 4, piles: 33), Some(("piles", 34, 33)));
        assert_eq!(shortfall!(setup, players: 4, piles: 34), None);
    }
}
