//! The system's randomness.

use anyhow::{Context, Result};

/// Bytes that nobody can guess.
///
/// # Errors
/// If the system has none.
pub fn random_bytes<const N: usize>() -> Result<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).context("the system gave no randomness")?;
    Ok(bytes)
}

/// A seed of 64 bits, as all seeds of 32 could be tried against a first screen.
///
/// # Errors
/// If the system has no randomness.
pub fn random_seed() -> Result<u64> {
    Ok(u64::from_le_bytes(random_bytes()?))
}
