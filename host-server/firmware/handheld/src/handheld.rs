//! The board that holds the game: alone, or as the table for one other.

use crate::Board;
use crate::game::{Game, ME};
use crate::panel::{Panel, Request};
use crate::terminal::Terminal;
use nuggets_core::{Capacity, Client, Millis, Round};
use nuggets_serial::{Fragmented, Link};

/// All the state of the game, its LEDs and its terminal.
pub struct Handheld {
    game: Game,
    panel: Panel,
    terminal: Terminal,
}

impl Default for Handheld {
    fn default() -> Self {
        Self::new()
    }
}

impl Handheld {
    pub const fn new() -> Self {
        Self { game: Game::new(), panel: Panel::new(), terminal: Terminal::new() }
    }

    /// Plays one round after another against three bots.
    pub fn run(&mut self, board: &mut impl Board) -> ! {
        loop {
            let deadline = self.poll(board);
            board.sleep_until(deadline);
        }
    }

    /// Plays one round after another against two bots and a [`Guest`](crate::Guest), over a link of
    /// short frames. The board's own serial port is left alone.
    pub fn host(&mut self, board: &mut impl Board, link: impl Link) -> ! {
        let mut link = Fragmented::<_, { Client::MAX_DATAGRAM }>::new(link);
        loop {
            let deadline = self.poll_as_host(board, &mut link);
            board.sleep_until(deadline);
        }
    }

    /// One turn of [`Self::run`]. Returns when to call it again, if no byte comes first.
    pub fn poll(&mut self, board: &mut impl Board) -> Option<Millis> {
        let now = board.now();
        if !self.game.is_dealt() {
            self.game.deal(now, board.seed());
        }
        if self.terminal.read_keys(now, board, &mut self.game) {
            self.panel.give_way();
        }
        if self.obey_buttons(now, board) {
            self.terminal.give_way(now, &mut self.game);
        }
        self.game.advance(now);

        let is_changed = self.game.take_change();
        let panel_due_at = self.light_leds(now, board, is_changed);
        self.terminal.draw(now, board, &self.game, is_changed);
        [panel_due_at, self.terminal.poll_at(&self.game), self.game.poll_at(now)]
            .into_iter()
            .flatten()
            .min()
    }

    /// One turn of [`Self::host`], over a link that carries whole datagrams.
    pub fn poll_as_host(&mut self, board: &mut impl Board, link: &mut impl Link) -> Option<Millis> {
        let now = board.now();
        if !self.game.is_dealt() {
            let secret = u128::from(board.seed()) << 64 | u128::from(board.seed());
            self.game.secret = Some(secret.to_le_bytes());
            self.game.deal(now, board.seed());
        }
        while let Ok(Some(datagram)) = link.receive() {
            // The round would begin under the lesson.
            if !self.panel.is_teaching() {
                self.game.handle(now, datagram);
                self.game.transmit(now, link);
            }
        }
        self.obey_buttons(now, board);
        self.game.advance(now);
        self.game.transmit(now, link);

        let is_changed = self.game.take_change();
        self.light_leds(now, board, is_changed).into_iter().chain(self.game.poll_at(now)).min()
    }

    /// The round that is being played. The player is A.
    pub fn round(&self) -> &Round<impl Capacity> {
        self.game.round()
    }

    /// Returns whether one was pressed.
    fn obey_buttons(&mut self, now: Millis, board: &mut impl Board) -> bool {
        let request = self.panel.read_buttons(now, board);
        if request == Some(Request::NewRound) {
            self.game.match_skill();
            self.game.deal(now, board.seed());
        }
        let step = self.panel.steer(now, &self.game.view(), &self.game.memory);
        if let Some(key) = step {
            self.game.play(now, key);
        }
        request.is_some()
    }

    fn light_leds(
        &mut self,
        now: Millis,
        board: &mut impl Board,
        is_changed: bool,
    ) -> Option<Millis> {
        let (game, panel) = (&self.game, &mut self.panel);
        if is_changed {
            if game.round().is_over() {
                panel.show_result(now, ME, game.round().standings());
            } else if game.awaits_guest() {
                panel.show_no_link();
            } else {
                panel.show_map(now, &game.view(), &game.memory);
            }
        }
        panel.light(now, board)
    }
}
