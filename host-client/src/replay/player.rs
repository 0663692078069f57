//! The controls of a replay, and its progress bar.

use super::LONGEST_PAUSE_MS;
use crate::keys::{Action, Gesture, action};
use crate::screen::ending::Summary;
use crate::screen::{Content, Screen, help, next_viewer};
use crate::terminal::{self, Terminal};
use anyhow::Result;
use crossterm::event::{KeyCode, KeyEvent, MouseButton, MouseEvent, MouseEventKind};
use mio::{Events, Poll, Token, Waker};
use nuggets_core::view::View;
use nuggets_core::{Letter, Millis};
use nuggets_desktop::Clock;
use nuggets_server::Timeline;
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;
use std::process::ExitCode;
use std::sync::Arc;

const SPEEDS: [f64; 11] = [0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0, 128.0];
const NORMAL_SPEED: usize = 3;
const FRAME_MS: Millis = 16;

struct Player {
    timeline: Timeline,
    screen: Screen,
    view: Box<View>,
    viewer: Option<Letter>,
    speed: usize,
    is_paused: bool,
    shows_ranking: bool,
    /// Game time that has passed since this position was reached.
    waited: f64,
    bar: Rect,
}

pub(super) fn watch(timeline: Timeline) -> Result<ExitCode> {
    let (mut poll, mut clock) = (Poll::new()?, Clock::default());
    let mut terminal = Terminal::open(Arc::new(Waker::new(poll.registry(), Token(0))?))?;
    let mut player = Player {
        timeline,
        screen: Screen::new(terminal::theme()),
        view: Box::default(),
        viewer: None,
        speed: NORMAL_SPEED,
        is_paused: false,
        shows_ranking: false,
        waited: 0.0,
        bar: Rect::default(),
    };
    let mut then = clock.now();
    while !terminal.must_end() {
        let now = clock.now();
        player.play_for(now - std::mem::replace(&mut then, now));
        while let Some(gesture) = terminal.gesture() {
            match gesture {
                Gesture::Key(key) if !matches!(action(key), Action::Quit | Action::SmallQ) => {
                    player.press(key)
                }
                Gesture::Mouse(mouse) => player.click(mouse),
                Gesture::Paste(_) => {}
                _ => return Ok(ExitCode::SUCCESS),
            }
        }
        player.show();
        terminal.draw(player.view.size(), |frame| player.draw(frame));
        let next_frame = player.is_playing().then_some(now + FRAME_MS);
        let _interrupted =
            clock.nap(next_frame, |nap| poll.poll(&mut Events::with_capacity(1), nap));
    }
    Ok(terminal.exit_code())
}

impl Player {
    fn is_playing(&self) -> bool {
        !self.is_paused && self.timeline.position() < self.timeline.last()
    }

    fn play_for(&mut self, elapsed: Millis) {
        if !self.is_playing() {
            return;
        }
        let (mut position, timeline) = (self.timeline.position(), &mut self.timeline);
        self.waited += elapsed as f64 * SPEEDS[self.speed];
        while position < timeline.last() {
            let pause = (timeline.time_at(position + 1) - timeline.time_at(position))
                .min(LONGEST_PAUSE_MS) as f64;
            if self.waited < pause {
                break;
            }
            self.waited -= pause;
            position += 1;
        }
        timeline.seek(position);
    }

    fn seek(&mut self, position: usize) {
        self.timeline.seek(position);
        self.waited = 0.0;
    }

    fn step_to(&mut self, position: usize) {
        self.is_paused = true;
        self.seek(position);
    }

    fn show(&mut self) {
        self.view.show(self.timeline.round(), self.viewer);
    }

