//! The firmware's scripts, and the programs that they become. Every wait here has a deadline.

use anyhow::{Context, Result, bail, ensure};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Output, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use wait_timeout::ChildExt;

pub const TO_BUILD: Duration = Duration::from_secs(900);
const PATIENCE: Duration = Duration::from_secs(120);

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

/// Runs a script that builds, and then ends or fails.
pub fn run_to_its_end(command: &mut Command) -> Result<Output> {
    let _turn = turn_to_build();
    let errors = tempfile::NamedTempFile::new()?;
    let mut process = Process::start(command.stderr(errors.reopen()?))?;
    let status = process.child.wait_timeout(TO_BUILD)?.context("it doesn't end")?;
    Ok(Output {
        status,
        stdout: process.remaining_output()?.into(),
        stderr: std::fs::read(errors)?,
    })
}

/// Has cargo build the last thing that `selection` names, in the project's main workspace.
pub fn built(selection: &[&str]) -> Result<std::ffi::OsString> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--quiet", "--locked", "--message-format=json-render-diagnostics"]);
    cargo.args(selection).current_dir(script("../..").get_program());
    // Some build scripts would run again on seeing the variables that cargo set for this package.
    for (name, _) in std::env::vars().filter(|(name, _)| name.starts_with("CARGO_PKG_")) {
        cargo.env_remove(name);
    }
    let output = cargo.stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "{selection:?} doesn't build");
    let path = |line: &[u8]| {
        let message: serde_json::Value = serde_json::from_slice(line).ok()?;
        let is_wanted = message["target"]["name"] == *selection.last()?;
        if is_wanted { message["executable"].as_str().map(Into::into) } else { None }
    };
    output.stdout.split(|byte| *byte == b'\n').find_map(path).context("no program")
}

/// Killed when it is dropped.
pub struct Process {
    pub child: Child,
    lines: Receiver<String>,
}

impl Process {
    pub fn start(command: &mut Command) -> Result<Self> {
        let mut child = command.stdin(Stdio::null()).stdout(Stdio::piped()).spawn()?;
        let output = BufReader::new(child.stdout.take().context("no output")?);
        let (sender, lines) = channel();
        std::thread::spawn(move || {
            output.lines().map_while(Result::ok).try_for_each(|it| sender.send(it))
        });
        Ok(Self { child, lines })
    }

    /// Builds and boots a server, and waits for a line that starts with `word`. Returns the rest.
    pub fn boot(command: &mut Command, word: &str) -> Result<(Self, String)> {
        let _turn = turn_to_build();
        let process = Self::start(command)?;
        let rest = process.read_within(word, TO_BUILD)?;
        Ok((process, rest))
    }

    pub fn read_until(&self, word: &str) -> Result<String> {
        self.read_within(word, PATIENCE)
    }

    fn read_within(&self, word: &str, patience: Duration) -> Result<String> {
        let deadline = Instant::now() + patience;
        while let Some(line) =
            self.next_line(deadline).with_context(|| format!("{word:?} is awaited"))?
        {
            if let Some(rest) = line.strip_prefix(word) {
                return Ok(rest.trim().into());
            }
        }
        bail!("it never printed {word:?}")
    }

    /// Ends when the last process that could print has gone.
    pub fn remaining_output(&self) -> Result<String> {
        let (deadline, mut output) = (Instant::now() + PATIENCE, String::new());
        while let Some(line) = self.next_line(deadline)? {
            output += &(line + "\n");
        }
        Ok(output)
    }

    pub fn has_succeeded(&mut self) -> Result<bool> {
        Ok(self.child.wait_timeout(PATIENCE)?.context("it doesn't end")?.success())
    }

    fn next_line(&self, deadline: Instant) -> Result<Option<String>> {
        match self.lines.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
            Ok(line) => Ok(Some(line)),
            Err(RecvTimeoutError::Disconnected) => Ok(None),
            Err(RecvTimeoutError::Timeout) => bail!("it has fallen silent"),
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
