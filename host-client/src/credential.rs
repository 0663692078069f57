//! The secret that gets a player their seat back, kept in the user's state folder.

use etcetera::BaseStrategy;
use nuggets_core::Name;
use std::fs::{self, DirBuilder, File, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

/// More clients of one name at one port than there are letters.
const SLOTS: u32 = 32;

/// Two clients that run at once under one name, at one port, hold different ones.
pub(crate) struct Credential {
    pub(crate) secret: [u8; 16],
    /// The lock dies with the process, and so frees this credential for the next start.
    _lock: File,
    lock_path: PathBuf,
}

impl Credential {
    /// `None` if the folder can't be used. The player then plays without one.
    pub(crate) fn take(name: &Name, port: u16) -> Option<Self> {
        let base = etcetera::choose_base_strategy().ok()?;
        let folder = base.state_dir().unwrap_or(base.data_dir()).join("nuggets").join("seats");
        Self::take_in(&folder, name, port).ok()
    }

    fn take_in(folder: &Path, name: &Name, port: u16) -> io::Result<Self> {
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(folder)?;
        let hex: String = name.as_str().bytes().map(|byte| format!("{byte:02x}")).collect();
        for slot in 1..=SLOTS {
            let lock_path = folder.join(format!("{port}-{hex}-{slot}.lock"));
            let lock = open_private(&lock_path)?;
            match lock.try_lock() {
                Err(TryLockError::WouldBlock) => continue,
                locked => locked?,
            }
            let secret = read_or_make(&folder.join(format!("credential-{slot}")))?;
            return Ok(Self { secret, _lock: lock, lock_path });
        }
        Err(io::ErrorKind::ResourceBusy.into())
    }
}

impl Drop for Credential {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.lock_path);
    }
}

fn open_private(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.read(true).write(true).create(true).truncate(false).open(path)
}

/// The file holds the 16 bytes and nothing else. One that was cut short is filled up.
fn read_or_make(path: &Path) -> io::Result<[u8; 16]> {
    let (mut file, mut secret) = (open_private(path)?, [0; 16]);
    file.lock()?;
    if file.read_exact(&mut secret).is_err() {
        getrandom::fill(&mut secret).map_err(io::Error::other)?;
        file.rewind()?;
        file.write_all(&secret)?;
        file.sync_data()?;
    }
    Ok(secret)
}
