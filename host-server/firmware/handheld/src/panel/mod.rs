//! The game on 25 LEDs and two buttons. Nothing here touches a pin.

mod buttons;
mod leds;
mod lesson;
mod steering;
mod window;

pub use buttons::Buttons;
pub use leds::Leds;

use crate::Board;
use crate::baked::Fitted;
use buttons::Debouncer;
use core::fmt::Write;
use nuggets_core::bot::Memory;
use nuggets_core::view::Viewpoint;
use nuggets_core::{Letter, Millis, Move, Standing};
use steering::Steering;
use window::Window;

/// How often the buttons are read and the LEDs drawn.
const FRAME_MS: Millis = 20;
/// A purse that has changed scrolls by once the player has stood for this long.
const IDLE_MS: Millis = 2500;
/// For so long a press doesn't dismiss the result, as it was meant for the game.
const RESULT_GUARD_MS: Millis = 2000;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Page {
    NoLink,
    Map,
    Purse,
    Result,
}

/// What a press was for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Request {
    Steer,
    NewRound,
}

pub(crate) struct Panel {
    /// Until it is over, the lesson covers the page.
    is_teaching: bool,
    page: Page,
    /// When the page began, or on the map when the player last moved.
    since: Millis,
    /// When the buttons are next read. `None` before the first time, and on a board without any.
    frame_at: Option<Millis>,
    /// Only the lesson goes by this.
    switched_on_at: Option<Millis>,
    debouncer: Debouncer,
    steering: Steering,
    window: Window,
    purse: u32,
    purse_shown: u32,
    text: heapless::String<48>,
}

impl Panel {
    pub(crate) const fn new() -> Self {
        Self {
            is_teaching: true,
            page: Page::NoLink,
            since: 0,
            frame_at: None,
            switched_on_at: None,
            debouncer: Debouncer::new(),
            steering: Steering::new(),
            window: Window::BLANK,
            purse: 0,
            purse_shown: 0,
            text: heapless::String::new(),
        }
    }

    pub(crate) fn is_teaching(&self) -> bool {
        self.is_teaching
    }

    /// The player is using the terminal.
    pub(crate) fn give_way(&mut self) {
        self.is_teaching = false;
        self.steering.stop();
    }

    pub(crate) fn read_buttons(&mut self, now: Millis, board: &mut impl Board) -> Option<Request> {
        if self.frame_at.is_some_and(|at| now < at) {
            return None;
        }
        let Some(down) = board.buttons() else {
            self.is_teaching = false;
            return None;
        };
        self.frame_at = Some(now + FRAME_MS);
        let press = self.debouncer.read(now, down)?;
        if core::mem::take(&mut self.is_teaching) {
            return None;
        }
        match self.page {
            Page::Map | Page::Purse => {
                self.turn_to(Page::Map, now);
                self.steering.press(press);
                Some(Request::Steer)
            }
            Page::Result if now >= self.since + RESULT_GUARD_MS => Some(Request::NewRound),
            Page::Result | Page::NoLink => None,
        }
    }

    /// The player's step, if one is due.
    pub(crate) fn steer(
        &mut self,
        now: Millis,
        view: &impl Viewpoint,
        memory: &Memory<Fitted>,
    ) -> Option<Move> {
        self.steering.step(now, view, memory)
    }

    pub(crate) fn show_no_link(&mut self) {
        self.page = Page::NoLink;
        self.steering.stop();
    }

    pub(crate) fn show_map(&mut self, now: Millis, view: &impl Viewpoint, memory: &Memory<Fitted>) {
        let window = Window::new(view, memory);
        if matches!(self.page, Page::Result | Page::NoLink) {
            self.steering = Steering::new();
            self.purse_shown = view.purse();
            self.turn_to(Page::Map, now);
        } else if window.centre() != self.window.centre() {
            self.turn_to(Page::Map, now);
        }
        self.window = window;
        self.purse = view.purse();
    }

    /// The player's place and purse, and then everyone's, as in `2ND 70 C85 A70 B60 D35`.
    pub(crate) fn show_result<'a>(
        &mut self,
        now: Millis,
        me: Letter,
        standings: impl Iterator<Item = Standing<'a>>,
    ) {
        if self.page == Page::Result {
            return;
        }
        self.turn_to(Page::Result, now);
        self.steering.stop();
        let mut rows = heapless::Vec::<_, { crate::game::PLAYERS }>::new();
        standings.for_each(|row| _ = rows.push((row.letter, row.purse)));
        let mine = rows.iter().find(|(letter, _)| *letter == me).map_or(0, |(_, purse)| *purse);
        let richer = rows.iter().filter(|(_, purse)| *purse > mine).count();
        let equal = rows.iter().filter(|(_, purse)| *purse == mine).count();
        let place =
            if richer == 0 && equal > 1 { "TIE" } else { ["WIN", "2ND", "3RD", "4TH"][richer] };
        self.text.clear();
        let _fits = write!(self.text, "{place} {mine}");
        for (letter, purse) in rows {
            let _fits = write!(self.text, " {letter}{purse}");
        }
    }

    /// Shows the frame for this moment, and returns when the next is due.
    pub(crate) fn light(&mut self, now: Millis, board: &mut impl Board) -> Option<Millis> {
        let frame_at = self.frame_at?;
        board.show(&self.frame(now));
        Some(frame_at)
    }

    fn frame(&mut self, now: Millis) -> Leds {
        if self.is_teaching {
            match lesson::frame(now - *self.switched_on_at.get_or_insert(now)) {
                Some(leds) => return leds,
                None => self.is_teaching = false,
            }
        }
        if self.page == Page::Map && self.purse != self.purse_shown && now >= self.since + IDLE_MS {
            self.purse_shown = self.purse;
            self.text.clear();
            let _fits = write!(self.text, "{}", self.purse);
            self.turn_to(Page::Purse, now);
        }
        let (age, pass) = (now - self.since, Leds::scroll_ms(&self.text));
        if self.page == Page::Purse && age >= pass {
            self.turn_to(Page::Map, now);
        }
        match self.page {
            Page::NoLink => Leds::searching(now),
            Page::Map => self.window.leds(now),
            Page::Purse | Page::Result => Leds::scrolling(&self.text, age % pass),
        }
    }

    fn turn_to(&mut self, page: Page, now: Millis) {
        self.page = page;
        self.since = now;
    }
}
