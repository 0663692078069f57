//! A run loop for each of the four types that a game can be built on, with its input and output
//! left to a [`Host`].
//!
//! | program | its host | gives |
//! |---|---|---|
//! | `sizes` | none | the state on the desktop |
//! | `bare` | does nothing, but the optimiser can't know that | flash and statics |
//! | `gauge` | plays a tape in QEMU | the stack, instructions, and a [`Digest`] |
//! | the footprint tool | scripted players | the tape, and the digest that the chip must match |
//!
//! A *tape* is one [`Turn`] after another, as [`Turn::header`] and then the message.

#![no_std]

mod digest;
mod games;

pub use digest::Digest;
pub use games::{RoundWithBots, address};

use nuggets_core::{Millis, Move, Outcome, Setup};

/// The map, the capacity and the type of game that the tool was asked for.
#[cfg(feature = "chosen")]
#[allow(missing_docs, clippy::all)]
pub mod chosen {
    include!(env!("NUGGETS_CHOSEN"));
}

/// What a host decides beyond the [`Setup`].
#[derive(Clone, Copy, Debug)]
pub struct Choices {
    /// How many hard bots play.
    pub bots: u8,
    /// Whether the sync protocol is spoken.
    pub has_sync: bool,
    /// Whether the round has a clock, which a bare round must be told.
    pub is_timed: bool,
}

/// One pass of the run loop.
#[derive(Clone, Copy, Debug)]
pub struct Turn {
    /// The time.
    pub now: Millis,
    /// A client's port, a player's index, or one of the constants here.
    pub from: u16,
    /// The length of the message. With none, only time has passed.
    pub len: u16,
}

impl Turn {
    /// The message is the seed of a new round.
    pub const NEW_ROUND: u16 = u16::MAX;
    /// For a client: the message is a key that is pressed, and not a datagram.
    pub const KEYBOARD: u16 = u16::MAX - 1;

    /// As it is on a tape.
    pub fn header(self) -> [u8; 16] {
        (u128::from(self.now) | u128::from(self.from) << 64 | u128::from(self.len) << 80)
            .to_le_bytes()
    }

    /// The reverse of [`Self::header`].
    pub fn from_header(header: [u8; 16]) -> Self {
        let bits = u128::from_le_bytes(header);
        Self { now: bits as u64, from: (bits >> 64) as u16, len: (bits >> 80) as u16 }
    }
}

/// The kinds of call that are timed.
#[derive(Clone, Copy, Debug)]
pub enum Work {
    /// Starting a round.
    Start,
    /// Taking in a datagram or a key.
    Input,
    /// A bot's choice of move. At a table, that includes playing it.
    Bot,
    /// Timeouts, and writing a datagram.
    Output,
}

/// A move that was played, and what came of it.
pub type Played = Option<(Move, Outcome)>;

/// All that a game does to the world outside.
pub trait Host {
    /// Sends a datagram.
    fn send(&mut self, to: u16, datagram: &[u8]);

    /// Puts one value on a screen.
    fn show(&mut self, value: u32);

    /// Stands around each call into the core.
    fn time(&mut self, _: Work, call: &mut impl FnMut() -> Played) {
        call();
    }
}

/// One of the four types, with a run loop. `M` is the form of its map.
pub trait Game<M: ?Sized> {
    /// Starts a round. Returns whether it fits.
    fn start(&mut self, now: Millis, setup: &Setup<'_, M>, choices: Choices) -> bool;

    /// Takes in the message at the front of `buffer`, and does all that is then due.
    fn turn(&mut self, turn: Turn, buffer: &mut [u8], choices: Choices, host: &mut impl Host);
}

/// Plays one turn of any kind. Returns `false` if a new round doesn't fit.
#[inline(always)]
pub fn play<'a, M: ?Sized + 'a>(
    game: &mut impl Game<M>,
    (setup, choices): (impl Fn(u64) -> Setup<'a, M>, Choices),
    (turn, buffer): (Turn, &mut [u8]),
    host: &mut impl Host,
) -> bool {
    let mut fits = true;
    if turn.from == Turn::NEW_ROUND {
        let seed = u64::from_le_bytes(buffer.first_chunk().copied().unwrap_or_default());
        let setup = setup(seed);
        host.time(Work::Start, &mut || {
            fits = game.start(turn.now, &setup, choices);
            None
        });
    } else {
        game.turn(turn, buffer, choices, host);
    }
    fits
}
