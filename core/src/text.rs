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
///
/// The decoders of `core` are made for long text. This saves 500 bytes of flash on a Cortex-M0.
pub(crate) fn take_char(bytes: &mut &[u8]) -> Option<char> {
    let lead = *bytes.split_off_first()?;
    let (followers, high_bits) = match lead {
        ..0x80 => return Some(lead.into()),
        0xc0..0xe0 => (1, lead & 0x1f),
        0xe0..0xf0 => (2, lead & 0x0f),
        0xf0..0xf8 => (3, lead & 0x07),
        _ => return None,
    };
    let (tail, rest) = bytes.split_at_checked(followers)?;
    let code = tail.iter().try_fold(u32::from(high_bits), |code, byte| {
        (byte & 0xc0 == 0x80).then_some(code << 6 | u32::from(byte & 0x3f))
    })?;
    let decoded = char::from_u32(code).filter(|c| c.len_utf8() == 1 + followers)?;
    *bytes = rest;
    Some(decoded)
}

pub(crate) fn is_plain(c: char) -> bool {
    !c.is_control() && !matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Unicode's spaces and default-ignorable characters below U+10000, and the empty braille cell:
/// the first of each range, and how many more follow it.
const BLANKS: [(u16, u16); 19] = [
    (0x0009, 0),
    (0x0020, 0),
    (0x00a0, 0),
    (0x00ad, 0),
    (0x034f, 0),
    (0x061c, 0),
    (0x115f, 1),
    (0x1680, 0),
    (0x17b4, 1),
    (0x180b, 4),
    (0x2000, 15),
    (0x2028, 7),
    (0x205f, 16),
    (0x2800, 0),
    (0x3000, 0),
    (0x3164, 0),
    (0xfe00, 15),
    (0xfeff, 0),
    (0xffa0, 0),
];

/// Whether `c` leaves no mark on a screen.
pub(crate) fn looks_blank(c: char) -> bool {
    let code = u32::from(c);
    let is_tag_or_selector = code >> 12 == 0xe0;
    is_tag_or_selector
        || BLANKS.iter().any(|&(first, more)| code.wrapping_sub(first.into()) <= more.into())
}

/// As many whole characters as fit.
pub(crate) fn fill<const N: usize, L: heapless::LenType>(
    string: &mut heapless::String<N, L>,
    mut characters: impl Iterator<Item = char>,
) {
    string.clear();
    let _full = characters.try_for_each(|c| string.push(c));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decoding_agrees_with_the_standard_library() {
        let edges = [0x00, 0x7f, 0x80, 0xbf, 0xc0];
        for [lead, second] in (0..=u16::MAX).map(u16::to_be_bytes) {
            for (third, fourth) in edges.into_iter().flat_map(|a| edges.map(|b| (a, b))) {
                for len in 1..=4 {
                    let bytes = &[lead, second, third, fourth][..len];
                    let expected = bytes.utf8_chunks().next().unwrap().valid().chars().next();
                    let mut rest = bytes;
                    assert_eq!(take_char(&mut rest), expected, "{bytes:x?}");
                    assert_eq!(len - rest.len(), expected.map_or(1, char::len_utf8));
                }
            }
        }
    }
}
