//! Reads the keyboard, or a pipe in its place, on a thread of its own.

use crossterm::event::{self, Event, KeyCode, KeyEventKind, MouseEventKind};
use mio::Waker;
use std::io::{self, BufReader, IsTerminal, Read};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

/// crossterm spins inside `poll` on a closed terminal, so it is let out this often to check.
const HANG_UP_CHECK: Duration = Duration::from_millis(250);

/// The channel disconnects at the end of input.
pub(super) fn spawn(is_interactive: bool, waker: Arc<Waker>) -> Receiver<Event> {
    let (sender, events) = mpsc::sync_channel(256);
    std::thread::spawn(move || {
        let send = |event| sender.send(event).is_ok() && waker.wake().is_ok();
        let _ended = if is_interactive { read_terminal(send) } else { read_pipe(send) };
        drop(sender);
        let _ = waker.wake();
    });
    events
}

fn read_terminal(send: impl Fn(Event) -> bool) -> io::Result<()> {
    while io::stdin().is_terminal() {
        while event::poll(HANG_UP_CHECK)? {
            let event = event::read()?;
            if is_deliberate(&event) && !send(event) {
                return Ok(());
            }
        }
    }
    Ok(())
}

fn is_deliberate(event: &Event) -> bool {
    match event {
        Event::Key(key) => key.kind != KeyEventKind::Release,
        Event::Mouse(mouse) => !matches!(mouse.kind, MouseEventKind::Moved | MouseEventKind::Up(_)),
        _ => true,
    }
}

fn read_pipe(send: impl Fn(Event) -> bool) -> io::Result<()> {
    for byte in BufReader::new(io::stdin()).bytes() {
        let byte = byte?;
        if !byte.is_ascii_whitespace() && !send(Event::Key(KeyCode::Char(byte.into()).into())) {
            break;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crossterm::event::{KeyEvent, KeyModifiers};

    #[test]
    fn a_release_is_not_a_second_press() {
        let key =
            |kind| Event::Key(KeyEvent::new_with_kind(KeyCode::Left, KeyModifiers::NONE, kind));
        let kinds = [KeyEventKind::Press, KeyEventKind::Repeat, KeyEventKind::Release];
        assert_eq!(kinds.map(|kind| is_deliberate(&key(kind))), [true, true, false]);
    }
}
