//! The Nuggets server on embassy-net.
//!
//! Wrap the board's driver in [`Watchful`], make a stack of it, and run [`serve`].
//! Give the stack's runner a task of its own: in one task the two would wake each other for ever.

#![no_std]

mod driver;
mod peer;
mod port;

/// From `build.rs`: the map, the book, and the capacity that fits them.
mod baked {
    include!(concat!(env!("OUT_DIR"), "/game.rs"));
}

pub use driver::{Watch, Watchful};
pub use peer::Peer;

use baked::{Fitted, MAX_DATAGRAM};
use core::net::SocketAddrV4;
use embassy_net::Stack;
use embassy_time::Instant;
use nuggets_core::server::{Event, Options};
use nuggets_core::table::{Plan, Table};
use nuggets_core::{Input, Server};
use port::{Buffers, Port};
use static_cell::ConstStaticCell;

pub const PORT: u16 = 7777;

const _: () = assert!(
    MAX_DATAGRAM <= port::LONGEST_DATAGRAM,
    "the map is too large: smoltcp would drop its displays, which are over 8,164 bytes"
);

/// What a board may want to log.
#[derive(Debug)]
#[cfg_attr(target_os = "none", derive(defmt::Format))]
pub enum Report<'a> {
    /// A round has begun, with this seed.
    Dealt(u64),
    /// Anything but a move.
    Game(Event<'a, Peer>),
    /// The stack didn't send a datagram. The link is down, or the router is gone.
    NotSent { to: SocketAddrV4, len: usize },
}

/// Plays `bots` in round after round, each on a seed from `next_seed`. `secret` must be unguessable,
/// and so must the seeds, as each tells where a round's gold is.
///
/// # Panics
/// If it is called twice, as the game is in a `static`.
pub async fn serve(
    stack: Stack<'_>,
    watch: &Watch,
    bots: u8,
    mut next_seed: impl FnMut() -> u64,
    secret: [u8; 16],
    report: fn(Report<'_>),
) -> ! {
    static TABLE: ConstStaticCell<Table<Peer, Fitted>> = ConstStaticCell::new(Table::new());
    static BUFFERS: ConstStaticCell<Buffers> = ConstStaticCell::new(Buffers::EMPTY);
    static BUFFER: ConstStaticCell<[u8; MAX_DATAGRAM]> = ConstStaticCell::new([0; _]);
    let (table, buffers, buffer) = (TABLE.take(), BUFFERS.take(), BUFFER.take());

    let (mut plan, mut options) = (Plan::default(), Options::default());
    plan.bots = bots;
    plan.rounds = None;
    options.secret = Some(secret);
    table.open(plan);
    let now = || Instant::now().as_millis();
    let observe = |_: &Server<_, _>, event: Event<'_, _>| {
        if !matches!(event, Event::Played(Input::Move(..), _)) {
            report(Report::Game(event));
        }
    };

    let mut port = Port::open(stack, watch, buffers);
    loop {
        if table.wants_round(now()) {
            let seed = next_seed();
            table.start(now(), &baked::setup(seed), options).expect("the build checked it");
            report(Report::Dealt(seed));
        }
        table.handle_timeouts(now(), observe);
        loop {
            let (to, len) = match table.poll_transmit(now(), buffer) {
                Ok(out) => (out.to.address, out.len),
                Err(nb::Error::WouldBlock) => break,
                Err(nb::Error::Other(error)) => panic!("{error}"),
            };
            if port.send(to, &buffer[..len]).await.is_err() {
                report(Report::NotSent { to, len });
                drop(port);
                port = Port::open(stack, watch, buffers);
            }
            if port.is_backed_up() {
                break;
            }
        }
        if let Some((from, len)) = port.receive(table.poll_at(now()), buffer).await {
            table.handle(now(), Peer::locate(from, stack), &buffer[..len], observe);
        }
    }
}
