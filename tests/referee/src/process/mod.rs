//! Runs a program in a pseudo-terminal, and tells slow from stuck.

pub(crate) mod diagnostics;
mod log;
mod output;
pub(crate) mod system;

use crate::finding::{Fault, Outcome, Stop, Symptom};
use crate::rules::Rule;
use diagnostics::Diagnostics;
use log::Log;
use output::Output;
use pty_process::blocking::Pty;
use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::process::{Pid, Signal};
use std::io;
use std::net::UdpSocket;
use std::os::fd::AsFd;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Child, ChildStderr, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};
use system::{Family, Socket};

const TICK: Duration = Duration::from_millis(20);

/// The signal that has asked the referee to stop, or 0.
pub(crate) static INTERRUPTION: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

pub(crate) fn check_time(deadline: Instant) -> Outcome {
    if INTERRUPTION.load(Ordering::Relaxed) != 0 {
        return Err(Stop::Unjudged("the referee was interrupted".into()));
    }
    if Instant::now() > deadline {
        return Err(Stop::Unjudged("time ran out; --time-limit gives more".into()));
    }
    Ok(())
}

/// The time that a program has had to itself. While it waits for a CPU, and while the referee
/// does, this stands still, so a loaded machine makes nobody look stuck.
#[derive(Clone, Copy)]
pub(crate) struct Stopwatch {
    /// It had nothing to do.
    pub(crate) asleep: Duration,
    /// It used a CPU.
    pub(crate) working: Duration,
    pub(crate) was_busy: bool,
    started_at: Instant,
    looked_at: Instant,
    cpu: Option<Duration>,
}

impl Stopwatch {
    pub(crate) fn start() -> Self {
        let (asleep, working) = Default::default();
        let now = Instant::now();
        Self { asleep, working, was_busy: true, started_at: now, looked_at: now, cpu: None }
    }

    /// Whether it has had as long as this, asleep or at work.
    pub(crate) fn has_passed(&self, limit: Duration) -> bool {
        self.asleep + self.working >= limit
    }

    /// A program that has stopped reading its messages, in words.
    pub(crate) fn hang(&self, cause: &'static str) -> Fault {
        let how = if self.working > self.asleep {
            format!("used {:.0?} of CPU, as an endless loop would", self.working)
        } else {
            format!("slept for {:.0?}, as if blocked in some call", self.asleep)
        };
        let detail = format!("It hung on {cause}: it still runs, but {how}, and took no message.");
        Fault::new(Rule::Hang, detail).caused_by(cause).with_symptom(Symptom::Hang)
    }
}

/// Dropping it kills the program, and all that it started.
pub(crate) struct Process {
    child: Child,
    family: Family,
    errors: ChildStderr,
    deadline: Instant,
    pub(crate) terminal: Pty,
    pub(crate) stdout: Output,
    pub(crate) stderr: Output,
    pub(crate) diagnostics: Diagnostics,
    /// Of stdout and stderr.
    logs: Option<[Log; 2]>,
    /// Once this is set, all that it sent or printed can be read.
    pub(crate) ending: Option<ExitStatus>,
}

#[derive(Clone, Copy)]
pub(crate) struct Setup {
    pub(crate) rows: u16,
    pub(crate) columns: u16,
    /// Its input is a pipe, which can end, in place of the terminal.
    pub(crate) has_piped_input: bool,
}

impl Default for Setup {
    fn default() -> Self {
        Self { rows: 30, columns: 100, has_piped_input: false }
    }
}

impl Process {
    /// Stdout is a terminal, so that C doesn't buffer it. Stderr is apart, as if sent to a log.
    pub(crate) fn spawn(command: Command, setup: &Setup, deadline: Instant) -> io::Result<Self> {
        let unwrapped = |error| match error {
            pty_process::Error::Io(error) => error,
            error => io::Error::other(error),
        };
        let (terminal, its_end) = pty_process::blocking::open().map_err(unwrapped)?;
        terminal.resize(pty_process::Size::new(setup.rows, setup.columns)).map_err(unwrapped)?;
        rustix::io::ioctl_fionbio(&terminal, true)?;
        let mut command = pty_process::blocking::Command::from(command).stderr(Stdio::piped());
        if setup.has_piped_input {
            command = command.stdin(Stdio::piped());
        }
        let elders = system::all_ids();
        let mut child = command.spawn(its_end).map_err(unwrapped)?;
        let errors = child.stderr.take().expect("stderr is piped");
        let family = Family::new(child.id() as i32, elders);
        let (stdout, stderr) = Default::default();
        let process = Self {
            child,
            family,
            errors,
            deadline,
            terminal,
            stdout,
            stderr,
            diagnostics: Diagnostics::default(),
            logs: None,
            ending: None,
        };
        rustix::io::ioctl_fionbio(&process.errors, true)?;
        Ok(process)
    }

