//! Reads the keyboard, or a pipe in its place, on threads of its own.

use super::sequences::{Decoder, Silence};
use crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseEventKind};
use mio::Waker;
use std::io::{self, ErrorKind, Read};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

/// The timeouts, one after the other, that make each kind of silence. A lone Esc takes the first.
const SILENCES: [(Duration, Silence); 2] =
    [(Duration::from_millis(50), Silence::Short), (Duration::from_secs(1), Silence::Long)];

/// The channel disconnects at the end of input.
pub(super) fn spawn(is_interactive: bool, waker: Arc<Waker>) -> Receiver<Event> {
    let (sender, events) = mpsc::sync_channel(256);
    std::thread::spawn(move || {
        let send = |events: Vec<Event>| {
            let mut meant = events.into_iter().filter(|event| is_meant(event, is_interactive));
            meant.all(|event| sender.send(event).is_ok() && waker.wake().is_ok())
        };
        if cfg!(windows) && is_interactive {
            // The Windows console gives keys, not bytes.
            while let Ok(event) = crossterm::event::read()
                && send(vec![event])
            {}
        } else {
            read_bytes(send);
        }
        drop(sender);
        let _ = waker.wake();
    });
    events
}

/// Sends the events of each read, and of each silence.
fn read_bytes(mut send: impl FnMut(Vec<Event>) -> bool) {
    // Read on another thread: a read can't time out, and macOS can't poll every terminal.
    let (sender, reads) = mpsc::sync_channel(0);
    std::thread::spawn(move || {
        let mut buffer = [0; 4096];
        loop {
            match io::stdin().read(&mut buffer).map_err(|error| error.kind()) {
                Ok(len @ 1..) if sender.send(buffer[..len].to_vec()).is_ok() => {}
                Err(ErrorKind::Interrupted | ErrorKind::WouldBlock) => {
                    std::thread::sleep(Duration::from_millis(10))
                }
                _ => return,
            }
        }
    });
    let (mut decoder, mut silences) = (Decoder::default(), &SILENCES[..0]);
    loop {
        let events = match reads.recv_timeout(silences.first().map_or(Duration::MAX, |next| next.0))
        {
            Ok(bytes) => {
                silences = &SILENCES;
                decoder.read(&bytes)
            }
            Err(RecvTimeoutError::Timeout) => {
                decoder.wait(silences.split_off_first().map_or(Silence::Long, |next| next.1))
            }
            Err(RecvTimeoutError::Disconnected) => {
                send(decoder.wait(Silence::Long));
                return;
            }
        };
        if !send(events) {
            return;
        }
    }
}

/// Whether a person or a script meant it as input.
fn is_meant(event: &Event, is_interactive: bool) -> bool {
    match event {
        Event::Key(key) => {
            key.kind != KeyEventKind::Release && (is_interactive || !is_white_space(key))
        }
        Event::Mouse(mouse) => !matches!(mouse.kind, MouseEventKind::Moved | MouseEventKind::Up(_)),
        _ => true,
    }
}

fn is_white_space(key: &KeyEvent) -> bool {
    let is_feed =
        matches!(key.code, KeyCode::Char('j' | 'l')) && key.modifiers == KeyModifiers::CONTROL;
    is_feed || matches!(key.code, KeyCode::Char(' ') | KeyCode::Tab | KeyCode::Enter)
}

#[cfg(test)]
mod tests;
