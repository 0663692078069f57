//! Turns signals into calls.

use anyhow::Result;

#[derive(Clone, Copy)]
pub(crate) enum Interrupt {
    /// Ctrl-C.
    ByPerson,
    /// SIGTERM, or SIGHUP outside `nohup`.
    #[cfg_attr(not(unix), allow(dead_code))]
    BySystem,
}

#[cfg(unix)]
pub(crate) fn on_interrupt(interrupted: impl Fn(Interrupt) + Send + 'static) -> Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM])?;
    if !ignored_signals().contains(&SIGHUP) {
        signals.add_signal(SIGHUP)?;
    }
    let cause = |signal| if signal == SIGINT { Interrupt::ByPerson } else { Interrupt::BySystem };
    std::thread::spawn(move || signals.forever().map(cause).for_each(interrupted));
    Ok(())
}

#[cfg(not(unix))]
pub(crate) fn on_interrupt(interrupted: impl Fn(Interrupt) + Send + 'static) -> Result<()> {
    Ok(ctrlc::set_handler(move || interrupted(Interrupt::ByPerson))?)
}

/// The signals that are ignored so far, as `nohup` has SIGHUP be.
///
/// Asking the system takes `unsafe`. A shell inherits them and may not trap them, so it can tell.
#[cfg(unix)]
pub fn ignored_signals() -> Vec<i32> {
    const ASK: &str = "for s in HUP INT QUIT TERM TSTP; do
        deaf=SIG$s; trap deaf= $s; kill -s $s $$; echo $deaf
    done";
    let answer = std::process::Command::new("/bin/sh").args(["-c", ASK]).env_clear().output();
    let answer = answer.map(|answer| answer.stdout).unwrap_or_default();
    let number = |name: &str| Some(name.parse::<nix::sys::signal::Signal>().ok()? as i32);
    String::from_utf8_lossy(&answer).lines().filter_map(number).collect()
}

/// Makes a write past `ulimit -f` fail like one to a full disk, rather than kill the process.
pub(crate) fn survive_file_size_limit() -> Result<()> {
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default())?;
    Ok(())
}
