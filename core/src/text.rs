//! Makes text from strangers safe to show.

/// The characters of `bytes`, with `_` for each one that could drive a terminal or disguise text,
/// and for each byte that isn't UTF-8. Control characters in `allowed` stay.
pub(crate) fn clean<'a>(bytes: &'a [u8], allowed: &'a [u8]) -> impl Iterator<Item = char> + 'a {
    let mut rest = bytes;
    core::iter::from_fn(move || {
        let kept = |c: &char| is_plain(*c) || allowed.iter().any(|byte| char::from(*byte) == *c);
        (!rest.is_empty()).then(|| take_char(&mut rest).filter(kept).unwrap_or('_'))
    })
}

/// Takes one UTF-8 character off the front, or one byte if it starts none.
pub(crate) fn take_char(bytes: &mut &[u8]) -> Option<char> {
    let head = bytes.get(..4).unwrap_or(bytes);
    let first = head.utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
    *bytes = bytes.get(first.map_or(1, char::len_utf8)..).unwrap_or_default();
    first
}

pub(crate) fn is_plain(c: char) -> bool {
    !c.is_control() && !matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// As many whole characters as fit.
pub(crate) fn fill<const N: usize, L: heapless::LenType>(
    string: &mut heapless::String<N, L>,
    mut characters: impl Iterator<Item = char>,
) {
    string.clear();
    let _full = characters.try_for_each(|c| string.push(c));
}
