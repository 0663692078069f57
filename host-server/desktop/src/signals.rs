//! Turns signals into calls. Windows has only Ctrl-C.

use anyhow::Result;

/// A signal that our programs may watch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Signal {
    HangUp,
    /// Ctrl-C.
    Interrupt,
    Quit,
    Terminate,
    /// Ctrl-Z.
    Suspend,
    Continue,
    Resize,
}

#[cfg(unix)]
impl Signal {
    /// Its number on this system.
    pub fn number(self) -> i32 {
        match self {
            Self::HangUp => libc::SIGHUP,
            Self::Interrupt => libc::SIGINT,
            Self::Quit => libc::SIGQUIT,
            Self::Terminate => libc::SIGTERM,
            Self::Suspend => libc::SIGTSTP,
            Self::Continue => libc::SIGCONT,
            Self::Resize => libc::SIGWINCH,
        }
    }

    /// Whether the program was started to ignore it, as `nohup` does. Ask before watching it.
    #[expect(unsafe_code, reason = "neither std nor nix can read a signal's action safely")]
    pub fn is_ignored(self) -> bool {
        // SAFETY: zeros are a valid `sigaction`. With no new action, the call only fills in the old.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(self.number(), std::ptr::null(), &raw mut action);
            action.sa_sigaction == libc::SIG_IGN
        }
    }
}

#[cfg(not(unix))]
#[allow(missing_docs)]
impl Signal {
    pub fn number(self) -> i32 {
        2
    }

    pub fn is_ignored(self) -> bool {
        false
    }
}

/// Calls `handle`, on a thread of its own, for each of these signals that comes.
///
/// # Errors
/// If the system refuses.
pub fn watch(signals: Vec<Signal>, handle: impl Fn(Signal) + Send + 'static) -> Result<()> {
    #[cfg(unix)]
    {
        let mut source = signal_hook::iterator::Signals::new(signals.iter().map(|it| it.number()))?;
        std::thread::spawn(move || {
            for number in source.forever() {
                signals.iter().filter(|it| it.number() == number).for_each(|it| handle(*it));
            }
        });
    }
    #[cfg(not(unix))]
    if signals.contains(&Signal::Interrupt) {
        ctrlc::set_handler(move || handle(Signal::Interrupt))?;
    }
    Ok(())
}

/// Makes a write past `ulimit -f` fail like one to a full disk, rather than kill the process.
pub(crate) fn survive_file_size_limit() -> Result<()> {
    #[cfg(unix)]
    signal_hook::flag::register(libc::SIGXFSZ, std::sync::Arc::default())?;
    Ok(())
}
