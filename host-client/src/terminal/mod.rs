//! The terminal: its modes, its input, and drawing only what has changed.

mod abilities;
mod bidi;
mod input;
mod interrupts;
mod modes;
mod output;
mod sequences;

pub(crate) use abilities::{check_screen, printed_width, theme};
pub(crate) use bidi::fenced;
pub(crate) use interrupts::Interrupts;
pub(crate) use output::changes;

use crate::keys::{Action, Gesture, action};
use crate::screen::text;
use anyhow::Result;
use crossterm::event::{Event, KeyCode, KeyModifiers};
use mio::Waker;
use nuggets_core::map::Size;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, TryRecvError};
use std::time::{Duration, Instant};

/// Of a larger window, only this much is used.
const LARGEST: Size = Size { rows: 500, columns: 1000 };
/// Upper bounds on the delay before a held key repeats, and then on the time between repeats.
const FIRST_REPEAT: Duration = Duration::from_millis(700);
const KEY_REPEAT: Duration = Duration::from_millis(120);
const LONGEST_HOLD: Duration = Duration::from_secs(3);

/// Dropping it gives the terminal back.
pub(crate) struct Terminal {
    events: Receiver<Event>,
    interrupts: Arc<Interrupts>,
    /// Whether a person types, rather than a pipe.
    pub(crate) is_interactive: bool,
    /// Whether a person watches, rather than a pipe.
    pub(crate) is_screen: bool,
    is_ascii: bool,
    is_broken: bool,
    /// When the last key came, if it was a move, which people hold down.
    moved_at: Option<Instant>,
    /// What the screen shows. `None` if it must all be drawn again.
    shown: Option<Buffer>,
}

impl Terminal {
    /// Wakes `waker` whenever [`Self::gesture`] has news.
    pub(crate) fn open(waker: Arc<Waker>) -> Result<Self> {
        let (is_interactive, is_screen) = (io::stdin().is_terminal(), io::stdout().is_terminal());
        let interrupts = Interrupts::watch_with(Arc::clone(&waker), true)?;
        modes::give_back_on_panic();
        modes::take().inspect_err(|_| modes::give_back())?;
        let events = input::spawn(is_interactive, waker);
        Ok(Self {
            events,
            interrupts,
            is_interactive,
            is_screen,
            is_ascii: !supports_unicode::supports_unicode(),
            is_broken: false,
            moved_at: None,
            shown: None,
        })
    }

    /// Whether a signal, or the loss of the screen, says to end now.
    pub(crate) fn must_end(&self) -> bool {
        self.is_broken || self.interrupts.exit_code().is_some()
    }

    pub(crate) fn exit_code(&self) -> ExitCode {
        self.interrupts.exit_code().unwrap_or(ExitCode::SUCCESS)
    }

    /// The next gesture that isn't the terminal's own business, as Ctrl-L, Ctrl-Z and resizes are.
    pub(crate) fn gesture(&mut self) -> Option<Gesture> {
        loop {
            match self.events.try_recv() {
                Ok(Event::Key(key)) => match (key.code, key.modifiers) {
                    (KeyCode::Char('l'), KeyModifiers::CONTROL) => self.shown = None,
                    (KeyCode::Char('z'), KeyModifiers::CONTROL) if self.interrupts.can_suspend => {
                        modes::give_back();
                        interrupts::ask_job_to_stop();
                    }
                    _ => {
                        self.moved_at = matches!(action(key), Action::Move(_)).then(Instant::now);
                        return Some(Gesture::Key(key));
                    }
                },
                Ok(Event::Mouse(mouse)) => return Some(Gesture::Mouse(mouse)),
                Ok(Event::Paste(text)) => return Some(Gesture::Paste(text)),
                Ok(Event::Resize(..)) => self.shown = None,
                Ok(_) => {}
                Err(TryRecvError::Empty) => return None,
                Err(TryRecvError::Disconnected) => return Some(Gesture::End),
            }
        }
    }

    fn follow_job_control(&mut self) {
        if self.interrupts.must_suspend.swap(false, Relaxed) && self.interrupts.can_suspend {
            modes::give_back();
            interrupts::stop();
        }
        if self.interrupts.was_continued.swap(false, Relaxed) && !self.must_end() {
            modes::give_back();
            self.is_broken |= modes::take().is_err();
            self.shown = None;
        }
    }

    /// Lets `paint` fill a frame, and shows it. Into a pipe it prints each new frame as plain
    /// text, just large enough for a map of `map` size.
    pub(crate) fn draw(&mut self, map: Size, paint: impl FnOnce(&mut Buffer)) {
        self.follow_job_control();
        if self.interrupts.was_resized.swap(false, Relaxed) {
            self.shown = None;
        }
        let (columns, rows) = if self.is_screen {
            abilities::size()
        } else {
            (map.columns.max(80), map.rows.saturating_add(1))
        };
        let mut frame =
            Buffer::empty(Rect::new(0, 0, columns.min(LARGEST.columns), rows.min(LARGEST.rows)));
        paint(&mut frame);
        if modes::is_taken() && self.shown.as_ref() != Some(&frame) {
            let bytes = if self.is_screen {
                output::changes(self.shown.take(), &frame, self.is_ascii)
            } else {
                Ok((text(&frame) + "\n").into())
            };
            let mut stdout = io::stdout();
            self.is_broken |= bytes
                .and_then(|bytes| stdout.write_all(&bytes))
                .and_then(|()| stdout.flush())
                .is_err();
            self.shown = Some(frame);
        }
    }
}

impl Drop for Terminal {
    /// A key that is still held would go on to the shell, so its release is waited for.
    fn drop(&mut self) {
        let began = Instant::now();
        let mut patience = self
            .moved_at
            .map_or(KEY_REPEAT, |at| KEY_REPEAT.max(FIRST_REPEAT.saturating_sub(at.elapsed())));
        while self.is_interactive
            && !self.must_end()
            && self.events.recv_timeout(std::mem::replace(&mut patience, KEY_REPEAT)).is_ok()
            && began.elapsed() < LONGEST_HOLD
        {}
        modes::give_back();
    }
}
