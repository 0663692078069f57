//! Sets of small numbers, kept as the bits of words.

use core::ops::Range;

/// How many zeros lie below the lowest one.
#[cfg_attr(target_has_atomic = "8", inline)]
// Not inlined: that saves 620 bytes of flash on a Cortex-M0 with sync and quests.
#[cfg_attr(not(target_has_atomic = "8"), inline(never))]
pub(crate) fn lowest(word: u32) -> u32 {
    word.trailing_zeros()
}

/// The bit positions of the lowest run of consecutive ones.
#[inline]
pub(crate) fn lowest_run(word: u32) -> Range<usize> {
    let start = lowest(word);
    start as usize..(start + lowest(!word.wrapping_shr(start))) as usize
}

/// The first run of consecutive members at or after `start`, cut at the end of its word. Gives
/// `end..end` if there is none before `end`.
#[inline]
pub(crate) fn run_from(words: &[u32], mut start: usize, end: usize) -> Range<usize> {
    while start < end
        && let Some(word) = words.get(start / 32)
    {
        if word >> (start % 32) != 0 {
            let run = lowest_run(word >> (start % 32));
            return start + run.start..start + run.end;
        }
        start = (start | 31) + 1;
    }
    end..end
}

pub(crate) fn contains(words: &[u32], index: usize) -> bool {
    words.get(index / 32).is_some_and(|word| word >> (index % 32) & 1 != 0)
}

/// Adds `index` to the set. Returns whether it was new.
pub(crate) fn insert(words: &mut [u32], index: usize) -> bool {
    words.get_mut(index / 32).is_some_and(|word| {
        let before = *word;
        *word |= 1 << (index % 32);
        *word != before
    })
}

/// The 32 bits from `start` on.
#[inline]
pub(crate) fn window(words: &[u32], start: usize) -> u32 {
    let word = |index| words.get(index).copied().unwrap_or(0);
    funnel(word(start / 32), word(start / 32 + 1), start)
}

/// A funnel shift: the 32 bits of the pair `high:low` that begin at bit `start % 32`.
#[inline]
pub(crate) fn funnel(low: u32, high: u32, start: usize) -> u32 {
    if usize::BITS > 32 {
        return ((u64::from(low) | u64::from(high) << 32) >> (start % 32)) as u32;
    }
    low >> (start % 32) | high << 1 << (31 - start % 32)
}

/// The first of the `count` numbers from `start` on that isn't in the set, counted from `start`.
#[inline]
pub(crate) fn first_absent(words: &[u32], start: usize, count: usize) -> Option<usize> {
    let mut offset = 0;
    while offset < count {
        let index = start + offset;
        let absent = !*words.get(index / 32)? >> (index % 32);
        if absent != 0 {
            return Some(offset + lowest(absent) as usize).filter(|found| *found < count);
        }
        offset += 32 - index % 32;
    }
    None
}

pub(crate) fn remove(words: &mut [u32], index: usize) {
    if let Some(word) = words.get_mut(index / 32) {
        *word &= !(1 << (index % 32));
    }
}

/// The members of the set, lowest first.
pub(crate) fn members<const N: usize>(mut words: [u32; N]) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let (index, word) = words.iter_mut().enumerate().find(|(_, word)| **word != 0)?;
        let member = index * 32 + lowest(*word) as usize;
        *word &= *word - 1;
        Some(member)
    })
}
