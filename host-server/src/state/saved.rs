//! `table.toml`: what outlasts every round.

use super::VERSION;
use anyhow::{Result, anyhow, ensure};
use nuggets_desktop::files;
use nuggets_desktop::private;
use nuggets_desktop::private::SECTOR_BYTES;
use nuggets_desktop::random::random_bytes;
use serde::{Deserialize, Serialize};
use std::path::Path;

pub(super) const TABLE: &str = "table.toml";

#[derive(Clone, Copy, Deserialize, PartialEq, Serialize)]
pub(crate) struct Saved {
    version: u32,
    pub(crate) port: u16,
    /// Players' credentials are good only for this secret.
    pub(crate) secret: [u8; 16],
    pub(crate) restarts: u32,
    /// The round with which the present `--rounds N` began, until it has played them all.
    pub(crate) counting_from: Option<u32>,
}

impl Saved {
    pub(super) fn new() -> Result<Self> {
        let secret = random_bytes()?;
        Ok(Self { version: VERSION, port: 0, secret, restarts: 0, counting_from: None })
    }

    /// `None` if it was never written.
    pub(super) fn load(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(TABLE);
        if !path.exists() || path.metadata().is_ok_and(|file| file.len() == 0) {
            return Ok(None);
        }
        let saved: Self = toml::from_slice(&files::read(&path)?).map_err(|error| {
            let cost = "without it, players get new places on the ladder";
            anyhow!(
                "{} is damaged ({}); restore or remove it: {cost}",
                path.display(),
                error.message()
            )
        })?;
        ensure!(saved.version <= VERSION, "{} is from a newer release", path.display());
        Ok(Some(saved))
    }

    pub(super) fn write(&self, folder: &Path) -> Result<()> {
        let path = folder.join(TABLE);
        private::overwrite(&path, &toml::to_string(self)?, SECTOR_BYTES)
            .map_err(|error| anyhow!("can't write {}: {error}", path.display(),))
    }
}
