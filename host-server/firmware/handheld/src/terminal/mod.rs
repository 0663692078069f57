//! The game in a serial terminal of 80 by 24.

mod canvas;
mod controls;
mod keys;
mod pen;
#[cfg_attr(not(feature = "quests"), path = "no_quests.rs")]
mod quests;
mod screen;

use crate::Board;
use crate::game::Game;
use controls::Controls;
use keys::{Key, Keyboard};
use nuggets_core::Millis;
use pen::Pen;
use screen::Screen;

/// The most bytes that are read between frames, so that endless noise can't stop the game.
const BYTES_AT_ONCE: usize = 64;

pub(crate) struct Terminal {
    keyboard: Keyboard,
    controls: Controls,
    screen: Screen,
    /// A board is usually running before its terminal is, so the first key draws it all again.
    has_audience: bool,
    /// Whether a key may have changed the screen.
    is_stale: bool,
}

impl Terminal {
    pub(crate) const fn new() -> Self {
        Self {
            keyboard: Keyboard::new(),
            controls: Controls::new(),
            screen: Screen::UNKNOWN,
            has_audience: false,
            is_stale: false,
        }
    }

    /// Plays the keys that have arrived, and any step that is due. Returns whether there was a key.
    pub(crate) fn read_keys(
        &mut self,
        now: Millis,
        board: &mut impl Board,
        game: &mut Game,
    ) -> bool {
        let mut has_key = false;
        for _ in 0..BYTES_AT_ONCE {
            let (is_waiting, mut byte) = (board.read_ready().unwrap_or(false), [0]);
            let key = match is_waiting.then(|| board.read(&mut byte)) {
                Some(Ok(1)) => self.keyboard.feed(now, byte[0]),
                Some(_) => None,
                None => self.keyboard.poll(now),
            };
            if let Some(key) = key {
                has_key |= key != Key::Noise;
                self.press(now, board, game, key);
            }
            if !is_waiting {
                break;
            }
        }
        self.is_stale |= self.controls.advance(now, game);
        has_key
    }

    fn press(&mut self, now: Millis, board: &mut impl Board, game: &mut Game, key: Key) {
        self.is_stale = true;
        if key == Key::Redraw || (key != Key::Noise && !self.has_audience) {
            self.has_audience = true;
            self.screen.forget();
        }
        if self.controls.press(now, game, key) {
            game.deal(now, board.seed());
            self.controls = Controls::new();
            self.screen.forget();
        }
    }

    /// The player is using the buttons.
    pub(crate) fn give_way(&mut self, now: Millis, game: &mut Game) {
        self.controls.give_way(now, game);
        self.is_stale = true;
    }

    /// Sends what has changed.
    pub(crate) fn draw(
        &mut self,
        now: Millis,
        board: &mut impl Board,
        game: &Game,
        is_changed: bool,
    ) {
        if !core::mem::take(&mut self.is_stale) && !is_changed {
            return;
        }
        self.controls.follow(now, game);
        let mut line = |bytes: &[u8]| board.write_all(bytes).is_ok();
        let drawn = self.screen.draw(game, &self.controls, &mut Pen::new(&mut line));
        if drawn.is_err() || board.flush().is_err() {
            self.screen.forget();
        }
    }

    pub(crate) fn poll_at(&self, game: &Game) -> Option<Millis> {
        self.controls.poll_at(game).into_iter().chain(self.keyboard.poll_at()).min()
    }
}
