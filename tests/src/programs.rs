//! Builds and runs the real programs.

use crate::eventually;
use crate::home::Home;
use anyhow::Context;
use std::collections::HashMap;
use std::ffi::OsStr;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, LazyLock, Mutex};
use std::thread::JoinHandle;

/// Cargo builds only a package's own programs for its tests, so it is asked for the others.
static BUILT: LazyLock<HashMap<String, PathBuf>> = LazyLock::new(|| {
    // Naming a test keeps the features of `cargo test --workspace`, so nothing is built twice.
    let selection: &[&str] =
        if cfg!(debug_assertions) { &["--workspace", "--test", "system"] } else { &["--release"] };
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--quiet", "--bins", "--message-format=json-render-diagnostics"]);
    cargo.args(selection).current_dir(root()).stderr(Stdio::inherit());
    // Some build scripts would run again on seeing the variables that cargo set for this package.
    for (name, _) in std::env::vars().filter(|(name, _)| name.starts_with("CARGO_PKG_")) {
        cargo.env_remove(name);
    }
    let output = cargo.output().expect("cargo runs");
    assert!(output.status.success(), "the programs don't build");
    let program = |line| {
        let message: serde_json::Value = serde_json::from_slice(line).ok()?;
        Some((message["target"]["name"].as_str()?.into(), message["executable"].as_str()?.into()))
    };
    output.stdout.split(|byte| *byte == b'\n').filter_map(program).collect()
});

/// The top of the repository.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("tests/ is in the repository")
}

pub fn server_path() -> &'static Path {
    &BUILT["nuggets-server"]
}

pub fn referee_path() -> &'static Path {
    &BUILT["nuggets-referee"]
}

pub fn client_path() -> &'static Path {
    &BUILT["nuggets"]
}

/// All that a pipe has given so far.
struct Capture {
    bytes: Arc<Mutex<Vec<u8>>>,
    reader: Option<JoinHandle<()>>,
}

impl Capture {
    fn of(mut pipe: impl Read + Send + 'static) -> Self {
        let bytes = Arc::<Mutex<Vec<u8>>>::default();
        let (so_far, mut buffer) = (Arc::clone(&bytes), [0; 4096]);
        let reader = std::thread::spawn(move || {
            while let Ok(len @ 1..) = pipe.read(&mut buffer) {
                so_far.lock().unwrap().extend(&buffer[..len]);
            }
        });
        Self { bytes, reader: Some(reader) }
    }

    fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes.lock().unwrap()).into()
    }

    fn whole_text(&mut self) -> String {
        self.reader.take().into_iter().for_each(|reader| reader.join().unwrap());
        self.text()
    }
}

/// How a program ended.
#[derive(Debug)]
pub struct Ended {
    /// `None` if a signal killed it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ended {
    #[track_caller]
    pub fn succeeded(self) -> Self {
        assert_eq!(self.code, Some(0), "{self:#?}");
        self
    }

    /// It failed with one line on stderr that names `cause`, and printed nothing else.
    #[track_caller]
    pub fn refused(&self, cause: &str) {
        let is_clear = self.stderr.contains(cause) && self.stderr.lines().count() == 1;
        let has_failed = matches!(self.code, Some(1 | 2));
        assert!(has_failed && is_clear && self.stdout.is_empty(), "wanted {cause:?}: {self:#?}");
    }

    /// What it printed from `GAME OVER:` to the last row of the summary.
    #[track_caller]
    pub fn summary(&self) -> String {
        let start = self.stdout.rfind("GAME OVER:").unwrap_or_else(|| panic!("{self:#?}"));
        let rows = self.stdout[start..].lines().take_while(|row| !row.is_empty());
        rows.map(|row| format!("{row}\n")).collect()
    }
}

/// A running program with pipes for its input and output. Dropping it kills it.
pub struct Program {
    child: Child,
    stdout: Capture,
    stderr: Capture,
    _home: Home,
}

