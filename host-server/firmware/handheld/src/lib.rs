//! A whole game of Nuggets against three bots, played in a serial terminal.
//!
//! Implement [`Board`], keep a [`Handheld`] in a `static`, and call [`Handheld::run`].

#![no_std]

mod canvas;
mod game;
mod keys;
mod pen;
#[cfg_attr(not(feature = "quests"), path = "no_quests.rs")]
mod quests;
mod screen;

/// From `build.rs`: the map, the book, and the capacity that fits them.
mod baked {
    include!(concat!(env!("OUT_DIR"), "/game.rs"));
}

use embedded_io::{Read, ReadReady, Write};
use game::Game;
use keys::{Key, Keyboard};
use nuggets_core::{Capacity, Millis, Round};
use pen::Pen;
use screen::Screen;

/// The most bytes that are read between frames, so that endless noise can't stop the game.
const BYTES_AT_ONCE: usize = 64;

/// A serial port, a clock and a seed. The port must keep what arrives while it is being written to,
/// which can take 150 ms. Its errors count as noise.
pub trait Board: Read + ReadReady + Write {
    fn now(&mut self) -> Millis;
    /// New each time.
    fn seed(&mut self) -> u64;
    /// Returns at the deadline or when a byte is waiting, and perhaps sooner.
    fn sleep_until(&mut self, deadline: Option<Millis>);
}

/// All the state of the game and its screen.
pub struct Handheld {
    game: Game,
    keyboard: Keyboard,
    screen: Screen,
    is_dealt: bool,
    /// A board is usually running before its terminal is, so the first key draws it all again.
    has_audience: bool,
}

impl Default for Handheld {
    fn default() -> Self {
        Self::new()
    }
}

impl Handheld {
    pub const fn new() -> Self {
        Self {
            game: Game::new(),
            keyboard: Keyboard::new(),
            screen: Screen::UNKNOWN,
            is_dealt: false,
            has_audience: false,
        }
    }

    /// Plays one round after another.
    pub fn run(&mut self, board: &mut impl Board) -> ! {
        loop {
            let deadline = self.poll(board);
            board.sleep_until(deadline);
        }
    }

    /// Does all that is due. Returns when to call it again, if no byte comes first.
    pub fn poll(&mut self, board: &mut impl Board) -> Option<Millis> {
        if !core::mem::replace(&mut self.is_dealt, true) {
            self.deal(board);
        }
        let now = board.now();
        for _ in 0..BYTES_AT_ONCE {
            let (is_waiting, mut byte) = (board.read_ready().unwrap_or(false), [0]);
            let key = match is_waiting.then(|| board.read(&mut byte)) {
                Some(Ok(1)) => self.keyboard.feed(now, byte[0]),
                Some(_) => None,
                None => self.keyboard.poll(now),
            };
            key.into_iter().for_each(|key| self.press(board, now, key));
            if !is_waiting {
                break;
            }
        }
        self.game.advance(now);

        let mut line = |bytes: &[u8]| board.write_all(bytes).is_ok();
        if self.screen.draw(&self.game, &mut Pen::new(&mut line)).is_err() || board.flush().is_err()
        {
            self.screen.forget();
        }
        self.game.poll_at(now).into_iter().chain(self.keyboard.poll_at()).min()
    }

    /// The round that is being played. The player is A.
    pub fn round(&self) -> &Round<impl Capacity> {
        &self.game.round
    }

    fn press(&mut self, board: &mut impl Board, now: Millis, key: Key) {
        if key == Key::Redraw || (key != Key::Noise && !self.has_audience) {
            self.has_audience = true;
            self.screen.forget();
        }
        if self.game.press(now, key) {
            self.deal(board);
        }
    }

    fn deal(&mut self, board: &mut impl Board) {
        self.game.deal(board.seed());
        self.screen.forget();
    }
}
