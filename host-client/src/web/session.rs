//! One tab's client. It outlasts each of its sockets, so that a reload keeps the seat on any server.

use super::limits::ABSENCE_MS;
use super::messages::{FromBrowser, ToBrowser};
use super::runs::changed_runs;
use super::sessions::{Arrival, Ticket};
use super::socket::{Closed, Socket};
use crate::app::{App, Farewell, Outline};
use crate::connection::Connection;
use anyhow::Result;
use nuggets_core::Millis;
use nuggets_core::lobby::Stage;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use std::sync::mpsc::Receiver;

/// What others do is shown at most this often. A player's own key is shown at once.
const FRAME_MS: Millis = 33;
/// After so long away, a player no longer holds the lobby up.
const AWAY_MS: Millis = 5000;

/// A socket, and what has been sent down it.
struct Page {
    socket: Socket,
    _ticket: Ticket,
    is_private: bool,
    area: Rect,
    shown: Option<Buffer>,
    outline: Option<Outline>,
    next_frame_at: Millis,
}

pub(super) struct Session {
    app: App,
    connection: Connection,
    arrivals: Receiver<Arrival>,
    page: Option<Page>,
    /// When it last had a page.
    seen_at: Millis,
    lines_told: usize,
}

impl Session {
    pub(super) fn new(app: App, connection: Connection, arrivals: Receiver<Arrival>) -> Self {
        Self { app, connection, arrivals, page: None, seen_at: 0, lines_told: 0 }
    }

    /// Plays until the game is over for this player.
    pub(super) fn run(mut self, must_end: impl Fn() -> bool) {
        let played = self.play(must_end);
        let farewell = match (played, self.app.close().0) {
            (Err(error), _) => error.to_string(),
            (Ok(()), None) => "You have left.".into(),
            (Ok(()), Some(Farewell { explanation, postscript, .. })) => match postscript {
                Some(postscript) => format!("{postscript}\n\n{explanation}"),
                None => explanation,
            },
        };
        // The server is told first, so that the same name can join again at once.
        drop(self.connection);
        self.page.into_iter().for_each(|page| page.socket.say_farewell(farewell.clone()));
    }

    fn play(&mut self, must_end: impl Fn() -> bool) -> Result<()> {
        loop {
            let now = self.connection.now();
            while let Ok(arrival) = self.arrivals.try_recv() {
                self.take_in(now, arrival)?;
            }
            self.connection.exchange()?;
            let client = self.connection.client_mut();
            self.app.update(now, client);
            if self.page.is_some() {
                self.seen_at = now;
            }
            let is_asked = client.board().is_some_and(|board| board.stage == Stage::Open)
                && !client.is_ready();
            if must_end() || now >= self.seen_at + ABSENCE_MS {
                self.app.leave(now, client);
            } else if is_asked && now >= self.seen_at + AWAY_MS {
                client.set_ready(true);
            }
            if self.app.is_done() {
                return Ok(());
            }
            let wake_at = match self.serve_page(now) {
                Ok(wake_at) => wake_at,
                Err(closed) => {
                    if let (Some(page), Closed::Refused(why)) = (self.page.take(), closed) {
                        page.socket.say_farewell(why);
                        self.app.leave(now, self.connection.client_mut());
                    }
                    now
                }
            };
            self.connection.wait(Some(wake_at))?;
        }
    }

    fn take_in(&mut self, now: Millis, arrival: Arrival) -> Result<()> {
        let Arrival { stream, ticket, area, is_private } = arrival;
        let socket = Socket::new(stream, now, self.connection.registry())?;
        let page = Page {
            socket,
            _ticket: ticket,
            is_private,
            area,
            shown: None,
            outline: None,
            next_frame_at: 0,
        };
        if let Some(old) = self.page.replace(page) {
            old.socket.say_farewell("The game goes on in another tab.".into());
        }
        Ok(())
    }

    /// Takes the page's keys, and sends it what has changed. Returns when to do so again.
    fn serve_page(&mut self, now: Millis) -> Result<Millis, Closed> {
        let (mut link, app) = (self.connection.status(), &mut self.app);
        let client = self.connection.client_mut();
        let Some(page) = &mut self.page else {
            return Ok(app.advance(now, client).unwrap_or(Millis::MAX).min(now + 1000));
        };
        while let Some(message) = page.socket.receive(now)? {
            page.next_frame_at = now;
            match message {
                FromBrowser::Say(line) => app.say(now, client, &line),
                FromBrowser::Window(window) => {
                    page.area = window.area().map_err(Closed::Refused)?
                }
                other => other.gesture().into_iter().for_each(|it| app.handle(now, client, it)),
            }
        }
        let wake_at =
            app.advance(now, client).unwrap_or(Millis::MAX).min(page.socket.keep_alive(now)?);
        // A browser that has stopped reading gets one frame when it reads again, and none meanwhile.
        if !page.socket.is_clear()? {
            return Ok(wake_at);
        } else if now < page.next_frame_at {
            return Ok(wake_at.min(page.next_frame_at));
        }

        link.is_private &= page.is_private;
        let mut frame = Buffer::empty(page.area);
        app.draw(now, client, &link, &mut frame);
        let (before, outline) =
            (page.shown.take().filter(|it| it.area == page.area), app.outline(now, client));
        let message = ToBrowser {
            clear: before.is_none().then_some([page.area.width, page.area.height]),
            runs: changed_runs(&frame, &before.unwrap_or_else(|| Buffer::empty(page.area))),
            outline: (page.outline.as_ref() != Some(&outline)).then(|| outline.clone()),
            chat: app.chat_since(&mut self.lines_told),
            farewell: None,
        };
        page.shown = Some(frame);
        page.outline = Some(outline);
        page.next_frame_at = now + FRAME_MS;
        if !message.is_empty() {
            page.socket.send(&message)?;
        }
        Ok(wake_at)
    }
}
