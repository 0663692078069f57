//! Signals, as flags that a loop looks at when it is woken.

use anyhow::Result;
use mio::Waker;
use nuggets_desktop::signals::{self, Signal};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU8, Ordering::Relaxed};

#[derive(Default)]
pub(crate) struct Interrupts {
    /// The signal that asked the program to end, or 0.
    fatal: AtomicU8,
    /// Whether the program may stop, and a shell is there to bring it back.
    pub(super) can_suspend: bool,
    pub(super) must_suspend: AtomicBool,
    pub(super) was_continued: AtomicBool,
    pub(super) was_resized: AtomicBool,
}

impl Interrupts {
    /// Watches the signals that end a program, but for any that it was started to ignore.
    pub(crate) fn watch(waker: Arc<Waker>) -> Result<Arc<Self>> {
        Self::watch_with(waker, false)
    }

    pub(super) fn watch_with(waker: Arc<Waker>, job_control: bool) -> Result<Arc<Self>> {
        let mut watched = vec![Signal::HangUp, Signal::Interrupt, Signal::Quit, Signal::Terminate];
        if job_control {
            watched.push(Signal::Suspend);
        }
        watched.retain(|signal| !signal.is_ignored());
        if job_control {
            watched.extend([Signal::Continue, Signal::Resize]);
        }
        let can_suspend = has_job_control() && watched.contains(&Signal::Suspend);
        let interrupts = Arc::new(Self { can_suspend, ..Self::default() });
        let flags = Arc::clone(&interrupts);
        signals::watch(watched, move |signal| {
            match signal {
                Signal::Suspend => flags.must_suspend.store(true, Relaxed),
                Signal::Continue => flags.was_continued.store(true, Relaxed),
                Signal::Resize => flags.was_resized.store(true, Relaxed),
                _ => flags.fatal.store(signal.number() as u8, Relaxed),
            }
            let _ = waker.wake();
        })?;
        Ok(interrupts)
    }

    /// What a shell reports for the signal that asked the program to end, if one has.
    pub(crate) fn exit_code(&self) -> Option<ExitCode> {
        Some(self.fatal.load(Relaxed))
            .filter(|signal| *signal > 0)
            .map(|signal| (128 + signal).into())
    }
}

/// Only a shell with job control puts the program in a process group of its own.
fn has_job_control() -> bool {
    cfg_select! {
        unix => nix::unistd::getsid(None) != Ok(nix::unistd::getpgrp()),
        _ => false,
    }
}

/// Does what Ctrl-Z does outside raw mode: asks every process of the job to stop, this one too.
pub(super) fn ask_job_to_stop() {
    #[cfg(unix)]
    let _ = nix::sys::signal::killpg(nix::unistd::getpgrp(), nix::sys::signal::SIGTSTP);
}

/// Returns when the program is continued.
pub(super) fn stop() {
    #[cfg(unix)]
    let _ = signal_hook::low_level::emulate_default_handler(signal_hook::consts::SIGTSTP);
}
