//! Builds the probe with cargo, in a folder of the tool's own.

use crate::game::Game;
use anyhow::{Context, Result, ensure};
use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

const HERE: &str = env!("CARGO_MANIFEST_DIR");

pub(crate) struct Probe {
    pub(crate) folder: PathBuf,
    /// Two runs at once would overwrite each other's game.
    _lock: File,
}

/// Runs a command, and gives its stdout.
pub(crate) fn output_of(command: &mut Command) -> Result<String> {
    let name = command.get_program().to_string_lossy().into_owned();
    let output = command.output().with_context(|| format!("can't run {name}"))?;
    ensure!(output.status.success(), "{name} failed:\n{}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8_lossy(&output.stdout).into())
}

impl Probe {
    pub(crate) const CHOSEN: &str = "chosen.rs";

    pub(crate) fn open() -> Result<Self> {
        let target = env::var_os("CARGO_TARGET_DIR").map(PathBuf::from);
        let folder = target.unwrap_or(Path::new(HERE).join("../../target")).join("footprint");
        let open = || {
            fs::create_dir_all(&folder)?;
            let lock = File::create(folder.join("lock"))?;
            lock.lock()?;
            Ok::<_, std::io::Error>(Self { folder: std::path::absolute(&folder)?, _lock: lock })
        };
        open().with_context(|| format!("can't work in {}", folder.display()))
    }

    /// Writes a file for the build. One that is the same is left alone, so cargo builds nothing.
    pub(crate) fn keep(&self, name: &str, bytes: &[u8]) -> Result<PathBuf> {
        let path = self.folder.join(name);
        if !fs::read(&path).is_ok_and(|before| before == bytes) {
            fs::write(&path, bytes).with_context(|| format!("can't write {}", path.display()))?;
        }
        Ok(path)
    }

    /// A cargo command for one of the probe's programs.
    pub(crate) fn cargo(&self, verb: &str, program: &str, game: &Game) -> Command {
        let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
        let features = game.features.iter().map(|feature| feature.name()).chain(["chosen".into()]);
        cargo.args([verb, "--quiet", "--locked", "--bin", program]);
        cargo.args(["--features", &Vec::from_iter(features).join(",")]);
        cargo.arg("--manifest-path").arg(Path::new(HERE).join("probe/Cargo.toml"));
        cargo.arg("--target-dir").arg(&self.folder);
        cargo.env("NUGGETS_CHOSEN", self.folder.join(Self::CHOSEN));
        // The desktop's flags make no sense for a chip, and would override those that find its target.
        cargo.env_remove("RUSTFLAGS").env_remove("CARGO_ENCODED_RUSTFLAGS");
        cargo
    }

    pub(crate) fn sizes_here(&self, game: &Game) -> Result<Vec<u64>> {
        let mut cargo = self.cargo("run", "sizes", game);
        for unoptimised in ["opt-level=0", "package.nuggets-core.opt-level=0", "debug=false"] {
            cargo.arg("--config").arg(format!("profile.dev.{unoptimised}"));
        }
        Ok(output_of(&mut cargo)?.lines().map(str::parse).collect::<Result<_, _>>()?)
    }
}
