//! A *strip*: 32 consecutive cells as plain bytes, so that a baked map can be read in place.

/// Little-endian: a bit for each cell that isn't rock, a bit for each room spot, and in 16 bits
/// how many tiles other than rock come before the strip.
pub(super) type Strip = [u8; 10];

/// All rock, with its tile count not yet set. All zeros would make a chip link a library routine.
pub(super) const EMPTY: Strip = [0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff];

#[cfg_attr(target_has_atomic = "8", inline)]
pub(super) const fn non_rock(&[a, b, c, d, ..]: &Strip) -> u32 {
    u32::from_le_bytes([a, b, c, d])
}

#[cfg_attr(target_has_atomic = "8", inline)]
pub(super) const fn room(&[.., a, b, c, d, _, _]: &Strip) -> u32 {
    u32::from_le_bytes([a, b, c, d])
}

pub(super) const fn first_rank(&[.., low, high]: &Strip) -> usize {
    u16::from_le_bytes([low, high]) as usize
}

pub(super) fn add_tile(strip: &mut Strip, bit: usize, is_room: bool) {
    let (byte, mask) = (bit / 8 % 4, 1 << (bit % 8));
    strip.get_mut(byte).into_iter().for_each(|non_rock| *non_rock |= mask);
    strip.get_mut(4 + byte).into_iter().for_each(|room| *room |= mask * u8::from(is_room));
}

pub(super) fn number_tiles(strips: &mut [Strip]) {
    let mut tiles = 0u32;
    for strip in strips {
        let [.., low, high] = strip;
        [*low, *high] = (tiles as u16).to_le_bytes();
        tiles += non_rock(strip).count_ones();
    }
}

/// How many tiles other than rock come before `cell`, and whether it is one itself.
#[cfg_attr(not(target_os = "none"), inline)]
pub(super) fn tiles_before(strips: &[Strip], cell: usize) -> Option<(usize, bool)> {
    let strip = strips.get(cell / 32)?;
    let through_cell = non_rock(strip) << (31 - cell % 32);
    let before = (through_cell << 1).count_ones() as usize;
    Some((first_rank(strip) + before, through_cell >> 31 != 0))
}

/// A cell's rank among the tiles that aren't rock, which indexes symbols and memories.
#[inline]
pub(super) fn rank(strips: &[Strip], cell: usize) -> Option<usize> {
    tiles_before(strips, cell).and_then(|(rank, is_tile)| is_tile.then_some(rank))
}

#[cfg_attr(target_has_atomic = "8", inline)]
// Not inlined: that saves 232 bytes of flash on a Cortex-M0 with sync and quests.
#[cfg_attr(not(target_has_atomic = "8"), inline(never))]
pub(super) fn is_room(strips: &[Strip], cell: usize) -> bool {
    let byte = strips.get(cell / 32).and_then(|strip| strip.get(4 + cell / 8 % 4));
    byte.is_some_and(|byte| byte >> (cell % 8) & 1 != 0)
}
