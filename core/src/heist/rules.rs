//! The numbers of the heist. Recordings depend on all of them.

/// A load of this many nuggets is slow, loud, easy to rob, and too much to sprint with.
pub(super) const HEAVY: u16 = 40;

const STEP_MS: u32 = 150;
/// Tuned for balance: at 225 the cautious strategy beats all the others on some map, and at 180 the
/// robbing strategy does.
const HEAVY_STEP_MS: u32 = 200;
/// For each tile of a sprint after the first.
const SPRINTED_TILE_MS: u32 = 60;
const LONGEST_REST_MS: u32 = 1000;
/// A move may come this early, so that an uneven network costs no keys.
pub(super) const SLACK_MS: u32 = 450;

/// A robber takes one nugget in this many, rounded up.
const LOOT_SHARE: u16 = 5;
const HEAVY_LOOT_SHARE: u16 = 2;
pub(super) const SAFETY_MS: u32 = 2000;
/// Everyone is safe within this many rows and columns of a camp, so ambushing there doesn't pay.
pub(super) const SHELTER: u16 = 4;

pub(super) const EARSHOT: u32 = 15;
pub(super) const NOISE_MS: u32 = 1500;

pub(super) const MOST_CAMPS: usize = 4;
/// A map has two camps, plus one for each of these tile counts that it reaches.
pub(super) const TILES_FOR_CAMPS: [usize; MOST_CAMPS - 2] = [1500, 3000];

/// A camp or a vein goes on the spot furthest from the camps, out of this many random spots.
pub(super) const CAMP_DRAWS: u8 = 6;
pub(super) const VEIN_DRAWS: u8 = 2;

pub(super) const VEIN_MS: u32 = 10_000;
pub(super) const VEIN_PILES: usize = 4;
/// The nuggets in each pile of a vein, at the start of the round and at the bell.
pub(super) const POOREST_PILE: u32 = 4;
pub(super) const RICHEST_PILE: u32 = 20;
pub(super) const MOST_RUMOURS: usize = 4;

/// What a robber takes of a load.
pub(super) fn loot_of(load: u16) -> u16 {
    if load >= HEAVY { load.div_ceil(HEAVY_LOOT_SHARE) } else { load.div_ceil(LOOT_SHARE) }
}

/// How long a move of so many tiles takes.
pub(crate) fn rest_after(tiles: u16, is_heavy: bool) -> u32 {
    let first = if is_heavy { HEAVY_STEP_MS } else { STEP_MS };
    (first + u32::from(tiles.saturating_sub(1)) * SPRINTED_TILE_MS).min(LONGEST_REST_MS)
}

#[cfg(feature = "heist")]
impl crate::game::Rules {
    /// The most piles that veins can add to those that are dealt, and the most nuggets in them.
    pub fn most_from_veins(&self) -> (u16, u16) {
        let seconds = if self.heist { self.time_limit().unwrap_or(0) } else { 0 };
        let piles = u32::from(seconds) * 1000 / VEIN_MS * VEIN_PILES as u32;
        (piles as u16, (piles * RICHEST_PILE).try_into().unwrap_or(u16::MAX))
    }
}
