//! The Nuggets server on a Cortex-M3 with 64 KiB of RAM.
//!
//! [`serve`] works on any `embedded-nal` stack. For another board, replace [`board`].

#![no_std]
#![no_main]

mod board;

use baked::{Fitted, MAX_DATAGRAM};
use board::{Clock, Ethernet, println};
use core::net::{SocketAddr, SocketAddrV4};
use embedded_nal::UdpFullStack;
use nuggets_core::server::{Event, Options};
use nuggets_core::table::Plan;
use nuggets_core::{Input, Outcome, Server};
use nuggets_lan::Network;
use static_cell::ConstStaticCell;

/// From `build.rs`: the map, the book, and the capacity that fits them.
mod baked {
    include!(concat!(env!("OUT_DIR"), "/game.rs"));
}

const PORT: u16 = 7777;
const BOTS: usize = number(option_env!("NUGGETS_BOTS"), 0);
/// 0 is for ever.
const ROUNDS: usize = number(option_env!("NUGGETS_ROUNDS"), 1);

type Table = nuggets_core::table::Table<SocketAddrV4, Fitted, BOTS>;

// In statics, so that none is ever moved across the stack.
static TABLE: ConstStaticCell<Table> = ConstStaticCell::new(Table::new());
static BUFFER: ConstStaticCell<[u8; MAX_DATAGRAM]> = ConstStaticCell::new([0; _]);
static NETWORK: ConstStaticCell<Network<Ethernet>> =
    ConstStaticCell::new(Network::new(Ethernet, board::MAC, board::ADDRESS));

const _: () = assert!(
    size_of::<Table>() + MAX_DATAGRAM + size_of::<Network<Ethernet>>() + 64 <= board::STATIC_BYTES,
    "the map is too large for this chip: it has more tiles or rooms than the RAM can hold"
);

const fn number(variable: Option<&str>, default: usize) -> usize {
    let Some(text) = variable else { return default };
    let Ok(number) = usize::from_str_radix(text, 10) else { panic!("it is not a whole number") };
    number
}

#[cortex_m_rt::entry]
fn main() -> ! {
    let (clock, table, mut plan) = (board::start(), TABLE.take(), Plan::default());
    plan.bots = BOTS as u8;
    plan.rounds = (ROUNDS > 0).then_some(ROUNDS as u32);
    table.open(plan);
    serve(table, NETWORK.take(), Network::is_backed_up, &clock, BUFFER.take())
        .expect("the network failed");
    board::power_off()
}

/// Runs until the last round is over and everyone has been told. While the network is backed up,
/// keys are taken in between the datagrams that go out, and clients get only the latest state.
fn serve<N: UdpFullStack>(
    table: &mut Table,
    network: &mut N,
    is_backed_up: fn(&N) -> bool,
    clock: &Clock,
    buffer: &mut [u8],
) -> Result<(), N::Error> {
    let first_seed = board::chosen_seed();
    let mut options = Options::default();
    options.secret = Some(board::entropy());
    let mut socket = network.socket()?;
    network.bind(&mut socket, PORT)?;
    loop {
        if table.wants_round(clock.now()) {
            let seed = match first_seed {
                Some(first) => first.wrapping_add(table.round_number().into()),
                None => u128::from_le_bytes(board::entropy()) as u64,
            };
            table.start(clock.now(), &baked::setup(seed), options).expect("the build checked it");
            println!("seed {seed}");
        }
        table.handle_timeouts(clock.now(), log);
        loop {
            match table.poll_transmit(clock.now(), buffer) {
                Ok(out) => {
                    nb::block!(network.send_to(&mut socket, out.to.into(), &buffer[..out.len]))?
                }
                Err(nb::Error::WouldBlock) => break,
                Err(nb::Error::Other(error)) => panic!("{error}"),
            }
            if is_backed_up(network) {
                break;
            }
        }
        if table.is_finished(clock.now()) {
            return network.close(socket);
        }
        match network.receive(&mut socket, buffer) {
            Ok((len, SocketAddr::V4(from))) => table.handle(clock.now(), from, &buffer[..len], log),
            Ok((_, SocketAddr::V6(_))) => {}
            Err(nb::Error::WouldBlock) => clock.sleep_until(table.poll_at(clock.now())),
            Err(nb::Error::Other(error)) => return Err(error),
        }
    }
}

fn log(server: &Server<SocketAddrV4, Fitted>, event: Event<'_, SocketAddrV4>) {
    let Event::Played(input, outcome) = event else { return };
    match (input, outcome) {
        (Input::Join(name), Outcome::Joined(letter)) => {
            println!("{letter} joined: {}", name.as_str());
        }
        (Input::Leave(letter), _) => println!("{letter} left"),
        _ => {}
    }
    if server.round().is_over() {
        board::print!("{}", server.round().summary());
    }
}
