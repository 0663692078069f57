//! One round: keys in, frames out, from connecting until the server has had its last word.

use super::heist;
use super::news::News;
use super::quitting::Quitting;

use super::{Organiser, Session};
use crate::keys::{Action, action};
use crate::screen::{Content, next_viewer};
use crate::terminal::Gesture;
use anyhow::Result;
use crossterm::event::{MouseButton, MouseEvent, MouseEventKind};
use nuggets_core::bot::{Errand, Memory, Router};
use nuggets_core::client::{Controls, Ending, Notice, Phase};
use nuggets_core::map::Direction;
use nuggets_core::view::Wait;
use nuggets_core::{Millis, Move};
use ratatui::text::Span;

/// Piped keys are read only while fewer than this wait, so that none is dropped.
const PIPED_KEYS: usize = 32;
const FRAME_MS: Millis = 10;

struct Playing<'a> {
    session: &'a mut Session,
    organiser: &'a mut dyn Organiser,
    news: News,
    memory: Box<Memory>,
    router: Box<Router>,
    controls: Controls,
    quitting: Quitting,
    is_seated: bool,

    has_moved: bool,
    /// Whether the help or the quest log covers a game that is under way.
    is_reading: bool,
    sprints_next: bool,
    next_frame_at: Millis,
}

pub(super) fn play(session: &mut Session, organiser: &mut dyn Organiser) -> Result<Ending> {
    let (news, memory, router) = Default::default();
    let mut playing = Playing {
        session,
        organiser,
        news,
        memory,
        router,
        controls: Controls::default(),
        quitting: Quitting::default(),
        is_seated: false,

        has_moved: false,
        is_reading: false,
        sprints_next: false,
        next_frame_at: 0,
    };
    loop {
        playing.session.connection.exchange()?;
        if let Phase::Ended(ending) = playing.session.connection.client().phase() {
            playing.draw_last_frame();
            return Ok(ending);
        }
        playing.take_news();
        playing.teach_heist();
        playing.take_input();
        let deadlines = [playing.release_key(), playing.draw()];
        playing.session.connection.wait(deadlines.into_iter().flatten().min())?;
    }
}

