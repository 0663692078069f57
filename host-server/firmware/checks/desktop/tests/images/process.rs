//! The firmware's scripts, and the programs that they become.

use anyhow::{Context, Result, ensure};
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};

pub const SEED: u64 = 7;

/// A file in the firmware's directory.
pub fn script(name: &str) -> Command {
    Command::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(name))
}

/// Tests that build different images take turns, as they share a build directory.
pub fn turn_to_build() -> MutexGuard<'static, ()> {
    static BUILDING: Mutex<()> = Mutex::new(());
    BUILDING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Has cargo build one program of the workspace in `folder`. Start it before the turn is given up,
/// as another map's build would take its place.
pub fn built(
    folder: &str,
    selection: &[&str],
    map: &str,
) -> Result<(Command, MutexGuard<'static, ()>)> {
    let (turn, mut cargo) = (turn_to_build(), Command::new(env!("CARGO")));
    cargo.args(["build", "--quiet", "--locked", "--message-format=json-render-diagnostics"]);
    cargo.args(selection).current_dir(script(folder).get_program()).env("NUGGETS_MAP", map);
    // Some build scripts would run again on seeing the variables that cargo set for this package.
    for (name, _) in std::env::vars().filter(|(name, _)| name.starts_with("CARGO_PKG_")) {
        cargo.env_remove(name);
    }
    let output = cargo.stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "{selection:?} doesn't build");
    let path = |line: &[u8]| {
        let message: serde_json::Value = serde_json::from_slice(line).ok()?;
        let is_wanted = message["target"]["name"] == *selection.last()?;
        message["executable"].as_str().filter(|_| is_wanted).map(Command::new)
    };
    Ok((output.stdout.split(|byte| *byte == b'\n').find_map(path).context("no program")?, turn))
}

/// Killed when it is dropped.
pub struct Process {
    pub child: Child,
    output: BufReader<ChildStdout>,
}

impl Process {
    pub fn start(command: &mut Command) -> Result<Self> {
        let mut child = command.stdin(Stdio::null()).stdout(Stdio::piped()).spawn()?;
        let output = BufReader::new(child.stdout.take().context("no output")?);
        Ok(Self { child, output })
    }

    /// Builds and boots a server, and waits for a line that starts with `word`. Returns the rest.
    pub fn boot(command: &mut Command, word: &str) -> Result<(Self, String)> {
        let _turn = turn_to_build();
        let mut process = Self::start(command)?;
        let rest = process.read_until(word)?;
        Ok((process, rest))
    }

    pub fn read_until(&mut self, word: &str) -> Result<String> {
        let mut lines = self.output.by_ref().lines().map_while(Result::ok);
        let rest = lines.find_map(|line| Some(line.strip_prefix(word)?.trim().to_owned()));
        rest.with_context(|| format!("it never printed {word:?}"))
    }

    /// Ends when the last process that could print has gone.
    pub fn remaining_output(&mut self) -> Result<String> {
        Ok(std::io::read_to_string(&mut self.output)?)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
