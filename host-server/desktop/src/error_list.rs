//! Several errors that were found in one go.

use std::fmt;

/// Errors of one line each. It prints as the first, and how many more there are. Our programs report
/// them all.
#[derive(Debug)]
pub struct ErrorList(pub Vec<String>);

impl fmt::Display for ErrorList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0[..] {
            [first, more @ ..] if !more.is_empty() => {
                write!(f, "{first} (and {} more)", more.len())
            }
            only => f.write_str(&only.concat()),
        }
    }
}

impl std::error::Error for ErrorList {}
