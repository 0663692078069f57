//! Signals, as flags that a loop looks at when it is woken.

use anyhow::Result;
use mio::Waker;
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

    #[cfg(unix)]
    pub(super) fn watch_with(waker: Arc<Waker>, job_control: bool) -> Result<Arc<Self>> {
        use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGWINCH};
        let job_signals = [SIGTSTP, SIGCONT, SIGWINCH].into_iter().filter(|_| job_control);
        let watched = [SIGHUP, SIGINT, SIGQUIT, SIGTERM].into_iter().chain(job_signals);
        let ignored = nuggets_server::cli::ignored_signals();
        let mut signals = signal_hook::iterator::Signals::new(
            watched.filter(|signal| !ignored.contains(signal)),
        )?;
        // Only a shell with job control puts the program in a group of its own.
        let has_shell = nix::unistd::getsid(None) != Ok(nix::unistd::getpgrp());
        let can_suspend = has_shell && !ignored.contains(&SIGTSTP);
        let interrupts = Arc::new(Self { can_suspend, ..Self::default() });
        let flags = Arc::clone(&interrupts);
        std::thread::spawn(move || {
            for signal in signals.forever() {
                match signal {
                    SIGTSTP => flags.must_suspend.store(true, Relaxed),
                    SIGCONT => flags.was_continued.store(true, Relaxed),
                    SIGWINCH => flags.was_resized.store(true, Relaxed),
                    _ => flags.fatal.store(signal as u8, Relaxed),
                }
                let _ = waker.wake();
            }
        });
        Ok(interrupts)
    }

    #[cfg(not(unix))]
    pub(super) fn watch_with(waker: Arc<Waker>, _job_control: bool) -> Result<Arc<Self>> {
        let interrupts = Arc::new(Self::default());
        let flags = Arc::clone(&interrupts);
        ctrlc::set_handler(move || {
            flags.fatal.store(2, Relaxed);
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
