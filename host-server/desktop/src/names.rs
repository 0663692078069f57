//! Makes names that look the same be the same. The core has no room for Unicode's tables.

use nuggets_core::Name;
use unicode_normalization::UnicodeNormalization;

/// A name as a client should send it: accents composed, one space between words and none around
/// them, and nothing invisible but what shapes the characters beside it.
pub fn tidy_name(typed: &str) -> String {
    let mut shown = String::new();
    for c in typed.chars() {
        let is_shaping = matches!(c, '\u{200c}' | '\u{200d}' | '\u{fe00}'..='\u{fe0f}')
            && shown.ends_with(|last: char| !last.is_ascii());
        if c.is_whitespace() || is_shaping || !is_invisible(c) {
            shown.push(c);
        }
    }
    shown.split_whitespace().collect::<Vec<_>>().join(" ").nfc().collect()
}

/// The same text for names that a person can't tell apart. It is for comparing, not for showing.
pub fn look_of(name: &str) -> String {
    let mut look = String::new();
    for c in tidy_name(name).nfkd() {
        // The skeleton of ASCII would make `Tom` the same as `Torn`.
        if c.is_ascii() {
            look.push(c);
        } else if !is_invisible(c) {
            // A skeleton has `l` for all that looks like `I`.
            let skeleton: String = unicode_security::skeleton(&c.to_string()).collect();
            look += if skeleton == "l" && c.is_uppercase() { "I" } else { &skeleton };
        }
    }
    look
}

fn is_invisible(c: char) -> bool {
    Name::new(c.to_string().as_bytes()).is_none()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tidy_name_keeps_all_that_shows() {
        assert_eq!(tidy_name(" Jose\u{301}\u{a0}\t Ro\u{200b}bin\u{200d} "), "José Robin");
        for name in ["👩\u{200d}🔬", "❤\u{fe0f}", "Ｒobin", "Робин"] {
            assert_eq!(tidy_name(name), name);
        }
    }

    #[test]
    fn names_look_the_same_only_if_a_person_cannot_tell_them_apart() {
        for twin in ["Róbin ", "Ro\u{301}bin", "Ｒóbin", "Ró\u{200d}bin", "Rób\u{456}n"] {
            assert_eq!(look_of(twin), look_of("Róbin"), "{twin}");
        }
        for other in ["Robin", "róbin", "Ró bin", "Rób1n"] {
            assert_ne!(look_of(other), look_of("Róbin"), "{other}");
        }
        assert_eq!(look_of("\u{406}van"), look_of("Ivan"));
        assert_ne!(look_of("Tom"), look_of("Torn"));
    }
}
