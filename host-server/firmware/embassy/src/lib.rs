//! The Nuggets server on embassy-net.
//!
//! Wrap the board's driver in [`Watchful`], make a stack of it, and run [`serve`].
//! Give the stack's runner a task of its own: in one task the two would wake each other for ever.

#![no_std]

mod driver;
mod frame;
mod neighbours;
mod peer;
mod port;
mod wiznet;

/// From `build.rs`: the map, the book, and the capacity that fits them.
mod baked {
    include!(concat!(env!("OUT_DIR"), "/game.rs"));
}

pub use driver::{Watch, Watchful};
pub use peer::Peer;
pub use wiznet::PolledPin;

use baked::{Fitted, MAX_DATAGRAM};
use core::net::SocketAddrV4;
use embassy_net::Stack;
use embassy_time::Instant;
use nuggets_core::server::{Event, Options};
use nuggets_core::table::Plan;
use nuggets_core::{Input, Millis, Round, Server};
use port::{Buffers, Port, Stuck};
use static_cell::ConstStaticCell;

pub const PORT: u16 = 7777;
/// The RAM that the game and its socket take.
pub const STATE_BYTES: usize = size_of::<Table>() + size_of::<Buffers>();

const MOST_BOTS: usize = number(option_env!("NUGGETS_BOTS"), 25);
type Table = nuggets_core::Table<Peer, Fitted, MOST_BOTS>;

const _: () = assert!(MOST_BOTS <= 25, "NUGGETS_BOTS is a number from 0 to 25");
const _: () = assert!(
    MAX_DATAGRAM <= port::LONGEST_DATAGRAM,
    "the map is too large: smoltcp would drop its displays; raise SMOLTCP_FRAGMENTATION_BUFFER_SIZE"
);

/// Reads a setting that `option_env!` gives.
pub const fn number(variable: Option<&str>, default: usize) -> usize {
    let Some(text) = variable else { return default };
    let Ok(number) = usize::from_str_radix(text, 10) else { panic!("it is not a whole number") };
    number
}

/// What a board may want to log.
#[derive(Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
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
/// As [`serve_plan`].
pub async fn serve(
    stack: Stack<'_>,
    watch: &Watch,
    bots: u8,
    next_seed: impl FnMut() -> u64,
    secret: [u8; 16],
    report: fn(Report<'_>),
) -> ! {
    let mut plan = Plan::default();
    plan.bots = bots;
    plan.rounds = None;
    serve_plan(stack, watch, plan, next_seed, secret, |what, _| report(what)).await;
    unreachable!("there is no last round")
}

/// Like [`serve`], but returns after the plan's last round. `report` is also shown the round, and is
/// told of the move that ends it. It must not use the stack.
///
/// # Panics
/// If it is called twice, as the game is in a `static`, or with more bots than `NUGGETS_BOTS` made
/// room for.
pub async fn serve_plan(
    stack: Stack<'_>,
    watch: &Watch,
    plan: Plan,
    mut next_seed: impl FnMut() -> u64,
    secret: [u8; 16],
    report: impl Fn(Report<'_>, &Round<Fitted>),
) {
    static TABLE: ConstStaticCell<Table> = ConstStaticCell::new(Table::new());
    static BUFFERS: ConstStaticCell<Buffers> = ConstStaticCell::new(Buffers::EMPTY);
    let (table, buffers) = (TABLE.take(), BUFFERS.take());

    assert!(usize::from(plan.bots) <= MOST_BOTS, "there are more bots than NUGGETS_BOTS");
    table.open(plan);
    let mut options = Options::default();
    options.secret = Some(secret);
    let observe = |server: &Server<_, _>, event: Event<'_, _>| {
        if !matches!(event, Event::Played(Input::Move(..), _)) || server.round().is_over() {
            report(Report::Game(event), server.round());
        }
    };

    watch.unannounced.set(stack.config_v4().map(|config| config.address.address()));
    let mut port = Port::open(stack, watch, buffers);
    loop {
        if table.wants_round(now()) {
            let seed = next_seed();
            table.start(now(), &baked::setup(seed), options).expect("the build checked it");
            report(Report::Dealt(seed), table.round());
        }
        table.handle_timeouts(now(), observe);
        while let Some((to, len, queued)) = queue_next(table, &mut port) {
            if queued.is_err() || port.flush().await.is_err() {
                report(Report::NotSent { to, len }, table.round());
                drop(port);
                port = Port::open(stack, watch, buffers);
            }
            // Keys then go first, and clients get only the latest state.
            if port.is_backed_up() {
                break;
            }
        }
        if table.is_finished(now()) {
            return;
        }
        let deadline = table.poll_at(now());
        port.receive(deadline, |from, datagram| table.handle(now(), from, datagram, observe)).await;
    }
}

fn now() -> Millis {
    Instant::now().as_millis()
}

/// Gives the port the table's next datagram, and returns its address and its length.
// Not inlined: the buffer and a bot's search would otherwise share the stack.
#[inline(never)]
fn queue_next(
    table: &mut Table,
    port: &mut Port<'_>,
) -> Option<(SocketAddrV4, usize, Result<(), Stuck>)> {
    let mut buffer = [0; MAX_DATAGRAM];
    match table.poll_transmit(now(), &mut buffer) {
        Ok(out) => Some((out.to.address, out.len, port.queue(out.to.address, &buffer[..out.len]))),
        Err(nb::Error::WouldBlock) => None,
        Err(nb::Error::Other(error)) => panic!("{error}"),
    }
}
