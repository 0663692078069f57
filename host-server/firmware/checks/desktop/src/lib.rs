//! Scripted players for the games against the images, and a reader of their LEDs.

mod scroll;

pub use scroll::ScrollReader;

use nuggets_core::bot::{Gait, Router};
use nuggets_core::map::{Direction, Pos};
use nuggets_core::view::{Occupant, View};
use nuggets_core::{Client, Desktop, Letter, Millis, Name};

/// A different name for each number, of the greatest length.
pub fn longest_name(number: usize) -> Option<Name> {
    Name::new(format!("José {number:.<width$}", width = Name::MAX_BYTES).as_bytes())
}

/// The first step from a player to the nearest pile, in a spectator's view.
pub fn towards_gold(view: &View, player: Letter) -> Option<Direction> {
    let is_player = |pos: &Pos| view.occupant(*pos) == Some(Occupant::Player(player));
    let start = view.size().positions().find(is_player)?;
    let is_gold = |pos| view.occupant(pos) == Some(Occupant::Gold);
    let route = Router::<Desktop>::new().nearest(view, start, Gait::Steps, &is_gold)?;
    Some(route.key.direction())
}

/// The length of a client's next datagram, if one is due.
pub fn next_datagram(client: &mut Client, now: Millis, buffer: &mut [u8]) -> Option<usize> {
    match client.poll_transmit(now, buffer) {
        Ok(len) => Some(len),
        Err(nb::Error::WouldBlock) => None,
        Err(nb::Error::Other(error)) => panic!("{error}"),
    }
}
