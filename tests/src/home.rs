//! A home folder for a program under test, so that it never touches a real person's files.

use std::path::{Path, PathBuf};
use tempfile::TempDir;

/// Dropping it deletes it. Each program gets a new one, unless its command already sets `HOME`.
pub struct Home(TempDir);

impl Default for Home {
    fn default() -> Self {
        Self(TempDir::new().unwrap())
    }
}

impl Home {
    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// The environment that sends a program here, on any system.
    pub fn variables(&self) -> [(&'static str, PathBuf); 5] {
        let [data, state] = ["data", "state"].map(|name| self.path().join(name));
        [
            ("HOME", self.path().into()),
            ("APPDATA", data.clone()),
            ("XDG_DATA_HOME", data),
            ("LOCALAPPDATA", state.clone()),
            ("XDG_STATE_HOME", state),
        ]
    }
}
