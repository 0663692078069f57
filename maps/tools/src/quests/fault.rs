//! What is wrong with a book, line by line.

/// A value, and the line of the file that it stands on.
#[derive(Clone, Copy, Debug)]
pub(super) struct At<T> {
    pub(super) line: usize,
    pub(super) value: T,
}

/// Collects faults, so that one run can report several.
#[derive(Default)]
pub(super) struct Faults(Vec<At<String>>);

impl Faults {
    /// More than this would bury the first, and could take long to find.
    pub(super) const MOST: usize = 20;

    pub(super) fn add(&mut self, line: usize, cause: impl Into<String>) {
        if !self.is_full() {
            self.0.push(At { line, value: cause.into() });
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn is_full(&self) -> bool {
        self.0.len() == Self::MOST
    }

    pub(super) fn in_order(mut self) -> Vec<At<String>> {
        self.0.sort_by_key(|fault| fault.line);
        if let Some(last) = self.0.get_mut(Self::MOST - 1) {
            last.value += " (the search stopped at 20 faults)";
        }
        self.0
    }
}

/// The writer's own text, cut to a length that a message can carry.
pub(super) fn brief(text: &str) -> String {
    match text.char_indices().nth(72) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.into(),
    }
}

pub(super) fn quoted(text: &str) -> String {
    format!("\"{}\"", brief(text))
}
