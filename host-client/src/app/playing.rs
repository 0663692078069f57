//! One round, from connecting until the server has had its last word.

use super::news::News;
use super::quitting::Quitting;
use super::shared::{LinkStatus, Shared};
use super::{heist, lobby, prompts};
use crate::keys::{Action, Gesture, action};
use crate::screen::{Content, next_viewer};
use crossterm::event::{MouseButton, MouseEvent, MouseEventKind};
use nuggets_core::bot::{Errand, Memory, Router};
use nuggets_core::client::{Controls, Notice, Phase};
use nuggets_core::lobby::{RoundInfo, Stage};
use nuggets_core::map::{Direction, Pos};
use nuggets_core::view::View;
use nuggets_core::{Client, Millis, Move};
use ratatui::buffer::Buffer;
use ratatui::text::Span;

/// A script's keys are taken only while fewer than this wait, so that none is dropped.
const SCRIPTED_KEYS: usize = 32;

#[derive(Default)]
pub(super) struct Playing {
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
    /// Whether this round has been called off for the other mode.
    pub(super) is_switching: bool,
    /// Whether anyone has been free to move.
    pub(super) has_begun: bool,
    /// Of one's own game, where no lobby tells them.
    own_rules: Option<RoundInfo>,
}

impl Playing {
    pub(super) fn update(&mut self, now: Millis, client: &mut Client, shared: &mut Shared) {
        if !self.is_seated
            && client.phase() == Phase::Playing
            && let Some(letter) = client.view().letter()
        {
            self.is_seated = true;
            if let Some(own_game) = &mut shared.own_game {
                own_game.seated(letter);
            }
        }
        self.take_news(now, client, shared);
        if !client.is_idle() {
            self.memory.observe(client.view());
        }
        let view = client.view();
        if view.size().rows == 0 {
            return;
        }
        self.has_begun |= view.wait().is_none() && view.standings().next().is_some();
        match (&mut shared.own_game, client.board()) {
            (Some(own_game), Some(board)) if self.has_begun && board.stage == Stage::Closed => {
                own_game.rounds_before = board.round.saturating_sub(1)
            }
            (Some(own_game), None)
                if self
                    .own_rules
                    .as_ref()
                    .is_none_or(|it| it.rules.heist != view.heist().is_some()) =>
            {
                self.own_rules = Some(own_game.info(view));
            }
            _ => {}
        }
    }

    pub(super) fn is_heist_awaited(&self, client: &Client) -> bool {
        client.view().heist().is_some() && client.view().wait().is_some() && !self.has_begun
    }

    /// A round that no interval led to is dealt first, and held for its lobby.
    pub(super) fn shows_lobby(&self, client: &Client) -> bool {
        let is_open = client.board().is_some_and(|board| board.stage == Stage::Open);
        is_open && !self.has_begun && !client.is_idle() && client.phase() == Phase::Playing
    }

    fn take_news(&mut self, now: Millis, client: &mut Client, shared: &mut Shared) {
        let theme = shared.screen.theme;
        while let Some(notice) = client.poll_notice() {
            let is_level_from_career =
                matches!(notice, Notice::Level(_)) && shared.own_game.is_some() && !self.has_moved;
            if let Some((text, style)) = heist::words(&notice, client.view(), theme) {
                self.news.say(now, text, style);
            } else if !is_level_from_career {
                self.news.hear(now, notice, theme);
            }
        }
        if let Some(own_game) = &shared.own_game
            && let Ok(warning) = own_game.warnings.try_recv()
        {
            self.news.say(now, warning.clone(), theme.bad());
            shared.warnings.push(warning);
        }
    }

    fn say(&mut self, now: Millis, shared: &Shared, text: &str) {
        self.news.say(now, text, shared.screen.theme.strong());
    }

    pub(super) fn wants_gesture(&self, now: Millis, client: &Client, shared: &Shared) -> bool {
        let is_ready = client.phase() == Phase::Playing
            && client.keys_waiting() < SCRIPTED_KEYS
            && now >= self.controls.ready_at(client);
        // Keys that follow a switch are for the next round.
        !self.is_switching && (shared.audience.is_typing || is_ready)
    }

    pub(super) fn handle(
        &mut self,
        now: Millis,
        client: &mut Client,
        shared: &mut Shared,
        gesture: Gesture,
    ) {
        let awaits_answers = client.keys_waiting() > 0 && client.out_of_contact(now).is_none();
        match gesture {
            Gesture::Key(key) => self.act(now, client, shared, action(key)),
            Gesture::Mouse(mouse) => self.click(now, client, shared, mouse),
            Gesture::Paste(_) => self.say(now, shared, "pasted text is ignored"),
            // Each key is answered first, so that a script is shown where its keys led.
            Gesture::End if awaits_answers && !shared.audience.is_typing => {}
            Gesture::End => client.leave(now),
        }
        let is_reading = self.has_moved && shared.screen.has_page();
        if is_reading != self.is_reading
            && let Some(own_game) = &shared.own_game
        {
            own_game.reading(is_reading);
        }
        self.is_reading = is_reading;
    }

