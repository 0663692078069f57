//! The board that joins another's game.

use crate::Board;
use crate::baked::{COLUMNS, Fitted, ROWS};
use crate::panel::Panel;
use nuggets_core::bot::Memory;
use nuggets_core::client::{Ending, Phase};
use nuggets_core::view::Compact;
use nuggets_core::{Client, Millis, Name};
use nuggets_serial::{Fragmented, Link, run_client};

/// A client of a board that [hosts](crate::Handheld::host), on its own LEDs and buttons.
pub struct Guest {
    client: Client<{ ROWS * (COLUMNS + 1) }, Compact>,
    memory: Memory<Fitted>,
    panel: Panel,
}

impl Default for Guest {
    fn default() -> Self {
        Self::new()
    }
}

impl Guest {
    pub const fn new() -> Self {
        Self { client: Client::new(), memory: Memory::new(), panel: Panel::new() }
    }

    /// Joins each round that the other board deals, over a link of short frames.
    pub fn run(&mut self, board: &mut impl Board, link: impl Link) -> ! {
        let mut link = Fragmented::<_>::new(link);
        loop {
            let deadline = self.poll(board, &mut link);
            board.sleep_until(deadline);
        }
    }

    /// One turn of [`Self::run`], over a link that carries whole datagrams. Returns when to call it
    /// again, if no frame comes first.
    pub fn poll(&mut self, board: &mut impl Board, link: &mut impl Link) -> Option<Millis> {
        let Self { client, memory, panel } = self;
        let now = board.now();
        panel.read_buttons(now, board);
        // Until a step is answered, the walls around it may be unknown.
        if client.keys_waiting() == 0
            && let Some(key) = panel.steer(now, client.view(), memory)
        {
            let _none_wait = client.press(key);
        }
        let has_heard = run_client(now, client, link).unwrap_or(true);

        match client.phase() {
            Phase::Playing if client.out_of_contact(now).is_some() => panel.show_no_link(),
            Phase::Playing if has_heard && client.view().me().is_some() => {
                memory.observe(client.view());
                panel.show_map(now, client.view(), memory);
            }
            Phase::Calling | Phase::Joining => panel.show_no_link(),
            Phase::Ended(ending) if !panel.is_teaching() => {
                memory.clear();
                if let (Ending::GameOver { .. }, Some(me)) = (ending, client.view().letter()) {
                    panel.show_result(now, me, client.view().standings());
                }
                if !client.stay(now) {
                    client.call_with_offer(now, Name::new(b"guest"), board.seed().to_le_bytes());
                }
            }
            _ => {}
        }
        panel.light(now, board).into_iter().chain(client.poll_at(now)).min()
    }
}