impl Playing<'_> {
    fn say(&mut self, text: &str) {
        self.news.say(self.session.connection.now(), text, self.session.screen.theme.strong());
    }

    fn take_news(&mut self) {
        let Session { connection, screen, warnings, .. } = &mut *self.session;
        let now = connection.now();
        if let (false, Phase::Playing, Some(letter)) =
            (self.is_seated, connection.client().phase(), connection.client().view().letter())
        {
            self.is_seated = true;
            self.organiser.seated(letter);
        }
        while let Some(notice) = connection.client_mut().poll_notice() {
            if let Some((text, style)) =
                heist::words(&notice, connection.client().view(), screen.theme)
            {
                self.news.say(now, text, style);
                continue;
            }
            // A level that the player came with is no news.
            if self.has_moved || !self.organiser.is_host() || !matches!(notice, Notice::Level(_)) {
                self.news.hear(now, notice, screen.theme);
            }
        }
        if let Some(warning) = self.organiser.warning() {
            self.news.say(now, warning.clone(), screen.theme.bad());
            warnings.push(warning);
        }
        if !connection.client().is_idle() {
            self.memory.observe(connection.client().view());
        }
    }

    /// The first heist of a session opens with its rules.
    fn teach_heist(&mut self) {
        let Session { terminal, connection, screen, has_learned_heist, .. } = &mut *self.session;
        let is_pupil = terminal.is_interactive && !connection.is_spectator() && !screen.has_page();
        if connection.client().view().heist().is_some()
            && !std::mem::replace(has_learned_heist, true)
            && is_pupil
        {
            screen.turn_page(Action::Help);
        }
    }

    fn take_input(&mut self) {
        if self.session.terminal.must_end() {
            self.session.connection.leave();
        }
        // Keys that follow a switch are for the next round.
        while !self.session.is_switching {
            let Session { terminal, connection, .. } = &mut *self.session;
            let client = connection.client();
            let is_ready = client.phase() == Phase::Playing
                && client.keys_waiting() < PIPED_KEYS
                && connection.now() >= self.controls.ready_at(client);
            let awaits_answers =
                client.keys_waiting() > 0 && client.out_of_contact(connection.now()).is_none();
            match (terminal.is_interactive || is_ready).then(|| terminal.gesture()).flatten() {
                Some(Gesture::Key(key)) => self.act(action(key)),
                Some(Gesture::Mouse(mouse)) => self.click(mouse),
                Some(Gesture::Paste) => self.say("pasted text is ignored"),
                // Each key is answered first, so that a script is shown where its keys led.
                Some(Gesture::End) if awaits_answers && !terminal.is_interactive => return,
                Some(Gesture::End) => return connection.leave(),
                None => return,
            }
            self.pause_for_pages();
        }
    }

    fn pause_for_pages(&mut self) {
        let is_reading = self.has_moved && self.session.screen.has_page();
        if std::mem::replace(&mut self.is_reading, is_reading) != is_reading {
            self.organiser.reading(is_reading);
        }
    }

    fn act(&mut self, action: Action) {
        let stopped = self.controls.stop_walk();
        let (sprints, may_switch) = (std::mem::take(&mut self.sprints_next), self.may_switch());
        let Session { terminal, connection, screen, .. } = &mut *self.session;
        let view = connection.client().view();
        if terminal.is_interactive && self.quitting.holds_back(action, view, self.organiser) {
            screen.turn_page(Action::Dismiss);
            return;
        }
        if screen.turn_page(action) {
            return;
        }
        match (action, connection.is_spectator()) {
            (Action::Quit, _) => connection.leave(),
            _ if connection.client().is_idle() => self.press(Move::Step(Direction::ALL[0])),
            (Action::Move(key), true) => screen.camera.pan(key),
            (Action::Follow(_) | Action::Dismiss, true) => {
                let view = connection.client().view();
                let viewer =
                    if let Action::Follow(by) = action { next_viewer(view, by) } else { None };
                if (viewer != view.letter() || !connection.client().is_synced())
                    && !connection.client_mut().follow(viewer)
                {
                    self.say("a classic server can't do that");
                }
            }
            (Action::Move(key), false) => {
                self.offer(if sprints { Move::Sprint(key.direction()) } else { key })
            }
            (Action::SprintNext, false) => self.sprints_next = true,
            (Action::WalkToGold, false) if stopped != Some(Errand::Gold) => {
                self.set_out(Errand::Gold)
            }
            (Action::Explore, false) if stopped != Some(Errand::Explore) => {
                self.set_out(Errand::Explore)
            }
            (Action::HeistWalk(errand), false)
                if stopped != Some(errand) && connection.client().view().heist().is_some() =>
            {
                self.set_out(errand)
            }
            (Action::OtherGame, _) if may_switch => {
                self.organiser.choose_heist(connection.client().view().heist().is_none());
                self.organiser.call_off_round();
                self.session.is_switching = true;
            }
            _ if stopped.is_some() => {}
            (Action::Dismiss, _) => {}
            (Action::SmallQ, _) => self.say("a capital Q leaves"),
            (Action::OtherAlphabet, _) => self.say("use a Latin keyboard layout"),
            _ => self.say("unknown keystroke"),
        }
    }

    /// Until the first move, a private game can still become a heist, or a classic one.
    fn may_switch(&self) -> bool {
        let organiser = &self.organiser;
        let is_private = organiser.is_host() && organiser.invitation().is_none();
        let is_waiting = self.is_seated && !self.has_moved;
        is_private && is_waiting && !organiser.is_daily() && self.session.terminal.is_interactive
    }

    fn click(&mut self, mouse: MouseEvent) {
        let Session { connection, screen, .. } = &mut *self.session;
        if screen.scroll_with_wheel(mouse) || mouse.kind != MouseEventKind::Down(MouseButton::Left)
        {
            return;
        }
        if screen.turn_page(Action::Dismiss) || connection.is_spectator() {
            return;
        }
        self.controls.stop_walk();
        match screen.camera.pos_at(mouse.column, mouse.row) {
            Some(pos) if connection.client().view().tile(pos).is_spot() => {
                self.set_out(Errand::To(pos))
            }
            Some(_) => self.say("not a spot that you know"),
            None => {}
        }
    }

    fn set_out(&mut self, errand: Errand) {
        self.controls.start_walk(errand);
    }

    /// Presses a key as soon as the game's pace allows.
    fn offer(&mut self, mut key: Move) {
        let connection = &self.session.connection;
        let (now, heist) = (connection.now(), connection.client().view().heist());
        if matches!(key, Move::Sprint(_)) && heist.is_some_and(|heist| heist.is_heavy()) {
            key = Move::Step(key.direction());
            self.say("too heavy to sprint");
        }
        self.controls.offer(now, key);
        self.release_key();
    }

    /// Returns when a key may next be due.
    fn release_key(&mut self) -> Option<Millis> {
        let now = self.session.connection.now();
        let client = self.session.connection.client();
        match self.controls.poll(now, client, &self.memory, &mut self.router) {
            Ok(key) => self.press(key),
            Err(nb::Error::Other(halt)) => halt.reason().into_iter().for_each(|why| self.say(why)),
            Err(nb::Error::WouldBlock) => {}
        }
        let client = self.session.connection.client();
        // A script's next key is read only then.
        let for_script = Some(self.controls.ready_at(client))
            .filter(|at| !self.session.terminal.is_interactive && *at >= now);
        self.controls.poll_at(now, client).or(for_script)
    }

    fn press(&mut self, key: Move) {
        if !std::mem::replace(&mut self.has_moved, true) {
            self.session.is_newcomer = false;
            self.organiser.first_key();
        }
        if self.session.connection.client_mut().press(key).is_err() {
            self.say("too many keys are waiting");
        }
    }

    /// Trouble with the link, which outranks any other notice.
    fn alarm(&self) -> Option<String> {
        let connection = &self.session.connection;
        match connection.client().out_of_contact(connection.now()) {
            _ if connection.client().phase() == Phase::Leaving => Some("leaving...".into()),
            Some(silence) => Some(format!("lost contact for {} s", silence / 1000)),
            None => connection.trouble().map(|_| "lost contact".into()),
        }
    }

    /// What to do next, while that isn't plain.
    fn prompt(&self) -> Option<String> {
        let (connection, organiser) = (&self.session.connection, &self.organiser);
        let is_newcomer = self.session.is_newcomer && !connection.is_spectator();
        let is_heist = connection.client().view().heist().is_some();
        if connection.client().is_idle() {
            return Some(
                "You were idle for two rounds, and only watch. Press a key to play.".into(),
            );
        }
        Some(match (connection.client().view().wait(), organiser.invitation()) {
            (Some(Wait::ForPlayers(count)), Some(command)) => {
                format!("Waiting for {count} more. Friends join with: {command}")
            }
            (Some(Wait::ForPlayers(count)), None) => {
                format!("Waiting for {count} more to join. Press ? for help.")
            }
            // The view can still show a hold that the host has just lifted.
            (Some(_), _) if self.has_moved && organiser.is_host() => {
                return self.is_reading.then(|| "Paused.".into());
            }
            (Some(_), Some(command)) => format!("Move to start. Friends join with: {command}"),
            (Some(_), None) if organiser.is_host() && is_heist => {
                "You are @. Carry gold (*) to a camp (^). Move, or press o, to start the clock."
                    .into()
            }
            (Some(_), None) if organiser.is_host() => {
                "You are @. Race for the gold (*). Arrows move and start the race; ? for help."
                    .into()
            }
            (Some(_), None) => "Waiting for the host to start. Press ? for help.".into(),
            (None, _) if is_newcomer && !is_heist => {
                "You are @. Collect the gold (*). Arrows move; press ? for help.".into()
            }
            (None, _) => return None,
        })
    }

    /// What is worth knowing before the first move.
    fn hint(&self) -> Option<Span<'static>> {
        let (session, organiser) = (&self.session, &self.organiser);
        let (theme, is_heist) =
            (session.screen.theme, session.connection.client().view().heist().is_some());
        let is_daily = organiser.is_daily() && organiser.invitation().is_none() && !self.has_moved;
        Some(match organiser.faults().len() {
            1 if session.is_newcomer => Span::styled("a warning: ? shows it", theme.bad()),
            count @ 2.. if session.is_newcomer => {
                Span::styled(format!("{count} warnings: ? shows them"), theme.bad())
            }
            _ if is_daily => Span::styled("today's game, the same for all", theme.gold()),
            _ if !self.may_switch() => return None,
            _ if is_heist => Span::styled("m: the classic race instead", theme.faint()),
            _ => Span::styled("m: play a heist instead", theme.gold()),
        })
    }

    /// A script's keys can all be played between two frames.
    fn draw_last_frame(&mut self) {
        let Session { terminal, connection, .. } = &*self.session;
        if !terminal.is_screen && connection.client().view().size().rows > 0 {
            self.next_frame_at = 0;
            self.draw();
        }
    }

    /// Returns when the frame will next change by itself.
    fn draw(&mut self) -> Option<Millis> {
        let now = self.session.connection.now();
        if now < self.next_frame_at {
            return Some(self.next_frame_at);
        }
        self.next_frame_at = now + FRAME_MS;
        let (alarm, prompt) = (self.alarm(), self.quitting.question().or_else(|| self.prompt()));
        let hint = self.hint();
        let Session { terminal, connection, screen, .. } = &mut *self.session;
        let (view, theme) = (connection.client().view(), screen.theme);
        let is_screen = terminal.is_screen;
        if matches!(connection.client().phase(), Phase::Calling | Phase::Joining) {
            let name = &connection.server_name;
            let so_far = connection
                .trouble()
                .map(|why| format!(" So far, {}.", why.split(';').next().unwrap_or_default()));
            terminal.draw_line(&format!(
                "Connecting to {name}... Q gives up.{}",
                so_far.unwrap_or_default()
            ));
            return None;
        }
        // Announcements wait their turn behind a prompt.
        let stale_at = self.news.age(now, prompt.is_none().then_some(view), theme);
        let content = Content {
            notice: alarm.map(|alarm| Span::styled(alarm, theme.bad())).or(self.news.notice()),
            message: prompt
                .map(|prompt| Span::styled(prompt, theme.strong()))
                .or(self.news.announcement()),
            hint,
            warnings: self.organiser.faults(),
            invitation: self.organiser.invitation(),
            // A classic server's screen, and a script's, stay just what the server sent.
            last_seen: if connection.client().is_synced() && is_screen {
                self.memory.piles()
            } else {
                &[]
            },
            ..Content::new(view, connection.is_spectator() || connection.client().is_idle())
        };
        terminal.draw(view.size(), |frame| screen.draw(&content, frame));
        stale_at
    }
}
