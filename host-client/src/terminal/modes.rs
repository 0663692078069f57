//! Takes the terminal over, and gives it back as it was found.

use crossterm::cursor::{Hide, Show};
use crossterm::execute;
use crossterm::style::Print;
use crossterm::terminal::{
    self, Clear, ClearType, DisableLineWrap, EnableLineWrap, EnterAlternateScreen,
    LeaveAlternateScreen,
};
use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicBool, Ordering};

/// Global, so that a panic's message can be shown on the normal screen.
static IS_TAKEN: AtomicBool = AtomicBool::new(false);

/// Turn clicks, drags and bracketed paste on and off. crossterm's commands would also report every
/// motion of the mouse, and over a slow link those still on their way would reach the shell.
#[cfg(unix)]
const REPORTS: (Print<&str>, Print<&str>) = (
    Print("\x1b[?1000h\x1b[?1002h\x1b[?1006h\x1b[?2004h"),
    Print("\x1b[?2004l\x1b[?1006l\x1b[?1002l\x1b[?1000l"),
);
#[cfg(not(unix))]
const REPORTS: (crossterm::event::EnableMouseCapture, crossterm::event::DisableMouseCapture) =
    (crossterm::event::EnableMouseCapture, crossterm::event::DisableMouseCapture);

/// Ask the terminal to leave each cell where it was put, and let it reorder right-to-left text again.
/// This is ECMA-48's bidirectional support mode, for terminals such as VTE that ignore marks.
const OWN_ORDER: (Print<&str>, Print<&str>) = (Print("\x1b[8l"), Print("\x1b[8h"));

pub(super) fn give_back_on_panic() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        give_back();
        report(panic);
    }));
}

pub(super) fn is_taken() -> bool {
    IS_TAKEN.load(Ordering::Relaxed)
}

pub(super) fn take() -> io::Result<()> {
    IS_TAKEN.store(true, Ordering::Relaxed);
    let (reads_keys, mut stdout) = (io::stdin().is_terminal(), io::stdout());
    if reads_keys {
        terminal::enable_raw_mode()?;
    }
    if stdout.is_terminal() {
        execute!(stdout, EnterAlternateScreen, DisableLineWrap, Hide, OWN_ORDER.0)?;
        if reads_keys {
            execute!(stdout, REPORTS.0)?;
        }
    }
    Ok(())
}

/// The terminal may be gone by now, so errors are of no use.
pub(super) fn give_back() {
    if IS_TAKEN.swap(false, Ordering::Relaxed) {
        let mut stdout = io::stdout();
        if stdout.is_terminal() {
            let _ = execute!(stdout, REPORTS.1, OWN_ORDER.1);
            // After a resize, tmux lets what is left on the alternate screen through to the shell's.
            let _ =
                execute!(stdout, Clear(ClearType::All), Show, EnableLineWrap, LeaveAlternateScreen);
        }
        #[cfg(unix)]
        let _ = nix::sys::termios::tcflush(io::stdin(), nix::sys::termios::FlushArg::TCIFLUSH);
        let _ = terminal::disable_raw_mode();
    }
}