    fn act(&mut self, now: Millis, client: &mut Client, shared: &mut Shared, action: Action) {
        let stopped = self.controls.stop_walk();
        let sprints = std::mem::take(&mut self.sprints_next);
        if shared.audience.is_typing && self.quitting.holds_back(action, client, shared) {
            shared.screen.turn_page(Action::Dismiss);
            return;
        }
        if shared.screen.turn_page(action) || lobby::act(client, shared, action) {
            return;
        }
        if self.shows_lobby(client) && action != Action::Quit {
            return;
        }
        let is_heist = client.view().heist().is_some();
        match (action, shared.audience.is_spectator) {
            (Action::Quit, _) => client.leave(now),
            // Any move gets an idle player a letter again.
            _ if client.is_idle() => self.press(now, client, shared, Move::Step(Direction::Left)),
            (Action::Move(key), true) => shared.screen.camera.pan(key),
            (Action::Follow(_) | Action::Dismiss, true) => self.follow(now, client, shared, action),
            (Action::Move(key), false) => {
                let key = if sprints { Move::Sprint(key.direction()) } else { key };
                self.offer(now, client, shared, key);
            }
            (Action::SprintNext, false) => self.sprints_next = true,
            // A walk's own key stops it.
            (Action::Walk(errand), false) if stopped != Some(errand) => {
                if is_heist || matches!(errand, Errand::Gold | Errand::Explore) {
                    self.controls.start_walk(errand);
                } else if stopped.is_none() {
                    self.say(now, shared, "unknown keystroke");
                }
            }
            (Action::OtherGame, _)
                if self.may_switch(shared)
                    && let Some(own_game) = &shared.own_game =>
            {
                own_game.choose_heist(!is_heist);
                own_game.call_off_round();
                self.is_switching = true;
            }
            _ if stopped.is_some() => {}
            (Action::Dismiss, _) => {}
            (Action::SmallQ, _) => self.say(now, shared, "a capital Q leaves"),
            (Action::OtherAlphabet, _) => self.say(now, shared, "use a Latin keyboard layout"),
            _ => self.say(now, shared, "unknown keystroke"),
        }
    }

    fn follow(&mut self, now: Millis, client: &mut Client, shared: &Shared, action: Action) {
        let view = client.view();
        let viewer = if let Action::Follow(by) = action { next_viewer(view, by) } else { None };
        if (viewer != view.letter() || !client.is_synced()) && !client.follow(viewer) {
            self.say(now, shared, "a classic server can't do that");
        }
    }

    /// Until the first move, a game without friends can still become a heist, or a classic one.
    fn may_switch(&self, shared: &Shared) -> bool {
        let Some(own_game) = &shared.own_game else { return false };
        let is_free_to_choose = own_game.invitation.is_none() && !own_game.career.is_daily();
        is_free_to_choose && self.is_seated && !self.has_moved && shared.audience.is_typing
    }

    fn click(&mut self, now: Millis, client: &Client, shared: &mut Shared, mouse: MouseEvent) {
        let screen = &mut shared.screen;
        if screen.scroll_with_wheel(mouse) || mouse.kind != MouseEventKind::Down(MouseButton::Left)
        {
            return;
        }
        if screen.turn_page(Action::Dismiss)
            || shared.audience.is_spectator
            || self.shows_lobby(client)
        {
            return;
        }
        self.controls.stop_walk();
        let mut aim = screen.camera.pos_at(mouse.column, mouse.row);
        if shared.audience.is_touch {
            aim = aim.map(|pos| nearest_spot(client.view(), pos).unwrap_or(pos));
        }
        match aim {
            Some(pos) if client.view().tile(pos).is_spot() => {
                self.controls.start_walk(Errand::To(pos));
            }
            Some(_) => self.say(now, shared, "not a spot that you know"),
            None => {}
        }
    }

    /// Presses a key as soon as the game's pace allows.
    fn offer(&mut self, now: Millis, client: &mut Client, shared: &mut Shared, mut key: Move) {
        let is_heavy = client.view().heist().is_some_and(|heist| heist.is_heavy());
        if is_heavy && matches!(key, Move::Sprint(_)) {
            key = Move::Step(key.direction());
            self.say(now, shared, "too heavy to sprint");
        }
        self.controls.offer(now, key);
        self.press_due_key(now, client, shared);
    }

