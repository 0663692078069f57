//! Sets of small numbers, kept as the bits of words.

pub(crate) fn contains(words: &[u32], index: usize) -> bool {
    words.get(index / 32).is_some_and(|word| word >> (index % 32) & 1 != 0)
}

/// Whether `index` is new to the set.
pub(crate) fn insert(words: &mut [u32], index: usize) -> bool {
    words.get_mut(index / 32).is_some_and(|word| {
        let before = *word;
        *word |= 1 << (index % 32);
        *word != before
    })
}

/// The 32 bits from `start` on.
pub(crate) fn window(words: &[u32], start: usize) -> u32 {
    let word = |index| words.get(index).map_or(0, |word| u64::from(*word));
    ((word(start / 32) | word(start / 32 + 1) << 32) >> (start % 32)) as u32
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
        let member = index * 32 + word.trailing_zeros() as usize;
        *word &= *word - 1;
        Some(member)
    })
}
