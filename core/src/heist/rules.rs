//! The numbers of the heist. Recordings depend on all of them.

/// A load of this many nuggets is slow, loud, and too much to sprint with.
pub(super) const HEAVY: u16 = 40;

const STEP_MS: u32 = 150;
const HEAVY_STEP_MS: u32 = 200;
/// For each tile of a sprint after the first.
const SPRINTED_TILE_MS: u32 = 60;
const LONGEST_REST_MS: u32 = 1000;
/// A move may come this early, so that an uneven network costs no keys.
pub(super) const SLACK_MS: u32 = 450;

/// A robber takes one nugget in this many, rounded up.
pub(super) const LOOT_SHARE: u16 = 3;
pub(super) const SAFETY_MS: u32 = 4000;

pub(super) const EARSHOT: u32 = 20;
pub(super) const NOISE_MS: u32 = 1500;

pub(super) const MOST_CAMPS: usize = 4;
/// There are two camps, and one more for each of these that the map's tiles reach.
pub(super) const TILES_FOR_CAMPS: [usize; MOST_CAMPS - 2] = [1500, 3000];

pub(super) const VEIN_MS: u32 = 10_000;
pub(super) const VEIN_PILES: usize = 4;
/// The nuggets in each pile of a vein, at the start of the round and at the bell.
pub(super) const POOREST_PILE: u32 = 4;
pub(super) const RICHEST_PILE: u32 = 20;
pub(super) const MOST_RUMOURS: usize = 4;

/// How long a move of so many tiles takes.
pub(crate) fn rest_after(tiles: u16, is_heavy: bool) -> u32 {
    let first = if is_heavy { HEAVY_STEP_MS } else { STEP_MS };
    (first + u32::from(tiles.saturating_sub(1)) * SPRINTED_TILE_MS).min(LONGEST_REST_MS)
}
