//! Reads the keyboard, or a pipe in its place, on threads of its own.

use super::sequences::{Decoder, Silence};
use crate::keys::{Action, action};
use crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseEventKind};
use mio::Waker;
use std::io::{self, ErrorKind, Read};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

/// How much more time makes each silence. The first is also how long a lone Esc takes.
const SILENCES: [(Duration, Silence); 2] =
    [(Duration::from_millis(50), Silence::Short), (Duration::from_secs(1), Silence::Long)];
/// Fewer characters than this in one read may have been typed.
const SHORTEST_PASTE: usize = 4;

/// The channel disconnects at the end of input.
pub(super) fn spawn(is_interactive: bool, waker: Arc<Waker>) -> Receiver<Event> {
    let (sender, events) = mpsc::sync_channel(256);
    std::thread::spawn(move || {
        let mut sieve = Sieve { is_interactive, is_in_paste: false };
        let send = |batch| {
            sieve
                .sift(batch)
                .into_iter()
                .all(|event| sender.send(event).is_ok() && waker.wake().is_ok())
        };
        match cfg!(windows) && is_interactive {
            true => _ = read_console(send),
            false => read_bytes(send),
        }
        drop(sender);
        let _ = waker.wake();
    });
    events
}

/// Sends the events of each read, and of each silence.
fn read_bytes(mut send: impl FnMut(Vec<Event>) -> bool) {
    // A read can't time out, and macOS can't poll every terminal.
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

/// The Windows console gives keys, not bytes.
fn read_console(mut send: impl FnMut(Vec<Event>) -> bool) -> io::Result<()> {
    use crossterm::event::{poll, read};
    loop {
        let mut batch = vec![read()?];
        while poll(Duration::ZERO)? {
            batch.push(read()?);
        }
        if !send(batch) || !poll(SILENCES[0].0)? && !send(Vec::new()) {
            return Ok(());
        }
    }
}

/// Lets through only what a person or a script meant.
struct Sieve {
    is_interactive: bool,
    is_in_paste: bool,
}

impl Sieve {
    /// `batch` came all at once. A terminal that doesn't bracket a paste gives it away by that,
    /// and by letters that are no keys.
    fn sift(&mut self, mut batch: Vec<Event>) -> Vec<Event> {
        batch.retain(|event| match event {
            Event::Key(key) => {
                key.kind != KeyEventKind::Release && (self.is_interactive || !is_white_space(key))
            }
            Event::Mouse(mouse) => {
                !matches!(mouse.kind, MouseEventKind::Moved | MouseEventKind::Up(_))
            }
            _ => true,
        });
        let keys = || batch.iter().filter_map(Event::as_key_event);
        let is_long = keys().filter(|key| key.code.as_char().is_some()).count() >= SHORTEST_PASTE;
        let has_words = keys().any(|key| {
            matches!(action(key), Action::Unknown | Action::OtherAlphabet)
                && (key.modifiers - KeyModifiers::SHIFT).is_empty()
                && key.code.as_char().is_some_and(|letter| letter.is_alphabetic() && letter != 'q')
        });
        let is_paste =
            self.is_interactive && !batch.is_empty() && (self.is_in_paste || is_long && has_words);
        self.is_in_paste = is_paste && is_long;
        if is_paste { vec![Event::Paste(String::new())] } else { batch }
    }
}

fn is_white_space(key: &KeyEvent) -> bool {
    let is_feed =
        matches!(key.code, KeyCode::Char('j' | 'l')) && key.modifiers == KeyModifiers::CONTROL;
    is_feed || matches!(key.code, KeyCode::Char(' ') | KeyCode::Tab | KeyCode::Enter)
}

#[cfg(test)]
mod tests;
