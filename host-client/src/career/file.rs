//! Keeps a career on the disk, safe from crashes and from another game that ends at the same time.

use super::history::Career;
use anyhow::{Context, Result, anyhow, bail};
use etcetera::BaseStrategy;
use serde::Deserialize;
use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

const VERSION: u32 = 1;
const MOST_BYTES: u64 = 1 << 20;
/// How long to wait for the lock: a game that was suspended while saving mustn't freeze this one.
const LOCK_PATIENCE: Duration = Duration::from_secs(5);

/// All that every version has in common.
#[derive(Deserialize)]
struct Heading {
    version: std::num::NonZeroU32,
}

pub(super) struct CareerFile {
    pub(super) path: PathBuf,
}

fn about(path: &Path) -> impl Fn(io::Error) -> anyhow::Error {
    move |error| anyhow!("{}: {error}", path.display(),)
}

impl CareerFile {
    pub(super) fn of_user() -> Result<Self> {
        let folders = etcetera::choose_base_strategy()?;
        Ok(Self { path: folders.data_dir().join("nuggets").join("career.toml") })
    }

    /// A damaged file is set aside, which adds to `warnings`.
    pub(super) fn load(&self, warnings: &mut Vec<String>) -> Result<Career> {
        // Saving is atomic, so only setting aside needs the lock.
        self.read()?.or_else(|_| self.lock().and_then(|_lock| self.read_or_set_aside(warnings)))
    }

    /// Changes the career as it is now, which another game may have added to.
    pub(super) fn update<T>(
        &self,
        warnings: &mut Vec<String>,
        change: impl FnOnce(&mut Career) -> T,
    ) -> Result<T> {
        let _lock = self.lock()?;
        let mut career = self.read_or_set_aside(warnings)?;
        let result = change(&mut career);
        let text = toml::to_string(&Career { version: VERSION, ..career })?;
        // Follow a symbolic link, such as one into a backed-up folder, so that it isn't replaced.
        let target = self.path.canonicalize().unwrap_or_else(|_| self.path.clone());
        let draft = target.with_extension("new");
        File::create(&draft)
            .and_then(|mut file| file.write_all(text.as_bytes()).and_then(|()| file.sync_all()))
            .and_then(|()| fs::rename(&draft, &target))
            .map_err(about(&draft))?;
        Ok(result)
    }

    /// Locks a separate file, because the career file is replaced at every save.
    fn lock(&self) -> Result<File> {
        let (path, start) = (self.path.with_extension("lock"), Instant::now());
        let folder = path.parent().context("the data folder has no name")?;
        fs::create_dir_all(folder).map_err(about(folder))?;
        let file = File::create(&path).map_err(about(&path))?;
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(file),
                Err(TryLockError::Error(error)) => return Err(about(&path)(error)),
                Err(_) if start.elapsed() > LOCK_PATIENCE => {
                    bail!("{}: another game holds this lock", path.display())
                }
                Err(_) => std::thread::sleep(Duration::from_millis(5)),
            }
        }
    }

    /// The inner error says how the file is damaged.
    fn read(&self) -> Result<Result<Career, String>> {
        let mut bytes = Vec::new();
        match File::open(&self.path).and_then(|f| f.take(MOST_BYTES + 1).read_to_end(&mut bytes)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                return Ok(Ok(Career::default()));
            }
            Err(error) => return Err(about(&self.path)(error)),
            Ok(length) if length as u64 > MOST_BYTES => return Ok(Err("it is over 1 MiB".into())),
            Ok(_) => {}
        }
        let damage = |error: toml::de::Error| {
            let before = bytes.iter().take(error.span().map_or(0, |span| span.start));
            format!("line {}: {}", 1 + before.filter(|b| **b == b'\n').count(), error.message())
        };
        match toml::from_slice(&bytes) {
            Ok(Heading { version }) if version.get() > VERSION => bail!(
                "{}: it is of version {version}, which takes a newer Nuggets, and is left as it is",
                self.path.display()
            ),
            heading => Ok(heading.and_then(|_| toml::from_slice(&bytes)).map_err(damage)),
        }
    }

    fn read_or_set_aside(&self, warnings: &mut Vec<String>) -> Result<Career> {
        self.read()?.or_else(|damage| {
            let names = (1..).map(|n: u32| self.path.with_extension(format!("damaged-{n}.toml")));
            let aside = { names }.find(|name| name.symlink_metadata().is_err()).unwrap_or_default();
            fs::rename(&self.path, &aside).map_err(about(&self.path))?;
            warnings.push(format!(
                "your career file is damaged ({damage}), so a new one begins; the old one is now {}",
                aside.display()
            ));
            Ok(Career::default())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn in_new_folder() -> (tempfile::TempDir, CareerFile) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("career.toml");
        (folder, CareerFile { path })
    }

    fn earn(file: &CareerFile, warnings: &mut Vec<String>) -> Result<()> {
        file.update(warnings, |career| career.experience += 1)
    }

    #[test]
    fn games_that_end_at_once_all_count_and_a_reader_never_sees_half_a_file() {
        let (_folder, file) = in_new_folder();
        std::thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| {
                    for _ in 0..5 {
                        earn(&file, &mut Vec::new()).unwrap();
                        assert!(file.read().unwrap().is_ok());
                    }
                });
            }
        });
        assert_eq!(file.load(&mut Vec::new()).unwrap().experience, 20);
    }

    #[test]
    fn every_damaged_file_is_kept_under_a_name_of_its_own() {
        let (folder, file) = in_new_folder();
        let huge = format!("version = 1\n{}", "\n".repeat(1 << 20));
        let damaged: [(&[u8], &str); 7] = [
            (b"", "missing field `version`"),
            (b"version = 0", "line 1"),
            (b"version = 1\nexperience = -4", "line 2"),
            (b"version = 1\n\nlevel = 9", "line 3: unknown field `level`"),
            (b"version = 1\n[badges", "line 2"),
            (b"\xff\0\0", "utf-8"),
            (huge.as_bytes(), "over 1 MiB"),
        ];
        for (bytes, cause) in damaged {
            fs::write(&file.path, bytes).unwrap();
            let mut warnings = Vec::new();
            earn(&file, &mut warnings).unwrap();
            assert_eq!(file.load(&mut warnings).unwrap().experience, 1);
            assert!(matches!(&warnings[..], [only] if only.contains(cause)), "{warnings:?}");
        }
        for (number, (bytes, _)) in (1..).zip(damaged) {
            let aside = folder.path().join(format!("career.damaged-{number}.toml"));
            assert!(fs::read(aside).unwrap() == bytes);
        }
    }

    #[test]
    fn a_newer_version_is_left_as_it_is() {
        let ((_folder, file), newer) = (in_new_folder(), "version = 2\npets = 3\n");
        fs::write(&file.path, newer).unwrap();
        assert!(earn(&file, &mut Vec::new()).unwrap_err().to_string().contains("version 2"));
        assert_eq!(fs::read_to_string(&file.path).unwrap(), newer);
    }
}
