//! Players' names.

use crate::buffer::{cut, holding};
use crate::capacity::{Capacity, MAX_NAME_BYTES};
use crate::text;

/// A player's name: at most 50 bytes, not blank, and safe to print.
///
/// ```
/// use nuggets_core::Name;
///
/// assert_eq!(Name::new("José\x1b[2J".as_bytes()).unwrap().as_str(), "José_[2J");
/// assert_eq!(Name::new(b" \t"), None);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name(heapless::String<{ Name::MAX_BYTES }, u8>);

impl Name {
    /// Longer names are cut.
    pub const MAX_BYTES: usize = MAX_NAME_BYTES;

    /// Replaces control characters other than tab, bidirectional overrides and bytes that aren't
    /// UTF-8 with `_`, then cuts the name to length. `None` if what remains looks blank: only
    /// tabs, spaces of any script, and characters of no width.
    pub fn new(typed: &[u8]) -> Option<Self> {
        Self::cleaned(typed, text::looks_blank)
    }

    /// For reading recordings and rosters. Like version 0.1, it accepts names that only look blank.
    pub(crate) fn recorded(typed: &[u8]) -> Option<Self> {
        Self::cleaned(typed, |c| matches!(c, ' ' | '\t'))
    }

    fn cleaned(typed: &[u8], is_blank: impl Fn(char) -> bool) -> Option<Self> {
        let (mut name, mut shows) = (heapless::String::new(), false);
        for c in text::clean(typed, b"\t").take_while(|c| name.push(*c).is_ok()) {
            shows |= !is_blank(c);
        }
        if shows { Some(Self(name)) } else { None }
    }

    /// The name as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// As much of a [`Name`] as the capacity has room for.
#[derive(Clone)]
pub(crate) struct KeptName<C: Capacity>(C::Name);

impl<C: Capacity> KeptName<C> {
    pub(super) fn new(name: &Name) -> Self {
        Self(holding(name.as_str()))
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }
}

impl<C: Capacity> PartialEq<Name> for KeptName<C> {
    fn eq(&self, name: &Name) -> bool {
        self.as_str() == cut(name.as_str(), C::LIMITS.name_bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::prelude::rust_2024::*;

    fn cleaned(typed: &[u8]) -> Option<String> {
        Name::new(typed).map(|name| name.as_str().into())
    }

    #[test]
    fn each_unsafe_character_and_each_bad_byte_becomes_an_underscore() {
        assert_eq!(cleaned("a\tb\n\x7f\u{9b}\u{202e}\u{2066}é".as_bytes()).unwrap(), "a\tb_____é");
        assert_eq!(cleaned(b"a\xf0\x9f\x92b\xff").unwrap(), "a___b_");
    }

    #[test]
    fn a_name_is_cut_at_a_character_boundary() {
        let name = "x".repeat(49);
        assert_eq!(cleaned(format!("{name}éy").as_bytes()), Some(name));
    }

    #[test]
    fn a_name_that_only_looks_blank_is_refused_unless_it_was_recorded() {
        let spaces = ('\u{a0}'..=char::MAX).filter(|c| c.is_whitespace());
        for blank in spaces.chain("\u{ad}\u{200b}\u{2060}\u{2800}\u{3164}\u{feff}\u{e0020}".chars())
        {
            let typed = format!(" {blank}\t{blank}");
            assert_eq!(cleaned(typed.as_bytes()), None, "{blank:?}");
            assert_eq!(Name::recorded(typed.as_bytes()).unwrap().as_str(), typed);
            assert_eq!(cleaned(format!("{blank}é").as_bytes()), Some(format!("{blank}é")));
        }
        for visible in ["¡", "\u{2010}", "\u{3001}", "\u{2801}", "😀", "\u{1200b}"] {
            assert_eq!(cleaned(visible.as_bytes()).as_deref(), Some(visible));
        }
    }

    #[test]
    fn blankness_is_judged_after_the_cut() {
        assert_eq!(cleaned(format!("{}x", " ".repeat(50)).as_bytes()), None);
    }
}
