//! Keeps right-to-left text from reordering the text around it.
//!
//! A terminal that follows Unicode's bidirectional algorithm would put the purse after a Hebrew
//! name to the left of it. A left-to-right mark after the name prevents that.

pub(super) const MARK: char = '\u{200e}';

/// Unicode keeps these blocks for right-to-left scripts.
fn is_right_to_left(letter: char) -> bool {
    matches!(
        letter,
        '\u{590}'..='\u{8ff}'
            | '\u{fb1d}'..='\u{fdff}'
            | '\u{fe70}'..='\u{fefe}'
            | '\u{10800}'..='\u{10fff}'
            | '\u{1e800}'..='\u{1efff}'
    )
}

pub(super) fn has_right_to_left(text: &str) -> bool {
    text.chars().any(is_right_to_left)
}

/// Whether right-to-left text ends before `rest`. It goes on over one space, between its words.
pub(super) fn ends_before(mut rest: impl Iterator<Item = char>) -> bool {
    let next = rest.next().and_then(|next| if next == ' ' { rest.next() } else { Some(next) });
    !next.is_some_and(is_right_to_left)
}

/// `text` with a mark wherever something follows right-to-left text in its line.
pub(crate) fn fenced(text: &str) -> String {
    let (mut fenced, mut rest) = (String::new(), text.chars());
    while let Some(letter) = rest.next() {
        fenced.push(letter);
        let is_last = rest.clone().next().is_none_or(|next| next == '\n');
        fenced.extend(
            (is_right_to_left(letter) && !is_last && ends_before(rest.clone())).then_some(MARK),
        );
    }
    fenced
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mark_follows_a_name_but_not_each_of_its_words() {
        let marked = |text| fenced(text).replace(MARK, "<");
        assert_eq!(marked("A דן לב 12  B نور  7"), "A דן לב< 12  B نور<  7");
        assert_eq!(marked("A 12 דן\nB 7 Ada"), "A 12 דן\nB 7 Ada");
    }
}
