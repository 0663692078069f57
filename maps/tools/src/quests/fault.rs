//! A fault in a book.

use std::ops::Range;

/// What is wrong, and at which bytes of the file.
pub(super) struct Fault {
    pub(super) span: Range<usize>,
    pub(super) cause: String,
}

impl Fault {
    pub(super) fn at<T>(place: &toml::Spanned<T>, cause: String) -> Self {
        Self { span: place.span(), cause }
    }
}
