//! The firmware's scripts, and the programs that they become.

use anyhow::{Context, Result};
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
