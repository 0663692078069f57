//! Turns Ctrl-C and SIGTERM into calls.

use anyhow::Result;

#[cfg(unix)]
pub(crate) fn on_interrupt(mut interrupted: impl FnMut() + Send + 'static) -> Result<()> {
    use signal_hook::consts::{SIGINT, SIGTERM};
    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM])?;
    std::thread::spawn(move || signals.forever().for_each(|_| interrupted()));
    Ok(())
}

#[cfg(not(unix))]
pub(crate) fn on_interrupt(interrupted: impl FnMut() + Send + 'static) -> Result<()> {
    Ok(ctrlc::set_handler(interrupted)?)
}

/// Makes a write past `ulimit -f` fail like one to a full disk, rather than kill the process.
pub(crate) fn survive_file_size_limit() -> Result<()> {
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default())?;
    Ok(())
}