impl Program {
    pub fn spawn(command: &mut Command) -> Self {
        let home = Home::default();
        if command.get_envs().all(|(name, _)| name != "HOME") {
            command.envs(home.variables());
        }
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap_or_else(|error| panic!("{command:?}: {error}"));
        let stdout = Capture::of(child.stdout.take().unwrap());
        let stderr = Capture::of(child.stderr.take().unwrap());
        Self { child, stdout, stderr, _home: home }
    }

    pub fn server(args: impl IntoIterator<Item: AsRef<OsStr>>) -> Self {
        Self::spawn(Command::new(server_path()).args(args))
    }

    pub fn client(args: impl IntoIterator<Item: AsRef<OsStr>>) -> Self {
        Self::spawn(Command::new(client_path()).args(args))
    }

    /// The client, with `args` after this machine's address and `port`.
    pub fn joining(port: u16, args: &[&str]) -> Self {
        Self::client([&["127.0.0.1", &port.to_string()], args].concat())
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// A figure from Linux's `/proc`, such as `VmRSS` for now or `VmHWM` for the peak.
    pub fn memory_kib(&self, field: &str) -> anyhow::Result<u32> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.id()))?;
        let line = status.lines().find_map(|line| line.strip_prefix(field)?.strip_prefix(':'));
        let line = line.with_context(|| format!("no {field}"))?;
        Ok(line.trim().trim_end_matches(" kB").parse()?)
    }

    /// The number after `port` in a server's first line.
    #[track_caller]
    pub fn port(&self) -> u16 {
        let first_line = self.await_stdout("\n");
        let after = first_line.lines().next().and_then(|line| line.split("port ").nth(1));
        after.and_then(|port| port.parse().ok()).expect("the first line has the port")
    }

    /// Whether a server prints its first line, rather than end without one.
    pub fn starts(&self) -> bool {
        let has_ended = || self.stdout.reader.as_ref().is_none_or(JoinHandle::is_finished);
        let has_line = || self.stdout.text().contains('\n');
        eventually(|| (has_ended() || has_line()).then(has_line)).expect("it starts or ends")
    }

    /// Returns all of stdout so far, once it has `text`.
    #[track_caller]
    pub fn await_stdout(&self, text: &str) -> String {
        self.await_text(&self.stdout, text)
    }

    pub fn log(&self) -> String {
        self.stderr.text()
    }

    /// Returns all of stderr so far, once it has `text`.
    #[track_caller]
    pub fn await_log(&self, text: &str) -> String {
        self.await_text(&self.stderr, text)
    }

    #[track_caller]
    fn await_text(&self, capture: &Capture, text: &str) -> String {
        let found = eventually(|| {
            let has_ended = capture.reader.as_ref().is_none_or(JoinHandle::is_finished);
            Some(capture.text()).filter(|so_far| so_far.contains(text) || has_ended)
        });
        match found.filter(|so_far| so_far.contains(text)) {
            Some(so_far) => so_far,
            None => panic!("no {text:?} in:\n{}\n{}", self.stdout.text(), self.stderr.text()),
        }
    }

    pub fn write(&mut self, keys: &str) {
        self.child.stdin.as_mut().unwrap().write_all(keys.as_bytes()).unwrap();
    }

    pub fn end_input(&mut self) {
        self.child.stdin = None;
    }

    pub fn is_running(&mut self) -> bool {
        self.child.try_wait().unwrap().is_none()
    }

    #[cfg(unix)]
    pub fn signal(&self, signal: nix::sys::signal::Signal) {
        nix::sys::signal::kill(nix::unistd::Pid::from_raw(self.id() as i32), signal).unwrap();
    }

    /// Waits for it to end by itself.
    #[track_caller]
    pub fn finish(mut self) -> Ended {
        let Some(status) = eventually(|| self.child.try_wait().unwrap()) else {
            panic!("it never ended:\n{}\n{}", self.stdout.text(), self.stderr.text());
        };
        let (stdout, stderr) = (self.stdout.whole_text(), self.stderr.whole_text());
        Ended { code: status.code(), stdout, stderr }
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
