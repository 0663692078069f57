//! Files and folders that only their owner may read. On Windows they take after the folder above.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// A disk writes so much in one step.
pub const SECTOR_BYTES: usize = 512;

/// For reading and writing.
pub fn options() -> OpenOptions {
    let mut options = File::options();
    options.read(true).write(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}

/// Opens a file as it is, or makes it.
pub fn open(path: &Path) -> io::Result<File> {
    options().create(true).open(path)
}

/// Takes all rights to a file or a folder from everyone but its owner.
#[cfg(unix)]
pub fn restrict(path: &Path) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    let mode = path.metadata()?.permissions().mode();
    if mode & 0o077 == 0 {
        return Ok(());
    }
    fs::set_permissions(path, fs::Permissions::from_mode(mode & !0o077))
}

/// Does nothing here.
#[cfg(not(unix))]
pub fn restrict(_path: &Path) -> io::Result<()> {
    Ok(())
}

/// For a file that root may write in the folder of a service, which must still be able to read it.
#[cfg(unix)]
pub fn give_to_owner_of(folder: &Path, file: &File) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};
    let owner = folder.metadata()?.uid();
    if file.metadata()?.uid() == 0 { fchown(file, Some(owner), None) } else { Ok(()) }
}

/// Does nothing here.
#[cfg(not(unix))]
pub fn give_to_owner_of(_folder: &Path, _file: &File) -> io::Result<()> {
    Ok(())
}

/// Writes `text` over the start of a file, and spaces up to `len`. A file that is always given the
/// same length needs no new room, so this works on a full disk.
pub fn overwrite(path: &Path, text: &str, len: usize) -> io::Result<()> {
    let mut file = open(path)?;
    let mut bytes = text.as_bytes().to_vec();
    bytes.resize(len.max(text.len()), b' ');
    file.write_all(&bytes)?;
    file.set_len(bytes.len() as u64)?;
    file.sync_data()
}

/// The next contents of a file, written beside it.
#[derive(Debug)]
pub struct Draft {
    /// Still open.
    pub file: File,
    path: PathBuf,
}

impl Draft {
    /// Writes `text` to a new file beside `target`.
    pub fn write(target: &Path, text: &str) -> io::Result<Self> {
        let path = target.with_added_extension("new");
        let _ = fs::remove_file(&path);
        let mut file = options().create_new(true).open(&path)?;
        file.write_all(text.as_bytes()).inspect_err(|_| _ = fs::remove_file(&path))?;
        Ok(Self { file, path })
    }

    /// Replaces `target` in one step, so that a crash leaves the old file or the new. On Windows,
    /// nobody may have `target` open.
    pub fn replace(self, target: &Path) -> io::Result<File> {
        fs::rename(&self.path, target).inspect_err(|_| _ = fs::remove_file(&self.path))?;
        Ok(self.file)
    }
}