    fn press(&mut self, key: KeyEvent) {
        if self.screen.turn_page(action(key)) {
            return;
        }
        let (position, last) = (self.timeline.position(), self.timeline.last());
        let showed_ranking = std::mem::take(&mut self.shows_ranking);
        match (key.code, action(key)) {
            (_, Action::Confirm) if !showed_ranking => {
                self.seek(last);
                self.shows_ranking = true;
            }
            (KeyCode::Char(' '), _) if position == last => {
                self.seek(0);
                self.is_paused = false;
            }
            (KeyCode::Char(' '), _) => self.is_paused = !self.is_paused,
            (KeyCode::Left | KeyCode::Char(','), _) => self.step_to(position.saturating_sub(1)),
            (KeyCode::Right | KeyCode::Char('.'), _) => self.step_to(position + 1),
            (KeyCode::Up | KeyCode::Char('+' | '='), _) => {
                self.speed = (self.speed + 1).min(SPEEDS.len() - 1)
            }
            (KeyCode::Down | KeyCode::Char('-'), _) => self.speed = self.speed.saturating_sub(1),
            (KeyCode::PageUp, _) => self.seek(position.saturating_sub(last.div_ceil(20))),
            (KeyCode::PageDown, _) => self.seek(position + last.div_ceil(20)),
            (KeyCode::Home, _) => self.seek(0),
            (KeyCode::End, _) => self.seek(last),
            (KeyCode::Char(digit @ '0'..='9'), _) => {
                self.seek(last * usize::from(digit as u8 - b'0') / 10)
            }
            (_, Action::Follow(by)) => {
                self.show();
                self.viewer = next_viewer(&self.view, by);
            }
            (_, Action::Dismiss) => self.viewer = None,
            (_, Action::Move(key)) => self.screen.camera.pan(key),
            _ => {}
        }
    }

    fn click(&mut self, mouse: MouseEvent) {
        let is_left = matches!(
            mouse.kind,
            MouseEventKind::Down(MouseButton::Left) | MouseEventKind::Drag(MouseButton::Left)
        );
        if !self.screen.scroll_with_wheel(mouse)
            && is_left
            && self.bar.contains(Position::new(mouse.column, mouse.row))
        {
            let (along, length) = (mouse.column - self.bar.x, (self.bar.width - 1).max(1));
            self.seek(self.timeline.last() * usize::from(along) / usize::from(length));
        }
    }

    fn draw(&mut self, frame: &mut Buffer) {
        let (timeline, theme) = (&self.timeline, self.screen.theme);
        let (position, last) = (timeline.position(), timeline.last());
        let state = if timeline.round().is_over() {
            "game over; Enter ranks"
        } else if position == last {
            "the recording ends"
        } else if self.is_paused {
            "paused"
        } else {
            "playing"
        };
        let notice = Some(Span::styled(format!("{state}  ? help"), theme.strong()));
        let content = Content {
            keys: help::REPLAY,
            notice,
            reserved_rows: 1,
            ending: self
                .shows_ranking
                .then(|| Summary { keys: "Enter closes", ..Summary::default() }),
            ..Content::new(&self.view, true)
        };
        self.screen.draw(&content, frame);

        let clock = |at: Millis| format!("{}:{:02}", at / 60_000, at / 1000 % 60);
        let (time, length) = (clock(timeline.time_at(position)), clock(timeline.time_at(last)));
        let (digits, speed) = (last.to_string().len(), format!("{}x", SPEEDS[self.speed]));
        let figures =
            format!(" {position:>digits$}/{last} {time:>0$}/{length} {speed:>6}", length.len());
        let Some(y) = frame.area.height.checked_sub(1) else { return };
        self.bar = Rect::new(0, y, frame.area.width.saturating_sub(figures.len() as u16), 1);
        let width = usize::from(self.bar.width);
        let filled = (width * position).checked_div(last).unwrap_or(width);
        let bar = [
            Span::styled("━".repeat(filled), theme.gold()),
            Span::styled("─".repeat(width - filled), theme.faint()),
        ];
        Line::from_iter(bar.into_iter().chain([figures.into()]))
            .render(Rect { width: frame.area.width, ..self.bar }, frame);
    }
}