    /// Waits a moment for output or a datagram, and returns what is new on the terminal.
    pub(crate) fn pump<'a>(
        &mut self,
        sockets: impl Iterator<Item = &'a UdpSocket>,
        watch: &mut Stopwatch,
    ) -> Outcome<Vec<u8>> {
        check_time(self.deadline)?;
        let streams = [(self.terminal.as_fd(), &self.stdout), (self.errors.as_fd(), &self.stderr)];
        let open = streams.into_iter().filter(|(_, output)| !output.is_closed).map(|(fd, _)| fd);
        let awaited = |fd| PollFd::from_borrowed_fd(fd, PollFlags::IN);
        let mut fds: Vec<_> = open.map(awaited).collect();
        for socket in sockets {
            fds.push(awaited(socket.as_fd()));
        }
        // Most waits are over at once, so the first naps are short. A signal only cuts one shorter.
        let nap = watch.started_at.elapsed().clamp(TICK / 20, TICK);
        let _ = rustix::event::poll(&mut fds, Timespec::try_from(nap).ok().as_ref());

        if watch.looked_at.elapsed() >= TICK {
            self.look(watch);
        }
        self.notice_ending()?;
        Ok(self.read_output()?)
    }

    fn read_output(&mut self) -> io::Result<Vec<u8>> {
        let (errors, output) =
            (self.stderr.read(&mut self.errors), self.stdout.read(&self.terminal));
        self.diagnostics.read(&errors);
        if let Some([stdout, stderr]) = &mut self.logs {
            stdout.write(&output)?;
            stderr.write(&errors)?;
        }
        Ok(output)
    }

    /// Its output goes to `stem`, with the endings `.stdout` and `.stderr`.
    pub(crate) fn keep_output(&mut self, stem: &Path) {
        self.logs = Some(["stdout", "stderr"].map(|it| Log::new(stem.with_added_extension(it))));
    }

    pub(crate) fn notice_ending(&mut self) -> Outcome {
        self.ending = self.child.try_wait()?;
        Ok(())
    }

    pub(crate) fn look(&mut self, watch: &mut Stopwatch) {
        let elapsed = watch.looked_at.elapsed().min(2 * TICK);
        let (is_busy, cpu) = self.family.activity();
        watch.working += cpu.saturating_sub(watch.cpu.unwrap_or(cpu));
        if !is_busy {
            // Without /proc it may have been busy after all, so it gets three times as long.
            watch.asleep += if system::is_readable() { elapsed } else { elapsed / 3 };
        }
        watch.was_busy = is_busy;
        watch.cpu = Some(cpu);
        watch.looked_at = Instant::now();
    }

    pub(crate) fn sockets(&mut self) -> Vec<Socket> {
        self.family.sockets()
    }

    pub(crate) fn has_unread_datagram(&mut self) -> bool {
        self.sockets().iter().any(|socket| socket.has_unread)
    }

    pub(crate) fn end_input(&mut self) {
        self.child.stdin = None;
    }

    /// The signal that killed it. A shell in between reports that as 128 more.
    fn fatal_signal(&self) -> Option<String> {
        let ending = self.ending?;
        let number = ending.signal().or(ending.code().map(|code| code - 128))?;
        Some(match Signal::from_named_raw(number) {
            Some(Signal::SEGV) => "a segmentation fault (SIGSEGV)".into(),
            Some(Signal::ABORT) => "an abort (SIGABRT), as from a failed assertion or free".into(),
            Some(Signal::BUS) => "a bus error (SIGBUS)".into(),
            Some(Signal::FPE) => "an arithmetic error (SIGFPE)".into(),
            Some(Signal::ILL) => "an illegal instruction (SIGILL)".into(),
            _ => format!("signal {}", ending.signal()?),
        })
    }

    pub(crate) fn crash(&self, cause: &'static str) -> Option<Fault> {
        self.ending?;
        // A sanitizer exits where the program would have crashed, or done worse.
        let how = match (self.fatal_signal(), self.diagnostics.fatal()) {
            (Some(signal), _) => signal,
            (None, Some(report)) => format!("a sanitizer's error in {}", report.site()),
            (None, None) => return None,
        };
        let detail = format!("It crashed on {cause}, with {how}.");
        Some(Fault::new(Rule::Crash, detail).caused_by(cause).with_symptom(Symptom::Crash))
    }

    /// If it has ended, when it should have gone on.
    pub(crate) fn death(&self, cause: &'static str) -> Option<Fault> {
        self.crash(cause).or_else(|| {
            let detail = format!("It exited on {cause}, with code {}.", self.ending?.code()?);
            Some(Fault::new(Rule::EarlyExit, detail).with_symptom(Symptom::Exit))
        })
    }

    /// After a sanitizer's or valgrind's report the last lines are only its legend, so the report
    /// stands in their place.
    pub(crate) fn last_errors(&self) -> Vec<String> {
        let report = self.diagnostics.first_and_fatal();
        if report.is_empty() { self.stderr.last_lines("stderr", 6) } else { report }
    }

    pub(crate) fn last_output(&self) -> Vec<String> {
        [self.stdout.last_lines("stdout", 4), self.last_errors()].concat()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.family.kill();
        if self.ending.is_none() {
            let _ = rustix::process::kill_process_group(Pid::from_child(&self.child), Signal::KILL);
        }
        let _ = self.child.wait();
        let _ = self.read_output();
    }
}