    fn press_due_key(&mut self, now: Millis, client: &mut Client, shared: &mut Shared) {
        match self.controls.poll(now, client, &self.memory, &mut self.router) {
            Ok(key) => self.press(now, client, shared, key),
            Err(nb::Error::Other(halt)) if let Some(why) = halt.reason() => {
                // What follows names a key.
                let without_key =
                    why.split_inclusive([';', '!']).next().unwrap_or(why).trim_end_matches(';');
                self.say(now, shared, if shared.audience.is_touch { without_key } else { why });
            }
            Err(_) => {}
        }
    }

    fn press(&mut self, now: Millis, client: &mut Client, shared: &mut Shared, key: Move) {
        if !self.has_moved {
            self.has_moved = true;
            shared.is_newcomer = false;
            if let Some(own_game) = &mut shared.own_game {
                own_game.first_key();
            }
        }
        if client.press(key).is_err() {
            self.say(now, shared, "too many keys are waiting");
        }
    }

    pub(super) fn advance(
        &mut self,
        now: Millis,
        client: &mut Client,
        shared: &mut Shared,
    ) -> Option<Millis> {
        self.press_due_key(now, client, shared);
        // Announcements wait their turn behind a prompt.
        let view = if self.prompt(client, shared).is_none() { Some(client.view()) } else { None };
        let mut deadlines =
            vec![self.news.age(now, view, shared.screen.theme), self.controls.poll_at(now, client)];
        // A script's next key is taken only then.
        if !shared.audience.is_typing && self.controls.ready_at(client) > now {
            deadlines.push(Some(self.controls.ready_at(client)));
        }
        deadlines.into_iter().flatten().min()
    }

    fn prompt(&self, client: &Client, shared: &Shared) -> Option<[String; 2]> {
        match self.quitting.question() {
            Some(question) => Some([question, "End it for all? Q: yes  Esc: no".into()]),
            None => prompts::prompt(client, shared, self.has_moved),
        }
    }

    pub(super) fn draw(
        &self,
        now: Millis,
        client: &Client,
        shared: &mut Shared,
        link: &LinkStatus,
        frame: &mut Buffer,
    ) {
        if matches!(client.phase(), Phase::Calling | Phase::Joining) {
            return shared
                .screen
                .draw_line(&prompts::connecting(link, shared.audience.is_touch), frame);
        }
        if self.shows_lobby(client) {
            return lobby::draw(
                now,
                (client, link),
                shared,
                (self.quitting.question(), false),
                frame,
            );
        }
        let (theme, audience) = (shared.screen.theme, shared.audience);
        let alarm = prompts::alarm(now, client, link).map(|text| Span::styled(text, theme.bad()));
        let prompt = self.prompt(client, shared).map(|[full, short]| {
            let fits = full.len() <= frame.area.width.into();
            Span::styled(if fits { full } else { short }, theme.strong())
        });
        let own_game = shared.own_game.as_ref();
        // A classic server's screen, and a script's, stay just what the server sent.
        let marks_gold = client.is_synced() && audience.is_looking;
        let content = Content {
            notice: alarm.or(self.news.notice()),
            message: prompt.or(self.news.announcement()),
            hint: prompts::hint(client, shared, self.has_moved, self.may_switch(shared)),
            warnings: own_game.map_or(&[], |own_game| own_game.rota.warnings()),
            invitation: own_game.and_then(|own_game| own_game.invitation.as_deref()),
            web: own_game.and_then(|own_game| own_game.web.as_ref()),
            is_exposed: audience.is_looking && !link.is_private,
            last_seen: if marks_gold { self.memory.piles() } else { &[] },
            rules: client.board().map(|board| &board.current).or(self.own_rules.as_ref()),
            chat: shared.chat.pane(now, client),
            ladder: client.ladder().ok(),
            ..Content::new(client.view(), audience.is_spectator || client.is_idle())
        };
        shared.screen.draw(&content, frame);
    }
}

/// A finger covers several tiles.
fn nearest_spot(view: &View, pos: Pos) -> Option<Pos> {
    let around = (-2..=2_i16).flat_map(|rows| (-3..=3_i16).map(move |columns| (rows, columns)));
    let spots = around.filter_map(|(rows, columns)| {
        let (row, column) =
            (pos.row.checked_add_signed(rows)?, pos.column.checked_add_signed(columns)?);
        let near = Pos { row, column };
        // A row is about as tall as two columns are wide.
        view.tile(near).is_spot().then_some((4 * rows * rows + columns * columns, near))
    });
    spots.min().map(|(_, spot)| spot)
}
