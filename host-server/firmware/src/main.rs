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
use nuggets_core::{Input, Outcome};
use nuggets_lan::Network;
use static_cell::ConstStaticCell;

/// From `build.rs`: the map, the book, and the capacity that fits them.
mod baked {
    include!(concat!(env!("OUT_DIR"), "/game.rs"));
}

const PORT: u16 = 7777;

type Server = nuggets_core::Server<SocketAddrV4, Fitted>;

// In statics, so that none is ever moved across the stack.
static SERVER: ConstStaticCell<Server> = ConstStaticCell::new(Server::new());
static BUFFER: ConstStaticCell<[u8; MAX_DATAGRAM]> = ConstStaticCell::new([0; _]);
static NETWORK: ConstStaticCell<Network<Ethernet>> =
    ConstStaticCell::new(Network::new(Ethernet, board::MAC, board::ADDRESS));

const _: () = assert!(
    size_of::<Server>() + MAX_DATAGRAM + size_of::<Network<Ethernet>>() + 64 <= board::STATIC_BYTES,
    "the map is too large for this chip: it has more tiles or rooms than the RAM can hold"
);

#[cortex_m_rt::entry]
fn main() -> ! {
    let clock = board::start();
    let seed = board::chosen_seed().unwrap_or_else(|| u32::from_le_bytes(board::entropy()).into());
    let mut options = Options::default();
    options.secret = Some(board::entropy());

    let server = SERVER.take();
    server.start(&baked::setup(seed), options).expect("the build checked the map");
    println!("seed {seed}");
    serve(server, NETWORK.take(), Network::is_backed_up, &clock, BUFFER.take())
        .expect("the network failed");
    board::print!("{}", server.round().summary());
    board::power_off()
}

/// Runs the game until it is over and everyone has been told. While the network is backed up,
/// keys are taken in between the datagrams that go out, and clients get only the latest state.
fn serve<N: UdpFullStack>(
    server: &mut Server,
    network: &mut N,
    is_backed_up: fn(&N) -> bool,
    clock: &Clock,
    buffer: &mut [u8],
) -> Result<(), N::Error> {
    let mut socket = network.socket()?;
    network.bind(&mut socket, PORT)?;
    loop {
        server.handle_timeouts(clock.now(), log);
        while let Ok(out) = server.poll_transmit(clock.now(), buffer) {
            nb::block!(network.send_to(&mut socket, out.to.into(), &buffer[..out.len]))?;
            if is_backed_up(network) {
                break;
            }
        }
        if server.is_finished(clock.now()) {
            return network.close(socket);
        }
        match network.receive(&mut socket, buffer) {
            Ok((len, SocketAddr::V4(from))) => {
                server.handle(clock.now(), from, &buffer[..len], log)
            }
            Ok((_, SocketAddr::V6(_))) => {}
            Err(nb::Error::WouldBlock) => clock.sleep_until(server.poll_at(clock.now())),
            Err(nb::Error::Other(error)) => return Err(error),
        }
    }
}

fn log(_: &Server, event: Event<'_, SocketAddrV4>) {
    match event {
        Event::Played(Input::Join(name), Outcome::Joined(letter)) => {
            println!("{letter} joined: {}", name.as_str());
        }
        Event::Played(Input::Leave(letter), _) => println!("{letter} left"),
        _ => {}
    }
}
